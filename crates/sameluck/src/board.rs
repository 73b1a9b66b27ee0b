use serde::{Deserialize, Serialize};

use crate::Options;

/// A leaderboard that a game declares in [`Game::boards`](crate::Game::boards).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Board {
    /// How often it starts afresh.
    pub period: Period,
    /// Whether a day turns at each player's own midnight.
    #[serde(default)]
    pub local: bool,
    /// Without it, the seed comes from the period's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// The options that differ from their defaults.
    #[serde(default)]
    pub options: Options,
    /// Whether the server issues a fresh seed for each run.
    #[serde(default)]
    pub issued: bool,
    /// When others may fetch a run.
    #[serde(default)]
    pub replays: Replays,
}

/// How often a board starts afresh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Period {
    /// Named like `2026-10-23`.
    Day,
    /// From Monday, and named like `2026-W43`.
    Week,
    /// Named like `2026-10`.
    Month,
    /// As long as a version of the rules, and named like `v1`.
    Forever,
}

/// When others may fetch a board's runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Replays {
    /// Once their period has closed.
    #[default]
    AfterClose,
    /// At once, for ghosts.
    Public,
}

impl Board {
    /// A board with the default options, whose seed comes from each period's name.
    pub fn new(period: Period) -> Self {
        Self {
            period,
            local: false,
            seed: None,
            options: Options::default(),
            issued: false,
            replays: Default::default(),
        }
    }

    /// Lets a day turn at each player's own midnight.
    pub fn local(self) -> Self {
        Self { local: true, ..self }
    }

    /// Gives every period this seed.
    pub fn seed(self, seed: &str) -> Self {
        Self { seed: Some(seed.to_owned()), ..self }
    }

    /// Plays with these options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Has the server issue a fresh seed for each run.
    pub fn issued(self) -> Self {
        Self { issued: true, ..self }
    }

    /// Says when others may fetch a run.
    pub fn replays(self, replays: Replays) -> Self {
        Self { replays, ..self }
    }
}
