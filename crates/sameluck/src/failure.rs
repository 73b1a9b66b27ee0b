//! How Rust rules fail: by unwinding to the host, so that a draw need not return a `Result`.

use std::panic::{self, AssertUnwindSafe};

use crate::{Error, Reason};

/// Runs the rules, and turns a panic into an error.
#[inline]
pub(crate) fn guard<T>(rules: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(rules)).map_err(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        Reason::RulesFailed.because(message.unwrap_or("the rules panicked"))
    })
}

/// Ends the current call into the rules with `message`.
#[cold]
pub(crate) fn fail(message: String) -> ! {
    if cfg!(panic = "unwind") {
        // Unlike `panic!`, this prints nothing: the caller gets the message as an error.
        panic::resume_unwind(Box::new(message))
    }
    panic!("{message}")
}
