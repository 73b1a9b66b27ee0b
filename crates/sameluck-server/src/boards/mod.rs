//! What a board is: its periods, their challenges, and the runs and names on it. Nothing here waits.

mod calendar;
mod challenge;
mod declared;
mod fault;
mod names;
mod outcome;
mod period;
mod run;
mod secret;
mod ticket;

pub(crate) use calendar::{Calendar, NEVER};
pub use challenge::Dealing;
pub(crate) use challenge::{Challenge, Settings};
pub(crate) use declared::{DAILY, boards_of, require_sound_boards};
pub(crate) use fault::{Fault, Refusal};
pub(crate) use names::{
    NAMELESS, clean_name, fold_name, holds_address, shortened_name, shown_name,
};
pub(crate) use outcome::{Outcome, Ranked, Rejection};
pub(crate) use period::{BoardPeriod, PeriodName};
pub(crate) use run::{NewRun, SortKey};
pub(crate) use secret::derive;
pub(crate) use ticket::Ticket;
