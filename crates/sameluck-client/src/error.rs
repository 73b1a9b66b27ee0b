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
    /// The run did not verify, or no verifier could finish it.
    Rejected {
        /// A verdict's reason, such as `wrong-result`, or [`SET_ASIDE`](sameluck_wire::SET_ASIDE).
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
            Self::Invalid(cause) => f.write_str(cause),
            Self::Unreachable(cause) => write!(f, "the server did not answer: {cause}"),
            Self::Refused { problem, .. } => f.write_str(&problem.detail),
            Self::Unexpected { status, cause, .. } => {
                write!(f, "the answer, of status {status}, is not a sameluck server's: {cause}")
            }
            Self::Rejected { reason, message, .. } => write!(f, "{reason}: {message}"),
            Self::WrongVersion { board, own } => write!(
                f,
                "the board is played by version {board} of the rules, and this program has version {own}"
            ),
            Self::NoVerdictYet => f.write_str("the run is kept, and still waits for its verdict"),
        }
    }
}

impl std::error::Error for Error {}
