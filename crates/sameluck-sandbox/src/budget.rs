use std::cell::Cell;
use std::time::{Duration, Instant};

use sameluck::{Error, Reason};

/// What the rules may use for one replay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The time spent inside the rules since the game was set up or loaded.
    pub time: Duration,
    /// The JavaScript heap, or the WebAssembly memory.
    pub memory_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl Budget {
    /// The default: 10 seconds and 64 MiB.
    pub const fn new() -> Self {
        Self { time: Duration::from_secs(10), memory_bytes: 64 << 20 }
    }

    /// Replaces the time.
    pub const fn with_time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Replaces the memory.
    pub const fn with_memory_bytes(self, memory_bytes: usize) -> Self {
        Self { memory_bytes, ..self }
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        let mebibytes = self.memory_bytes as f64 / f64::from(1 << 20);
        Reason::OverLimit
            .because(format!("the rules need more memory than the budget of {mebibytes} MiB"))
    }
}

pub(crate) fn out_of_stack() -> Error {
    Reason::OverLimit.because("the rules overflowed the stack; is there a runaway recursion?")
}

/// Adds up the time spent in the rules, so that a player who thinks for an hour costs nothing.
pub(crate) struct Stopwatch {
    allowed: Duration,
    spent: Cell<Duration>,
    started: Cell<Instant>,
}

impl Stopwatch {
    pub fn new(budget: &Budget) -> Self {
        Self { allowed: budget.time, spent: Cell::default(), started: Cell::new(Instant::now()) }
    }

    pub fn reset(&self) {
        self.spent.take();
    }

    /// Counts the time that `work` takes, unless none is left.
    #[inline]
    pub fn time<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.require_within(self.spent.get())?;
        self.started.set(Instant::now());
        let result = work();
        self.spent.set(self.total());
        result
    }

    /// Gives `work`, which is no part of the game in progress, a budget of its own.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let spent = self.spent.take();
        let result = work();
        self.spent.set(spent);
        result
    }

    /// For an interpreter to ask now and then, inside [`time`](Self::time).
    pub fn require_time_left(&self) -> Result<(), Error> {
        self.require_within(self.total())
    }

    fn total(&self) -> Duration {
        self.spent.get() + self.started.get().elapsed()
    }

    fn require_within(&self, spent: Duration) -> Result<(), Error> {
        if spent <= self.allowed {
            return Ok(());
        }
        let seconds = self.allowed.as_secs_f64();
        Err(Reason::OutOfTime
            .because(format!("the rules ran for longer than the time budget of {seconds} s")))
    }
}
