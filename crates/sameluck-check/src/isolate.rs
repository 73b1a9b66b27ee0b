//! Gives rules a start that owes nothing to earlier games.

use std::cell::Cell;
use std::sync::Once;
use std::{panic, thread};

use sameluck::host::{Host, Rules};

use crate::CheckError;

const THREAD_NAME: &str = "sameluck-check rules";
/// Only the pages that are used take memory.
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    static PANIC_LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `work` with a new host on a new thread. The host gives a sandboxed game fresh module
/// state, and the thread gives a native one fresh thread-locals.
pub fn on_fresh_host<T: Send, E: Send + From<CheckError>>(
    rules: &dyn Rules,
    work: impl FnOnce(&mut dyn Host) -> Result<T, E> + Send,
) -> Result<T, E> {
    on_fresh_thread(|| work(&mut *rules.open().map_err(CheckError::from)?))?
}

pub fn on_fresh_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, CheckError> {
    catch_panic_locations();
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD_NAME.to_owned()).stack_size(STACK_BYTES);
        let thread = builder
            .spawn_scoped(scope, work)
            .map_err(|error| CheckError(format!("cannot start a thread: {error}")))?;
        thread.join().map_err(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            CheckError(format!("a host panicked: {text}"))
        })
    })
}

/// The file and line of this thread's last panic.
pub fn take_panic_location() -> Option<String> {
    PANIC_LOCATION.take()
}

/// Shrinking repeats a panic hundreds of times, so on our threads it is noted and not printed.
fn catch_panic_locations() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match thread::current().name() {
            Some(THREAD_NAME) => PANIC_LOCATION.set(
                panic.location().map(|location| format!("{}:{}", location.file(), location.line())),
            ),
            _ => earlier_hook(panic),
        }));
    });
}
