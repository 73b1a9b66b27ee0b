//! One QuickJS runtime with a game's modules in it.

mod faults;
mod natives;

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use corosensei::stack::DefaultStack;
use rquickjs::context::intrinsic;
use rquickjs::function::Rest;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::promise::MaybePromise;
use rquickjs::{Context, Ctx, Function, Module, Object, Persistent, Runtime, Value};
use sameluck::host::{Chance, Script};
use sameluck::{Error, Json, Reason};

use super::interpreter::{Compiled, Interpreter};
use super::messages::{self, Console};
use super::program::{BRIDGE, Program, built_in, modules_of, resolve};
use crate::stopwatch::Stopwatch;
use faults::Faults;
use natives::{LentChance, natives};

/// Enough for rules to recurse as deeply as a browser lets them. The engine has a stack of its
/// own, so that this does not depend on the calling thread, or on how much of its stack is left.
const RULES_STACK_BYTES: usize = 12 << 20;
/// For the C and Rust frames between two of QuickJS's checks.
const SPARE_STACK_BYTES: usize = 4 << 20;

type Intrinsics = (
    intrinsic::Date,
    intrinsic::Eval,
    intrinsic::RegExpCompiler,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::Proxy,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
    intrinsic::Promise,
);

pub(super) struct InQuickJs {
    program: Arc<Program>,
    console: Arc<Console>,
}

impl InQuickJs {
    pub fn new(program: Program) -> Self {
        Self { program: Arc::new(program), console: Arc::default() }
    }
}

impl Compiled for InQuickJs {
    fn start(self: Arc<Self>, stopwatch: &Rc<Stopwatch>) -> Result<Box<dyn Interpreter>, Error> {
        let start = || stopwatch.on_this_thread(|| Engine::new(&self, stopwatch));
        Ok(Box::new(stopwatch.time(start)?))
    }
}

/// The fields are dropped in this order, and values must go before their context.
struct Engine {
    methods: HashMap<String, Persistent<Function<'static>>>,
    guard: Persistent<Object<'static>>,
    context: Context,
    faults: Rc<Faults>,
    chance: LentChance,
    stack: RefCell<DefaultStack>,
    stopwatch: Rc<Stopwatch>,
    modules: Modules,
}

impl Engine {
    fn new(script: &InQuickJs, stopwatch: &Rc<Stopwatch>) -> Result<Self, Error> {
        let chance = Rc::new(RefCell::new(Chance::for_bot("", 0)));
        let mut stack =
            DefaultStack::new(RULES_STACK_BYTES + SPARE_STACK_BYTES).map_err(cannot_start)?;
        let faults = Rc::new(Faults::new(script.program.clone(), stopwatch.budget));
        let modules = Modules { program: script.program.clone(), of_tools: Rc::default() };
        let (methods, guard, context) = corosensei::on_stack(&mut stack, || {
            let runtime = watched_runtime(&modules, &faults, stopwatch).map_err(cannot_start)?;
            let context = Context::custom::<Intrinsics>(&runtime).map_err(cannot_start)?;
            let (connect, guard) = context.with(|ctx| {
                natives(&ctx, &faults, &chance, stopwatch, &script.console)
                    .and_then(|natives| prepare(&ctx, script, natives))
                    .map_err(|error| faults.explain(&ctx, error))
            })?;
            // To QuickJS, 0 means no limit.
            runtime.set_memory_limit(stopwatch.budget.memory_bytes.max(1));
            let (methods, guard) = context.with(|ctx| {
                let guard = guard.restore(&ctx).map_err(cannot_start)?;
                let methods = faults.settle(&guard, run_modules(&ctx, script, connect))?;
                Ok((methods, Persistent::save(&ctx, guard)))
            })?;
            Ok((methods, guard, context))
        })?;
        let stack = RefCell::new(stack);
        let stopwatch = stopwatch.clone();
        Ok(Self { methods, guard, context, faults, chance, stack, stopwatch, modules })
    }

    /// Gives `call` one of the bridge's methods, on the engine's stack and in the rules' time.
    fn with_method(
        &self,
        method: &str,
        call: impl for<'js> FnOnce(Function<'js>) -> rquickjs::Result<Option<String>>,
    ) -> Result<String, Error> {
        let function = self.methods.get(method).expect("the bridge has the method").clone();
        let in_context = |ctx: Ctx| {
            let result = function.restore(&ctx).and_then(call);
            let guard = self.guard.clone().restore(&ctx).map_err(cannot_start)?;
            self.faults.settle(&guard, result)
        };
        let text = self.stopwatch.on_this_thread(|| {
            corosensei::on_stack(&mut *self.stack.borrow_mut(), || self.context.with(in_context))
        })?;
        if self.has_jobs() { Err(messages::left_work()) } else { Ok(text.unwrap_or_default()) }
    }

    /// Whether an `await` or a `then` is waiting, which a browser would run between steps.
    fn has_jobs(&self) -> bool {
        self.context.runtime().is_job_pending()
    }
}

