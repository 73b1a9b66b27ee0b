//! A run, from the board that it is played for to its replay.

use sameluck::{Replay, Setup};
use sameluck_wire::Challenge;
use serde::{Deserialize, Serialize};

/// One period of one board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardPeriod {
    /// The game's id.
    pub game: String,
    /// The board's name, such as `daily`.
    pub board: String,
    /// Like `2026-10-23`, `2026-W43`, `2026-10` or `v1`.
    pub period: String,
}

impl BoardPeriod {
    /// The period with these names.
    pub fn new(game: &str, board: &str, period: &str) -> Self {
        Self { game: game.to_owned(), board: board.to_owned(), period: period.to_owned() }
    }

    /// The same period, as it was played by one version of the rules. After an update that has replaced
    /// its challenge, this names the earlier challenge and its ranking.
    pub fn of_version(&self, version: u32) -> Self {
        Self { period: format!("{}.v{version}", self.period), ..self.clone() }
    }

    pub(crate) fn route<'a>(&'a self, rest: &[&'a str]) -> Vec<&'a str> {
        [&["games", &self.game, "boards", &self.board, &self.period], rest].concat()
    }
}

/// What a run is played for.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub board_period: BoardPeriod,
    pub challenge: Challenge,
    pub ticket: Option<String>,
}

/// What it takes to play for a board. [`Client::enter`](crate::Client::enter) gives one.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Where the run will go.
    pub board_period: BoardPeriod,
    /// The seed and the options, for `Session::start`.
    pub setup: Setup,
    /// On a board that issues seeds. It holds for one run.
    pub ticket: Option<String>,
}

impl Entry {
    /// The run to send, once the game has ended.
    pub fn run(&self, replay: Replay) -> Run {
        Run { board_period: self.board_period.clone(), replay, ticket: self.ticket.clone() }
    }
}

/// A finished game, and where it goes.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// The board and its period.
    pub board_period: BoardPeriod,
    /// What was played.
    pub replay: Replay,
    /// On a board that issues seeds, the ticket of this one.
    pub ticket: Option<String>,
}
