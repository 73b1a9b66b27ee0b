//! Gives rules a start that owes nothing to earlier games.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Once;
use std::{panic, thread};

use sameluck::host::{Host, Rules};

use crate::CheckError;

const THREAD_NAME: &str = "sameluck-check rules";
/// Only the pages that are used take memory.
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    static PANIC_LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    /// Within [`keeping_hosts`], the idle hosts by the address of their rules.
    static KEPT: RefCell<Option<HashMap<usize, Box<dyn Host>>>> = const { RefCell::new(None) };
}

/// Runs `work` with a new host on a new thread. The host gives a sandboxed game fresh module
/// state, and the thread gives a native one fresh thread-locals.
///
/// Within [`keeping_hosts`] it takes this thread and an earlier host.
pub fn on_fresh_host<T: Send, E: Send + From<CheckError>>(
    rules: &dyn Rules,
    work: impl FnOnce(&mut dyn Host) -> Result<T, E> + Send,
) -> Result<T, E> {
    let open = || rules.open().map_err(CheckError::from);
    let address = std::ptr::from_ref(rules).addr();
    let Some(kept) = KEPT.with_borrow_mut(|kept| Some(kept.as_mut()?.remove(&address))) else {
        return on_fresh_thread(|| work(&mut *open()?))?;
    };
    let mut host = kept.map_or_else(open, Ok)?;
    let result = work(&mut *host);
    KEPT.with_borrow_mut(|kept| kept.as_mut().map(|kept| kept.insert(address, host)));
    result
}

/// Runs `work` on a new thread, on which all plays of the same rules share one host. Starting a host
/// can cost more than a short game does. What the rules keep outside their state then shows as a
/// difference between plays, but only fresh hosts can say which.
pub fn keeping_hosts<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, CheckError> {
    on_fresh_thread(|| {
        KEPT.set(Some(HashMap::new()));
        let result = work();
        KEPT.take();
        result
    })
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
