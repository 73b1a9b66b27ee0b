//! The conversation with one worker.

use std::io::ErrorKind;
use std::sync::LazyLock;
use std::time::Duration;

use sameluck::host::Chance;
use sameluck::{Error, Reason};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::link::{join, link_all};
use super::process::Process;
use crate::budget::{Budget, Stopwatch, out_of_stack};
use crate::graph::PACKAGE_FOLDER;

/// For starting, and for compiling a game.
const PREPARING_TIME: Duration = Duration::from_mins(1);
/// Rules can catch what tells them to stop. If they go on for this long, their worker is killed.
const STOPPING_TIME: Duration = Duration::from_millis(250);

static SCRIPTS: LazyLock<serde_json::Value> = LazyLock::new(|| {
    let code_of = |name: &str| {
        Some(String::from(match name {
            "/node/context.js" => include_str!("../../js/worker/context.js"),
            "/node/draws.js" => include_str!("../../js/worker/draws.js"),
            "/node/lines.js" => include_str!("../../js/worker/lines.js"),
            "/node/link.js" => include_str!("../../js/worker/link.js"),
            "/node/memory.js" => include_str!("../../js/worker/memory.js"),
            "/node/module.js" => include_str!("../../js/worker/module.js"),
            "/node/worker.js" => include_str!("../../js/worker/worker.js"),
            _ => sameluck_js::file(name.strip_prefix(PACKAGE_FOLDER)?)?,
        }))
    };
    json!(link_all(vec!["/node/worker.js".to_owned()], &code_of, &join).expect("they are sound"))
});

/// A failure of the rules that the worker survives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Fault {
    Threw { message: String, stack: String, thrown_at: Option<(String, u32)> },
    Outside { name: String, stack: String },
    LeftWork,
    NeverLoads,
}

pub(crate) enum Stopped {
    Rules(Fault),
    /// A limit, or the end of the worker.
    Worker(Error),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Cause {
    Stack,
    Memory,
    #[serde(untagged)]
    Rules(Fault),
}

/// What a worker writes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Line {
    /// The steps that the call has completed so far.
    Steps(u64),
    Print(String),
    /// The call fails, whatever the rules go on to do.
    Doomed {
        cause: Cause,
        steps: u64,
    },
    Done {
        value: Option<String>,
        cause: Option<Cause>,
        chance: Option<Box<Chance>>,
        steps: u64,
    },
}

pub(crate) struct Answer {
    pub result: Result<String, Stopped>,
    pub chance: Option<Chance>,
    pub steps: u64,
    /// Whether the rules were cut short, so that their modules may be in any condition.
    pub is_poisoned: bool,
}

/// What a worker is started with, and so which games it can serve.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Size {
    pub memory_bytes: usize,
    pub code_bytes: usize,
}

pub(super) struct Worker {
    process: Process,
    pub size: Size,
    /// The ids and sizes of the games whose code it holds.
    pub games: Vec<(u64, usize)>,
    pub is_alive: bool,
}

impl Worker {
    pub fn start(size: Size) -> Result<Self, Error> {
        let flags =
            ["--no-warnings", "--disallow-code-generation-from-strings", "--input-type=module"];
        let arguments =
            [&flags[..], &["--eval", include_str!("../../js/worker/watchdog.js")]].concat();
        let process = Process::start(&arguments).map_err(|error| {
            Reason::OutOfTime.because(match error.kind() {
                ErrorKind::NotFound => "Node is not installed".to_owned(),
                _ => format!("cannot start Node: {error}"),
            })
        })?;
        let mut worker = Self { process, size, games: Vec::new(), is_alive: true };
        let linker = include_str!("../../js/worker/link.js").replace("export ", "");
        let start = json!({"scripts": *SCRIPTS, "linker": linker, "size": size, "parent": std::process::id()});
        worker
            .prepare(&start.to_string())
            .map_err(|error| error.within("Node cannot run rules"))?;
        Ok(worker)
    }

