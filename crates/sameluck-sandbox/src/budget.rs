use std::cell::Cell;
use std::time::{Duration, Instant};

use sameluck::{Error, Reason};

/// The most code that one game may have.
pub(crate) const MAX_CODE_BYTES: usize = 32 << 20;

/// What the rules may use for one replay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The time that the rules may spend from the set-up on, before any step adds to it. No single
    /// step may take longer.
    pub time: Duration,
    /// What each completed step adds to the time.
    pub time_per_step: Duration,
    /// Steps add no time beyond this.
    pub time_cap: Duration,
    /// The JavaScript heap, or the WebAssembly memory.
    pub memory_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl Budget {
    /// The default: 10 seconds and 20 ms a step, up to 10 minutes; and 64 MiB.
    pub const fn new() -> Self {
        Self {
            time: Duration::from_secs(10),
            // A game that keeps up with 60 ticks a second needs less.
            time_per_step: Duration::from_millis(20),
            time_cap: Duration::from_mins(10),
            memory_bytes: 64 << 20,
        }
    }

    /// Gives a whole replay this time. Steps add nothing to it, unless
    /// [`with_time_per_step`](Self::with_time_per_step) follows.
    pub const fn with_time(self, time: Duration) -> Self {
        Self { time, time_per_step: Duration::ZERO, ..self }
    }

    /// Replaces what each completed step adds to the time.
    pub const fn with_time_per_step(self, time_per_step: Duration) -> Self {
        Self { time_per_step, ..self }
    }

    /// Replaces the time beyond which steps add nothing.
    pub const fn with_time_cap(self, time_cap: Duration) -> Self {
        Self { time_cap, ..self }
    }

    /// Replaces the memory.
    pub const fn with_memory_bytes(self, memory_bytes: usize) -> Self {
        Self { memory_bytes, ..self }
    }

    /// The time that a replay of `steps` steps may take.
    pub(crate) fn time_for(&self, steps: u64) -> Duration {
        let earned = self.time_per_step.saturating_mul(steps.try_into().unwrap_or(u32::MAX));
        self.time.saturating_add(earned).min(self.time_cap).max(self.time)
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        let mebibytes = self.memory_bytes as f64 / f64::from(1 << 20);
        Reason::OverLimit.because(format!(
            "the rules need more memory than the budget of {mebibytes} MiB; raise it with --memory-budget"
        ))
    }
}

pub(crate) fn out_of_stack() -> Error {
    Reason::OverLimit.because("the rules overflowed the stack; is there a runaway recursion?")
}

/// Adds up the time spent in the rules, so that a player who thinks for an hour costs nothing.
pub(crate) struct Stopwatch {
    budget: Budget,
    /// Neither this nor the next field counts the call that is under way.
    spent: Cell<Duration>,
    steps: Cell<u64>,
    call_started: Cell<Instant>,
    steps_in_call: Cell<u64>,
    step_started: Cell<Instant>,
}

impl Stopwatch {
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: *budget,
            spent: Cell::default(),
            steps: Cell::default(),
            call_started: Cell::new(Instant::now()),
            steps_in_call: Cell::default(),
            step_started: Cell::new(Instant::now()),
        }
    }

    pub fn reset(&self) {
        self.spent.take();
        self.steps.take();
    }

    /// Counts the time that `work` takes, unless none is left.
    #[inline]
    pub fn time<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        if self.spent.get() > self.allowed() {
            return Err(self.out_of_time());
        }
        self.call_started.set(Instant::now());
        self.step_started.set(self.call_started.get());
        let result = work();
        self.spent.set(self.spent.get() + self.call_started.get().elapsed());
        self.add_steps(self.steps_in_call.take());
        result
    }

    /// Gives `work`, which is no part of the game in progress, a budget of its own.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let (spent, steps) = (self.spent.take(), self.steps.take());
        let result = work();
        self.spent.set(spent);
        self.steps.set(steps);
        result
    }

    pub fn add_steps(&self, steps: u64) {
        self.steps.set(self.steps.get() + steps);
    }

    /// For an engine to say, inside [`time`](Self::time), how many steps its call has completed.
    pub fn reach_step(&self, steps_in_call: u64) {
        if steps_in_call > self.steps_in_call.get() {
            self.steps_in_call.set(steps_in_call);
            self.step_started.set(Instant::now());
        }
    }

    /// For an engine to ask now and then, inside [`time`](Self::time).
    pub fn time_left(&self) -> Result<Duration, Error> {
        let in_all =
            self.allowed().checked_sub(self.spent.get() + self.call_started.get().elapsed());
        let in_step = self.budget.time.checked_sub(self.step_started.get().elapsed());
        in_all.zip(in_step).map(|(a, b)| a.min(b)).ok_or_else(|| self.out_of_time())
    }

    fn allowed(&self) -> Duration {
        self.budget.time_for(self.steps.get() + self.steps_in_call.get())
    }

    fn out_of_time(&self) -> Error {
        let (Budget { time, time_per_step, time_cap, .. }, allowed) = (self.budget, self.allowed());
        let (seconds, base) = (allowed.as_millis() as f64 / 1000.0, time.as_secs_f64());
        let per_step = time_per_step.as_secs_f64() * 1000.0;
        let longer = "ran for longer than the time budget of";
        Reason::OutOfTime.because(if time_per_step.is_zero() {
            format!("the rules {longer} {base} s; raise it with --time-budget")
        } else if self.step_started.get().elapsed() >= time {
            format!(
                "one call of the rules {longer} {base} s; if it does end, raise --time-budget, \
                 and keep the time for each step with --step-budget {per_step}"
            )
        } else if allowed >= time_cap {
            format!("the rules {longer} {seconds} s, which is its cap; raise it with --time-cap")
        } else {
            format!(
                "the rules {longer} {seconds} s, which is {base} s and {per_step} ms for each step; \
                 raise it with --step-budget, or set it for a whole replay with --time-budget"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_budget_covers_ten_minutes_at_sixty_ticks() {
        let times = [0, 600, 36_000, u64::MAX].map(|steps| Budget::new().time_for(steps).as_secs());
        assert_eq!(times, [10, 22, 600, 600]);
        assert_eq!(Budget::new().with_time(Duration::from_secs(700)).time_for(9).as_secs(), 700);
    }
}
