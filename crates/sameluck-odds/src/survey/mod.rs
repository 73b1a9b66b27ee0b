//! Asks the rules where each action leads from some states, and how likely.
//!
//! A [`Plan`](crate::plan::Plan) says what to ask, and a [`Survey`] is the answer. The [`Pool`] gets it
//! from a host: by `remote` if the host can follow the branches itself, and otherwise by `local`.

mod answer;
mod branches;
mod builder;
mod local;
mod obstacle;
mod pool;
mod remote;
mod script;
mod surveyor;

pub(crate) use answer::{BEFORE_SETUP, LiveState, Shortcuts, Survey, Visit};
pub(crate) use pool::Pool;
pub(crate) use script::{ask_script, find_unread};
