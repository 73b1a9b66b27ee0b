use serde::{Deserialize, Serialize};

/// A run that is verified and on its board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Accepted {
    /// This run's.
    pub score: i64,
    /// That of the player's best.
    pub rank: i64,
    /// The player's best score.
    pub best: i64,
}

/// What has become of a run in the server's queue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Receipt {
    /// It has no verdict yet. Ask again after the answer's `Retry-After`.
    Pending,
    /// It is on its board.
    Ranked {
        /// Its score and rank.
        #[serde(flatten)]
        accepted: Accepted,
    },
    /// It will not be on its board.
    Rejected {
        /// Always false.
        valid: bool,
        /// A verdict's.
        reason: String,
        /// The step at fault.
        #[serde(skip_serializing_if = "Option::is_none")]
        step: Option<u64>,
        /// The cause, in words.
        message: String,
    },
}

/// Where a player stands on a board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Standing {
    /// The player's best score.
    pub best: i64,
    /// 1 plus the number of better runs.
    pub rank: i64,
    /// The id of the best run.
    pub run: i64,
    /// What orders equal scores, if the board has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiebreak: Option<i64>,
}

/// Some rows of a board.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct BoardPage {
    /// The best first.
    pub scores: Vec<BoardRow>,
    /// Pass it as `after` for the rows that follow.
    pub next: Option<String>,
    /// How many players the whole board has.
    #[serde(default)]
    pub players: i64,
}

/// A player's best run on a board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct BoardRow {
    /// 1 plus the number of better runs.
    pub rank: i64,
    /// The player's name, which others may have too.
    pub name: String,
    /// The first seat's score.
    pub score: i64,
    /// What orders equal scores, if the board has that. Lower wins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiebreak: Option<i64>,
    /// The run's id.
    pub run: i64,
    /// The player's id.
    pub player: i64,
    /// When the run was accepted, as RFC 3339.
    pub at: String,
}
