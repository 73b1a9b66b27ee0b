//! A row as the operator gets it. Unlike the wire's, it is part of this crate's own API.

use serde::Serialize;

/// A player's best run on a board.
#[derive(Debug, Serialize)]
#[non_exhaustive]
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

impl BoardRow {
    pub(super) fn of(row: sameluck_wire::BoardRow) -> Self {
        let sameluck_wire::BoardRow { rank, name, score, tiebreak, run, player, at } = row;
        Self { rank, name, score, tiebreak, run, player, at }
    }
}
