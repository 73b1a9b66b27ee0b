//! The limits on one run, and its progress.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use crate::{Cause, Refusal};

/// The pace of the first moments says little, since threads and compilers are still starting.
const TIME_TO_FORETELL: Duration = Duration::from_secs(2);
const TIME_TO_REFUSE: Duration = Duration::from_secs(4);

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
    /// How long a solve may take. One that is going to take longer is refused within seconds.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            states: 5_000_000,
            memory_bytes: 1536 << 20,
            outcomes: 1_000_000_000,
            steps: 10_000,
            simulated_steps: 1_000_000,
            time: Duration::from_secs(30 * 60),
        }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// `exploring`, `solving` or `summing` states, `testing` a key by runs of the rules, or `simulating` games.
    pub stage: &'static str,
    /// The states or games that this stage has finished.
    pub done: u64,
    /// Those that it knows of. While exploring, this grows too.
    pub total: u64,
    /// About how much longer this stage will take, once that can be told.
    pub time_left: Option<Duration>,
}

impl Progress {
    /// The [time left](Self::time_left) in words, such as `about 3 minutes`.
    pub fn time_left_text(&self) -> Option<String> {
        self.time_left.map(roughly)
    }
}

fn roughly(time: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)];
    let (name, length) =
        units.into_iter().find(|unit| time.as_secs() >= 2 * unit.1).unwrap_or(units[3]);
    format!("about {} {name}s", (time.as_secs() + length / 2).max(2) / length)
}

/// When some work was at a known point, to tell its pace from.
#[derive(Clone, Copy)]
struct Mark {
    at: Instant,
    done: u64,
}

impl Mark {
    fn now(done: u64) -> Self {
        Self { at: Instant::now(), done }
    }

    fn time_left(self, done: u64, total: f64) -> Option<Duration> {
        let taken = self.at.elapsed();
        let share = (total - done as f64) / done.saturating_sub(self.done) as f64;
        let left = Duration::try_from_secs_f64(taken.as_secs_f64() * share).ok()?;
        (taken >= TIME_TO_FORETELL).then_some(left)
    }
}

/// How often exploring is expected to run the rules, and what would make that less.
struct Expectation {
    runs: f64,
    advice: String,
    since: Mark,
}

/// Holds one run to its limits, and reports its progress.
pub(crate) struct Budget<'a> {
    pub limits: &'a Limits,
    /// A limit that, unlike time, gives the same answer on every machine.
    most_runs: u64,
    listener: &'a dyn Fn(Progress),
    started: Instant,
    progress: Cell<Progress>,
    stage_since: Cell<Mark>,
    expectation: RefCell<Option<Expectation>>,
    runs: Cell<u64>,
    /// How many runs the states that are known and unexplored will take.
    runs_in_sight: Cell<u64>,
    is_late: Cell<bool>,
    ticks: Cell<u64>,
    bytes: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits, most_runs: u64, listener: &'a dyn Fn(Progress)) -> Self {
        Self {
            limits,
            most_runs,
            listener,
            started: Instant::now(),
            progress: Cell::new(Progress {
                stage: "exploring",
                done: 0,
                total: 1,
                time_left: None,
            }),
            stage_since: Cell::new(Mark::now(0)),
            expectation: RefCell::new(None),
            runs: Cell::new(0),
            runs_in_sight: Cell::new(0),
            is_late: Cell::new(false),
            ticks: Cell::new(0),
            bytes: Cell::new(0),
        }
    }

    /// Forgets all of an earlier attempt but its time.
    pub fn start_over(&self) {
        self.bytes.set(0);
        self.runs.set(0);
        self.end_expectation();
    }

    pub fn set_progress(&self, stage: &'static str, done: usize, total: usize) {
        let next = Progress { stage, done: done as u64, total: total as u64, time_left: None };
        if self.progress.replace(next).stage != stage {
            self.stage_since.set(Mark::now(next.done));
        }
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
        self.is_late.set(self.started.elapsed() > self.limits.time);
        let progress = self.progress.get();
        let runs = self.runs.get();
        let time_left = if progress.stage == "exploring" {
            self.expectation.borrow().as_ref().and_then(|expected| {
                let total = expected.runs.max((runs + self.runs_in_sight.get()) as f64);
                expected.since.time_left(runs, total)
            })
        } else {
            self.stage_since.get().time_left(progress.done, progress.total as f64)
        };
        (self.listener)(Progress { time_left, ..progress });
    }

    /// Says about how often exploring will run the rules in all.
    pub fn expect(&self, runs: f64, advice: String) -> Result<(), Refusal> {
        let since = Mark::now(self.runs.get());
        self.expectation.replace(Some(Expectation { runs, advice, since }));
        self.require_runs_within_limit(runs as u64)
    }

    pub fn set_runs_in_sight(&self, runs: u64) {
        self.runs_in_sight.set(runs);
    }

    pub fn end_expectation(&self) {
        self.expectation.take();
    }

    /// Says how often the rules have run so far, and refuses a game that is going to take too long.
    pub fn note_runs(&self, runs: u64) -> Result<(), Refusal> {
        self.runs.set(runs);
        self.require_time_left()?;
        let expectation = self.expectation.borrow();
        let Some(Expectation { runs: total, advice, since }) = &*expectation else { return Ok(()) };
        match since.time_left(runs, *total) {
            Some(left) if left > self.limits.time && since.at.elapsed() > TIME_TO_REFUSE => {
                Err(Cause::TooLarge.or_simulate(
                    format_args!(
                        "too large for exact odds: it would take {}, since the rules must run about {total:.0e} times",
                        roughly(left)
                    ),
                    &format!("{advice}; raise --max-time"),
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn require_runs_within_limit(&self, runs: u64) -> Result<(), Refusal> {
        if runs <= self.most_runs {
            return Ok(());
        }
        let most = self.most_runs;
        Err(Cause::TooLarge.because(format!("solving it would run the rules over {most} times")))
    }

    pub fn take(&self, bytes: usize) -> Result<(), Refusal> {
        self.require_time_left()?;
        if self.has_room_for(bytes) {
            return Ok(());
        }
        let mebibytes = self.limits.memory_bytes >> 20;
        Err(Cause::TooLarge.or_simulate(
            format_args!("the game is too large for exact odds within {mebibytes} MiB of memory"),
            "Add --float if its fractions are long, raise --max-memory",
        ))
    }

    /// Takes the memory, and says whether that keeps within the limit.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.bytes.set(self.bytes.get() + bytes as u64);
        self.bytes.get() <= self.limits.memory_bytes
    }

    pub fn give_back(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_sub(bytes as u64));
    }

    fn require_time_left(&self) -> Result<(), Refusal> {
        if !self.is_late.get() {
            return Ok(());
        }
        Err(Cause::TooLarge.or_simulate(
            format_args!("too large for exact odds within {} seconds", self.limits.time.as_secs()),
            "Raise --max-time",
        ))
    }
}
