//! Who chooses the actions.

use std::fmt;

use sameluck::Json;
use sameluck::host::{Chance, Host};

use crate::{Cause, Refusal};

/// Who plays every seat.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The listed action with the best mean score for the seat that takes it.
    Best,
    /// Each listed action equally often.
    Random,
    /// One of the game's bots.
    Bot(String),
}

impl From<&str> for Policy {
    fn from(name: &str) -> Self {
        match name {
            "best" => Self::Best,
            "random" => Self::Random,
            bot => Self::Bot(bot.to_owned()),
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Best => "best",
            Self::Random => "random",
            Self::Bot(name) => name,
        })
    }
}

pub(crate) fn legal_bot_action(
    host: &mut dyn Host,
    name: &str,
    chance: &mut Chance,
) -> Result<Json, Refusal> {
    let action = host.bot(name, chance).map_err(|error| error.within(format!("the bot {name}")))?;
    if host.allows(&action)? {
        return Ok(action);
    }
    let action = action.brief();
    Err(Cause::RulesFailed.because(format!("the bot {name} chose {action}, which is not legal")))
}
