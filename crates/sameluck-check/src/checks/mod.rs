//! The checks. Each looks at one game that [`observe`] has played.

pub mod copies;
pub mod exposure;
pub mod leak;
pub mod loops;
pub mod observe;
pub mod platform;
pub mod public;
pub mod purity;
mod questions;
mod refusals;
pub mod replay;
pub mod resume;
pub mod sorts;
pub mod wide;

use sameluck::Error;
use sameluck::host::{Host, Rules};

use crate::effort::Effort;
use crate::plan::Plan;
use crate::trace::Play;
use observe::Observed;

/// A game under examination.
pub struct Case<'a> {
    pub rules: &'a dyn Rules,
    pub plan: &'a Plan,
    pub effort: Effort,
    pub observed: &'a Observed,
}

impl Case<'_> {
    /// Brings `host` to a frame of the first play: by loading it or, if it cannot be loaded, by playing.
    pub fn go_to(&self, host: &mut dyn Host, frame: usize) -> Result<(), Error> {
        if self.plan.info.loads_state() && !self.observed.unloadable.contains_key(&frame) {
            return host.load(&self.observed.trace.frames[frame].state);
        }
        let mut play = Play::new(host, self.plan).map_err(|failed| failed.error)?;
        play.set_up(self.plan).map_err(|failed| failed.error)?;
        play.play(&self.observed.actions[..frame].iter().collect()).map(drop)
    }
}
