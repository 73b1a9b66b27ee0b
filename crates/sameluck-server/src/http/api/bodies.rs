//! The JSON of requests and answers. Its schemas are derived from these types, with their comments.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use sameluck::host::GameInfo;
use sameluck::{Board, Json, Options};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shapes;

#[derive(Serialize, JsonSchema)]
pub(super) struct Games {
    #[schemars(with = "Vec<shapes::Game>")]
    pub games: Vec<GameInfo>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NewPlayer {
    /// 1 to 32 characters.
    pub name: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Player {
    /// Send it as `Authorization: Bearer TOKEN`. It cannot be recovered.
    pub token: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Me {
    pub id: i64,
    pub name: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Boards {
    #[schemars(with = "Vec<shapes::NamedBoard>")]
    pub boards: Vec<NamedBoard>,
}

#[derive(Serialize)]
pub(super) struct NamedBoard {
    pub name: String,
    #[serde(flatten)]
    pub board: Board,
}

/// The challenge of one period of any board.
#[derive(Serialize, JsonSchema)]
pub(super) struct Daily {
    /// Like 2026-10-23, 2026-W43, 2026-10 or v1. The route of today's challenge leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The period's first day, unless it lasts as long as a version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub date: Option<Date>,
    pub version: u32,
    #[schemars(with = "BTreeMap<String, Value>")]
    pub options: Options,
    /// When the period turns; null while no end is known.
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub closes_at: Option<Timestamp>,
    /// When the grace period ends.
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub accepts_until: Option<Timestamp>,
    /// Absent if the server deals the game, or issues its seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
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
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Issued {
    /// Send it with the run, as the header `Sameluck-Ticket`.
    pub ticket: String,
    pub seed: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Deal {
    pub dealt: bool,
    #[schemars(extend("enum" = ["shared", "per-player"]))]
    pub dealing: &'static str,
    /// Where each player has a deal of their own, it needs the token.
    pub commitment: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Accepted {
    /// This run's.
    pub score: i64,
    /// That of the player's best.
    pub rank: i64,
    pub best: i64,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(super) enum Receipt {
    Pending,
    Ranked {
        score: i64,
        rank: i64,
        best: i64,
    },
    Rejected {
        valid: bool,
        /// A verdict's, or `set-aside` if no verifier could finish the run.
        reason: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        step: Option<u64>,
        message: String,
    },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Joining {
    /// Goes into the seed where each player has a deal of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Acting {
    /// That of the last answer.
    pub step: u32,
    #[schemars(with = "Value")]
    pub action: Json,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Position {
    /// How many actions the player has played.
    pub step: i64,
    #[schemars(with = "Value")]
    pub view: Json,
    /// Those since the player's last action began.
    #[schemars(with = "Vec<Value>")]
    pub events: Vec<Json>,
    #[schemars(with = "Vec<Value>")]
    pub actions: Vec<Json>,
    pub scores: Option<Vec<i64>>,
    pub commitment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<i64>,
    /// It reveals the deal.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<shapes::Replay>")]
    pub replay: Option<sameluck::Replay>,
}
