//! Rules that are JavaScript, run by QuickJS.

mod engine;
mod faults;
mod guards;
mod natives;
mod program;

use std::cell::{Cell, RefCell};
use std::mem;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use rquickjs::FromJs;
use rquickjs::function::IntoArgs;
use sameluck::host::{Chance, GameInfo, Host, Rules, Table, Unsaved};
use sameluck::{ActionLog, Error, Events, Json, Options, Reason};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::budget::{Budget, Stopwatch};
use crate::graph::Graph;
use crate::relay::{play_in_batches, relay_events};
use engine::Engine;
use natives::LentChance;
use program::Program;

pub(crate) fn load(graph: &Graph, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
    let program = Arc::new(Program::new(graph)?);
    let script = Script { program, budget: *budget, printed_bytes: Arc::default() };
    let info = Running::start(script.clone())?.ask("info", ())?;
    Ok(Arc::new(ScriptRules { script, info: Arc::new(info) }))
}

/// What every engine of one game starts from.
#[derive(Clone)]
struct Script {
    program: Arc<Program>,
    budget: Budget,
    printed_bytes: Arc<AtomicUsize>,
}

struct ScriptRules {
    script: Script,
    info: Arc<GameInfo>,
}

impl Rules for ScriptRules {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn open(&self) -> Result<Box<dyn Host>, Error> {
        let running = Running::start(self.script.clone())?;
        Ok(Box::new(ScriptHost { running, info: self.info.clone() }))
    }
}

/// An engine, timed, and replaced once a limit has stopped it.
struct Running {
    script: Script,
    engine: RefCell<Engine>,
    /// Whatever filled the memory may still be in a module's variables.
    stopped_by: RefCell<Option<Error>>,
    stopwatch: Rc<Stopwatch>,
    chance: LentChance,
}

impl Running {
    fn start(script: Script) -> Result<Self, Error> {
        let stopwatch = Rc::new(Stopwatch::new(&script.budget));
        let chance = Rc::new(RefCell::new(Chance::for_bot("", 0)));
        let engine = RefCell::new(stopwatch.time(|| Engine::new(&script, &stopwatch, &chance))?);
        Ok(Self { script, engine, stopped_by: RefCell::new(None), stopwatch, chance })
    }

    /// Gives a new budget, and a new engine if the old one was stopped.
    fn restart(&self) -> Result<(), Error> {
        self.stopwatch.reset();
        if self.stopped_by.borrow().is_some() {
            let start = || Engine::new(&self.script, &self.stopwatch, &self.chance);
            self.engine.replace(self.stopwatch.time(start)?);
            self.stopped_by.take();
        }
        Ok(())
    }

    fn call<T: for<'js> FromJs<'js>>(
        &self,
        method: &str,
        arguments: impl for<'js> IntoArgs<'js>,
    ) -> Result<T, Error> {
        if let Some(error) = &*self.stopped_by.borrow() {
            return Err(error.clone());
        }
        let engine = self.engine.borrow();
        self.stopwatch.time(|| engine.call(method, arguments)).inspect_err(|error| {
            if error.reason != Reason::RulesFailed || engine.is_spoilt() {
                self.stopped_by.replace(Some(error.clone()));
            }
        })
    }

    /// For a method that answers in JSON text.
    fn ask<T: DeserializeOwned>(
        &self,
        method: &str,
        arguments: impl for<'js> IntoArgs<'js>,
    ) -> Result<T, Error> {
        decode(method, &self.call::<String>(method, arguments)?)
    }

    /// Asks what does not depend on the game in progress.
    fn ask_apart<T: DeserializeOwned>(&self, method: &str, argument: &str) -> Result<T, Error> {
        self.stopwatch.apart(|| self.restart().and_then(|()| self.ask(method, (argument,))))
    }

    fn drawing_from<T>(&self, chance: &mut Chance, call: impl FnOnce(&Self) -> T) -> T {
        mem::swap(chance, &mut self.chance.borrow_mut());
        let result = call(self);
        mem::swap(chance, &mut self.chance.borrow_mut());
        result
    }

    /// For the batch paths, which add to `steps` even if they fail.
    fn play(
        &self,
        method: &str,
        arguments: impl for<'js> IntoArgs<'js>,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        // Forgets where an earlier call was stopped.
        self.engine.borrow().take_steps();
        let played = self.drawing_from(chance, |it| it.call(method, arguments));
        steps.set(steps.get() + u64::from(self.engine.borrow().take_steps()));
        played
    }

    /// For `setup` and `step`.
    fn advance(
        &self,
        method: &str,
        argument: &str,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        let arguments = (argument, events.is_listening());
        let emitted: Option<String> = self.drawing_from(chance, |it| it.call(method, arguments))?;
        if let Some(emitted) = emitted {
            relay_events(decode("emit", &emitted)?, events);
        }
        Ok(())
    }
}

struct ScriptHost {
    running: Running,
    info: Arc<GameInfo>,
}

impl Host for ScriptHost {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn table(&self, options: &Options) -> Result<Table, Error> {
        self.running.ask_apart("table", &encode(options))
    }

    fn daily(&self, date: &str) -> Result<Options, Error> {
        self.running.ask_apart("daily", date)
    }

    fn setup(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.running.restart()?;
        self.running.advance("setup", &encode(options), chance, events)
    }

    fn state(&self) -> Result<String, Error> {
        let state: Option<String> = self.running.call("state", ())?;
        state.ok_or_else(|| Reason::RulesFailed.because("there is no state"))
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.running.restart()?;
        self.running.call("load", (state,))
    }

    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        self.running.ask("unsaved", ())
    }

    fn view(&self, seat: usize) -> Result<Json, Error> {
        self.running.ask("view", (seat,))
    }

    fn turn(&self) -> Result<usize, Error> {
        self.running.call("turn", ())
    }

    fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        let scores: Option<String> = self.running.call("scores", ())?;
        scores.map(|scores| decode("scores", &scores)).transpose()
    }

    fn actions(&self) -> Result<Vec<Json>, Error> {
        self.running.ask("actions", ())
    }

    fn allows(&self, action: &Json) -> Result<bool, Error> {
        self.running.call("allows", (action.as_str(),))
    }

    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.running.advance("step", action.as_str(), chance, events)
    }

    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        play_in_batches(self, actions, steps, |batch| {
            let (indices, repeats): (Vec<_>, Vec<_>) =
                batch.runs().iter().map(|run| (run.action, run.count)).unzip();
            let arguments = (encode(batch.table()), encode(&indices), encode(&repeats));
            self.running.play("play", arguments, chance, steps)
        })
    }

    fn play_randomly(
        &mut self,
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        let arguments = (seed, steps.get() as f64, limit as f64);
        self.running.play("playRandomly", arguments, chance, steps)
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        self.running.drawing_from(chance, |it| it.call("redeal", (seat,)))
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.info.require_bot(name)?;
        self.running.drawing_from(chance, |it| it.ask("bot", (name,)))
    }

    fn bots_remember(&self) -> Result<bool, Error> {
        self.running.call("botsRemember", ())
    }
}

fn encode(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("options, actions and counts are always JSON")
}

fn decode<T: DeserializeOwned>(source: &str, json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| {
        // A position in text that the user never saw would only mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Reason::RulesFailed.because(match source {
            "table" | "info" => cause.to_owned(),
            _ => format!("what {source} gave cannot be used: {cause}"),
        })
    })
}
