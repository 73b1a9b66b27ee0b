//! Twins are states that a `mergeKey` has merged into another, so that they were never explored.
//!
//! To test the key, some are added to the graph after all, and explored. A twin passes if its actions,
//! under whatever names, lead to the same keys and gains, equally often. If they do not, the key may
//! still be right, since different keys can have the same future. Then both futures are computed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::HashSet;
use foldhash::quality::FixedState;
use sameluck::Ranking;

use crate::budget::Budget;
use crate::graph::{END, Edge, Graph, StateId};
use crate::refusal::brief;
use crate::solve::{Future, futures};
use crate::{Cause, Refusal, size};

const MAX_BYTES: usize = 24 << 20;
const MAX_ROUNDS: usize = 1000;
/// What a round and a state cost apart from their runs of the rules, counted in runs.
const RUNS_PER_ROUND: u64 = 200;
const RUNS_PER_STATE: u64 = 4;
const MIN_TWINS_IN_ROUND: u64 = 8;
/// Two futures differ if they are further apart than this share of their scale.
const TOLERANCE: f64 = 1e-9;

/// The same on every run, so that the same twins are tested.
pub(crate) fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Keeps a sample of twins. Each original's first twin goes before any original's second, so that rare
/// keys are tested as often as common ones.
pub(crate) struct Twins<T> {
    /// By rank and hash: the original, the twin and its bytes.
    kept: BTreeMap<(u32, u64), (StateId, T, usize)>,
    bytes: usize,
    is_full: bool,
    counts: Vec<u8>,
    known: HashSet<u64>,
}

impl<T> Default for Twins<T> {
    fn default() -> Self {
        Self {
            kept: BTreeMap::new(),
            bytes: 0,
            is_full: false,
            counts: Vec::new(),
            known: HashSet::default(),
        }
    }
}

impl<T> Twins<T> {
    /// `make` gives the twin and its bytes, if it is kept.
    pub fn offer(&mut self, original: StateId, hash: u64, make: impl FnOnce() -> (T, usize)) {
        let index = original as usize;
        self.counts.resize(self.counts.len().max(index + 1), 0);
        let place = ((u32::from(self.counts[index]) + 1).ilog2(), hash);
        let is_too_late = self.is_full && self.kept.keys().next_back() < Some(&place);
        if !is_too_late && !self.known.insert(hash) {
            return;
        }
        self.counts[index] = self.counts[index].saturating_add(1);
        if is_too_late {
            return;
        }
        let (twin, bytes) = make();
        self.bytes += bytes;
        self.kept.insert(place, (original, twin, bytes));
        while self.bytes > MAX_BYTES
            && let Some(((_, hash), (.., bytes))) = self.kept.pop_last()
        {
            self.known.remove(&hash);
            self.bytes -= bytes;
            self.is_full = true;
        }
    }

    /// The first so many. The others make room for the twins that these lead to.
    fn take(&mut self, count: usize) -> Vec<(StateId, T)> {
        let kept = std::mem::take(&mut self.kept);
        *self = Self { known: std::mem::take(&mut self.known), ..Self::default() };
        kept.into_values().take(count).map(|(original, twin, _)| (original, twin)).collect()
    }
}

/// Shares out the runs of the rules that a test may take. Each round explores twins that the round before
/// has led to, since a difference may take many steps to show.
pub(crate) struct Rounds {
    /// The number of runs at which the test ends.
    pub end: u64,
    runs_per_state: u64,
    count: usize,
}

impl Rounds {
    /// For a test of `states` that took `runs` to explore, when the rules have run `runs_so_far` times.
    /// A small game is tested far beyond its size, and a large one by a share of it.
    pub fn new(states: usize, runs: u64, runs_so_far: u64, is_quick: bool) -> Self {
        let generous = if is_quick { 50_000..=1_000_000 } else { 10_000..=100_000 };
        let allowed = (20 * runs).clamp(*generous.start(), *generous.end()).max(runs / 8);
        let runs_per_state = runs / states.max(1) as u64 + RUNS_PER_STATE;
        Self { end: runs_so_far + allowed, runs_per_state, count: 0 }
    }

