//! Best play for one seat that cannot see everything.
//!
//! What the seat has observed so far leaves some states possible, each with a probability. That is
//! its belief, and nothing else about the past matters. Each action and observation leads to a new
//! belief, by Bayes' rule. So beliefs are the states of a game without secrets, which is added to
//! the graph and solved like any other. Once no choice can follow, it no longer matters what the
//! seat knows, so from there the edges lead back into the plain graph.
//!
//! Beliefs with the same keys are one. That rests on more than the plain graph does: states with one
//! `mergeKey` must also go on to show the seat as much. So twins of beliefs are tested too.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;

use crate::budget::Budget;
use crate::explore::Exploration;
use crate::fraction::{add_to, bytes_of, product};
use crate::graph::{END, ENTRY_BYTES, Edge, Graph, IndexMap, IndexSet, StateId};
use crate::horizon::Horizon;
use crate::plan::{Extent, Plan, Views};
use crate::solve::leads_to_choice;
use crate::survey::{BEFORE_SETUP, Pool, Survey, Visit};
use crate::twins::{Rounds, Twins, broken_key, find_difference, hash_of};
use crate::{Refusal, size};

/// A survey that takes a test past its end is still used, unless it goes this far.
const LAST_SURVEY_RUNS: u64 = 10_000;

/// A state that the seat holds possible.
struct PossibleState {
    text: Arc<str>,
    /// Points won in this state beyond those that are certain in the belief. They are added on the
    /// edge that leads back into the plain graph.
    owed: i64,
    probability: RBig,
}

/// A belief, with the first path that was found to it and the actions that it offers.
pub(crate) struct Belief {
    /// The index of the belief before it, and of the action taken there.
    pub origin: Option<(usize, usize)>,
    /// The actions, events and view that came next.
    pub observation: Option<Json>,
    pub actions: Option<Arc<[Json]>>,
    /// Emptied once the belief is explored, to save memory.
    possible: Vec<PossibleState>,
}

/// The probability of each key and gain, and of each state and gain, that come with one observation.
#[derive(Default)]
struct Observed<'a> {
    keys: BTreeMap<(u32, i64), RBig>,
    states: IndexMap<(&'a Arc<str>, i64), RBig>,
}

struct BeliefExplorer<'a> {
    plan: Arc<Plan>,
    wants_strategy: bool,
    exploration: &'a mut Exploration,
    leads_to_choice: Vec<bool>,
    beliefs: Vec<Belief>,
    /// Each belief's keys, with the points owed and the index of the probability.
    identities: IndexSet<Vec<(u32, i64, u32)>>,
    /// A hash of the states of each belief that can have twins.
    hashes: Vec<u64>,
    twins: Twins<Vec<PossibleState>>,
    /// False if the `mergeKey` is not to be tested, and once beliefs are added only for that.
    finds_originals: bool,
    /// So many beliefs have been handed to the pool.
    asked: usize,
}

pub(crate) struct Wanted {
    pub strategy: bool,
    pub test_of_key: bool,
}

/// Moves the graph's start to the first belief. The beliefs are its states from there on.
pub(crate) fn add_beliefs(
    exploration: &mut Exploration,
    pool: &mut Pool,
    plan: &Plan,
    budget: &Budget,
    mut horizon: Horizon,
    wanted: Wanted,
) -> Result<Vec<Belief>, Refusal> {
    let plan = Plan {
        views: Views::None,
        wants_observations: true,
        extent: Extent::Whole,
        ..plan.clone()
    };
    let leads_to_choice = leads_to_choice(&exploration.graph);
    let possible =
        vec![PossibleState { text: BEFORE_SETUP.into(), owed: 0, probability: RBig::ONE }];
    exploration.graph.start = exploration.graph.add_state(BEFORE_SETUP.into());
    exploration.unexplored = None;
    let mut explorer = BeliefExplorer {
        exploration,
        leads_to_choice,
        beliefs: vec![Belief { origin: None, observation: None, actions: None, possible }],
        identities: IndexSet::from_iter([vec![]]),
        hashes: vec![0],
        twins: Twins::default(),
        finds_originals: wanted.test_of_key,
        asked: 0,
        wants_strategy: wanted.strategy,
        plan: Arc::new(plan),
    };
    let first_run = pool.runs;
    explorer.explore(pool, |exploration, possible, runs| {
        budget.require_runs_within_limit(runs - first_run)?;
        exploration.unexplored = horizon.advance(&mut exploration.graph, culprit)?;
        budget.give_back(bytes_of_all(possible));
        Ok(exploration.unexplored.is_none())
    })?;
    if wanted.test_of_key {
        explorer.test_twins(pool, budget, pool.runs - first_run)?;
    }
    Ok(explorer.beliefs)
}

