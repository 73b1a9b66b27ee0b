//! Best play for one seat that cannot see everything.
//!
//! What the seat has observed so far leaves some states possible, each with a probability. That is
//! its belief, and nothing else about the past matters. Each action and observation leads to a new
//! belief, by Bayes' rule. So beliefs are the states of a game without secrets, which is added to
//! the graph and solved like any other. Once no choice can follow, it no longer matters what the
//! seat knows, so from there the edges lead back into the plain graph.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;

use crate::budget::Budget;
use crate::explore::Exploration;
use crate::fraction::{add_to, bytes_of, product};
use crate::graph::{END, ENTRY_BYTES, Edge, Graph, IndexMap, IndexSet, StateId};
use crate::horizon::Horizon;
use crate::solve::leads_to_choice;
use crate::survey::{BEFORE_SETUP, Plan, Pool, Survey, Visit};
use crate::{Refusal, size};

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
    exploration: &'a mut Exploration,
    leads_to_choice: Vec<bool>,
    beliefs: Vec<Belief>,
    /// Each belief's keys, with the points owed and the index of the probability.
    identities: IndexSet<Vec<(u32, i64, u32)>>,
}

/// Moves the graph's start to the first belief. The beliefs are its states from there on.
pub(crate) fn add_beliefs(
    exploration: &mut Exploration,
    pool: &mut Pool,
    plan: Plan,
    budget: &Budget,
    may_stop_early: bool,
) -> Result<Vec<Belief>, Refusal> {
    let plan = Arc::new(Plan { wants_views: false, wants_observations: true, ..plan });
    let leads_to_choice = leads_to_choice(&exploration.graph);
    let possible =
        vec![PossibleState { text: BEFORE_SETUP.into(), owed: 0, probability: RBig::ONE }];
    exploration.graph.start = exploration.graph.add_state(BEFORE_SETUP.into());
    exploration.unexplored = None;
    let beliefs = vec![Belief { origin: None, observation: None, actions: None, possible }];
    let mut explorer = BeliefExplorer {
        exploration,
        leads_to_choice,
        beliefs,
        identities: IndexSet::from_iter([vec![]]),
    };
    let explored = explorer.explore(pool, &plan, budget, Horizon::new(budget, may_stop_early));
    pool.forget_questions();
    explored.map(|()| explorer.beliefs)
}

impl BeliefExplorer<'_> {
    fn explore(
        &mut self,
        pool: &mut Pool,
        plan: &Arc<Plan>,
        budget: &Budget,
        mut horizon: Horizon,
    ) -> Result<(), Refusal> {
        let (mut asked, mut questions) = (0, VecDeque::new());
        loop {
            while let room @ 1.. = pool.room(self.beliefs.len() - asked) {
                let (first, mut texts) = (asked, Vec::new());
                while texts.len() < room {
                    texts.extend(self.beliefs[asked].possible.iter().map(|it| it.text.clone()));
                    asked += 1;
                }
                pool.ask(plan, texts);
                questions.push_back(first..asked);
            }
            let Some((survey, beliefs)) = pool.answer()?.zip(questions.pop_front()) else {
                return Ok(());
            };
            let mut visits = &survey.visits[..];
            for belief in beliefs {
                let possible = std::mem::take(&mut self.beliefs[belief].possible);
                let own;
                (own, visits) = visits.split_at(possible.len());
                self.expand(belief, &possible, own, &survey);
                let culprit = |graph: &Graph| {
                    let labels =
                        graph.states[graph.start as usize..].iter().map(|it| it.label.clone());
                    let fields = size::culprit("state", &Vec::from_iter(labels));
                    format!("what the seat has seen of {fields}")
                };
                self.exploration.unexplored =
                    horizon.advance(&mut self.exploration.graph, culprit)?;
                budget.give_back(bytes_of_all(&possible));
                if self.exploration.unexplored.is_some() {
                    return Ok(());
                }
            }
        }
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
                let (next, gain, probability) =
                    self.next_belief((belief, action), observation, seen);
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
        if is_new {
            let possible =
                Vec::from_iter(seen.states.into_iter().map(|((text, gain), probability)| {
                    PossibleState {
                        text: text.clone(),
                        owed: gain.saturating_sub(certain),
                        probability: probability / &total,
                    }
                }));
            graph.new_bytes += bytes + size_of::<Belief>() + ENTRY_BYTES + bytes_of_all(&possible);
            graph.add_state(possible[0].text.clone());
            self.beliefs.push(Belief {
                origin: Some(origin),
                observation: observation.clone(),
                actions: None,
                possible,
            });
        }
        (graph.start + index as StateId, certain, total)
    }
}

fn bytes_of_all(possible: &[PossibleState]) -> usize {
    possible.iter().map(|it| it.text.len() + bytes_of(&it.probability) + ENTRY_BYTES).sum()
}
