//! Rules that are JavaScript, plain or sealed, on either engine.

mod guards;
mod in_node;
mod interpreter;
mod messages;
mod program;
mod quickjs;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sameluck::host::{
    Abilities, Chance, Conditions, GameInfo, Hooks, Host, Rules, StateForm, Unsaved,
};
use sameluck::{ActionLog, Error, Events, HostedSession, Json, Options, Reason, Setup};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::budget::{Budget, Stopwatch};
use crate::relay::{play_in_batches, relay_events};
use in_node::InNode;
use interpreter::{Compiled, Interpreter};
use messages::Console;
pub(crate) use program::Program;
use quickjs::InQuickJs;

const DIVERGENCE_ADVICE: &str = "if the run is honest, give it to sameluck check --replay; \
    rules that play differently from engine to engine can be sealed, with sealGame from \
    \"sameluck/sealed\"";

/// A trial ends before the first checkpoint, which would count as a slow step.
const TRIAL_STEPS: usize = 15;

pub(crate) fn load(
    program: Program,
    budget: &Budget,
    in_node: bool,
) -> Result<Arc<dyn Rules>, Error> {
    load_with(Console::default(), program, budget, in_node)
}

/// The median time of a random game's first steps in QuickJS. The rules print nothing meanwhile.
pub(crate) fn usual_step_time(program: Program) -> Result<Duration, Error> {
    let budget = Budget::new().with_time(Duration::from_secs(1));
    let rules = load_with(Console::silent(), program, &budget, false)?;
    let (mut session, mut times) =
        (HostedSession::start_on(rules.open()?, Setup::new("trial"))?, Vec::new());
    while session.scores().is_none() && times.len() < TRIAL_STEPS {
        let (action, started) = (session.bot_action_json("random")?, Instant::now());
        let played = session.act_json(&action);
        times.push(started.elapsed());
        if played.is_err() {
            break;
        }
    }
    times.sort();
    Ok(times.get(times.len() / 2).copied().unwrap_or_default())
}

fn load_with(
    console: Console,
    program: Program,
    budget: &Budget,
    in_node: bool,
) -> Result<Arc<dyn Rules>, Error> {
    let (sealed, console) = (program.is_sealed(), Arc::new(console));
    let compiled: Arc<dyn Compiled> = match in_node {
        true => Arc::new(InNode::new(program, budget, console)?),
        false => Arc::new(InQuickJs { program: Arc::new(program), budget: *budget, console }),
    };
    let mut info: GameInfo = Running::start(&compiled, budget)?.ask("info", &[])?;
    if sealed {
        info.state_form = StateForm::Sealed;
    }
    Ok(Arc::new(ScriptRules { compiled, budget: *budget, info: Arc::new(info) }))
}

struct ScriptRules {
    compiled: Arc<dyn Compiled>,
    budget: Budget,
    info: Arc<GameInfo>,
}

impl Rules for ScriptRules {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn open(&self) -> Result<Box<dyn Host>, Error> {
        let running = Running::start(&self.compiled, &self.budget)?;
        Ok(Box::new(ScriptHost { running, info: self.info.clone(), has_set_up: false }))
    }

    fn divergence_advice(&self) -> Option<&'static str> {
        (!self.info.is_sealed()).then_some(DIVERGENCE_ADVICE)
    }
}

/// An interpreter, timed, and replaced once a limit has stopped it.
struct Running {
    compiled: Arc<dyn Compiled>,
    /// The interpreter, or the error that stopped it. It cannot be used again, since whatever
    /// filled the memory may still be in a module's variables.
    interpreter: RefCell<Result<Box<dyn Interpreter>, Error>>,
    stopwatch: Rc<Stopwatch>,
}

impl Running {
    fn start(compiled: &Arc<dyn Compiled>, budget: &Budget) -> Result<Self, Error> {
        let stopwatch = Rc::new(Stopwatch::new(budget));
        let interpreter = RefCell::new(Ok(compiled.clone().start(&stopwatch)?));
        Ok(Self { compiled: compiled.clone(), interpreter, stopwatch })
    }

    fn stop(&self, cause: Error) {
        *self.interpreter.borrow_mut() = Err(cause);
    }

    /// Gives a new budget, and a new interpreter if the old one was stopped.
    fn restart(&self) -> Result<(), Error> {
        self.stopwatch.reset();
        if self.interpreter.borrow().is_err() {
            *self.interpreter.borrow_mut() = Ok(self.compiled.clone().start(&self.stopwatch)?);
        }
        Ok(())
    }

    /// Adds the steps that a batch completed to `steps`, even if it fails.
    fn call(
        &self,
        method: &str,
        arguments: &[&str],
        chance: Option<&mut Chance>,
        steps: Option<&Cell<u64>>,
    ) -> Result<String, Error> {
        let running = self.interpreter.borrow();
        let interpreter = running.as_ref().map_err(Error::clone)?;
        // Forgets where an earlier call was stopped.
        steps.inspect(|_| _ = interpreter.take_steps());
        let result = self.stopwatch.time(|| interpreter.call(method, arguments, chance));
        steps.inspect(|steps| steps.set(steps.get() + interpreter.take_steps()));
        let is_poisoned = result.is_err() && interpreter.is_poisoned();
        drop(running);
        result.inspect_err(|error| {
            if is_poisoned || error.reason != Reason::RulesFailed {
                self.stop(error.clone());
            }
        })
    }

