//! The conversation with one worker.

use std::io::ErrorKind;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sameluck::host::Chance;
use sameluck::{Error, Reason};
use serde_json::value::{RawValue, to_raw_value};

use super::link::link_all;
use super::process::Process;
use super::protocol::{Cause, Fault, Line, Outcome, Progress, Request, Size};
use crate::budget::{Budget, out_of_stack};
use crate::package;
use crate::stopwatch::Stopwatch;

/// For starting, and for compiling a game.
const PREPARING_TIME: Duration = Duration::from_mins(1);
/// A worker reports at least once a second. One that is silent for this long by the clock is frozen.
const SILENCE: Duration = Duration::from_secs(20);
/// So is one that reports, but spends a minute and this many time budgets on one step by the clock.
const SLOWEST_PACE: u32 = 30;
/// Rules can catch what tells them to stop. If they go on for this long, their worker is killed.
const STOPPING_TIME: Duration = Duration::from_millis(250);
/// No text of V8's is longer.
const MOST_LINE_BYTES: usize = 1 << 30;

static SCRIPTS: LazyLock<Box<RawValue>> = LazyLock::new(|| {
    let code_of = |name: &str| package::module(name).map(str::to_owned);
    let scripts = link_all(vec!["/sandbox/worker/main.js".to_owned()], &code_of, &package::join);
    to_raw_value(&scripts.expect("the worker's modules are sound")).expect("texts are always JSON")
});

pub(crate) enum Stopped {
    Rules(Fault),
    /// A limit, or the end of the worker.
    Worker(Error),
}

pub(crate) struct Answer {
    /// The result of the first call.
    pub result: Result<String, Stopped>,
    /// Those of the others, up to the first that failed. `None` is for one that was left out.
    pub further: Vec<Option<Result<String, Stopped>>>,
    pub chance: Option<Chance>,
    pub steps: u64,
    /// Whether the rules were cut short, so that their modules may be in any condition.
    pub is_poisoned: bool,
}

pub(super) struct Worker {
    process: Process,
    pub size: Size,
    /// The ids and sizes of the games whose code it holds.
    pub games: Vec<(u64, usize)>,
    pub is_alive: bool,
    /// Whether a game has left it so large that it is better replaced.
    pub is_bloated: bool,
}

impl Worker {
    /// Also gives Node's version.
    pub fn start(size: Size) -> Result<(Self, String), Error> {
        let module = |name| package::module(name).expect("the package has this module");
        let process = Process::start(&[
            "--no-warnings",
            "--disallow-code-generation-from-strings",
            "--input-type=module",
            "--eval",
            module("/sandbox/worker/watchdog.js"),
        ]);
        let process = process.map_err(|error| {
            Reason::OutOfTime.because(match error.kind() {
                ErrorKind::NotFound => "Node is not installed".to_owned(),
                _ => format!("cannot start Node: {error}"),
            })
        })?;
        let mut worker =
            Self { process, size, games: Vec::new(), is_alive: true, is_bloated: false };
        let linker = &module("/sandbox/worker/link.js").replace("export async", "async");
        let start = Request::Start { scripts: &SCRIPTS, linker, size, parent: std::process::id() };
        let version =
            worker.prepare(&start).map_err(|error| error.within("Node cannot run rules"))?;
        Ok((worker, version))
    }

    /// Makes a request whose time counts against no game's budget.
    pub fn prepare(&mut self, request: &Request) -> Result<String, Error> {
        let budget =
            Budget::new().with_time(PREPARING_TIME).with_memory_bytes(self.size.memory_bytes);
        match self.ask(request, &Stopwatch::new(&budget), &|_| ()).result {
            Ok(value) => Ok(value),
            Err(Stopped::Rules(Fault::Threw { message, .. })) => {
                Err(Reason::Malformed.because(message))
            }
            Err(Stopped::Rules(_)) => Err(lost("it gave an answer that does not fit")),
            Err(Stopped::Worker(error)) => Err(error),
        }
    }

