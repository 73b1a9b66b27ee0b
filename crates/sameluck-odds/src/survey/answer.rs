//! What a survey has found.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;

use crate::graph::IndexSet;
use crate::size::DrawOutline;

/// In place of a state's text, it stands for what comes before `setup`.
pub(crate) const BEFORE_SETUP: &str = "";

/// Where a step has led.
#[derive(Clone)]
pub(crate) struct Arrival {
    /// The scores, or those so far. It is empty in a running game that has none apart from its key.
    pub points: Vec<i64>,
    /// `None` once the game has ended.
    pub running: Option<LiveState>,
}

#[derive(Clone)]
pub(crate) struct LiveState {
    /// The game's `mergeKey`, or else the same as `text`.
    pub key: Arc<str>,
    /// The state's JSON.
    pub text: Arc<str>,
    /// The first seat's actions, events and view.
    pub observation: Option<Json>,
    /// Whether only an equal state is the same arrival, and not each of the same key.
    pub is_apart: bool,
}

impl Arrival {
    fn identity(&self) -> impl Eq + Hash {
        let running = self.running.as_ref();
        let apart = running.filter(|it| it.is_apart).map(|it| (&it.observation, &it.text));
        (&self.points, running.map(|it| &it.key), apart)
    }

    /// What `seat` has won on the way here.
    pub fn gain(&self, from: &Visit, seat: usize) -> i64 {
        self.points.get(seat).unwrap_or(&0) - from.points.get(seat).unwrap_or(&0)
    }
}

impl PartialEq for Arrival {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Arrival {}

impl Hash for Arrival {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

/// One of the states that were asked about.
#[derive(Clone)]
pub(crate) struct Visit {
    pub seat: usize,
    pub points: Vec<i64>,
    /// Only where best play has a choice, and the plan asks for views or observations.
    pub actions: Option<Arc<[Json]>>,
    pub view: Option<Json>,
    /// One for each action under best play, and otherwise one in all.
    pub choices: Range<usize>,
}

/// The ways in which the draws were not followed as real play makes them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcuts {
    /// A list was left sorted.
    pub sorted: bool,
    /// One item stood for all of its key.
    pub used_key: bool,
    /// A `chance` was no fraction, so its float was taken.
    pub rounded: bool,
}

impl Shortcuts {
    pub fn include(&mut self, other: Self) {
        self.sorted |= other.sorted;
        self.used_key |= other.used_key;
        self.rounded |= other.rounded;
    }
}

/// The answer, with a visit for each state that it covers.
#[derive(Default)]
pub(crate) struct Survey {
    pub visits: Vec<Visit>,
    pub arrivals: IndexSet<Arrival>,
    pub probabilities: IndexSet<RBig>,
    /// The key and the text of some states that were merged into an arrival.
    pub twins: Vec<[Arc<str>; 2]>,
    /// How often the rules were run.
    pub runs: u64,
    pub shortcuts: Shortcuts,
    /// Whether the state after the last visit has so many branches that the cores should share them.
    pub ends_at_wide_state: bool,
    /// In a sample, the draws of the least likely outcome.
    pub widest_draws: Vec<DrawOutline>,
    /// Ranges of `outcomes`.
    pub(super) choices: Vec<Range<usize>>,
    /// Indices of an arrival and a probability.
    pub(super) outcomes: Vec<(u32, u32)>,
}

impl Survey {
    /// The indices of each arrival and its probability.
    pub fn outcomes(&self, choice: usize) -> impl Iterator<Item = (usize, usize)> {
        let outcomes = self.outcomes[self.choices[choice].clone()].iter();
        outcomes.map(|&(arrival, probability)| (arrival as usize, probability as usize))
    }
}