    /// For a method that draws nothing, and answers in JSON text.
    fn ask<T: DeserializeOwned>(&self, method: &str, arguments: &[&str]) -> Result<T, Error> {
        decode(method, &self.call(method, arguments, None, None)?)
    }

    /// Asks what does not depend on the game in progress.
    fn ask_apart<T: DeserializeOwned>(&self, method: &str, argument: &str) -> Result<T, Error> {
        self.stopwatch.apart(|| self.restart().and_then(|()| self.ask(method, &[argument])))
    }

    /// For `setup` and `step`.
    fn advance(
        &self,
        method: &str,
        argument: &str,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        let listens = if events.is_listening() { "listens" } else { "" };
        let emitted = self.call(method, &[argument, listens], Some(chance), None)?;
        if events.is_listening() {
            relay_events(decode("emit", &emitted)?, events);
        }
        Ok(())
    }
}

struct ScriptHost {
    running: Running,
    info: Arc<GameInfo>,
    has_set_up: bool,
}

impl Host for ScriptHost {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn conditions(&self, options: &Options) -> Result<Conditions, Error> {
        self.running.ask_apart("conditions", &encode(options))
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
        if std::mem::replace(&mut self.has_set_up, true) && self.info.is_sealed() {
            self.running.stop(Reason::RulesFailed.because("no game has been set up"));
        }
        self.running.restart()?;
        self.running.advance("setup", &encode(options), chance, events)
    }

    fn state(&self) -> Result<String, Error> {
        let state = self.running.call("state", &[], None, None)?;
        if state.is_empty() {
            Err(Reason::RulesFailed.because("there is no state"))
        } else {
            Ok(state)
        }
    }

    fn fingerprint(&self) -> Result<String, Error> {
        if self.info.is_sealed() {
            self.running.call("fingerprint", &[], None, None)
        } else {
            self.state()
        }
    }

    fn whole_state(&self) -> Result<Option<String>, Error> {
        self.running.ask::<bool>("isWhole", &[])?.then(|| self.state()).transpose()
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.running.restart()?;
        self.running.call("load", &[state], None, None).map(drop)
    }

    fn view(&self, seat: usize) -> Result<Json, Error> {
        self.running.ask("view", &[&seat.to_string()])
    }

    fn turn(&self) -> Result<usize, Error> {
        self.running.ask("turn", &[])
    }

    fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        self.running.ask("scores", &[])
    }

    fn tiebreak(&self) -> Result<i64, Error> {
        self.running.ask("tiebreak", &[])
    }

    fn actions(&self) -> Result<Vec<Json>, Error> {
        self.running.ask("actions", &[])
    }

    fn allows(&self, action: &Json) -> Result<bool, Error> {
        self.running.ask("allows", &[action.as_str()])
    }

    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.running.advance("step", action.as_str(), chance, events)?;
        self.running.stopwatch.add_steps(1);
        Ok(())
    }

    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        play_in_batches(self, actions, steps, u64::MAX, |batch| {
            let (indices, repeats): (Vec<_>, Vec<_>) =
                batch.runs().iter().map(|run| (run.action, run.count)).unzip();
            let arguments = [&*encode(batch.table()), &encode(&indices), &encode(&repeats)];
            self.running.call("play", &arguments, Some(chance), Some(steps)).map(drop)
        })
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.info.require_bot(name)?;
        decode("bot", &self.running.call("bot", &[name], Some(chance), None)?)
    }

    fn abilities(&self) -> Result<Abilities, Error> {
        self.running.ask("parts", &[])
    }
}

impl Hooks for ScriptHost {
    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        self.running.ask("unsaved", &[])
    }

    fn points(&self) -> Result<Vec<i64>, Error> {
        self.running.ask("points", &[])
    }

    fn merge_key(&self) -> Result<String, Error> {
        self.running.call("mergeKey", &[], None, None)
    }

    fn play_randomly(
        &mut self,
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        let arguments = [seed, &steps.get().to_string(), &limit.to_string()];
        self.running.call("playRandomly", &arguments, Some(chance), Some(steps)).map(drop)
    }

    fn branch_out(&mut self, request: &str, chance: &mut Chance) -> Result<Option<String>, Error> {
        self.running.restart()?;
        self.running.call("branchOut", &[request], Some(chance), None).map(Some)
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        decode("redeal", &self.running.call("redeal", &[&seat.to_string()], Some(chance), None)?)
    }

    fn refuse_unsound_sorts(&mut self) -> Result<bool, Error> {
        if !self.info.is_sealed() {
            self.running.call("watchSorts", &[], None, None)?;
        }
        Ok(!self.info.is_sealed())
    }

    fn bots_remember(&self) -> Result<bool, Error> {
        self.running.ask("botsRemember", &[])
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
            "conditions" | "info" => cause.to_owned(),
            _ => format!("what {source} gave cannot be used: {cause}"),
        })
    })
}
