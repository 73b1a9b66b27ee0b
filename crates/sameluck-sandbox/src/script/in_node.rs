//! JavaScript rules in a Node worker.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use sameluck::host::{Chance, Question, Script};
use sameluck::{Error, Reason};
use serde_json::json;

use super::interpreter::{Compiled, Interpreter};
use super::messages::{self, Console, at};
use super::program::{BRIDGE, Columns, Program, built_in, modules_of, resolve};
use crate::node::{self, Call, Fault, Lease, Payload, Stopped};
use crate::stopwatch::Stopwatch;

/// The sandbox's own modules, which every realm runs first.
static REALM: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let roots = vec!["/sameluck/polyfills/newer.js".to_owned(), BRIDGE.to_owned()];
    node::link_all(roots, &built_in, &resolve).expect("the sandbox's modules are sound")
});

pub(super) struct InNode {
    /// With the code that Node runs, so that stack traces can be read.
    program: Program,
    payload: Payload,
    console: Console,
}

impl InNode {
    pub fn new(mut program: Program) -> Result<Self, Error> {
        let mut package_modules = BTreeSet::new();
        for module in program.modules.values_mut() {
            let resolve = |name: &str| resolve(&module.file, name);
            let linked = node::to_script(&module.file, &module.code, &mut module.lines, &resolve);
            let (script, imported) = linked
                .map_err(|error| Reason::Malformed.because(error.message).within(&module.label))?;
            module.code = script;
            package_modules.extend(imported.into_iter().filter(|name| name.starts_with('/')));
        }
        let wanted = package_modules.iter().cloned().chain([program.surroundings.to_owned()]);
        let mut scripts = node::link_all(wanted.collect(), &built_in, &resolve)
            .map_err(|message| Reason::Malformed.because(message))?;
        scripts.extend(REALM.clone());
        scripts.extend(program.modules.values().map(|it| (it.file.clone(), it.code.clone())));
        let payload = Payload::new(&json!({
            "scripts": scripts,
            "entry": program.entry,
            "surroundings": program.surroundings,
            "packageModules": package_modules,
            "refusedGlobals": program.refused_globals,
            "inexactMath": sameluck_source::INEXACT_MATH.join(" "),
        }));
        Ok(Self { program, payload, console: Console::default() })
    }

    fn explain(&self, stopped: Stopped) -> Error {
        let program = &self.program;
        match stopped {
            Stopped::Worker(error) => error,
            Stopped::Rules(Fault::Threw { message, stack, thrown_at }) => {
                let line = thrown_at.and_then(|(file, line)| program.location_of_line(&file, line));
                let location = program.location(&stack, Columns::Utf16).or(line);
                at(messages::failed(&program.reword(&message)), location)
            }
            Stopped::Rules(Fault::Lacks { message, stack }) => {
                at(messages::node_lacks(&message), program.location(&stack, Columns::Utf16))
            }
            Stopped::Rules(Fault::LeftWork) => messages::left_work(),
            Stopped::Rules(Fault::NeverLoads) => messages::never_loads(),
        }
    }

    fn print(&self, line: &str) {
        self.console.print(line);
    }
}

impl Compiled for InNode {
    fn start(self: Arc<Self>, stopwatch: &Rc<Stopwatch>) -> Result<Box<dyn Interpreter>, Error> {
        let lease = stopwatch.time(|| {
            let room = self.console.bytes_left();
            Lease::open(&self.payload, room, stopwatch, &|line| self.print(line))
                .map_err(|stopped| self.explain(stopped))
        })?;
        Ok(Box::new(Instance {
            rules: self,
            lease: RefCell::new(lease),
            stopwatch: stopwatch.clone(),
            is_poisoned: Cell::new(false),
            steps: Cell::new(0),
            foreseen: RefCell::default(),
            early_answers: RefCell::default(),
        }))
    }
}

/// A method of the bridge that only reads, and its argument.
struct Inquiry {
    method: &'static str,
    argument: Option<String>,
}

