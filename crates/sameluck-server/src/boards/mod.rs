//! What a board is: its day, its challenge, and the runs and names on it. Nothing here waits.

mod calendar;
mod challenge;
mod fault;
mod names;
mod outcome;
mod run;

pub(crate) use calendar::{Calendar, parse_date};
pub use challenge::Dealing;
pub(crate) use challenge::{Challenge, derive};
pub(crate) use fault::{Fault, Refusal};
pub(crate) use names::clean_name;
pub(crate) use outcome::{Outcome, Ranked, Rejection};
pub(crate) use run::{NewRun, place};
