//! A game as numbers: merged states, the choices in each, and where chance leads from those.

use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;

use crate::fraction::bytes_of;

pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub(crate) type IndexSet<T> = indexmap::IndexSet<T, RandomState>;

/// What a hash table and the allocator add to each entry, roughly.
pub(crate) const ENTRY_BYTES: usize = 64;

/// An index into [`Graph::states`].
pub(crate) type StateId = u32;

/// Where a step that ends the game leads.
pub(crate) const END: StateId = StateId::MAX;

/// The index of the gain that is 0 for every seat.
pub(crate) const NO_GAIN: u32 = 0;

/// Millions of edges share a few probabilities and gains, so they hold indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub target: StateId,
    pub probability: u32,
    /// A game's scores are the sum of the gains on its path.
    pub gain: u32,
}

pub(crate) struct State {
    /// For messages.
    pub label: Arc<str>,
    pub seat: u32,
    /// Indices into [`Graph::bounds`]. Only best play has several, and an unexplored state has none.
    choices: Range<u32>,
}

/// How large a graph once was.
pub(crate) struct Size {
    states: usize,
    bounds: usize,
    edges: usize,
}

pub(crate) struct Graph {
    /// What comes before `setup`.
    pub start: StateId,
    pub states: Vec<State>,
    /// Where each choice begins in `edges`, and where the last one ends. Those of one state lie side by side.
    bounds: Vec<u32>,
    edges: Vec<Edge>,
    pub probabilities: IndexSet<RBig>,
    pub gains: IndexSet<Vec<i64>>,
    /// The memory that it has taken since this was last cleared.
    pub new_bytes: usize,
}

impl Graph {
    pub fn new(seats: usize) -> Self {
        Self {
            start: 0,
            states: Vec::new(),
            bounds: vec![0],
            edges: Vec::new(),
            probabilities: IndexSet::default(),
            gains: IndexSet::from_iter([vec![0; seats]]),
            new_bytes: 0,
        }
    }

    pub fn size(&self) -> Size {
        Size { states: self.states.len(), bounds: self.bounds.len(), edges: self.edges.len() }
    }

    /// Drops what has been added since. The older states must have got no choices meanwhile.
    pub fn shrink_to(&mut self, size: &Size) {
        self.states.truncate(size.states);
        self.bounds.truncate(size.bounds);
        self.edges.truncate(size.edges);
        self.new_bytes = 0;
    }

    /// Whether its indices would soon overflow.
    pub fn is_full(&self) -> bool {
        self.edges.len() > 3_000_000_000
    }

    pub fn add_state(&mut self, label: Arc<str>) -> StateId {
        self.new_bytes += label.len() + size_of::<State>() + ENTRY_BYTES;
        self.states.push(State { label, seat: 0, choices: 0..0 });
        self.states.len() as StateId - 1
    }

    /// A state gets all its choices before the next state gets any.
    pub fn add_choice(&mut self, state: StateId, edges: &[Edge]) {
        self.new_bytes += size_of_val(edges) + size_of::<u32>();
        self.edges.extend(edges);
        let end = self.bounds.len() as u32;
        self.bounds.push(self.edges.len() as u32);
        let own = &mut self.states[state as usize].choices;
        *own = end - 1 - own.len() as u32..end;
    }

    pub fn probability_index(&mut self, probability: &RBig) -> u32 {
        self.probabilities.get_index_of(probability).unwrap_or_else(|| {
            self.new_bytes += bytes_of(probability) + ENTRY_BYTES;
            self.probabilities.insert_full(probability.clone()).0
        }) as u32
    }

    pub fn gain_index(&mut self, gain: &[i64]) -> u32 {
        if gain.iter().all(|&points| points == 0) {
            return NO_GAIN;
        }
        self.gains.get_index_of(gain).unwrap_or_else(|| {
            self.new_bytes += size_of_val(gain) + 3 * ENTRY_BYTES;
            self.gains.insert_full(gain.to_vec()).0
        }) as u32
    }

    pub fn seats(&self) -> usize {
        self.gains[0].len()
    }

    pub fn has_choices(&self) -> bool {
        self.states.iter().any(|state| state.choices.len() > 1)
    }

    pub fn choice_count(&self, state: StateId) -> usize {
        self.states[state as usize].choices.len()
    }

    /// Where the state's `choice`th action leads.
    pub fn outcomes(&self, state: StateId, choice: usize) -> &[Edge] {
        let choice = self.states[state as usize].choices.clone().nth(choice);
        choice.map_or(&[], |choice| self.edges_of(choice..choice + 1))
    }

    /// The edges of all the state's choices.
    pub fn edges_from(&self, state: StateId) -> &[Edge] {
        self.edges_of(self.states[state as usize].choices.clone())
    }

    fn edges_of(&self, choices: Range<u32>) -> &[Edge] {
        let start = self.bounds[choices.start as usize] as usize;
        &self.edges[start..self.bounds[choices.end as usize] as usize]
    }
}
