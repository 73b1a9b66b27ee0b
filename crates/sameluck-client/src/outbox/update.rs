//! What an outbox reports about its runs.

use std::sync::Arc;

use sameluck_wire::Accepted;

use crate::{Error, Run};

/// Names a run for as long as its outbox is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub(super) u64);

/// News of one run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Update {
    /// What [`Outbox::add`](crate::Outbox::add) gave, or a new id for a run that was found on disk.
    pub id: RunId,
    /// The run, unless it is [unreadable](Status::Unreadable).
    pub run: Option<Arc<Run>>,
    /// What has happened.
    pub status: Status,
}

/// What has happened to a run.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// It is on disk, and outlives this program.
    Stored,
    /// It could not be written, for this cause. It is still sent, and written again before each try.
    NotStored(String),
    /// The server has it, and will judge it.
    Queued,
    /// A try failed, and another will follow. After a status 401, give the outbox a new token.
    Retrying(Error),
    /// It is on its board, and its file is gone.
    Ranked(Accepted),
    /// It will never be on its board. Its file stays, with the ending `.rejected`.
    Rejected(Error),
    /// A file in the folder is no run, for this cause. It is left as it is.
    Unreadable(String),
}
