//! The games' rules, and all that runs them.

pub(crate) mod dealer;
mod games;
mod judges;
mod verifiers;
pub(crate) mod versions;

pub(crate) use games::{Games, Offer};
pub(crate) use judges::Judges;
pub(crate) use verifiers::{LARGE_BYTES, Verifiers};
