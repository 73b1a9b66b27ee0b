//! How a run that was sent to a board ends. Receipts store these as JSON.

use sameluck_sandbox::Shortage;
use serde::{Deserialize, Serialize};

/// Whether the rules lacked time, memory or a working engine. That says nothing about the run, which
/// may pass on another try or under a higher budget.
pub(crate) fn is_no_verdict(error: &sameluck::Error) -> bool {
    Shortage::of(error).is_some()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(crate) enum Outcome {
    Ranked(Ranked),
    Rejected(Rejection),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ranked {
    pub score: i64,
    /// That of the player's best.
    pub rank: i64,
    pub best: i64,
    /// False if the player had sent this run before.
    pub is_new: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Rejection {
    pub reason: String,
    pub step: Option<u64>,
    pub message: String,
}

impl From<sameluck::Error> for Rejection {
    fn from(error: sameluck::Error) -> Self {
        Self { reason: error.reason.name().to_owned(), step: error.step, message: error.message }
    }
}

impl From<sameluck::Error> for Outcome {
    fn from(error: sameluck::Error) -> Self {
        Self::Rejected(error.into())
    }
}

impl From<Result<Ranked, sameluck::Error>> for Outcome {
    fn from(result: Result<Ranked, sameluck::Error>) -> Self {
        result.map_or_else(Self::from, Self::Ranked)
    }
}
