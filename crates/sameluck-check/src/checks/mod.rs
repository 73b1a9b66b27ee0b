//! The checks. Each looks at one game that [`observe`] has played.

pub mod leak;
pub mod observe;
pub mod platform;
pub mod public;
pub mod purity;
pub mod replay;
pub mod resume;

use sameluck::host::Rules;

use crate::plan::Plan;
use observe::Observed;

/// Costly probes are made in each of a game's first frames, and then in one of every few.
const FIRST_FRAMES: usize = 16;
const SAMPLED_EVERY: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For the many games that are probably sound.
    Sampled,
    /// Every probe in every frame, to find the first that goes wrong.
    EveryFrame,
    /// Also plays many times over, so that outside chance is not taken for another fault.
    Repeated,
}

impl Effort {
    pub fn covers(self, plan: &Plan, frame: usize) -> bool {
        self != Self::Sampled
            || frame < FIRST_FRAMES
            || (frame + plan.index).is_multiple_of(SAMPLED_EVERY)
    }
}

/// A game under examination.
pub struct Case<'a> {
    pub rules: &'a dyn Rules,
    pub plan: &'a Plan,
    pub effort: Effort,
    pub observed: &'a Observed,
}
