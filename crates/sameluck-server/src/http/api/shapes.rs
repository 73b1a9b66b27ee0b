//! The schemas of the core's types, which write their own JSON. The tests hold every answer to them.
#![allow(dead_code, reason = "only their schemas are used")]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::Value;

#[derive(JsonSchema)]
pub(super) struct Game {
    id: String,
    version: u32,
    options: BTreeMap<String, Value>,
    hidden: bool,
    #[schemars(extend("enum" = ["highest", "lowest"]))]
    ranking: String,
    bots: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sealed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiebreak: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponents: Option<String>,
    #[serde(rename = "playsAllSeats", skip_serializing_if = "Option::is_none")]
    plays_all_seats: Option<bool>,
    #[serde(rename = "publicRules", skip_serializing_if = "Option::is_none")]
    public_rules: Option<bool>,
    #[serde(rename = "ticksPerSecond", skip_serializing_if = "Option::is_none")]
    ticks_per_second: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<BTreeMap<String, Board>>,
}

#[derive(JsonSchema)]
struct Board {
    #[schemars(extend("enum" = ["day", "week", "month", "forever"]))]
    period: String,
    local: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    options: BTreeMap<String, Value>,
    issued: bool,
    #[schemars(extend("enum" = ["after-close", "public"]))]
    replays: String,
}

#[derive(JsonSchema)]
pub(super) struct Boards {
    boards: Vec<NamedBoard>,
}

#[derive(JsonSchema)]
struct NamedBoard {
    name: String,
    #[serde(flatten)]
    board: Board,
}

#[derive(JsonSchema)]
pub(super) struct Replay {
    #[schemars(extend("enum" = [1]))]
    sameluck: u32,
    game: String,
    version: u32,
    #[schemars(extend("type" = ["string", "integer"]))]
    seed: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<BTreeMap<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["string", "object"]))]
    generator: Option<Value>,
    actions: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoints: Option<Vec<Vec<Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deal: Option<RevealedDeal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<Value>,
}

#[derive(JsonSchema)]
struct Claim {
    scores: Option<Vec<i64>>,
}

#[derive(JsonSchema)]
struct RevealedDeal {
    commitment: String,
    secret: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Verdict {
    Valid { valid: bool, finished: bool, scores: Option<Vec<i64>>, steps: u64 },
    Rejected(Rejection),
}

#[derive(JsonSchema)]
#[schemars(inline)]
pub(super) struct Rejection {
    valid: bool,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<u64>,
    message: String,
}

#[derive(JsonSchema)]
pub(super) struct OpenApi(BTreeMap<String, Value>);
