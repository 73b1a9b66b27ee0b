use std::fmt;

use super::{Rejection, is_no_verdict};

/// Why a player's request is not done.
#[derive(Debug)]
pub(crate) enum Fault {
    /// A verdict on a run or an action.
    Rejected(Rejection),
    Refused(Refusal, String),
    /// The client has stored all that it may for now, and can try again in so many seconds.
    StorageSpent {
        wait_seconds: u64,
    },
    /// The server's own. Its cause is in the log, and is not for the player.
    Internal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    Malformed,
    UnfitName,
    NotFound,
    StillPrivate,
    /// The token is no good.
    Unauthorized,
    Forbidden,
    Banned,
    OutOfTurn,
    /// The sender has had their share for now.
    TooMany,
    /// The same request may succeed later.
    Unavailable,
    /// A player or a board was removed while the request was under way.
    JustRemoved,
}

impl Refusal {
    pub fn because(self, detail: impl Into<String>) -> Fault {
        Fault::Refused(self, detail.into())
    }
}

impl Fault {
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self::Internal
    }
}

impl From<sameluck::Error> for Fault {
    fn from(error: sameluck::Error) -> Self {
        if is_no_verdict(&error) {
            Refusal::Unavailable.because(error.message)
        } else {
            Self::Rejected(error.into())
        }
    }
}
