use std::time::Duration;

use sameluck::{Error, Reason};

/// The words by which [`Shortage::of`] knows the errors of this file.
const OVER_MEMORY: &str = "the rules need more memory than the budget of";
const OVER_TIME: &str = "ran for longer than the time budget of";

/// What the rules may use for one replay. Time is CPU time, so a busy machine takes none of it away.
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
    /// All that JavaScript rules can still reach, or the WebAssembly memory.
    pub memory_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl Budget {
    /// The default: 10 seconds and 20 ms a step, up to an hour; and 512 MiB.
    pub const fn new() -> Self {
        Self {
            time: Duration::from_secs(10),
            // A game that keeps up with 60 ticks a second needs less.
            time_per_step: Duration::from_millis(20),
            time_cap: Duration::from_hours(1),
            memory_bytes: 512 << 20,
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
        Reason::OverLimit
            .because(format!("{OVER_MEMORY} {mebibytes} MiB; raise it with --memory-budget"))
    }

    /// For rules that have completed `steps` steps, and perhaps spent all of `time` on the next.
    pub(crate) fn out_of_time(&self, steps: u64, is_one_call: bool) -> Error {
        let allowed = self.time_for(steps);
        let seconds = allowed.as_millis() as f64 / 1000.0;
        let base = self.time.as_secs_f64();
        let per_step = self.time_per_step.as_secs_f64() * 1000.0;
        Reason::OutOfTime.because(if self.time_per_step.is_zero() {
            format!("the rules {OVER_TIME} {base} s; raise it with --time-budget")
        } else if is_one_call {
            format!(
                "one call of the rules {OVER_TIME} {base} s; if it does end, raise --time-budget, \
                 and keep the time for each step with --step-budget {per_step}"
            )
        } else if allowed >= self.time_cap {
            format!("the rules {OVER_TIME} {seconds} s, which is its cap; raise it with --time-cap")
        } else {
            format!(
                "the rules {OVER_TIME} {seconds} s, which is {base} s and {per_step} ms for each \
                 step; raise it with --step-budget, or set it for a whole replay with --time-budget"
            )
        })
    }
}

pub(crate) fn out_of_stack() -> Error {
    Reason::OverLimit.because("the rules overflowed the stack; is there a runaway recursion?")
}

/// What was lacking when sandboxed rules could not be run to the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortage {
    /// The rules need more than the budget's memory. A higher budget may be enough.
    Memory,
    /// The rules have spent the budget's time. A higher budget may be enough.
    Time,
    /// The engine could not start, froze or was killed. Another try may succeed.
    Machine,
}

impl Shortage {
    /// `None` for an error that no budget and no machine would change.
    pub fn of(error: &Error) -> Option<Self> {
        match error.reason {
            Reason::OverLimit if error.message.contains(OVER_MEMORY) => Some(Self::Memory),
            Reason::OutOfTime if error.message.contains(OVER_TIME) => Some(Self::Time),
            Reason::OutOfTime => Some(Self::Machine),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_budget_grows_with_the_steps_up_to_its_cap() {
        let times = [0, 600, 36_000, u64::MAX].map(|steps| Budget::new().time_for(steps).as_secs());
        assert_eq!(times, [10, 22, 730, 3600]);
        assert_eq!(Budget::new().with_time(Duration::from_secs(700)).time_for(9).as_secs(), 700);
    }
}
