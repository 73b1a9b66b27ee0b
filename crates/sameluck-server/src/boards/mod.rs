//! What a board is: its periods, their challenges, and the runs and names on it.

mod body;
mod calendar;
mod challenge;
mod copies;
mod declared;
mod fault;
mod names;
mod outcome;
mod period;
mod run;
mod secret;
mod ticket;

pub(crate) use body::{RETURNABLE_BYTES, SentBody};
pub(crate) use calendar::{Calendar, NEVER};
pub use challenge::Dealing;
pub(crate) use challenge::{Challenge, Settings};
pub(crate) use copies::{marks_of, short_hash};
pub(crate) use declared::{DAILY, boards_of, require_sound_boards};
pub(crate) use fault::{Fault, Refusal};
pub(crate) use names::{
    NAMELESS, clean_name, fold_name, holds_address, shortened_name, shown_name,
};
pub(crate) use outcome::{Outcome, Ranked, Rejection, is_no_verdict};
pub(crate) use period::{BoardPeriod, Edition, PeriodName};
pub(crate) use run::{Claims, NewRun, Pace, SortKey, StoredReplay, VerifiedRun, sha256_of};
pub(crate) use secret::derive;
pub(crate) use ticket::Ticket;
