//! One QuickJS runtime with a game's modules in it.

use std::cell::RefCell;
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use rquickjs::context::intrinsic;
use rquickjs::function::IntoArgs;
use rquickjs::{Context, Ctx, FromJs, Function, Module, Object, Persistent, Runtime, Value};
use sameluck::{Error, Json, Reason};

use super::Script;
use super::faults::Faults;
use super::natives::{LentChance, natives};
use super::program::Modules;
use crate::budget::Stopwatch;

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

/// The fields are dropped in this order, and values must go before their context.
pub(super) struct Engine {
    methods: Vec<(String, Persistent<Function<'static>>)>,
    guard: Persistent<Object<'static>>,
    context: Context,
    faults: Rc<Faults>,
    stack: RefCell<DefaultStack>,
}

impl Engine {
    /// Runs the modules' top-level code, which must happen inside [`Stopwatch::time`].
    pub fn new(
        script: &Script,
        stopwatch: &Rc<Stopwatch>,
        chance: &LentChance,
    ) -> Result<Self, Error> {
        let mut stack =
            DefaultStack::new(RULES_STACK_BYTES + SPARE_STACK_BYTES).map_err(cannot_start)?;
        let faults = Rc::new(Faults::new(script.program.clone(), script.budget));
        let (methods, guard, context) = corosensei::on_stack(&mut stack, || {
            let runtime = watched_runtime(script, &faults, stopwatch).map_err(cannot_start)?;
            let context = Context::custom::<Intrinsics>(&runtime).map_err(cannot_start)?;
            let (connect, guard) = context.with(|ctx| {
                prepare(&ctx, script, &faults, chance).map_err(|error| faults.explain(&ctx, error))
            })?;
            // To QuickJS, 0 means no limit.
            runtime.set_memory_limit(script.budget.memory_bytes.max(1));
            let (methods, guard) = context.with(|ctx| {
                let guard = guard.restore(&ctx).map_err(cannot_start)?;
                let methods = faults.settle(&guard, run_modules(&ctx, script, connect))?;
                Ok((methods, Persistent::save(&ctx, guard)))
            })?;
            Ok((methods, guard, context))
        })?;
        Ok(Self { methods, guard, context, faults, stack: RefCell::new(stack) })
    }

    /// Calls a method of `js/bridge.js`.
    pub fn call<T: for<'js> FromJs<'js>>(
        &self,
        method: &str,
        arguments: impl for<'js> IntoArgs<'js>,
    ) -> Result<T, Error> {
        let (_, function) = self
            .methods
            .iter()
            .find(|(name, _)| name == method)
            .expect("the bridge has the method");
        let result = corosensei::on_stack(&mut *self.stack.borrow_mut(), || {
            self.context.with(|ctx| {
                let result = function.clone().restore(&ctx).and_then(|it| it.call(arguments));
                let guard = self.guard.clone().restore(&ctx).map_err(cannot_start)?;
                self.faults.settle(&guard, result)
            })
        })?;
        match self.has_jobs() {
            true => Err(Reason::RulesFailed
                .because("rules cannot wait for a promise: each call must finish its own work")),
            false => Ok(result),
        }
    }

    /// Whether a call was cut short past its `finally` blocks, or left work behind.
    pub fn is_spoilt(&self) -> bool {
        self.faults.has_struck() || self.has_jobs()
    }

    /// Whether an `await` or a `then` is waiting, which a browser would run between steps.
    fn has_jobs(&self) -> bool {
        self.context.runtime().is_job_pending()
    }

    /// The steps that `play` completed before anything went wrong. Asking starts the count anew.
    pub fn take_steps(&self) -> u32 {
        self.context.with(|ctx| {
            let Ok(guard) = self.guard.clone().restore(&ctx) else { return 0 };
            let count = |key| guard.get::<_, u32>(key).ok();
            let steps = count("stoppedAt").or(count("steps")).unwrap_or(0);
            let _ = (guard.set("steps", 0), guard.set("stoppedAt", ()));
            steps
        })
    }
}

/// Sets the sandbox up, and gives the function that connects a game to it.
fn prepare(
    ctx: &Ctx,
    script: &Script,
    faults: &Rc<Faults>,
    chance: &LentChance,
) -> rquickjs::Result<(Persistent<Function<'static>>, Persistent<Object<'static>>)> {
    let prepare: Function = import(ctx, "/sandbox/bridge.js")?.get("prepare")?;
    let connect: Function =
        prepare.call((natives(ctx, faults, chance, &script.printed_bytes)?,))?;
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
    script: &Script,
    connect: Persistent<Function<'static>>,
) -> rquickjs::Result<Vec<(String, Persistent<Function<'static>>)>> {
    let game: Value = import(ctx, &script.program.entry)?.get("default")?;
    ctx.drain_jobs().map_err(|_| rquickjs::Error::Unknown)?;
    connect.restore(ctx)?.call::<_, Object>((game,))?.props().collect()
}

fn watched_runtime(
    script: &Script,
    faults: &Rc<Faults>,
    stopwatch: &Rc<Stopwatch>,
) -> rquickjs::Result<Runtime> {
    let runtime = Runtime::new()?;
    runtime.set_max_stack_size(RULES_STACK_BYTES);
    runtime.set_loader(Modules(script.program.clone()), Modules(script.program.clone()));
    let (watcher, stopwatch) = (faults.clone(), stopwatch.clone());
    runtime.set_interrupt_handler(Some(Box::new(move || {
        if let Err(out_of_time) = stopwatch.require_time_left() {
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
