//! The games' rules, and all that runs them.

pub(crate) mod dealer;
mod dispatch;
mod fallbacks;
mod games;
mod judge;
mod marking;
mod recheck;
mod rules_cache;
mod settings;
mod shares;
mod trying;
mod underway;
mod verifiers;
pub(crate) mod versions;

pub(crate) use fallbacks::RulesWithFallbacks;
pub(crate) use games::{Games, OfferedGame};
pub(crate) use judge::{Clock, Judge, Role};
pub(crate) use settings::JudgingSettings;
pub(crate) use shares::{JobOwner, Priority};
pub(crate) use trying::LeasedRun;
pub(crate) use verifiers::{LARGE_BYTES, StartedJob, Verifiers, parse};
