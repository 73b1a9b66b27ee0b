//! Node as an engine: worker processes, which are killed when a budget runs out.
//!
//! `js/README.md` describes what is said between this side and theirs.

mod link;
mod pool;
mod process;
mod protocol;
mod worker;

pub(crate) use link::{link_all, to_script};
pub(crate) use pool::{Lease, Payload, probe, version};
pub(crate) use protocol::{Call, Fault};
pub(crate) use worker::Stopped;
