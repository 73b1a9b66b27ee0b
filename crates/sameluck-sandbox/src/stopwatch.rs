//! Adds up the CPU time that the rules spend, so that neither a player who thinks for an hour nor a
//! machine that is busy with other work costs them anything.

use std::cell::Cell;
use std::time::Duration;

use cpu_time::ThreadTime;
use sameluck::Error;

use crate::Budget;

/// An amount of work.
#[derive(Clone, Copy, Default)]
struct Work {
    time: Duration,
    steps: u64,
}

pub(crate) struct Stopwatch {
    pub budget: Budget,
    /// What the game's earlier calls have done.
    before: Cell<Work>,
    /// What the call that is under way has done, as far as its engine has said.
    call: Cell<Work>,
    /// The call's time when it was first seen in its present step.
    step_started: Cell<Duration>,
    /// For a call that runs on this thread.
    thread_started: Cell<Option<ThreadTime>>,
}

impl Stopwatch {
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: *budget,
            before: Cell::default(),
            call: Cell::default(),
            step_started: Cell::default(),
            thread_started: Cell::default(),
        }
    }

    pub fn reset(&self) {
        self.before.take();
    }

    /// Makes one call, unless no time is left. Its engine must [`report`](Self::report) its time.
    pub fn time<T>(&self, call: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.step_started.take();
        self.require_time_left()?;
        let result = call();
        self.before.set(self.total());
        self.call.take();
        result
    }

    /// For an engine in this process: reports the time that this thread spends in `call`.
    pub fn on_this_thread<T>(&self, call: impl FnOnce() -> T) -> T {
        self.thread_started.set(Some(ThreadTime::now()));
        let result = call();
        self.read_thread_time();
        result
    }

    /// For such an engine to ask now and then.
    pub fn look_at_this_thread(&self) -> Result<(), Error> {
        self.read_thread_time();
        self.require_time_left()
    }

    /// Says how much time the call has taken so far.
    pub fn report(&self, time: Duration) {
        self.call.update(|call| Work { time, ..call });
    }

    /// Says how many steps the call has completed so far.
    pub fn reach_step(&self, steps: u64) {
        let call = self.call.get();
        if steps > call.steps {
            self.call.set(Work { steps, ..call });
            self.step_started.set(call.time);
        }
    }

    /// Counts a step that a call of its own has played.
    pub fn add_step(&self) {
        self.before.update(|before| Work { steps: before.steps + 1, ..before });
    }

    /// Gives `work`, which is no part of the game in progress, a budget of its own.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.before.take();
        let result = work();
        self.before.set(before);
        result
    }

    pub fn require_time_left(&self) -> Result<(), Error> {
        let total = self.total();
        let in_step = self.call.get().time.saturating_sub(self.step_started.get());
        let is_one_call = in_step > self.budget.time;
        if is_one_call || total.time > self.budget.time_for(total.steps) {
            return Err(self.budget.out_of_time(total.steps, is_one_call));
        }
        Ok(())
    }

    fn read_thread_time(&self) {
        self.report(self.thread_started.get().map_or(Duration::ZERO, |start| start.elapsed()));
    }

    fn total(&self) -> Work {
        let before = self.before.get();
        let call = self.call.get();
        Work { time: before.time + call.time, steps: before.steps + call.steps }
    }
}
