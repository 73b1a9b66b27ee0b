//! Runs JavaScript rules in Node, a whole game for each message.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use sameluck::Json;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::CheckError;
use crate::checks::observe::Observed;
use crate::plan::Plan;
use crate::trace::Trace;

type Modules = dyn Fn(&str) -> Option<String> + Send + Sync;

/// A JavaScript game in the `node` on the `PATH`, for [`Checker::node`](crate::Checker::node).
///
/// Node is no sandbox: the rules run with the rights of this process.
pub struct Node {
    modules: Box<Modules>,
    idle: Mutex<Vec<Process>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Need(String),
    Done(Trace),
    Error(String),
}

impl Node {
    /// Loads the game. `modules` gives the code of `/rules.js`, of what that imports, and of the
    /// npm package's sources under `/sameluck/`.
    pub fn start(
        modules: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Result<Self, CheckError> {
        let process = Process::start(&modules)?;
        Ok(Self { modules: Box::new(modules), idle: Mutex::new(vec![process]) })
    }

    /// Plays the observed game again, and asks the questions in the frames that `asked` marks.
    pub(crate) fn follow(
        &self,
        plan: &Plan,
        observed: &Observed,
        asked: &[bool],
    ) -> Result<Trace, CheckError> {
        let Some(table) = &observed.table else { return Ok(Trace::default()) };
        let generator = plan.generator.as_ref().unwrap_or(&table.generator);
        let is_cipher =
            Json::of(generator).is_ok_and(|spec| spec.as_str().contains("\"chacha20\""));
        let draws = (0..=observed.actions.len()).flat_map(|frame| observed.trace.draws(frame));
        let request = json!({
            "seed": plan.seed,
            "options": plan.options,
            "generator": generator,
            "seats": table.seats,
            "actions": observed.actions,
            "asked": asked,
            "results": is_cipher.then(|| draws.map(|draw| draw.result).collect::<Vec<_>>()),
        });
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut process = waiting.map_or_else(|| Process::start(&self.modules), Ok)?;
        process.send(&request)?;
        let trace = process.finish(&self.modules)?;
        idle().push(process);
        Ok(trace)
    }
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(modules: &Modules) -> Result<Self, CheckError> {
        let mut child = Command::new("node")
            .args(["--experimental-vm-modules", "--no-warnings", "--input-type=module", "--eval"])
            .arg(include_str!("node.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => CheckError("Node is not installed".to_owned()),
                _ => CheckError(format!("cannot start Node: {error}")),
            })?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let mut process = Self { child, input, output: BufReader::new(output) };
        process.finish(modules)?;
        Ok(process)
    }

    fn send(&mut self, message: &impl Serialize) -> Result<(), CheckError> {
        let line = serde_json::to_string(message).map_err(io::Error::from);
        line.and_then(|line| self.input.write_all((line + "\n").as_bytes())).map_err(stopped)
    }

    /// Hands out modules until the work is done.
    fn finish(&mut self, modules: &Modules) -> Result<Trace, CheckError> {
        loop {
            let mut line = String::new();
            if self.output.read_line(&mut line).map_err(stopped)? == 0 {
                return Err(stopped("it ended without an answer"));
            }
            match serde_json::from_str(&line).map_err(stopped)? {
                Reply::Need(path) => self.send(&modules(&path))?,
                Reply::Done(trace) => return Ok(trace),
                Reply::Error(message) => return Err(stopped(message)),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn stopped(cause: impl std::fmt::Display) -> CheckError {
    CheckError(format!("Node could not run the rules: {cause}"))
}
