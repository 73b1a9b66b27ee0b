//! One host's interpreter, which is timed, and replaced once a limit has stopped it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use sameluck::host::{Chance, Question, Script};
use sameluck::{Error, Events, Reason};
use serde::de::DeserializeOwned;

use super::interpreter::{Compiled, Interpreter};
use crate::Budget;
use crate::relay::relay_events;
use crate::stopwatch::Stopwatch;

pub(super) struct TimedInterpreter {
    compiled: Arc<dyn Compiled>,
    /// The interpreter, or the error that stopped it. It cannot be used again, since whatever
    /// filled the memory may still be in a module's variables.
    interpreter: RefCell<Result<Box<dyn Interpreter>, Error>>,
    pub stopwatch: Rc<Stopwatch>,
    /// What will be asked after the next call.
    pub foreseen: RefCell<Vec<Question>>,
    /// The names of the scripts that this interpreter has loaded.
    tools: RefCell<Vec<&'static str>>,
}

impl TimedInterpreter {
    pub fn start(compiled: &Arc<dyn Compiled>, budget: &Budget) -> Result<Self, Error> {
        let stopwatch = Rc::new(Stopwatch::new(budget));
        let interpreter = RefCell::new(Ok(compiled.clone().start(&stopwatch)?));
        Ok(Self {
            compiled: compiled.clone(),
            interpreter,
            stopwatch,
            foreseen: RefCell::default(),
            tools: RefCell::default(),
        })
    }

    /// Gives a new budget, and a new interpreter if the old one was stopped.
    pub fn restart(&self) -> Result<(), Error> {
        self.stopwatch.reset();
        if !self.interpreter.borrow().as_ref().is_ok_and(|it| !it.is_poisoned()) {
            self.reload()?;
        }
        Ok(())
    }

    /// Gives a new interpreter, with fresh module state.
    pub fn reload(&self) -> Result<(), Error> {
        // The old one goes first, so that the new one can have its worker.
        self.stop(Reason::RulesFailed.because("no game has been set up"));
        self.stopwatch.reset();
        self.tools.take();
        *self.interpreter.borrow_mut() = Ok(self.compiled.clone().start(&self.stopwatch)?);
        Ok(())
    }

    pub fn call(
        &self,
        method: &str,
        arguments: &[&str],
        chance: Option<&mut Chance>,
    ) -> Result<String, Error> {
        self.timed(|interpreter| {
            interpreter.foresee(&self.foreseen.take());
            interpreter.call(method, arguments, chance)
        })
    }

    /// For a batch. It adds the steps that were completed to `steps`, even if it fails.
    pub fn play(
        &self,
        method: &str,
        arguments: &[&str],
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        self.timed(|interpreter| {
            // This forgets where an earlier call was stopped.
            interpreter.take_steps();
            // A batch asks the rules for the scores after each step, and its caller always does.
            interpreter.foresee(&[Question::Scores]);
            let result = interpreter.call(method, arguments, Some(chance));
            steps.set(steps.get() + interpreter.take_steps());
            result.map(drop)
        })
    }

    pub fn run_tool(
        &self,
        script: &'static Script,
        request: &str,
        chance: &mut Chance,
    ) -> Result<String, Error> {
        self.restart()?;
        if !self.tools.borrow().contains(&script.name) {
            self.timed(|interpreter| interpreter.add_tool(script))?;
            self.tools.borrow_mut().push(script.name);
        }
        self.call("runTool", &[script.name, request], Some(chance))
    }

    /// For a method that draws nothing, and answers in JSON text.
    pub fn ask<T: DeserializeOwned>(&self, method: &str, arguments: &[&str]) -> Result<T, Error> {
        decode(method, &self.call(method, arguments, None)?)
    }

    /// Asks what does not depend on the game in progress.
    pub fn ask_apart<T: DeserializeOwned>(&self, method: &str, argument: &str) -> Result<T, Error> {
        self.stopwatch.apart(|| self.restart().and_then(|()| self.ask(method, &[argument])))
    }

    /// For `setup` and `step`.
    pub fn advance(
        &self,
        method: &str,
        argument: &str,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        let listens = if events.is_listening() { "listens" } else { "" };
        let emitted = self.call(method, &[argument, listens], Some(chance))?;
        if events.is_listening() {
            relay_events(decode("emit", &emitted)?, events);
        }
        Ok(())
    }

    fn timed<T>(
        &self,
        work: impl FnOnce(&dyn Interpreter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let current = self.interpreter.borrow();
        let interpreter = current.as_ref().map_err(Error::clone)?;
        let result = self.stopwatch.time(|| work(&**interpreter));
        let is_poisoned = result.is_err() && interpreter.is_poisoned();
        drop(current);
        result.inspect_err(|error| {
            if is_poisoned || error.reason != Reason::RulesFailed {
                self.stop(error.clone());
            }
        })
    }

    fn stop(&self, cause: Error) {
        *self.interpreter.borrow_mut() = Err(cause);
    }
}

pub(super) fn decode<T: DeserializeOwned>(source: &str, json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| {
        // A position in text that the user never saw would only mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Reason::RulesFailed.because(match source {
            "conditions" | "info" => cause.to_owned(),
            _ => format!("what {source} gave cannot be used: {cause}"),
        })
    })
}
