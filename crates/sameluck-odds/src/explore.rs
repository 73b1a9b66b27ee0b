//! Runs the rules from every state that a policy can reach, and writes down the [`Graph`].
//!
//! The search is breadth first. States with the same key become one node, and only the first of them
//! is explored. The key is the state's JSON, unless the game has a `mergeKey`. Merging is right
//! because the rules are pure, so equal states have equal futures. A `mergeKey` only promises that,
//! so some pairs of merged states are kept for `keys.rs` to check.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use sameluck::Json;

use crate::budget::Budget;
use crate::graph::{END, ENTRY_BYTES, Edge, Graph, IndexMap, IndexSet, StateId};
use crate::horizon::Horizon;
use crate::survey::{Plan, Pool, StatePair, Survey, Visit};
use crate::{Refusal, size};

const MAX_PAIRS: usize = 256;
/// An explored state is kept only to pair it with another of its key. Beyond this many, most are
/// dropped to save memory.
const KEYS_WITH_STATES: usize = 50_000;

/// A state in which best play has a choice.
pub(crate) struct Choice {
    pub state: StateId,
    pub text: Arc<str>,
    pub actions: Arc<[Json]>,
}

/// All that has been found out about a game.
pub(crate) struct Exploration {
    pub graph: Graph,
    /// In the order of the graph's states.
    pub keys: IndexSet<Arc<str>>,
    /// By seat and view, if the plan asks for views.
    pub choices: IndexMap<(usize, Json), Choice>,
    /// Two states with a choice that a seat cannot tell apart, with that seat and its view.
    pub secret: Option<(usize, Json, StatePair)>,
    /// Different states with the same key. Those with the lowest hashes are kept, so that the sample
    /// does not depend on the order in which they were found.
    pub pairs: BTreeMap<u64, StatePair>,
    /// The probability of reaching a state that was left unexplored, if one was.
    pub unexplored: Option<f64>,
}

pub(crate) struct Explorer<'a> {
    plan: Arc<Plan>,
    horizon: Horizon<'a>,
    has_keys: bool,
    /// Whether to end at the first [secret](Exploration::secret).
    pub stops_at_secret: bool,
    pub exploration: Exploration,
    /// One state for each key.
    texts: Vec<Option<Arc<str>>>,
}

impl<'a> Explorer<'a> {
    pub fn new(plan: Plan, budget: &'a Budget, has_keys: bool, may_stop_early: bool) -> Self {
        let (keys, choices, secret, pairs, unexplored) = Default::default();
        let exploration = Exploration {
            graph: Graph::new(plan.conditions.seats),
            keys,
            choices,
            secret,
            pairs,
            unexplored,
        };
        let horizon = Horizon::new(budget, may_stop_early);
        let mut explorer = Self {
            plan: Arc::new(plan),
            horizon,
            has_keys,
            stops_at_secret: false,
            exploration,
            texts: Vec::new(),
        };
        explorer.discover(&"\0start".into(), &"".into());
        explorer
    }

    /// Starts with the outcomes of the first visit's `choice`.
    pub fn explore(
        &mut self,
        pool: &mut Pool,
        first: &Survey,
        choice: usize,
    ) -> Result<(), Refusal> {
        let edges = Translation::of(first, &mut self.exploration.graph).edges(
            self,
            &first.visits[0],
            choice,
        );
        self.exploration.graph.add_choice(0, &edges);
        self.note_pairs_of(first);
        let explored = self.advance().and_then(|()| self.explore_on(pool));
        pool.forget_questions();
        explored
    }

    fn explore_on(&mut self, pool: &mut Pool) -> Result<(), Refusal> {
        let (mut asked, mut state) = (1, 1);
        loop {
            while let count @ 1.. = pool.room(self.texts.len() - asked) {
                pool.ask(
                    &self.plan,
                    self.texts[asked..][..count].iter().flatten().cloned().collect(),
                );
                asked += count;
            }
            let Some(survey) = pool.answer()? else { return Ok(()) };
            self.note_pairs_of(&survey);
            let mut translation = Translation::of(&survey, &mut self.exploration.graph);
            for visit in &survey.visits {
                if self.exploration.unexplored.is_some()
                    || self.stops_at_secret && self.exploration.secret.is_some()
                {
                    return Ok(());
                }
                for choice in visit.choices.clone() {
                    let edges = translation.edges(self, visit, choice);
                    self.exploration.graph.add_choice(state, &edges);
                }
                self.note_visit(state, visit);
                self.advance()?;
                state += 1;
            }
        }
    }

