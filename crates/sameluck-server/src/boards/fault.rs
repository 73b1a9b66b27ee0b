use std::fmt;

use sameluck::Reason;

use super::Rejection;

/// Why a player's request is not done.
#[derive(Debug)]
pub(crate) enum Fault {
    /// A verdict on a run or an action.
    Rejected(Rejection),
    Refused(Refusal, String),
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
        match error.reason {
            Reason::OutOfTime => Refusal::Unavailable.because(error.message),
            _ => Self::Rejected(error.into()),
        }
    }
}
