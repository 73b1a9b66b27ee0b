//! Rules that are JavaScript, plain or sealed, on either engine.

mod guards;
mod in_node;
mod interpreter;
mod messages;
mod program;
mod quickjs;
mod timed;

use std::cell::Cell;
use std::sync::Arc;

use sameluck::host::{
    Abilities, Chance, Conditions, GameInfo, Hooks, Host, Question, Rules, Script, Unsaved,
};
use sameluck::{ActionLog, Error, Events, Json, Options, Reason};
use serde::Serialize;

use crate::relay::play_in_batches;
use crate::{Budget, Engine};
use in_node::InNode;
use interpreter::Compiled;
pub(crate) use program::Program;
use quickjs::InQuickJs;
use timed::{TimedInterpreter, decode};

const DIVERGENCE_ADVICE: &str = "if the run is honest, give it to sameluck check --replay; \
    rules that play differently from engine to engine can be sealed, with sealGame from \
    \"sameluck/sealed\"";

/// Stored rules are taken as they are, since nobody can mend them.
pub(crate) fn load(
    program: Program,
    is_stored: bool,
    budget: &Budget,
    engine: Engine,
) -> Result<Arc<dyn Rules>, Error> {
    let state_form = program.state_form;
    let compiled: Arc<dyn Compiled> = match engine {
        Engine::Node => Arc::new(InNode::new(program)?),
        _ => Arc::new(InQuickJs::new(program)),
    };
    let interpreter = TimedInterpreter::start(&compiled, budget)?;
    if !is_stored {
        interpreter.call("requireLaterParts", &[], None)?;
    }
    let mut info: GameInfo = interpreter.ask("info", &[])?;
    info.state_form = state_form;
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
        let interpreter = TimedInterpreter::start(&self.compiled, &self.budget)?;
        Ok(Box::new(ScriptHost { interpreter, info: self.info.clone(), has_set_up: false }))
    }

    fn divergence_advice(&self, _host: &dyn Host) -> Option<String> {
        (!self.info.is_sealed()).then(|| DIVERGENCE_ADVICE.to_owned())
    }
}

struct ScriptHost {
    interpreter: TimedInterpreter,
    info: Arc<GameInfo>,
    has_set_up: bool,
}

impl ScriptHost {
    fn read_state(&self, method: &str) -> Result<String, Error> {
        let state = Some(self.interpreter.call(method, &[], None)?).filter(|text| !text.is_empty());
        state.ok_or_else(|| Reason::RulesFailed.because("there is no state"))
    }
}

impl Host for ScriptHost {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn conditions(&self, options: &Options) -> Result<Conditions, Error> {
        self.interpreter.ask_apart("conditions", &encode(options))
    }

    fn daily(&self, date: &str) -> Result<Options, Error> {
        self.interpreter.ask_apart("daily", date)
    }

    fn setup(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_set_up, true) && self.info.is_sealed() {
            self.interpreter.reload()?;
        }
        self.interpreter.restart()?;
        self.interpreter.advance("setup", &encode(options), chance, events)
    }

    fn state(&self) -> Result<String, Error> {
        self.read_state("state")
    }

    fn fingerprint(&self) -> Result<String, Error> {
        self.read_state("fingerprint")
    }

    fn whole_state(&self) -> Result<Option<String>, Error> {
        self.interpreter.ask::<bool>("isWhole", &[])?.then(|| self.state()).transpose()
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.interpreter.restart()?;
        self.interpreter.call("load", &[state], None).map(drop)
    }

    fn view(&self, seat: usize) -> Result<Json, Error> {
        self.interpreter.ask("view", &[&seat.to_string()])
    }

    fn turn(&self) -> Result<usize, Error> {
        self.interpreter.ask("turn", &[])
    }

    fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        self.interpreter.ask("scores", &[])
    }

    fn tiebreak(&self) -> Result<i64, Error> {
        self.interpreter.ask("tiebreak", &[])
    }

    fn actions(&self) -> Result<Vec<Json>, Error> {
        self.interpreter.ask("actions", &[])
    }

    fn allows(&self, action: &Json) -> Result<bool, Error> {
        self.interpreter.ask("allows", &[action.as_str()])
    }

    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.interpreter.advance("step", action.as_str(), chance, events)?;
        self.interpreter.stopwatch.add_step();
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
            self.interpreter.play("play", &arguments, chance, steps)
        })
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.info.require_bot(name)?;
        decode("bot", &self.interpreter.call("bot", &[name], Some(chance))?)
    }

    fn abilities(&self) -> Result<Abilities, Error> {
        self.interpreter.ask("abilities", &[])
    }
}

impl Hooks for ScriptHost {
    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        self.interpreter.ask("unsaved", &[])
    }

    fn points(&self) -> Result<Vec<i64>, Error> {
        self.interpreter.ask("points", &[])
    }

    fn merge_key(&self) -> Result<String, Error> {
        self.interpreter.call("mergeKey", &[], None)
    }

    fn play_randomly(
        &mut self,
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        let arguments = [seed, &steps.get().to_string(), &limit.to_string()];
        self.interpreter.play("playRandomly", &arguments, chance, steps)
    }

    fn play_bots(
        &mut self,
        bots: &[&str],
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        let first = steps.get();
        if bots.iter().all(|bot| *bot == "random") {
            self.play_randomly(seed, chance, steps, limit)?;
        }
        // That stops at once for a game that has a bot `random` of its own.
        if steps.get() > first {
            return Ok(());
        }
        let range = [first.to_string(), limit.to_string()];
        self.interpreter.play(
            "playBots",
            &[&[seed, &range[0], &range[1]], bots].concat(),
            chance,
            steps,
        )
    }

    fn run_script(
        &mut self,
        script: &'static Script,
        request: &str,
        chance: &mut Chance,
    ) -> Result<Option<String>, Error> {
        self.interpreter.run_tool(script, request, chance).map(Some)
    }

    fn foresee(&self, questions: &[Question]) {
        self.interpreter.foreseen.replace(questions.to_vec());
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        decode("redeal", &self.interpreter.call("redeal", &[&seat.to_string()], Some(chance))?)
    }

    fn refuse_unsound_sorts(&mut self) -> Result<bool, Error> {
        if !self.info.is_sealed() {
            self.interpreter.call("watchSorts", &[], None)?;
        }
        Ok(!self.info.is_sealed())
    }

    fn bots_remember(&self) -> Result<bool, Error> {
        self.interpreter.ask("botsRemember", &[])
    }
}

fn encode(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("options, actions and counts are always JSON")
}
