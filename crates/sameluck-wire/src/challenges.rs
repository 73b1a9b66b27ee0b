use jiff::Timestamp;
use jiff::civil::Date;
use sameluck::{Board, Options};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

/// A game's boards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Boards {
    /// `daily` is always among them.
    pub boards: Vec<NamedBoard>,
}

/// A board as its game declares it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct NamedBoard {
    /// Its name in routes.
    pub name: String,
    /// Its settings.
    #[serde(flatten)]
    pub board: Board,
}

// Options are kept as raw JSON, which cannot be read through `flatten`.
impl<'de> Deserialize<'de> for NamedBoard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let Named { name } = serde_json::from_str(json.get()).map_err(Error::custom)?;
        Ok(Self { name, board: serde_json::from_str(json.get()).map_err(Error::custom)? })
    }
}

/// The challenge of one period of any board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
#[cfg_attr(feature = "server", schemars(rename = "Daily"))]
pub struct Challenge {
    /// Like 2026-10-23, 2026-W43, 2026-10 or v1. The route of today's challenge leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The period's first day, unless it lasts as long as a version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schemars(with = "Option<String>", extend("format" = "date")))]
    pub date: Option<Date>,
    /// The version of the rules that it is played by.
    pub version: u32,
    /// The options that it is played with.
    #[cfg_attr(
        feature = "server",
        schemars(with = "std::collections::BTreeMap<String, serde_json::Value>")
    )]
    pub options: Options,
    /// When the period turns; null while no end is known.
    #[cfg_attr(feature = "server", schemars(with = "Option<String>", extend("format" = "date-time")))]
    pub closes_at: Option<Timestamp>,
    /// When the grace period ends.
    #[cfg_attr(feature = "server", schemars(with = "Option<String>", extend("format" = "date-time")))]
    pub accepts_until: Option<Timestamp>,
    /// Absent if the server deals the game, or issues its seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// Present if the server deals the game.
    #[serde(flatten)]
    pub deal: Option<Deal>,
    /// The day turns at each player's own midnight: ask for it with `period`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local: Option<bool>,
    /// Each run needs a ticket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issued: Option<bool>,
    /// Only the route of a named period has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shows_replays: Option<bool>,
    /// Its period has gone on with another challenge. Its `period` is then like 2026-10-23.v1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<bool>,
    /// A page must play the rules that the server gives out, even if its own have this version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_rules: Option<bool>,
}

/// How the server deals a hidden game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Deal {
    /// Always true.
    pub dealt: bool,
    /// Whether everyone gets the same deal.
    #[cfg_attr(feature = "server", schemars(extend("enum" = ["shared", "per-player"])))]
    pub dealing: String,
    /// Where each player has a deal of their own, it needs the token.
    pub commitment: Option<String>,
}

/// A fresh seed for one run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Issued {
    /// Send it with the run, as the header `Sameluck-Ticket`.
    pub ticket: String,
    /// The seed to play.
    pub seed: String,
}