    /// Makes a request whose time counts against no game's budget.
    pub fn prepare(&mut self, request: &str) -> Result<String, Error> {
        let budget =
            Budget::new().with_time(PREPARING_TIME).with_memory_bytes(self.size.memory_bytes);
        let stopwatch = Stopwatch::new(&budget);
        stopwatch.time(|| match self.ask(request.into(), &stopwatch, &|_| ()).result {
            Ok(value) => Ok(value),
            Err(Stopped::Rules(Fault::Threw { message, .. })) => {
                Err(Reason::Malformed.because(message))
            }
            Err(Stopped::Rules(_)) => Err(lost("it gave an answer that does not fit")),
            Err(Stopped::Worker(error)) => Err(error),
        })
    }

    pub fn ask(
        &mut self,
        mut request: Vec<u8>,
        stopwatch: &Stopwatch,
        print: &dyn Fn(&str),
    ) -> Answer {
        request.push(b'\n');
        self.process.allow(Some(stopwatch.time_left().unwrap_or_default()));
        // If this fails, reading finds out why.
        let _ = self.process.write(&request);
        let (mut steps, mut fatal) = (0, None);
        let error = loop {
            let most_bytes = self.size.memory_bytes.saturating_mul(8).saturating_add(64 << 20);
            let Some(line) = self.process.read_line(most_bytes) else {
                break stopwatch.time_left().err().unwrap_or_else(|| self.cause_of_death());
            };
            match serde_json::from_slice(&line) {
                Ok(Line::Print(line)) => print(&line),
                Ok(Line::Steps(_) | Line::Doomed { .. }) if fatal.is_some() => {}
                Ok(Line::Steps(completed)) => {
                    steps = completed;
                    stopwatch.reach_step(steps);
                    self.process.allow(Some(stopwatch.time_left().unwrap_or_default()));
                }
                Ok(Line::Doomed { cause, steps }) => {
                    fatal = Some((self.stopped_by(cause), steps));
                    self.process.allow(Some(STOPPING_TIME));
                }
                Ok(Line::Done { value, cause, chance, steps }) => {
                    self.process.allow(None);
                    stopwatch.reach_step(steps);
                    let (is_poisoned, chance) = (fatal.is_some(), chance.map(|chance| *chance));
                    let (result, steps) =
                        match fatal.or(cause.map(|it| (self.stopped_by(it), steps))) {
                            Some((stopped, steps)) => (Err(stopped), steps),
                            None => (Ok(value.unwrap_or_default()), steps),
                        };
                    return Answer { result, chance, steps, is_poisoned };
                }
                Err(_) => {
                    let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
                    break lost(&format!("it wrote {:?}, which is no answer", start.trim_end()));
                }
            }
        };
        self.is_alive = false;
        self.process.allow(Some(Duration::ZERO));
        let (stopped, steps) = fatal.unwrap_or((Stopped::Worker(error), steps));
        Answer { result: Err(stopped), chance: None, steps, is_poisoned: true }
    }

    fn stopped_by(&self, cause: Cause) -> Stopped {
        match cause {
            Cause::Stack => Stopped::Worker(out_of_stack()),
            Cause::Memory => Stopped::Worker(self.out_of_memory()),
            Cause::Rules(fault) => Stopped::Rules(fault),
        }
    }

    fn out_of_memory(&self) -> Error {
        Budget::new().with_memory_bytes(self.size.memory_bytes).out_of_memory()
    }

    /// V8 ends the whole process over one allocation that is far too large.
    fn cause_of_death(&self) -> Error {
        let words = self.process.last_words();
        if ["heap out of memory", "invalid size error", "Fatal JavaScript out of memory"]
            .iter()
            .any(|it| words.contains(it))
        {
            return self.out_of_memory();
        }
        let said = words.lines().find(|line| !line.trim().is_empty());
        lost(said.unwrap_or("it was killed"))
    }
}

/// Like running out of time, this says nothing about the replay, so it is never a verdict.
fn lost(how: &str) -> Error {
    Reason::OutOfTime.because(format!("the Node worker gave no result: {how}"))
}