    /// The twins to explore next, each with its original. None are left once the test is over.
    pub fn next<T>(&mut self, twins: &mut Twins<T>, runs_so_far: u64) -> Vec<(StateId, T)> {
        self.end = self.end.saturating_sub(RUNS_PER_ROUND);
        self.count += 1;
        if runs_so_far >= self.end || self.count > MAX_ROUNDS {
            return Vec::new();
        }
        let share = (self.end - runs_so_far) * 2 / 3;
        twins.take((share / self.runs_per_state).max(MIN_TWINS_IN_ROUND) as usize)
    }
}

/// The first of these pairs of explored states whose futures differ, and how.
pub(crate) fn find_difference(
    graph: &Graph,
    ranking: Ranking,
    budget: &Budget,
    pairs: &[[StateId; 2]],
) -> Result<Option<([StateId; 2], String)>, Refusal> {
    let differ = |pair: &[StateId; 2]| steps_of(graph, pair[0]) != steps_of(graph, pair[1]);
    let suspects = Vec::from_iter(pairs.iter().copied().filter(differ));
    if suspects.is_empty() {
        return Ok(None);
    }
    let futures = futures(graph, ranking, budget, suspects.as_flattened())?;
    Ok(suspects.into_iter().zip(futures.chunks(2)).find_map(|(pair, futures)| {
        let difference = match futures {
            [Some(one), Some(other)] => difference_in_futures(one, other),
            _ => difference_in_one_step(graph, pair),
        };
        Some((pair, difference?))
    }))
}

/// Whose turn it is, and where the actions lead, in no order and without their names.
fn steps_of(graph: &Graph, state: StateId) -> (u32, BTreeSet<Vec<Edge>>) {
    let sorted_edges = |choice| {
        let mut edges = graph.outcomes(state, choice).to_vec();
        edges.sort_unstable();
        edges
    };
    (graph.states[state as usize].seat, (0..graph.choice_count(state)).map(sorted_edges).collect())
}

fn difference_in_futures(one: &Future, other: &Future) -> Option<String> {
    one.iter().zip(other).find_map(|(one, other)| {
        let spread = one[1].sqrt();
        let size = 1.0 + one[0].abs() + spread;
        let scales = [size, size * (1.0 + spread), size * (1.0 + spread).powi(2) + one[2].abs()];
        let moment = (0..3).find(|&it| (one[it] - other[it]).abs() > TOLERANCE * scales[it])?;
        let name = ["mean", "variance", "third moment"][moment];
        Some(format!(
            "the points still to come have the {name} {:.6} in one and {:.6} in the other",
            one[moment], other[moment]
        ))
    })
}

/// For states whose futures are not explored to their end.
fn difference_in_one_step(graph: &Graph, pair: [StateId; 2]) -> Option<String> {
    let [one, other] = pair.map(|state| {
        let by_gain = |choice| {
            let mut shares = BTreeMap::<_, RBig>::new();
            for edge in graph.outcomes(state, choice) {
                *shares.entry((edge.target == END, edge.gain)).or_default() +=
                    &graph.probabilities[edge.probability as usize];
            }
            shares
        };
        BTreeSet::from_iter((0..graph.choice_count(state)).map(by_gain))
    });
    (one != other)
        .then(|| "the next step gains other points, or ends the game in other cases".to_owned())
}

pub(crate) fn broken_key(states: &[Arc<str>; 2], fault: &str) -> Refusal {
    Cause::BrokenPromise.because(format!(
        "two states have the same mergeKey, but {fault}. They differ in {}: {} and {}. Put into the key \
         all that the rules, the view and the bot still go by, and count every win in points",
        size::culprit("state", states),
        brief(&states[0]),
        brief(&states[1])
    ))
}
