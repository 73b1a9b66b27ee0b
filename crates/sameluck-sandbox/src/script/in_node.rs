//! JavaScript rules in a Node worker, each load in a context of its own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use sameluck::host::Chance;
use sameluck::{Error, Reason};
use serde::Serialize;
use serde_json::json;

use super::interpreter::{Compiled, Interpreter};
use super::messages::{self, Console, at};
use super::program::{Columns, Program, built_in, resolve};
use crate::budget::{Budget, Stopwatch};
use crate::node::{self, Fault, Lease, Payload, Stopped};

/// The sandbox's own modules, which every context runs first.
static BRIDGE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let roots = ["/sandbox/newer.js", "/sandbox/bridge.js"];
    node::link_all(roots.map(str::to_owned).into(), &built_in, &resolve)
        .expect("the sandbox's modules are sound")
});

pub(super) struct InNode {
    /// With the code that Node runs, so that stack traces can be read.
    program: Program,
    payload: Payload,
    budget: Budget,
    console: Arc<Console>,
}

impl InNode {
    pub fn new(
        mut program: Program,
        budget: &Budget,
        console: Arc<Console>,
    ) -> Result<Self, Error> {
        let mut wanted = Vec::new();
        for module in program.modules.values_mut() {
            let imported;
            (module.code, imported) =
                node::to_script(&module.file, &module.code, &mut module.lines, &|name| {
                    resolve(&module.file, name)
                })
                .map_err(|error| Reason::Malformed.because(error.message).within(&module.label))?;
            wanted.extend(imported.into_iter().filter(|name| name.starts_with('/')));
        }
        wanted.retain(|name| !BRIDGE.contains_key(name));
        let mut scripts = node::link_all(wanted, &built_in, &resolve)
            .map_err(|it| Reason::Malformed.because(it))?;
        scripts.extend(BRIDGE.clone());
        scripts.extend(program.modules.values().map(|it| (it.file.clone(), it.code.clone())));
        let payload = Payload::new(&json!({
            "scripts": scripts,
            "entry": program.entry,
            "isSealed": program.is_sealed(),
            "outsideWorld": messages::outside_world(program.is_sealed()),
            "inexactMath": sameluck_source::INEXACT_MATH.join(" "),
        }));
        Ok(Self { program, payload, budget: *budget, console })
    }

    fn explain(&self, stopped: Stopped) -> Error {
        let location = |stack: &str| self.program.location(stack, Columns::Utf16);
        match stopped {
            Stopped::Worker(error) => error,
            Stopped::Rules(Fault::Outside { name, stack }) => {
                at(messages::reached_outside(&name), location(&stack))
            }
            Stopped::Rules(Fault::Threw { message, stack, thrown_at }) => {
                let line = || {
                    thrown_at.and_then(|(file, line)| self.program.location_of_line(&file, line))
                };
                at(
                    messages::failed(&self.program.relabel(&message)),
                    location(&stack).or_else(line),
                )
            }
            Stopped::Rules(Fault::LeftWork) => messages::left_work(),
            Stopped::Rules(Fault::NeverLoads) => messages::never_loads(),
        }
    }
}

impl Compiled for InNode {
    fn start(self: Arc<Self>, stopwatch: &Rc<Stopwatch>) -> Result<Box<dyn Interpreter>, Error> {
        let lease = Lease::take(&self.payload, &self.budget)?;
        let context = Context {
            lease: RefCell::new(lease),
            stopwatch: stopwatch.clone(),
            is_poisoned: Cell::new(false),
            steps: Cell::new(0),
            rules: self,
        };
        stopwatch.time(|| context.call("load modules", &[], None))?;
        Ok(Box::new(context))
    }
}

struct Context {
    rules: Arc<InNode>,
    lease: RefCell<Lease>,
    stopwatch: Rc<Stopwatch>,
    is_poisoned: Cell<bool>,
    steps: Cell<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a> {
    method: &'a str,
    texts: &'a [&'a str],
    chance: Option<&'a Chance>,
    console_room: usize,
}

impl Interpreter for Context {
    fn call(
        &self,
        method: &str,
        texts: &[&str],
        chance: Option<&mut Chance>,
    ) -> Result<String, Error> {
        let console = &self.rules.console;
        let call =
            Call { method, texts, chance: chance.as_deref(), console_room: console.bytes_left() };
        let print = |line: &str| _ = console.print(line);
        let answer = self.lease.borrow_mut().ask(&call, &self.stopwatch, &print);
        self.steps.set(answer.steps);
        self.is_poisoned.set(self.is_poisoned.get() || answer.is_poisoned);
        if let Some((ours, theirs)) = chance.zip(answer.chance) {
            *ours = theirs;
        }
        answer.result.map_err(|stopped| self.rules.explain(stopped))
    }

    fn is_poisoned(&self) -> bool {
        self.is_poisoned.get()
    }

    fn take_steps(&self) -> u64 {
        self.steps.take()
    }
}