impl Interpreter for Engine {
    fn call(
        &self,
        method: &str,
        arguments: &[&str],
        mut chance: Option<&mut Chance>,
    ) -> Result<String, Error> {
        let mut exchange_chance = || {
            chance.iter_mut().for_each(|theirs| mem::swap(*theirs, &mut self.chance.borrow_mut()))
        };
        exchange_chance();
        let result =
            self.with_method(method, |function| function.call((Rest(arguments.to_vec()),)));
        exchange_chance();
        result
    }

    fn add_tool(&self, script: &'static Script) -> Result<(), Error> {
        self.modules.of_tools.borrow_mut().extend(modules_of(script));
        let entry = modules_of(script).map(|(name, _)| name).next().unwrap_or_default();
        let added = self.with_method("addTool", |add| {
            let start: Function = import(add.ctx(), &entry)?.get("default")?;
            add.ctx().drain_jobs().map_err(|_| rquickjs::Error::Unknown)?;
            add.call((script.name, start))
        });
        added.map(drop)
    }

    fn is_poisoned(&self) -> bool {
        self.faults.was_ever_fatal() || self.has_jobs()
    }

    fn take_steps(&self) -> u64 {
        self.context.with(|ctx| {
            let Ok(guard) = self.guard.clone().restore(&ctx) else { return 0 };
            let count = |key| guard.get::<_, u32>(key).ok();
            let steps = count("stoppedAt").or(count("steps")).unwrap_or(0);
            let _ = (guard.set("steps", 0), guard.set("stoppedAt", ()));
            steps.into()
        })
    }
}

/// Sets the sandbox up, and gives the function that connects a game to it.
fn prepare<'js>(
    ctx: &Ctx<'js>,
    script: &InQuickJs,
    natives: Object<'js>,
) -> rquickjs::Result<(Persistent<Function<'static>>, Persistent<Object<'static>>)> {
    let prepare: Function = import(ctx, BRIDGE)?.get("prepare")?;
    let connect: Function = prepare.call((natives, import(ctx, script.program.surroundings)?))?;
    // Compiles every module before memory is limited, since the compiler copes badly without it.
    let root = format!("import {};", Json::text(&script.program.entry));
    Module::declare(ctx.clone(), "/sandbox/root.js", root)?;
    Ok((
        Persistent::save(ctx, connect),
        Persistent::save(ctx, ctx.globals().get::<_, Object>("__sameluck")?),
    ))
}

fn run_modules(
    ctx: &Ctx,
    script: &InQuickJs,
    connect: Persistent<Function<'static>>,
) -> rquickjs::Result<HashMap<String, Persistent<Function<'static>>>> {
    let game: Value = import(ctx, &script.program.entry)?.get("default")?;
    let drain_jobs = || ctx.drain_jobs().map_err(|_| rquickjs::Error::Unknown);
    drain_jobs()?;
    let methods: Object = connect.restore(ctx)?.call::<_, MaybePromise>((game,))?.finish()?;
    drain_jobs()?;
    methods.props().collect()
}

fn watched_runtime(
    modules: &Modules,
    faults: &Rc<Faults>,
    stopwatch: &Rc<Stopwatch>,
) -> rquickjs::Result<Runtime> {
    let runtime = Runtime::new()?;
    runtime.set_max_stack_size(RULES_STACK_BYTES);
    runtime.set_loader(modules.clone(), modules.clone());
    let watcher = faults.clone();
    let stopwatch = stopwatch.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || {
        if let Err(out_of_time) = stopwatch.look_at_this_thread() {
            watcher.record(out_of_time);
        }
        watcher.is_fatal()
    })));
    // A promise catches whatever its function throws, with no `try` in sight.
    let watcher = faults.clone();
    runtime.set_host_promise_rejection_tracker(Some(Box::new(move |_, _, reason, _| {
        watcher.inspect(&reason);
    })));
    Ok(runtime)
}

fn import<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Object<'js>> {
    Module::import(ctx, name)?.finish()
}

fn cannot_start(error: impl std::fmt::Display) -> Error {
    Reason::OutOfTime.because(format!("the JavaScript engine cannot start: {error}"))
}

#[derive(Clone)]
struct Modules {
    program: Arc<Program>,
    of_tools: Rc<RefCell<HashMap<String, &'static str>>>,
}

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        importer: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        Ok(resolve(importer, name))
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let code = self.program.modules.get(name).map(|module| module.code.clone());
        let code = code.or_else(|| self.of_tools.borrow().get(name).map(|&code| code.to_owned()));
        let code = code.or_else(|| built_in(name));
        Module::declare(ctx.clone(), name, code.ok_or_else(|| rquickjs::Error::new_loading(name))?)
    }
}
