//! What a JavaScript engine must do for a host.

use std::rc::Rc;
use std::sync::Arc;

use sameluck::Error;
use sameluck::host::{Chance, Question, Script};

use crate::stopwatch::Stopwatch;

/// A game's code, made ready for one engine.
pub(super) trait Compiled: Send + Sync {
    /// Runs the modules' top-level code, in the time of `stopwatch`.
    fn start(self: Arc<Self>, stopwatch: &Rc<Stopwatch>) -> Result<Box<dyn Interpreter>, Error>;
}

/// One load of a game's modules, behind `js/realm/bridge.js`.
pub(super) trait Interpreter {
    /// Calls a method of the bridge, which must happen inside [`Stopwatch::time`].
    fn call(
        &self,
        method: &str,
        arguments: &[&str],
        chance: Option<&mut Chance>,
    ) -> Result<String, Error>;

    /// Announces the calls that will follow the next one.
    fn foresee(&self, _questions: &[Question]) {}

    /// Loads a tool's script beside the rules, likewise inside [`Stopwatch::time`].
    fn add_tool(&self, script: &'static Script) -> Result<(), Error>;

    /// Whether a call was cut short past its `finally` blocks, or left work behind.
    fn is_poisoned(&self) -> bool;

    /// The steps that `play` completed before anything went wrong. Asking starts the count anew.
    fn take_steps(&self) -> u64;
}
