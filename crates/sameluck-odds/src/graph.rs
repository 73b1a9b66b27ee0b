//! A game as numbers: merged states, the choices in each, and where chance leads from those.

use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;

pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub(crate) type IndexSet<T> = indexmap::IndexSet<T, RandomState>;

/// An index into [`Graph::states`].
pub(crate) type StateId = u32;

/// What comes before `setup`.
pub(crate) const START: StateId = 0;

/// Where a step leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Target {
    State(StateId),
    /// An index into [`Graph::endings`]. Ended games with equal scores are one.
    Ending(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub target: Target,
    /// An index into [`Graph::probabilities`], since millions of edges share a few values.
    pub probability: u32,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub seat: usize,
    /// Indices into [`Graph::choices`]. Only best play has more than one.
    pub choices: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Graph {
    /// Each state's JSON, to merge by and to quote in messages.
    pub texts: IndexSet<Box<str>>,
    pub states: Vec<State>,
    /// Ranges of `edges`. Those of one state lie side by side.
    pub choices: Vec<Range<usize>>,
    pub edges: Vec<Edge>,
    pub probabilities: IndexSet<RBig>,
    pub endings: IndexSet<Vec<i64>>,
}

impl Graph {
    pub fn choice_count(&self, state: StateId) -> usize {
        self.states[state as usize].choices.len()
    }

    /// Where the state's `choice`th action leads, and how likely.
    pub fn outcomes(&self, state: StateId, choice: usize) -> impl Iterator<Item = (Target, &RBig)> {
        let edges = self.choices[self.states[state as usize].choices.start + choice].clone();
        self.edges[edges]
            .iter()
            .map(|edge| (edge.target, &self.probabilities[edge.probability as usize]))
    }

    /// The edges of all the state's choices.
    pub fn edges_from(&self, state: StateId) -> &[Edge] {
        let choices = &self.states[state as usize].choices;
        &self.edges[self.choices[choices.start].start..self.choices[choices.end - 1].end]
    }
}
