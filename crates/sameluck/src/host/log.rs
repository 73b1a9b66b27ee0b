//! The log of draws, by which the check and the odds engine see what the rules asked of their luck.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A log stops growing here, so that rules that draw without end cannot fill the memory.
pub const MAX_LOGGED_DRAWS: usize = 100_000;

/// What the rules asked of one draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Odds {
    /// Outcomes 0 to n − 1, all equally likely.
    Uniform(u64),
    /// Each outcome is as likely as its weight. `ratio` has two: false, then true.
    Weighted(Vec<u64>),
    /// Outcome 1 with this probability, which lies from 0 to 1; otherwise outcome 0.
    Chance(f64),
    /// `next`, `float`, `seed`, or an `int` with more than 2³² results. The outcome is 0, and a tape
    /// does not change the result.
    Continuous,
}

/// One entry of a [log](super::Chance::watch).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Draw {
    /// The stream's name, or `None` for the main generator.
    pub stream: Option<String>,
    /// The method that the rules called, such as `int`. A shuffle makes a draw for each swap.
    pub kind: Cow<'static, str>,
    /// The possible outcomes.
    pub odds: Odds,
    /// Which of them came up.
    pub outcome: u32,
    /// What the rules got: a number, an index, or 0 and 1 for false and true.
    pub result: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Watch {
    pub tape: Vec<u32>,
    pub log: Vec<Draw>,
    /// Whether `take` draws a kind of item, and leaves the rest sorted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gathers: bool,
    /// Whether it then removes any item of that kind, and leaves the rest as real play does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub faithful: bool,
}
