use std::fmt;
use std::time::Duration;

use sameluck_wire::Problem;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// What was asked cannot be sent or played, such as an address that is no URL.
    Invalid(String),
    /// No answer came, or none in time.
    Unreachable(String),
    /// The server said no.
    Refused {
        /// The server's own words.
        problem: Problem,
        /// How long to wait, after a 429 or a 503.
        retry_after: Option<Duration>,
    },
    /// The answer is not a sameluck server's. It may be a proxy's, or a hotel's sign-in page.
    Unexpected {
        /// The HTTP status.
        status: u16,
        /// What is wrong with the answer.
        cause: String,
        /// How long to wait, if the answer says.
        retry_after: Option<Duration>,
    },
    /// The run did not verify, or a dealt game's action is illegal.
    Rejected {
        /// A verdict's reason, such as `wrong-result`.
        reason: String,
        /// The step at fault.
        step: Option<u64>,
        /// The cause, in words.
        message: String,
    },
    /// The board is played by other rules than this program has.
    WrongVersion {
        /// The board's version.
        board: u32,
        /// This program's version.
        own: u32,
    },
    /// The server keeps the run, and had not judged it when the wait ended.
    NoVerdictYet,
    /// The run's board takes no more runs.
    Closed,
    /// A ticket or a dealt game needs a player, and nobody has signed in.
    NotSignedIn,
    /// A file of the profile cannot be read or written.
    Storage(String),
    /// The game's own rules refused, as for an option that they do not have.
    Game(sameluck::Error),
}

impl Error {
    /// The status of the server's own refusal: 401 for a token that it does not take, 404 for what
    /// it does not have.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Refused { problem, .. } => Some(problem.status),
            _ => None,
        }
    }

    /// Whether the network or the server's load is at fault, so that the same call may work later.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Unexpected { .. })
            || matches!(self.status(), Some(408 | 429 | 500..))
    }

    pub(crate) fn retry_after(&self) -> Duration {
        match self {
            Self::Refused { retry_after, .. } | Self::Unexpected { retry_after, .. } => {
                retry_after.unwrap_or_default()
            }
            _ => Duration::ZERO,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(cause) | Self::Storage(cause) => f.write_str(cause),
            Self::Unreachable(cause) => write!(f, "the server did not answer: {cause}"),
            Self::Refused { problem, .. } => f.write_str(&problem.detail),
            Self::Unexpected { status, cause, .. } => {
                write!(f, "the answer, of status {status}, is not a sameluck server's: {cause}")
            }
            Self::Rejected { reason, message, .. } => write!(f, "{reason}: {message}"),
            Self::WrongVersion { board, own } if board < own => write!(
                f,
                "the challenge is still on version {board} of the rules, and this program has version {own}"
            ),
            Self::WrongVersion { board, own } => write!(
                f,
                "the challenge is on version {board} of the rules, and this program has version {own}; update it"
            ),
            Self::Closed => f.write_str("the run's board has closed"),
            Self::NotSignedIn => f.write_str("this needs a player; sign in first"),
            Self::Game(error) => error.fmt(f),
            Self::NoVerdictYet => f.write_str("the run is kept, and still waits for its verdict"),
        }
    }
}

impl std::error::Error for Error {}

impl From<sameluck::Error> for Error {
    fn from(error: sameluck::Error) -> Self {
        Self::Game(error)
    }
}