    fn advance(&mut self) -> Result<(), Refusal> {
        let (Exploration { graph, keys, unexplored, .. }, has_keys) =
            (&mut self.exploration, self.has_keys);
        let whole = if has_keys { "mergeKey" } else { "state" };
        *unexplored = self
            .horizon
            .advance(graph, |_| size::culprit(whole, &Vec::from_iter(keys.iter().cloned())))?;
        Ok(())
    }

    fn discover(&mut self, key: &Arc<str>, text: &Arc<str>) -> StateId {
        let (state, is_new) = self.exploration.keys.insert_full(key.clone());
        if is_new {
            self.exploration.graph.add_state(key.clone());
            self.texts.push(Some(text.clone()));
        } else if let Some(known) =
            self.texts[state].clone().filter(|known| self.has_keys && known != text)
        {
            self.note_pair([known, text.clone()]);
        }
        state as StateId
    }

    fn note_pairs_of(&mut self, survey: &Survey) {
        survey.pairs.iter().for_each(|pair| self.note_pair(pair.clone()));
    }

    fn note_pair(&mut self, pair: StatePair) {
        self.exploration
            .pairs
            .insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&pair), pair);
        if self.exploration.pairs.len() > MAX_PAIRS {
            self.exploration.pairs.pop_last();
        }
    }

    fn note_visit(&mut self, state: StateId, visit: &Visit) {
        let (Exploration { graph, choices, secret, .. }, index) =
            (&mut self.exploration, state as usize);
        graph.states[index].seat = visit.seat;
        let text = self.texts[index].take().unwrap_or_default();
        if self.has_keys && (index < KEYS_WITH_STATES || index.is_multiple_of(16)) {
            graph.new_bytes += text.len();
            self.texts[index] = Some(text.clone());
        }
        let (Some(actions), Some(view)) = (visit.actions.clone(), visit.view.clone()) else {
            return;
        };
        let seen = (visit.seat, view);
        let Some(other) = choices.get(&seen) else {
            graph.new_bytes += seen.1.as_str().len() + 3 * ENTRY_BYTES;
            choices.insert(seen, Choice { state, text, actions });
            return;
        };
        // Two paths may have added the same fields in different orders.
        let value = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        if secret.is_none() && value(&text).is_none_or(|one| Some(one) != value(&other.text)) {
            *secret = Some((seen.0, seen.1, [other.text.clone(), text.clone()]));
        }
    }
}

/// From a survey's indices to the graph's.
struct Translation<'a> {
    survey: &'a Survey,
    probabilities: Vec<u32>,
    targets: Vec<Option<StateId>>,
}

impl<'a> Translation<'a> {
    fn of(survey: &'a Survey, graph: &mut Graph) -> Self {
        let probabilities =
            survey.probabilities.iter().map(|it| graph.probability_index(it)).collect();
        Self { survey, probabilities, targets: vec![None; survey.arrivals.len()] }
    }

    fn edges(&mut self, explorer: &mut Explorer, visit: &Visit, choice: usize) -> Vec<Edge> {
        let mut gain = vec![0; explorer.exploration.graph.seats()];
        let edge = |(index, probability): (usize, usize)| {
            let arrival = &self.survey.arrivals[index];
            let target = *self.targets[index].get_or_insert_with(|| {
                arrival.running.as_ref().map_or(END, |it| explorer.discover(&it.key, &it.text))
            });
            gain.iter_mut().enumerate().for_each(|(seat, own)| *own = arrival.gain(visit, seat));
            let gain = explorer.exploration.graph.gain_index(&gain);
            Edge { target, probability: self.probabilities[probability], gain }
        };
        self.survey.outcomes(choice).map(edge).collect()
    }
}
