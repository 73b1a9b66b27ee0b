use std::fmt::Write;

use sameluck_rng::{Generator, Seeded, Sfc32};

/// What the bot `random` picks in one game, without the cost of a [`Chance`](super::Chance) a step.
pub struct RandomBot {
    seed: String,
    prefix_bytes: usize,
}

impl RandomBot {
    /// The bot for the game of `seed`.
    pub fn new(seed: &str) -> Self {
        let seed = format!("{seed}\0bot\0");
        Self { prefix_bytes: seed.len(), seed }
    }

    /// The index that it picks from `count` actions; `None` if there are none.
    #[inline]
    pub fn pick(&mut self, step: u64, count: usize) -> Option<usize> {
        Sfc32::from_text(self.seed_at(step)).below(count).ok()
    }

    /// The seed of any bot's luck at `step`.
    pub(super) fn seed_at(&mut self, step: u64) -> &str {
        self.seed.truncate(self.prefix_bytes);
        let _ = write!(self.seed, "{step}");
        &self.seed
    }
}
