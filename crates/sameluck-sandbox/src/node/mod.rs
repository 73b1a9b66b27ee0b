//! Node as an engine: worker processes, which are killed when a budget runs out.
//!
//! A worker gets a line of JSON for each call, and answers with lines. `js/watchdog.js` is its main
//! thread, and `js/worker.js` the thread that runs the rules.

mod link;
mod pool;
mod process;
mod worker;

pub(crate) use link::{join, link_all, to_script};
pub(crate) use pool::{Lease, Payload, require_installed};
pub(crate) use process::{command, kill};
pub(crate) use worker::{Fault, Stopped};