impl Inquiry {
    fn of(question: &Question) -> Self {
        let (method, argument) = match question {
            Question::State => ("state", None),
            Question::Fingerprint => ("fingerprint", None),
            Question::Scores => ("scores", None),
            Question::Turn => ("turn", None),
            Question::Actions => ("actions", None),
            Question::View(seat) => ("view", Some(seat.to_string())),
            Question::Allows(action) => ("allows", Some(action.as_str().to_owned())),
            Question::Unsaved => ("unsaved", None),
        };
        Self { method, argument }
    }

    fn to_call(&self) -> Call<'_> {
        let while_running = matches!(self.method, "turn" | "actions");
        let texts = self.argument.as_deref().into_iter().collect();
        Call { method: self.method, texts, chance: None, while_running }
    }
}

struct Instance {
    rules: Arc<InNode>,
    lease: RefCell<Lease>,
    stopwatch: Rc<Stopwatch>,
    is_poisoned: Cell<bool>,
    steps: Cell<u64>,
    /// What goes along with the next call.
    foreseen: RefCell<Vec<Inquiry>>,
    early_answers: RefCell<VecDeque<(Inquiry, Result<String, Error>)>>,
}

impl Instance {
    /// Any call but the next that was foreseen may change the answers, so it discards them all.
    fn early_answer(&self, method: &str, texts: &[&str]) -> Option<Result<String, Error>> {
        let mut answers = self.early_answers.borrow_mut();
        let (inquiry, answer) = answers.pop_front()?;
        if inquiry.method == method && inquiry.argument.as_deref() == texts.first().copied() {
            return Some(answer);
        }
        // A call that was cut short has spoiled the game, whether or not its answer is wanted.
        let last = answers.drain(..).next_back().map_or(answer, |(_, last)| last);
        self.is_poisoned().then_some(last)
    }
}

impl Interpreter for Instance {
    fn call(
        &self,
        method: &str,
        texts: &[&str],
        chance: Option<&mut Chance>,
    ) -> Result<String, Error> {
        if let Some(answer) = self.early_answer(method, texts) {
            return answer;
        }
        let foreseen = self.foreseen.take();
        let call =
            Call { method, texts: texts.to_vec(), chance: chance.as_deref(), while_running: false };
        let calls: Vec<_> =
            [call].into_iter().chain(foreseen.iter().map(Inquiry::to_call)).collect();
        let print = |line: &str| self.rules.print(line);
        let answer = self.lease.borrow_mut().ask(&calls, &self.stopwatch, &print);

        self.steps.set(answer.steps);
        self.is_poisoned.set(self.is_poisoned.get() || answer.is_poisoned);
        if let Some((ours, theirs)) = chance.zip(answer.chance) {
            *ours = theirs;
        }
        let explain = |stopped| self.rules.explain(stopped);
        let early = foreseen.into_iter().zip(answer.further);
        let early = early.filter_map(|(inquiry, result)| Some((inquiry, result?.map_err(explain))));
        self.early_answers.borrow_mut().extend(early);
        answer.result.map_err(explain)
    }

    fn foresee(&self, questions: &[Question]) {
        self.foreseen.replace(questions.iter().map(Inquiry::of).collect());
    }

    fn add_tool(&self, script: &'static Script) -> Result<(), Error> {
        let entry = modules_of(script).map(|(name, _)| name).next().unwrap_or_default();
        self.call("addTool", &[script.name, &entry, &linked(script, &entry)], None).map(drop)
    }

    fn is_poisoned(&self) -> bool {
        self.is_poisoned.get()
    }

    fn take_steps(&self) -> u64 {
        self.steps.take()
    }
}

/// The scripts of a tool's modules and of all that they import, as JSON. It is made once.
fn linked(script: &Script, entry: &str) -> String {
    static LINKED: LazyLock<Mutex<HashMap<&str, String>>> = LazyLock::new(Mutex::default);
    let link = || {
        let own = |name: &str| modules_of(script).find(|(known, _)| known == name);
        let code_of =
            |name: &str| own(name).map(|(_, code)| code.into()).or_else(|| built_in(name));
        let scripts = node::link_all(vec![entry.to_owned()], &code_of, &resolve);
        json!(scripts.expect("a tool's modules are sound")).to_string()
    };
    let mut linked = LINKED.lock().unwrap_or_else(PoisonError::into_inner);
    linked.entry(script.name).or_insert_with(link).clone()
}
