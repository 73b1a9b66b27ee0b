//! Says what a thrown value means.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rquickjs::{Coerced, Ctx, Exception, FromJs, Object, Type, Value};
use sameluck::{Error, Reason};

use crate::budget::{Budget, out_of_stack};
use crate::script::messages::{self, at, failed};
use crate::script::program::{Columns, Program};

/// The faults that end a call whatever the rules do about them.
pub(super) struct Faults {
    program: Arc<Program>,
    budget: Budget,
    /// The first such fault in the current call.
    fatal: RefCell<Option<Error>>,
    was_ever_fatal: Cell<bool>,
}

impl Faults {
    pub fn new(program: Arc<Program>, budget: Budget) -> Self {
        Self { program, budget, fatal: RefCell::new(None), was_ever_fatal: Cell::new(false) }
    }

    pub fn record(&self, fault: Error) {
        self.fatal.borrow_mut().get_or_insert(fault);
        self.was_ever_fatal.set(true);
    }

    /// Whether any call so far has had such a fault.
    pub fn was_ever_fatal(&self) -> bool {
        self.was_ever_fatal.get()
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal.borrow().is_some()
    }

    /// Ends the call as `rules-failed`, at the line that is running.
    pub fn refuse(&self, ctx: &Ctx, message: &str) -> rquickjs::Error {
        let stack = Exception::from_message(ctx.clone(), "").ok().and_then(|here| here.stack());
        let location = stack.and_then(|stack| self.program.location(&stack, Columns::Bytes));
        self.record(at(failed(message), location));
        note_step(ctx);
        stop(ctx)
    }

    /// Records a thrown value that the rules may not catch.
    pub fn inspect(&self, thrown: &Value) {
        if let Some(fault) = self.uncatchable(thrown) {
            self.record(at(fault, self.location(thrown)));
            note_step(thrown.ctx());
        }
    }

    /// What a call comes to, once the faults that the rules swallowed are counted.
    pub fn settle<T>(&self, guard: &Object, result: rquickjs::Result<T>) -> Result<T, Error> {
        let result = result.map_err(|error| self.explain(guard.ctx(), error));
        let limit = guard.get::<_, Value>("limit").ok().filter(|limit| !limit.is_undefined());
        if let Some(limit) = limit {
            self.inspect(&limit);
            let _ = guard.set("limit", ());
        }
        self.fatal.take().map_or(result, Err)
    }

    /// The error for a call that failed.
    pub fn explain(&self, ctx: &Ctx, error: rquickjs::Error) -> Error {
        let thrown = match error {
            rquickjs::Error::Exception => ctx.catch(),
            rquickjs::Error::Allocation => return self.budget.out_of_memory(),
            rquickjs::Error::WouldBlock => return messages::never_loads(),
            other => return Reason::RulesFailed.because(other.to_string()),
        };
        self.inspect(&thrown);
        // The interrupt handler cannot see the stack, and the error that it causes can.
        if let Some(fault) = self.fatal.borrow_mut().as_mut()
            && fault.reason == Reason::OutOfTime
        {
            *fault = at(fault.clone(), self.location(&thrown));
        }
        // PlainHost wraps what the rules throw.
        let wrapper = thrown.as_exception().filter(|error| is_game_error(error));
        let cause = wrapper.filter(|error| error.contains_key("cause").unwrap_or(false));
        let cause = cause.and_then(|error| error.get::<_, Value>("cause").ok());
        let location = self.location(cause.as_ref().unwrap_or(&thrown));
        at(failed(&self.describe(&thrown)), location)
    }

    fn uncatchable(&self, thrown: &Value) -> Option<Error> {
        // With no room even for an error, QuickJS throws null, or no value at all.
        let is_nothing = thrown.type_of() == Type::Uninitialized;
        if is_nothing || (thrown.is_null() && !was_thrown_by_rules(thrown)) {
            return Some(self.budget.out_of_memory());
        }
        let error = thrown.as_exception()?;
        let message = error.message().unwrap_or_default();
        match (text(error, "name").as_deref(), message.as_str()) {
            (_, "Maximum call stack size exceeded") => Some(out_of_stack()),
            (Some("InternalError"), _)
            | (Some("RangeError"), "invalid string length" | "invalid array buffer length") => {
                Some(self.budget.out_of_memory())
            }
            (Some("ReferenceError"), message) => {
                let name = message.strip_suffix(" is not defined")?;
                self.program.refused_globals.contains(&name).then(|| failed(&self.describe(thrown)))
            }
            _ => None,
        }
    }

    fn describe(&self, thrown: &Value) -> String {
        let ctx = thrown.ctx();
        if let Some(error) = thrown.as_exception() {
            let message = error.message().unwrap_or_default();
            return self.program.reword(&match text(error, "name") {
                Some(name) if name != "GameError" => format!("{name}: {message}"),
                _ => message,
            });
        }
        let json = ctx.json_stringify(thrown).ok().flatten().and_then(|json| json.to_string().ok());
        let shown = json.or_else(|| Some(Coerced::<String>::from_js(ctx, thrown.clone()).ok()?.0));
        format!("threw {}", shown.as_deref().unwrap_or("a value"))
    }

    fn location(&self, thrown: &Value) -> Option<String> {
        let stack = thrown.as_exception().and_then(Exception::stack);
        stack.and_then(|stack| self.program.location(&stack, Columns::Bytes)).or_else(|| {
            let guard = guard(thrown.ctx()).filter(|_| was_thrown_by_rules(thrown))?;
            self.program.location_of_line(&text(&guard, "file")?, guard.get("line").ok()?)
        })
    }
}

/// Throws an `InternalError`, which passes every `catch` and `finally`.
pub(super) fn stop(ctx: &Ctx) -> rquickjs::Error {
    let _ = guard(ctx).map(|guard| guard.set("reserve", ()));
    Exception::throw_internal(ctx, "stopped")
}

/// The object of `js/realm/guard.js`.
fn guard<'js>(ctx: &Ctx<'js>) -> Option<Object<'js>> {
    ctx.globals().get("__sameluck").ok()
}

/// A promise can swallow even [`stop`], and `play` then goes on until the next interrupt.
fn note_step(ctx: &Ctx) {
    if let Some(guard) = guard(ctx)
        && guard.get::<_, u32>("stoppedAt").is_err()
    {
        let _ = guard.get::<_, u32>("steps").and_then(|steps| guard.set("stoppedAt", steps));
    }
}

fn is_game_error(error: &Exception) -> bool {
    text(error, "name").is_some_and(|name| name == "GameError")
}

fn was_thrown_by_rules(value: &Value) -> bool {
    let last = guard(value.ctx()).and_then(|guard| guard.get::<_, Value>("thrown").ok());
    last.is_some_and(|last| last == *value)
}

fn text(object: &Object, key: &str) -> Option<String> {
    object.get(key).ok()
}
