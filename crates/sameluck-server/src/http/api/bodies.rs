//! The JSON of requests and answers. Its schemas are derived from these types, with their comments.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use sameluck::host::GameInfo;
use sameluck::{Json, Options};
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
pub(super) struct Daily {
    #[schemars(with = "String", extend("format" = "date"))]
    pub date: Date,
    pub version: u32,
    #[schemars(with = "BTreeMap<String, Value>")]
    pub options: Options,
    /// When the day turns.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub closes_at: Timestamp,
    /// When the grace period ends.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub accepts_until: Timestamp,
    /// Absent if the server deals the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    #[serde(flatten)]
    pub deal: Option<Deal>,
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
