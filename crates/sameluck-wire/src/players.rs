use serde::{Deserialize, Serialize};

/// The name that a player asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub struct NewPlayer {
    /// 1 to 32 characters.
    pub name: String,
}

/// A player who has just been made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Player {
    /// Send it as `Authorization: Bearer TOKEN`. It cannot be recovered.
    pub token: String,
}

/// A token's player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Me {
    /// What a board's rows have as `player`.
    pub id: i64,
    /// The name as boards show it.
    pub name: String,
}
