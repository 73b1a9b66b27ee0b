//! How closely a game is checked: which frames are probed, and how much of their state is kept.

use crate::plan::Plan;

/// Costly probes are made in each of a game's first frames, and then in one of every few.
const FIRST_FRAMES: usize = 16;
const SAMPLED_EVERY: usize = 8;
/// Reading a physics world costs ten of its steps, so a long sealed game is read ever more rarely.
const SEALED_SAMPLED_EVERY: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For the many games that are probably sound.
    Sampled,
    /// Every probe in every frame, to find the first that goes wrong.
    EveryFrame,
    /// Also plays many times over, so that outside chance is not taken for another fault.
    Repeated,
}

/// What is kept of the state in one frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Nothing,
    /// A sealed game's own, or else a hash.
    Fingerprint,
    Whole,
}

impl Effort {
    pub fn covers(self, plan: &Plan, frame: usize) -> bool {
        let is_sampled = |every| frame < FIRST_FRAMES || (frame + plan.index).is_multiple_of(every);
        if plan.info.loads_state() {
            return self != Self::Sampled || is_sampled(SAMPLED_EVERY);
        }
        // A recheck ends at the sample that showed the fault. The sample before was sound, so only
        // the frames between the two need every probe.
        is_sampled(if frame < 4 * SEALED_SAMPLED_EVERY {
            SAMPLED_EVERY
        } else {
            SEALED_SAMPLED_EVERY
        }) || (self != Self::Sampled && frame + SEALED_SAMPLED_EVERY >= plan.last_frame())
    }

    /// A sealed game's whole state can have megabytes, so it is kept only to name a fault's field.
    pub fn detail(self, plan: &Plan, frame: usize, is_last: bool) -> Detail {
        let names_field = self == Self::Repeated && frame == plan.last_frame();
        if plan.info.loads_state() || (names_field && !plan.info.abilities.has_fingerprint) {
            Detail::Whole
        } else if is_last || self.covers(plan, frame) {
            Detail::Fingerprint
        } else {
            Detail::Nothing
        }
    }
}
