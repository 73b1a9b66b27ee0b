//! The games' rules, and all that runs them.

pub(crate) mod dealer;
mod dispatch;
mod games;
mod hearings;
mod judge;
mod recheck;
mod shares;
mod shelf;
mod terms;
mod underway;
mod verifiers;
pub(crate) mod versions;

pub(crate) use games::{Games, Offer};
pub(crate) use hearings::Hearings;
pub(crate) use judge::{Clock, Judge, Role, Trial};
pub(crate) use shares::{Claim, Urgency};
pub(crate) use terms::Terms;
pub(crate) use verifiers::{LARGE_BYTES, Running, Verifiers, parse};
