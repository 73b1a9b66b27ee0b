//! Rules that are a WebAssembly module, on either engine.

mod exchange;
mod in_node;
mod instance;
mod limiter;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use sameluck::host::{Abilities, Chance, Conditions, GameInfo, Hooks, Host, Rules, Unsaved};
use sameluck::host::{Reply, Request};
use sameluck::{ActionLog, Error, Events, Json, Options, Reason};
use serde::de::DeserializeOwned;
use wasmi::CompilationMode;

use crate::node::Payload;
use crate::relay::{play_in_batches, relay_events};
use crate::stopwatch::Stopwatch;
use crate::{Budget, Engine};
use exchange::{ModuleInstance, damaged};
use in_node::InNode;
use instance::Instance;

/// wasmi reads every module first, so that both engines refuse the same ones in the same words.
pub(crate) fn load(bytes: &[u8], budget: &Budget, engine: Engine) -> Result<Arc<dyn Rules>, Error> {
    let in_node = engine == Engine::Node;
    let mode = if in_node { CompilationMode::LazyTranslation } else { CompilationMode::Eager };
    let module = instance::compile(bytes, mode)?;
    Instance::new(&module, budget)?;
    let code =
        if in_node { Code::Node(Arc::new(in_node::payload(bytes))) } else { Code::Wasmi(module) };
    let mut instance = code.start(budget)?;
    let stopwatch = Stopwatch::new(budget);
    let info = value(&stopwatch.time(|| instance.exchange(&request("info"), &stopwatch))?)?;
    Ok(Arc::new(WasmRules { code, budget: *budget, info: Arc::new(info) }))
}

#[derive(Clone)]
enum Code {
    Wasmi(wasmi::Module),
    Node(Arc<Payload>),
}

impl Code {
    fn start(&self, budget: &Budget) -> Result<Box<dyn ModuleInstance>, Error> {
        Ok(match self {
            Self::Wasmi(module) => Box::new(Instance::new(module, budget)?),
            Self::Node(module) => Box::new(InNode::new(module, budget)?),
        })
    }
}

#[derive(Clone)]
struct WasmRules {
    code: Code,
    budget: Budget,
    info: Arc<GameInfo>,
}

impl Rules for WasmRules {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn open(&self) -> Result<Box<dyn Host>, Error> {
        Ok(Box::new(WasmHost {
            instance: RefCell::new(Ok(self.code.start(&self.budget)?)),
            played: Cell::new(0),
            stopwatch: Stopwatch::new(&self.budget),
            rules: self.clone(),
        }))
    }
}

struct WasmHost {
    rules: WasmRules,
    /// The instance, or the error that stopped it, since a trap may leave its memory corrupt.
    instance: RefCell<Result<Box<dyn ModuleInstance>, Error>>,
    /// The steps that the last batch completed.
    played: Cell<u64>,
    stopwatch: Stopwatch,
}

impl WasmHost {
    fn revive(&self) -> Result<(), Error> {
        if self.instance.borrow().is_err() {
            *self.instance.borrow_mut() = Ok(self.rules.code.start(&self.rules.budget)?);
        }
        Ok(())
    }

    fn exchange(&self, request: &Request) -> Result<Reply, Error> {
        let mut slot = self.instance.borrow_mut();
        let instance = slot.as_mut().map_err(|error| error.clone())?;
        let reply = self.stopwatch.time(|| {
            let reply = instance.exchange(request, &self.stopwatch);
            if request.call == "play" {
                self.played.set(instance.steps().min(request.actions.steps()));
                self.stopwatch.reach_step(self.played.get());
            }
            reply
        });
        reply.inspect_err(|error| *slot = Err(error.clone()))
    }

    fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<T, Error> {
        value(&self.exchange(&request)?)
    }

    /// Asks what does not depend on the game in progress.
    fn ask_apart<T: DeserializeOwned>(&self, request: Request) -> Result<T, Error> {
        self.revive()?;
        self.stopwatch.apart(|| self.ask(request))
    }