    pub fn ask(
        &mut self,
        request: &Request,
        stopwatch: &Stopwatch,
        print: &dyn Fn(&str),
    ) -> Answer {
        let budget = &stopwatch.budget;
        let mut bytes = serde_json::to_vec(request).expect("a request is always JSON");
        bytes.push(b'\n');
        let is_starting = matches!(request, Request::Start { .. });
        self.process.allow(Some(if is_starting { PREPARING_TIME } else { SILENCE }));
        // If this fails, reading finds out why.
        let _ = self.process.write(&bytes);
        let mut pace = Pace { stopwatch, steps: 0, step_started: Instant::now() };
        let mut fatal = None;
        let error = loop {
            match self.read_line(budget) {
                Err(error) => break error,
                Ok(Line::Print(line)) => print(&line),
                Ok(Line::Progress(_) | Line::Fatal { .. }) if fatal.is_some() => {}
                Ok(Line::Progress(progress)) => {
                    self.process.allow(Some(SILENCE));
                    pace.note(&progress);
                    if let Err(error) = pace.require_time_left() {
                        break error;
                    }
                }
                Ok(Line::Fatal { cause, steps }) => {
                    fatal = Some((cause, steps));
                    self.process.allow(Some(STOPPING_TIME));
                }
                Ok(Line::Done { outcomes, progress, is_bloated }) => {
                    self.process.allow(None);
                    // What the rules claimed and never touched would count against the next game.
                    let ends = outcomes.iter().flatten().filter_map(|it| it.cause.as_ref());
                    let mut causes = ends.chain(fatal.as_ref().map(|(cause, _)| cause));
                    self.is_bloated |= is_bloated || causes.any(|it| matches!(it, Cause::Memory));
                    pace.note(&progress);
                    return answer(outcomes, fatal, progress.steps, budget);
                }
            }
        };
        self.is_alive = false;
        self.process.allow(Some(Duration::ZERO));
        let (stopped, steps) = match fatal {
            Some((cause, steps)) => (stopped_by(cause, budget), steps),
            None => (Stopped::Worker(error), pace.steps),
        };
        Answer { result: Err(stopped), further: Vec::new(), chance: None, steps, is_poisoned: true }
    }

    fn read_line(&mut self, budget: &Budget) -> Result<Line, Error> {
        let line =
            self.process.read_line(MOST_LINE_BYTES).ok_or_else(|| self.cause_of_death(budget))?;
        serde_json::from_slice(&line).map_err(|_| {
            let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
            lost(&format!("it wrote {:?}, which is no answer", start.trim_end()))
        })
    }

    fn cause_of_death(&self, budget: &Budget) -> Error {
        if self.process.missed_its_deadline() {
            return frozen();
        }
        // V8 ends the whole process over one allocation that is far too large.
        let signs = ["heap out of memory", "invalid size error", "Fatal JavaScript out of memory"];
        let words = self.process.last_words();
        if signs.iter().any(|sign| words.contains(sign)) {
            return budget.out_of_memory();
        }
        lost(words.lines().find(|line| !line.trim().is_empty()).unwrap_or("it was killed"))
    }
}

/// How a request gets on, in CPU time and by the clock.
struct Pace<'a> {
    stopwatch: &'a Stopwatch,
    steps: u64,
    step_started: Instant,
}

impl Pace<'_> {
    fn note(&mut self, progress: &Progress) {
        self.stopwatch.report(Duration::from_micros(progress.cpu));
        self.stopwatch.reach_step(progress.steps);
        if progress.steps > self.steps {
            self.steps = progress.steps;
            self.step_started = Instant::now();
        }
    }

    fn require_time_left(&self) -> Result<(), Error> {
        let by_the_clock = self.step_started.elapsed().saturating_sub(Duration::from_mins(1));
        if by_the_clock / SLOWEST_PACE > self.stopwatch.budget.time {
            return Err(frozen());
        }
        self.stopwatch.require_time_left()
    }
}

/// A fatal cause is that of the last call that was made, since the worker stops there.
fn answer(
    mut outcomes: Vec<Option<Outcome>>,
    fatal: Option<(Cause, u64)>,
    mut steps: u64,
    budget: &Budget,
) -> Answer {
    let is_poisoned = fatal.is_some();
    if let Some((cause, steps_before_it)) = fatal {
        steps = steps_before_it;
        outcomes.pop();
        outcomes.push(Some(Outcome { value: None, cause: Some(cause), chance: None }));
    }
    let chance = outcomes.iter_mut().flatten().find_map(|outcome| outcome.chance.take());
    let result_of = |outcome: Outcome| match outcome.cause {
        Some(cause) => Err(stopped_by(cause, budget)),
        None => Ok(outcome.value.unwrap_or_default()),
    };
    let mut results = outcomes.into_iter().map(|outcome| outcome.map(result_of));
    let result = results.next().flatten().unwrap_or(Ok(String::new()));
    Answer { result, further: results.collect(), chance, steps, is_poisoned }
}

fn stopped_by(cause: Cause, budget: &Budget) -> Stopped {
    match cause {
        Cause::Stack => Stopped::Worker(out_of_stack()),
        Cause::Memory => Stopped::Worker(budget.out_of_memory()),
        Cause::Rules(fault) => Stopped::Rules(fault),
    }
}

fn frozen() -> Error {
    lost("it has frozen, or the machine is far too busy")
}

/// This says nothing about the replay, so it is never a verdict.
fn lost(how: &str) -> Error {
    Reason::OutOfTime.because(format!("the Node worker gave no result: {how}"))
}
