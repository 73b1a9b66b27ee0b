use sameluck::host::{Reply, Request};
use sameluck::{Error, Reason};

use crate::stopwatch::Stopwatch;

/// One instance of a module, in either engine.
pub(super) trait ModuleInstance {
    /// After an error the module was stopped midway, and only [`steps`](Self::steps) still works.
    fn exchange(&mut self, request: &Request, stopwatch: &Stopwatch) -> Result<Reply, Error>;

    /// The steps that the last `play` completed.
    fn steps(&mut self) -> u64;
}

pub(super) fn damaged() -> Error {
    Reason::RulesFailed.because("the module's reply is damaged")
}
