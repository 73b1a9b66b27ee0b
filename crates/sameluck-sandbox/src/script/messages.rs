//! What both JavaScript engines say about the rules, and print for them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use sameluck::{Error, Reason};

const MAX_MESSAGE_CHARACTERS: usize = 2000;
/// What one loaded game may write through `console`, over all its replays.
const MAX_CONSOLE_BYTES: usize = 1 << 20;

/// It is no verdict, since the player's browser and QuickJS have the built-in.
pub(super) fn node_lacks(name: &str) -> Error {
    Reason::OutOfTime.because(format!(
        "the rules use {name}, which this Node lacks; install a newer one, or give --engine quickjs"
    ))
}

pub(super) fn left_work() -> Error {
    failed("rules cannot wait for a promise: each call must finish its own work")
}

pub(super) fn never_loads() -> Error {
    failed("a top-level await never ends")
}

pub(super) fn failed(message: &str) -> Error {
    Reason::RulesFailed.because(match message.char_indices().nth(MAX_MESSAGE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.to_owned(),
    })
}

pub(super) fn at(fault: Error, location: Option<String>) -> Error {
    match location {
        Some(location) => fault.reason.because(format!("{} ({location})", fault.message)),
        None => fault,
    }
}

/// The `console` of one loaded game.
#[derive(Default)]
pub(super) struct Console {
    printed_bytes: AtomicUsize,
    uncaught: Mutex<BTreeSet<String>>,
}

impl Console {
    pub fn bytes_left(&self) -> usize {
        MAX_CONSOLE_BYTES.saturating_sub(self.printed_bytes.load(Ordering::Relaxed))
    }

    /// False once the output has reached its cap.
    pub fn print(&self, line: &str) -> bool {
        if self.repeats_uncaught_error(line) {
            return true;
        }
        let before = self.printed_bytes.fetch_add(line.len() + 1, Ordering::Relaxed);
        let Some(bytes_left) = MAX_CONSOLE_BYTES.checked_sub(before) else { return false };
        // Rules may log what a player sent, which must not steer the operator's terminal.
        let shown = line[..line.floor_char_boundary(bytes_left)]
            .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ");
        let fits = line.len() < bytes_left;
        let notice = if fits { "" } else { "\n(the rules' console output stops here, at 1 MiB)" };
        let _ = writeln!(io::stderr(), "{shown}{notice}");
        fits
    }

    /// A page game logs the errors that it does not catch anew in each run, and once is enough.
    fn repeats_uncaught_error(&self, line: &str) -> bool {
        if !line.starts_with("Uncaught ") || line.len() >= self.bytes_left() {
            return false;
        }
        !self.uncaught.lock().unwrap_or_else(PoisonError::into_inner).insert(line.to_owned())
    }
}