fn culprit(graph: &Graph) -> String {
    let labels = graph.states[graph.start as usize..].iter().map(|it| it.label.clone());
    format!("what the seat has seen of {}", size::culprit("state", &Vec::from_iter(labels)))
}

impl BeliefExplorer<'_> {
    /// Explores the new beliefs until `goes_on` gives false. That is told each belief's states, and how
    /// often the rules have run.
    fn explore(
        &mut self,
        pool: &mut Pool,
        mut goes_on: impl FnMut(&mut Exploration, &[PossibleState], u64) -> Result<bool, Refusal>,
    ) -> Result<(), Refusal> {
        let mut questions = VecDeque::new();
        let mut explore_all = || loop {
            while let room @ 1.. = pool.room(self.beliefs.len() - self.asked) {
                let first = self.asked;
                let mut texts = Vec::new();
                while texts.len() < room {
                    texts
                        .extend(self.beliefs[self.asked].possible.iter().map(|it| it.text.clone()));
                    self.asked += 1;
                }
                pool.ask(&self.plan, texts);
                questions.push_back(first..self.asked);
            }
            let Some((survey, beliefs)) = pool.answer()?.zip(questions.pop_front()) else {
                return Ok(());
            };
            self.exploration.shortcuts.include(survey.shortcuts);
            let mut visits = &survey.visits[..];
            for belief in beliefs {
                let possible = std::mem::take(&mut self.beliefs[belief].possible);
                let own;
                (own, visits) = visits.split_at(possible.len());
                self.expand(belief, &possible, own, &survey);
                if !goes_on(self.exploration, &possible, pool.runs)? {
                    return Ok(());
                }
            }
        };
        let explored = explore_all();
        pool.forget_questions();
        self.asked = self.beliefs.len();
        explored
    }

    /// `runs` is how often the rules have run for the beliefs.
    fn test_twins(&mut self, pool: &mut Pool, budget: &Budget, runs: u64) -> Result<(), Refusal> {
        self.finds_originals = false;
        let size = self.exploration.graph.size();
        let count = self.beliefs.len();
        let mut rounds = Rounds::new(count, runs, pool.runs, pool.is_quick());
        let mut pairs = Vec::new();
        while let twins = rounds.next(&mut self.twins, pool.runs)
            && !twins.is_empty()
        {
            for (original, possible) in twins {
                let graph = &mut self.exploration.graph;
                pairs.push([graph.start + original, graph.add_state(possible[0].text.clone())]);
                self.identities.insert(vec![(u32::MAX, self.beliefs.len() as i64, 0)]);
                self.beliefs.push(Belief {
                    origin: None,
                    observation: None,
                    actions: None,
                    possible,
                });
            }
            self.explore(pool, |_, _, runs| Ok(runs < rounds.end + LAST_SURVEY_RUNS))?;
        }

        let graph = &mut self.exploration.graph;
        pairs.retain(|pair| pair.iter().all(|&state| graph.choice_count(state) > 0));
        let ranking = pool.host().info().ranking;
        if let Some((pair, difference)) = find_difference(graph, ranking, budget, &pairs)? {
            let texts = pair.map(|state| graph.states[state as usize].label.clone());
            let fault = format!("differ in what the seat knows or will be shown: {difference}");
            return Err(broken_key(&texts, &fault));
        }
        graph.shrink_to(&size);
        self.beliefs.truncate(count);
        Ok(())
    }

    fn expand(
        &mut self,
        belief: usize,
        possible: &[PossibleState],
        visits: &[Visit],
        survey: &Survey,
    ) {
        // The actions are part of an observation, so all these states have the same.
        self.beliefs[belief].actions = visits[0].actions.clone();
        for action in 0..visits[0].choices.len() {
            let mut exits = IndexMap::<(StateId, i64), RBig>::default();
            let mut observations = IndexMap::<&Option<Json>, Observed>::default();
            for (from, visit) in possible.iter().zip(visits) {
                let choice = visit.choices.clone().nth(action).unwrap_or(visit.choices.start);
                for (arrival, probability) in survey.outcomes(choice) {
                    let arrival = &survey.arrivals[arrival];
                    let probability =
                        product(&from.probability, &survey.probabilities[probability]);
                    let gain = from.owed.saturating_add(arrival.gain(visit, 0));
                    let Some(running) = &arrival.running else {
                        add_to(exits.entry((END, gain)).or_default(), probability);
                        continue;
                    };
                    let key = self.exploration.keys.insert_full(running.key.clone()).0;
                    if self.leads_to_choice.get(key) == Some(&false) {
                        add_to(exits.entry((key as StateId, gain)).or_default(), probability);
                        continue;
                    }
                    let seen = observations.entry(&running.observation).or_default();
                    add_to(seen.keys.entry((key as u32, gain)).or_default(), probability.clone());
                    add_to(seen.states.entry((&running.text, gain)).or_default(), probability);
                }
            }
            for (observation, seen) in observations {
                let (next, gain, probability) = self
                    .last_choice_in_plain_graph(&seen)
                    .unwrap_or_else(|| self.next_belief((belief, action), observation, seen));
                add_to(exits.entry((next, gain)).or_default(), probability);
            }
            let graph = &mut self.exploration.graph;
            let edges = Vec::from_iter(exits.iter().map(|(&(target, gain), probability)| Edge {
                target,
                probability: graph.probability_index(probability),
                gain: graph.gain_index(&[gain]),
            }));
            graph.add_choice(graph.start + belief as StateId, &edges);
        }
    }

    /// A seat that knows the state at its last choice needs no belief, unless the strategy is wanted.
    fn last_choice_in_plain_graph(&self, seen: &Observed) -> Option<(StateId, i64, RBig)> {
        let (&(key, gain), probability) = seen.keys.first_key_value()?;
        let graph = &self.exploration.graph;
        let is_known = seen.states.len() == 1 && key < graph.start && graph.choice_count(key) > 0;
        let ends_choices =
            |edge: &Edge| edge.target == END || !self.leads_to_choice[edge.target as usize];
        (!self.wants_strategy && is_known && graph.edges_from(key).iter().all(ends_choices))
            .then(|| (key, gain, probability.clone()))
    }

    /// The belief that follows an observation, the gain that is certain with it, and its probability.
    fn next_belief(
        &mut self,
        origin: (usize, usize),
        observation: &Option<Json>,
        seen: Observed,
    ) -> (StateId, i64, RBig) {
        let graph = &mut self.exploration.graph;
        let total = seen.keys.values().fold(RBig::ZERO, |sum, probability| sum + probability);
        let certain = seen.keys.keys().map(|&(_, gain)| gain).min().unwrap_or(0);
        let identity = Vec::from_iter(seen.keys.into_iter().map(|((key, gain), probability)| {
            (key, gain.saturating_sub(certain), graph.probability_index(&(probability / &total)))
        }));
        let bytes =
            size_of_val(&identity[..]) + observation.as_ref().map_or(0, |it| it.as_str().len());
        let (index, is_new) = self.identities.insert_full(identity);
        let hashes =
            seen.states.keys().map(|&(text, gain)| hash_of((text, gain.saturating_sub(certain))));
        let hash = hashes.fold(0, u64::wrapping_add);
        let possible = || {
            Vec::from_iter(seen.states.into_iter().map(|((text, gain), probability)| {
                PossibleState {
                    text: text.clone(),
                    owed: gain.saturating_sub(certain),
                    probability: probability / &total,
                }
            }))
        };
        if is_new {
            let possible = possible();
            graph.new_bytes += bytes + size_of::<Belief>() + ENTRY_BYTES + bytes_of_all(&possible);
            graph.add_state(possible[0].text.clone());
            self.hashes.extend(self.finds_originals.then_some(hash));
            self.beliefs.push(Belief {
                origin: Some(origin),
                observation: observation.clone(),
                actions: None,
                possible,
            });
        } else if self.hashes.get(index).is_some_and(|&known| known != hash) {
            self.twins.offer(index as StateId, hash, || {
                let possible = possible();
                let bytes = bytes_of_all(&possible);
                (possible, bytes)
            });
        }
        (graph.start + index as StateId, certain, total)
    }
}

fn bytes_of_all(possible: &[PossibleState]) -> usize {
    possible.iter().map(|it| it.text.len() + bytes_of(&it.probability) + ENTRY_BYTES).sum()
}
