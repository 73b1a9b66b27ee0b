//! The JSON that is not in `sameluck-wire`, since the Rust client does not use it.

use sameluck::Json;
use sameluck::host::GameInfo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shapes;

#[derive(Serialize, JsonSchema)]
pub(super) struct Games {
    #[schemars(with = "Vec<shapes::Game>")]
    pub games: Vec<GameInfo>,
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
