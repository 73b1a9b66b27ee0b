//! What the engine asks of the rules, and which shortcuts it takes.

use sameluck::Options;
use sameluck::host::Conditions;
use serde::Serialize;

use crate::{Limits, Policy};

#[derive(Clone)]
pub(crate) struct Plan {
    pub options: Options,
    pub conditions: Conditions,
    pub policy: Policy,
    pub limits: Limits,
    pub in_floats: bool,
    /// Whether the game's `mergeKey` says which states are one.
    pub merges_by_key: bool,
    pub dealing: Dealing,
    /// The paths of the fields to leave out of each state, as `js/mask.js` explains.
    pub unread: Vec<String>,
    pub views: Views,
    /// Whether to report what the first seat observes after each step.
    pub wants_observations: bool,
    pub extent: Extent,
}

/// Which items of a list are one outcome of `take` and `deal`. All but `Real` leave the list sorted.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Dealing {
    /// Those that the draw's key calls alike.
    ByKeys,
    /// Those that all the game's keys call alike. Only JavaScript rules can be dealt so.
    ByAllKeys,
    /// Equal ones. Only JavaScript rules can be dealt so.
    ByValues,
    /// None: each is dealt as in real play.
    Real,
}

/// What to report of the view, wherever best play has a choice.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Views {
    None,
    /// Enough to tell whether a seat has secrets from it. The unread fields may be missing.
    Outline,
    Whole,
}

/// How much of what is asked a survey covers.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Extent {
    Whole,
    /// The first states, until they have taken [`MAX_RUNS_IN_BATCH`] or one is wide enough to share.
    Batch,
    /// One of the [`PARTS`] of each action's outcomes.
    Part(u32),
    /// For each state, one action and one outcome, both by chance.
    Sample,
}

pub(crate) const MAX_RUNS_IN_BATCH: u64 = 64_000;
/// It is a prime, so that no regular pattern of draws leaves a part empty.
pub(crate) const PARTS: u32 = 61;
