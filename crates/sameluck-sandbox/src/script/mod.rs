//! Rules that are JavaScript, plain or sealed, on either engine.

mod guards;
mod in_node;
mod interpreter;
mod messages;
mod program;
mod quickjs;
mod running;

use std::cell::{Cell, RefCell};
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
use running::{Running, decode};

const DIVERGENCE_ADVICE: &str = "if the run is honest, give it to sameluck check --replay; \
    rules that play differently from engine to engine can be sealed, with sealGame from \
    \"sameluck/sealed\"";

pub(crate) fn load(
    program: Program,
    budget: &Budget,
    engine: Engine,
) -> Result<Arc<dyn Rules>, Error> {
    let state_form = program.state_form;
    let compiled: Arc<dyn Compiled> = match engine {
        Engine::Node => Arc::new(InNode::new(program)?),
        _ => Arc::new(InQuickJs::new(program)),
    };
    let mut info: GameInfo = Running::start(&compiled, budget)?.ask("info", &[])?;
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
        let running = Running::start(&self.compiled, &self.budget)?;
        Ok(Box::new(ScriptHost {
            running,
            info: self.info.clone(),
            has_set_up: false,
            foreseen: RefCell::default(),
        }))
    }

    fn divergence_advice(&self, _host: &dyn Host) -> Option<String> {
        (!self.info.is_sealed()).then(|| DIVERGENCE_ADVICE.to_owned())
    }
}

struct ScriptHost {
    running: Running,
    info: Arc<GameInfo>,
    has_set_up: bool,
    /// What will be asked after the next set-up or step.
    foreseen: RefCell<Vec<Question>>,
}

impl ScriptHost {
    fn read_state(&self, method: &str) -> Result<String, Error> {
        let state = Some(self.running.call(method, &[], None)?).filter(|text| !text.is_empty());
        state.ok_or_else(|| Reason::RulesFailed.because("there is no state"))
    }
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
            self.running.reload()?;
        }
        self.running.restart()?;
        self.running.advance("setup", &encode(options), &self.foreseen.take(), chance, events)
    }

    fn state(&self) -> Result<String, Error> {
        self.read_state("state")
    }

    fn fingerprint(&self) -> Result<String, Error> {
        self.read_state("fingerprint")
    }

    fn whole_state(&self) -> Result<Option<String>, Error> {
        self.running.ask::<bool>("isWhole", &[])?.then(|| self.state()).transpose()
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        self.running.restart()?;
        self.running.call("load", &[state], None).map(drop)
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
        self.running.advance("step", action.as_str(), &self.foreseen.take(), chance, events)?;
        self.running.stopwatch.add_step();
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
            self.running.play("play", &arguments, chance, steps)
        })
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        self.info.require_bot(name)?;
        decode("bot", &self.running.call("bot", &[name], Some(chance))?)
    }

    fn abilities(&self) -> Result<Abilities, Error> {
        self.running.ask("abilities", &[])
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
        self.running.call("mergeKey", &[], None)
    }

    fn play_randomly(
        &mut self,
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        let arguments = [seed, &steps.get().to_string(), &limit.to_string()];
        self.running.play("playRandomly", &arguments, chance, steps)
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
        self.running.play(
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
        self.running.run_tool(script, request, chance).map(Some)
    }

    fn foresee(&self, questions: &[Question]) {
        self.foreseen.replace(questions.to_vec());
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        decode("redeal", &self.running.call("redeal", &[&seat.to_string()], Some(chance))?)
    }

    fn refuse_unsound_sorts(&mut self) -> Result<bool, Error> {
        if !self.info.is_sealed() {
            self.running.call("watchSorts", &[], None)?;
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
