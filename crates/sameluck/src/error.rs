use std::fmt;

use serde::{Serialize, Serializer};

/// Why a replay, a save or an action was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The input, or the memory or stack that the rules used, passed a limit.
    OverLimit,
    /// The input does not have the format.
    Malformed,
    /// No game has this id.
    UnknownGame,
    /// The game is known, and this version of it is not.
    WrongVersion,
    /// An option is unknown, or has a value that the game does not offer.
    BadOptions,
    /// An action follows the end of the game.
    AfterEnd,
    /// The rules do not allow the action.
    IllegalAction,
    /// The rules panicked, threw, made a bad draw or returned nonsense.
    RulesFailed,
    /// The claimed scores are not the real ones.
    WrongResult,
    /// A checkpoint's digest, or a save's generators, are not what the actions lead to.
    Diverged,
    /// A board takes only finished games.
    Unfinished,
    /// The replay is not of the board's challenge.
    WrongChallenge,
    /// The run on a ticket came sooner than it could have been played.
    TooSoon,
    /// The run on a ticket came later than the server allows.
    TooLate,
    /// The run repeats a public one of another player.
    Copied,
    /// The rules ran out of time. This depends on the machine, so it is never a verdict.
    OutOfTime,
}

impl Reason {
    /// The name in verdicts, such as `illegal-action`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OverLimit => "over-limit",
            Self::Malformed => "malformed",
            Self::UnknownGame => "unknown-game",
            Self::WrongVersion => "wrong-version",
            Self::BadOptions => "bad-options",
            Self::AfterEnd => "after-end",
            Self::IllegalAction => "illegal-action",
            Self::RulesFailed => "rules-failed",
            Self::WrongResult => "wrong-result",
            Self::Diverged => "diverged",
            Self::Unfinished => "unfinished",
            Self::WrongChallenge => "wrong-challenge",
            Self::TooSoon => "too-soon",
            Self::TooLate => "too-late",
            Self::Copied => "copied",
            Self::OutOfTime => "out-of-time",
        }
    }

    /// An error with this reason.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { reason: self, step: None, message: message.into() }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A refusal: a reason for programs, and a message for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Error {
    /// The kind of fault.
    pub reason: Reason,
    /// The step at fault, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u64>,
    /// What went wrong, in full.
    pub message: String,
}

impl Error {
    /// The same error, placed at `step`.
    pub fn at_step(self, step: u64) -> Self {
        Self { step: Some(step), message: format!("step {step}: {}", self.message), ..self }
    }

    /// The same error, with `context` before its message.
    pub fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The first few items, for a message.
pub(crate) fn list_briefly(items: impl ExactSizeIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 12;
    let count = items.len();
    let mut shown = String::new();
    for (index, item) in items.take(SHOWN).enumerate() {
        let comma = if index == 0 { "" } else { ", " };
        shown += &format!("{comma}{item}");
    }
    match count {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        _ => format!("{shown} and {} more", count - SHOWN),
    }
}
