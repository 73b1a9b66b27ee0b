//! Rules that are a WebAssembly module, run by wasmi.

mod instance;
mod limiter;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use sameluck::host::{Chance, GameInfo, Host, Rules, Table};
use sameluck::wasm::{Reply, Request};
use sameluck::{ActionLog, Error, Events, Json, Options, Reason};
use serde::de::DeserializeOwned;

use crate::budget::{Budget, Stopwatch};
use crate::relay::{play_in_batches, relay_events};
use instance::{Instance, damaged};

pub(crate) fn load(bytes: &[u8], budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
    let module = instance::compile(bytes)?;
    let (mut instance, stopwatch) = (Instance::new(&module, budget)?, Stopwatch::new(budget));
    let info = value(&stopwatch.time(|| instance.exchange(&request("info"), &stopwatch))?)?;
    Ok(Arc::new(WasmRules { module, budget: *budget, info: Arc::new(info) }))
}

#[derive(Clone)]
struct WasmRules {
    module: wasmi::Module,
    budget: Budget,
    info: Arc<GameInfo>,
}

impl Rules for WasmRules {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn open(&self) -> Result<Box<dyn Host>, Error> {
        Ok(Box::new(WasmHost {
            instance: RefCell::new(Instance::new(&self.module, &self.budget)?),
            stopped_by: RefCell::new(None),
            stopwatch: Stopwatch::new(&self.budget),
            rules: self.clone(),
        }))
    }
}

struct WasmHost {
    rules: WasmRules,
    instance: RefCell<Instance>,
    /// A trap leaves the module's memory in any condition, so the instance must be replaced.
    stopped_by: RefCell<Option<Error>>,
    stopwatch: Stopwatch,
}

impl WasmHost {
    fn revive(&self) -> Result<(), Error> {
        if self.stopped_by.borrow().is_some() {
            self.instance.replace(Instance::new(&self.rules.module, &self.rules.budget)?);
            self.stopped_by.take();
        }
        Ok(())
    }

    fn exchange(&self, request: &Request) -> Result<Reply, Error> {
        if let Some(error) = &*self.stopped_by.borrow() {
            return Err(error.clone());
        }
        self.stopwatch
            .time(|| self.instance.borrow_mut().exchange(request, &self.stopwatch))
            .inspect_err(|error| drop(self.stopped_by.replace(Some(error.clone()))))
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

    fn table(&self, options: &Options) -> Result<Table, Error> {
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

    fn state(&self) -> Result<String, Error> {
        self.ask(request("state"))
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.revive()?;
        self.stopwatch.reset();
        self.ask(with_text("load", state))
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
        self.advance(with_text("step", action.as_str()), chance, events)
    }

    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        play_in_batches(self, actions, steps, |batch| {
            let request = Request { actions: batch.clone(), ..request("play") };
            let played = self.advance(request, chance, &mut Events::default());
            let count = u64::from(self.instance.borrow_mut().steps());
            steps.set(steps.get() + count.min(batch.steps()));
            played
        })
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        self.advance(Request { seat, ..request("redeal") }, chance, &mut Events::default())
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.rules.info.require_bot(name)?;
        self.advance(with_text("bot", name), chance, &mut Events::default())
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
