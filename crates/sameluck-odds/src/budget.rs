//! The limits on one run, and its progress.

use std::cell::Cell;

use crate::{Cause, Refusal};

/// Where the engine gives up.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Different states of a running game. The arithmetic allowed for one loop grows with it.
    pub states: u32,
    /// What the states, their links and the fractions may take, by the engine's own count.
    pub memory_bytes: u64,
    /// Ways in which the draws of one step can fall.
    pub outcomes: u64,
    /// Steps in a row that each reach a new state.
    pub steps: u32,
    /// Steps of one simulated game.
    pub simulated_steps: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            states: 1_000_000,
            memory_bytes: 1 << 30,
            outcomes: 10_000_000,
            steps: 10_000,
            simulated_steps: 1_000_000,
        }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// `exploring`, `solving` or `summing` states, or `simulating` games.
    pub stage: &'static str,
    /// The states or games that this stage has finished.
    pub done: u64,
    /// Those that it knows of. While exploring, this grows too.
    pub total: u64,
}

/// Holds one run to its limits, and reports its progress.
pub(crate) struct Budget<'a> {
    pub limits: &'a Limits,
    listener: &'a dyn Fn(Progress),
    progress: Cell<Progress>,
    ticks: Cell<u64>,
    bytes: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits, listener: &'a dyn Fn(Progress)) -> Self {
        let progress = Cell::new(Progress { stage: "exploring", done: 0, total: 1 });
        Self { limits, listener, progress, ticks: Cell::new(0), bytes: Cell::new(0) }
    }

    pub fn set_progress(&self, stage: &'static str, done: usize, total: usize) {
        self.progress.set(Progress { stage, done: done as u64, total: total as u64 });
        self.tick();
    }

    /// Counts a small piece of work, so that the listener also hears from within one large step.
    pub fn tick(&self) {
        self.tick_times(1);
    }

    pub fn tick_times(&self, times: u64) {
        let ticks = self.ticks.get() + times;
        self.ticks.set(ticks % 1024);
        if ticks >= 1024 {
            self.report_progress();
        }
    }

    pub fn report_progress(&self) {
        (self.listener)(self.progress.get());
    }

    pub fn take(&self, bytes: usize) -> Result<(), Refusal> {
        self.bytes.set(self.bytes.get() + bytes as u64);
        if self.bytes.get() <= self.limits.memory_bytes {
            return Ok(());
        }
        let mebibytes = self.limits.memory_bytes >> 20;
        Err(Cause::TooLarge.or_simulate(
            format_args!("the game is too large for exact odds within {mebibytes} MiB of memory"),
            "Add --float if its fractions are long, raise --max-memory",
        ))
    }

    pub fn give_back(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_sub(bytes as u64));
    }
}
