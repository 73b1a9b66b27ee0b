//! Why a question gets no answer.

use std::fmt;

/// Why there is no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The rules or the bot call `next` or `float`, or read the seed.
    Continuous,
    /// The game, or one step of it, may never end.
    NeverEnds,
    /// The game passes one of the [`Limits`](crate::Limits).
    TooLarge,
    /// Best play would have to see what is hidden, or several seats have secrets.
    Clairvoyant,
    /// The seats' best replies to each other go round in a circle.
    NoBestPlay,
    /// The bot keeps a memory, so equal states cannot be merged.
    BotRemembers,
    /// An option, the bot's name or the number of games is wrong.
    BadQuestion,
    /// The rules or the bot failed.
    RulesFailed,
    /// The game is sealed, so its state cannot be copied.
    Sealed,
    /// The state does not come back whole from its JSON, by which the engine copies it.
    StateNotJson,
    /// `points`, `mergeKey` or the key of a `take` does not keep its promise.
    BrokenPromise,
}

impl Cause {
    pub(crate) fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { cause: self, message: message.into(), read_field: None }
    }

    /// A refusal that a simulation gets around.
    pub(crate) fn or_simulate(self, fault: impl fmt::Display, way_out: &str) -> Refusal {
        self.because(format!("{fault}. {way_out}, or get an estimate with --simulate N"))
    }
}

/// A cause for programs, and for people a message that also names the way out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of obstacle.
    pub cause: Cause,
    /// What stands in the way, and what to do about it.
    pub message: String,
    /// The engine has left this field out of the states, and must start again with it.
    pub(crate) read_field: Option<String>,
}

impl Refusal {
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

impl From<sameluck::Error> for Refusal {
    fn from(error: sameluck::Error) -> Self {
        match error.reason {
            sameluck::Reason::BadOptions => Cause::BadQuestion.because(error.message),
            _ => Cause::RulesFailed.because(error.message),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

/// A state's text, cut short enough for a message.
pub(crate) fn brief(state: &str) -> String {
    match state.char_indices().nth(160) {
        Some((end, _)) => format!("{}…", &state[..end]),
        None => state.to_owned(),
    }
}