    /// Makes a call that may draw and emit.
    fn advance<T: DeserializeOwned>(
        &self,
        request: Request,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<T, Error> {
        let listener = if events.is_listening() { Events::listening() } else { Events::default() };
        let mut reply =
            self.exchange(&Request { chance: Some(chance.clone()), events: listener, ..request })?;
        let result = value(&reply)?;
        *chance = reply.chance.ok_or_else(damaged)?;
        relay_events(reply.events.take(), events);
        Ok(result)
    }
}

impl Host for WasmHost {
    fn info(&self) -> &GameInfo {
        &self.rules.info
    }

    fn conditions(&self, options: &Options) -> Result<Conditions, Error> {
        self.ask_apart(Request { options: options.clone(), ..request("table") })
    }

    fn daily(&self, date: &str) -> Result<Options, Error> {
        self.ask_apart(with_text("daily", date))
    }

    fn setup(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.revive()?;
        self.stopwatch.reset();
        self.advance(Request { options: options.clone(), ..request("setup") }, chance, events)
    }

    fn set_up_again(&mut self, options: &Options, chance: &mut Chance) -> Result<(), Error> {
        self.revive()?;
        self.stopwatch.reset();
        let request = Request { options: options.clone(), ..with_text("setup", "again") };
        self.advance(request, chance, &mut Events::default())
    }

    fn may_hide_state(&self) -> bool {
        true
    }

    fn misreading(&self, action: &Json) -> Option<String> {
        // A module need not know this call.
        self.ask(with_text("misreading", action.as_str())).ok()?
    }

    fn state(&self) -> Result<String, Error> {
        self.ask(request("state"))
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.revive()?;
        self.stopwatch.reset();
        self.ask(with_text("load", state))
    }

    fn abilities(&self) -> Result<Abilities, Error> {
        let mut abilities = Abilities::default();
        abilities.has_fingerprint = !self.info().loads_state();
        Ok(abilities)
    }

    fn view(&self, seat: usize) -> Result<Json, Error> {
        self.ask(Request { seat, ..request("view") })
    }

    fn turn(&self) -> Result<usize, Error> {
        self.ask(request("turn"))
    }

    fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        self.ask(request("scores"))
    }

    fn tiebreak(&self) -> Result<i64, Error> {
        self.ask(request("tiebreak"))
    }

    fn actions(&self) -> Result<Vec<Json>, Error> {
        self.ask(request("actions"))
    }

    fn allows(&self, action: &Json) -> Result<bool, Error> {
        self.ask(with_text("allows", action.as_str()))
    }

    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.advance::<()>(with_text("step", action.as_str()), chance, events)?;
        self.stopwatch.add_step();
        Ok(())
    }

    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        let is_in_node = matches!(self.rules.code, Code::Node(_));
        let batch_steps = if is_in_node { in_node::BATCH_STEPS } else { u64::MAX };
        play_in_batches(self, actions, steps, batch_steps, |batch| {
            let request = Request { actions: batch.clone(), ..request("play") };
            let played = self.advance(request, chance, &mut Events::default());
            steps.set(steps.get() + self.played.take());
            played
        })
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.rules.info.require_bot(name)?;
        self.advance(with_text("bot", name), chance, &mut Events::default())
    }
}

impl Hooks for WasmHost {
    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        // A module of release 0.1.0 answers with its state.
        let answer: serde_json::Value = self.ask(with_text("state", "unsaved"))?;
        Ok(serde_json::from_value(answer).unwrap_or_default())
    }

    fn points(&self) -> Result<Vec<i64>, Error> {
        self.ask(request("points"))
    }

    fn merge_key(&self) -> Result<String, Error> {
        self.ask(request("merge_key"))
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        self.advance(Request { seat, ..request("redeal") }, chance, &mut Events::default())
    }

    fn bots_remember(&self) -> Result<bool, Error> {
        self.ask(request("bots_remember"))
    }
}

fn request(call: &str) -> Request {
    Request { call: call.to_owned(), ..Request::default() }
}

fn with_text(call: &str, text: &str) -> Request {
    Request { text: text.to_owned(), ..request(call) }
}

fn value<T: DeserializeOwned>(reply: &Reply) -> Result<T, Error> {
    if let Some(message) = &reply.error {
        return Err(Reason::RulesFailed.because(message));
    }
    let json = reply.value.as_ref().map_or("null", |value| value.get());
    serde_json::from_str(json).map_err(|error| {
        Reason::RulesFailed.because(format!("the module's answer cannot be used: {error}"))
    })
}
