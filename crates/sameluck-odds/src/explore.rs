//! Runs the rules from every state that a policy can reach, and writes down the [`Graph`].
//!
//! The search is breadth first. States with the same key become one node, and only the first of them
//! is explored. The key is the state's JSON, unless the game has a `mergeKey`. Merging is right
//! because the rules are pure, so equal states have equal futures. A `mergeKey` only promises that,
//! so some of the other states are kept for `keys.rs` to test.

use std::collections::VecDeque;
use std::sync::Arc;

use sameluck::Json;

use crate::budget::Budget;
use crate::forecast::forecast;
use crate::graph::{END, ENTRY_BYTES, Edge, Graph, IndexMap, IndexSet, StateId};
use crate::horizon::Horizon;
use crate::plan::{Extent, Plan};
use crate::survey::{BEFORE_SETUP, Pool, Shortcuts, Survey, Visit};
use crate::twins::{Twins, hash_of};
use crate::{Refusal, size};

/// A game that is explored sooner needs no forecast.
const RUNS_BEFORE_FORECAST: u64 = 100_000;

/// A state in which best play has a choice.
pub(crate) struct Choice {
    pub state: StateId,
    pub text: Arc<str>,
    pub actions: Arc<[Json]>,
}

/// Two states with a choice that a seat cannot tell apart.
pub(crate) struct Secret {
    pub seat: usize,
    pub view: Json,
    pub states: [Arc<str>; 2],
}

/// All that has been found out about a game.
pub(crate) struct Exploration {
    pub graph: Graph,
    /// In the order of the graph's states.
    pub keys: IndexSet<Arc<str>>,
    /// The first state after `setup`, unless that always ends the game.
    pub first_state: Option<Arc<str>>,
    /// By seat and view, if the plan asks for views.
    pub choices: IndexMap<(usize, Json), Choice>,
    pub secret: Option<Secret>,
    pub shortcuts: Shortcuts,
    /// The probability of reaching a state that was left unexplored, if one was.
    pub unexplored: Option<f64>,
}

/// The state that stands for a `mergeKey`.
struct Representative {
    hash: u64,
    /// Where it was first reached from.
    parent: StateId,
}

pub(crate) struct Explorer {
    pub plan: Arc<Plan>,
    pub exploration: Exploration,
    pub twins: Twins<Arc<str>>,
    /// One for each state of the game, if the plan merges by key.
    representatives: Vec<Representative>,
    /// False once the game is explored, when states are added only to test its key.
    finds_representatives: bool,
    /// The texts of the last states, which have not been visited. The first `asked` are with the pool.
    waiting: VecDeque<Arc<str>>,
    asked: usize,
}

impl Explorer {
    pub fn new(plan: &Plan) -> Self {
        let mut explorer = Self {
            plan: Arc::new(Plan { extent: Extent::Batch, ..plan.clone() }),
            exploration: Exploration {
                graph: Graph::new(plan.conditions.seats),
                keys: IndexSet::default(),
                first_state: None,
                choices: IndexMap::default(),
                secret: None,
                shortcuts: Shortcuts::default(),
                unexplored: None,
            },
            twins: Twins::default(),
            representatives: Vec::new(),
            finds_representatives: plan.merges_by_key,
            waiting: VecDeque::new(),
            asked: 0,
        };
        explorer.discover(&"\0start".into(), &BEFORE_SETUP.into(), 0);
        explorer
    }

    /// Explores the game, up to its first [secret](Exploration::secret) if it `stops_at_secret`.
    pub fn explore(
        &mut self,
        pool: &mut Pool,
        budget: &Budget,
        mut horizon: Horizon,
        stops_at_secret: bool,
    ) -> Result<(), Refusal> {
        let plan = self.plan.clone();
        let mut has_forecast = false;
        let on_survey = |pool: &mut Pool, survey: &Survey, waiting: usize| {
            budget.require_runs_within_limit(pool.runs)?;
            budget.set_runs_in_sight(
                survey.runs * waiting as u64 / survey.visits.len().max(1) as u64,
            );
            if !has_forecast && (pool.runs > RUNS_BEFORE_FORECAST || survey.ends_at_wide_state) {
                has_forecast = true;
                forecast(pool, &plan, budget)?;
            }
            Ok(true)
        };
        let explored = self.visit_waiting(pool, on_survey, |exploration, state, text, visit| {
            exploration.note_choice(state, text, visit);
            let Exploration { graph, keys, unexplored, secret, .. } = exploration;
            let culprit =
                |_: &Graph| size::culprit_of_keys(&plan, &Vec::from_iter(keys.iter().cloned()));
            *unexplored = horizon.advance(graph, culprit)?;
            Ok(unexplored.is_none() && !(stops_at_secret && secret.is_some()))
        });
        self.finds_representatives = false;
        budget.end_expectation();
        explored
    }

    /// Adds a state as a node of its own, which nothing leads to.
    pub fn add_apart(&mut self, text: &Arc<str>) -> StateId {
        let key = format!("\0{}", self.exploration.keys.len());
        let state = self.discover(&key.into(), text, 0);
        self.exploration.graph.states[state as usize].label = text.clone();
        state
    }

    /// Explores what has been added, and the new keys that it leads to, until the rules have run so often.
    pub fn explore_added(&mut self, pool: &mut Pool, most_runs: u64) -> Result<(), Refusal> {
        let mut runs_before = pool.runs;
        let on_survey = |pool: &mut Pool, _: &Survey, _| {
            Ok(std::mem::replace(&mut runs_before, pool.runs) < most_runs)
        };
        self.visit_waiting(pool, on_survey, |_, _, _, _| Ok(true))
    }

    /// Offers a state for testing, if it is not the one that was explored for its key.
    pub fn note_twin(&mut self, original: StateId, text: &Arc<str>) {
        let Some(representative) = self.representatives.get(original as usize) else { return };
        let hash = hash_of(text);
        if hash != representative.hash {
            self.twins.offer(original, hash, || (text.clone(), text.len() + 2 * ENTRY_BYTES));
        }
    }

    /// The text of a state that was explored. To save memory it is not kept, but reached again.
    pub fn text_of(&self, pool: &mut Pool, state: StateId) -> Result<Arc<str>, Refusal> {
        let Exploration { graph, keys, .. } = &self.exploration;
        if state as usize >= self.representatives.len() {
            return Ok(graph.states[state as usize].label.clone());
        }
        let parent = |&state: &StateId| Some(self.representatives[state as usize].parent);
        let path = std::iter::successors(Some(state), parent).take_while(|&state| state > 0);
        let plan = Plan { extent: Extent::Whole, ..Plan::clone(&self.plan) };
        let mut text = Arc::<str>::from(BEFORE_SETUP);
        for state in Vec::from_iter(path).into_iter().rev() {
            let key = &keys[state as usize];
            let survey = pool.survey(&plan, &[text])?;
            let mut arrivals = survey.arrivals.iter().filter_map(|it| it.running.as_ref());
            text = arrivals.find(|it| it.key == *key).map_or(key, |it| &it.text).clone();
        }
        Ok(text)
    }

    /// Visits states until none is waiting or a callback gives false. Those left stay unexplored.
    fn visit_waiting(
        &mut self,
        pool: &mut Pool,
        mut on_survey: impl FnMut(&mut Pool, &Survey, usize) -> Result<bool, Refusal>,
        mut on_visit: impl FnMut(&mut Exploration, StateId, Arc<str>, &Visit) -> Result<bool, Refusal>,
    ) -> Result<(), Refusal> {
        let mut visit_all = || loop {
            while let count @ 1.. = pool.room(self.waiting.len() - self.asked) {
                let states = self.waiting.range(self.asked..self.asked + count);
                pool.ask(&self.plan, states.cloned().collect());
                self.asked += count;
            }
            let Some(survey) = pool.answer()? else { return Ok(()) };
            if !on_survey(pool, &survey, self.waiting.len())? {
                return Ok(());
            }
            self.exploration.shortcuts.include(survey.shortcuts);
            let mut translation = Translation::of(&survey);
            for visit in &survey.visits {
                let state = (self.exploration.keys.len() - self.waiting.len()) as StateId;
                let text = self.waiting.pop_front().unwrap_or_default();
                self.asked -= 1;
                translation.add_choices(self, state, visit);
                if !on_visit(&mut self.exploration, state, text, visit)? {
                    return Ok(());
                }
            }
            for [key, text] in &survey.twins {
                let original = self.exploration.keys.get_index_of(key);
                original.into_iter().for_each(|original| self.note_twin(original as StateId, text));
            }
        };
        let visited = visit_all();
        pool.forget_questions();
        self.waiting = VecDeque::new();
        self.asked = 0;
        visited
    }

    fn discover(&mut self, key: &Arc<str>, text: &Arc<str>, parent: StateId) -> StateId {
        let (state, is_new) = self.exploration.keys.insert_full(key.clone());
        if !is_new {
            self.note_twin(state as StateId, text);
            return state as StateId;
        }
        self.waiting.push_back(text.clone());
        if state == 1 {
            self.exploration.first_state = Some(text.clone());
        }
        if self.finds_representatives {
            self.representatives.push(Representative { hash: hash_of(text), parent });
            self.exploration.graph.new_bytes += size_of::<Representative>();
        }
        self.exploration.graph.add_state(key.clone())
    }
}

impl Exploration {
    fn note_choice(&mut self, state: StateId, text: Arc<str>, visit: &Visit) {
        let Some((actions, view)) = visit.actions.clone().zip(visit.view.clone()) else { return };
        let seen = (visit.seat, view);
        let Some(other) = self.choices.get(&seen) else {
            self.graph.new_bytes += seen.1.as_str().len() + 3 * ENTRY_BYTES;
            self.choices.insert(seen, Choice { state, text, actions });
            return;
        };
        // Two paths may have added the same fields in different orders.
        let value = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        if self.secret.is_none() && value(&text).is_none_or(|one| Some(one) != value(&other.text)) {
            let states = [other.text.clone(), text.clone()];
            self.secret = Some(Secret { seat: seen.0, view: seen.1, states });
        }
    }
}

/// From a survey's indices to the graph's.
struct Translation<'a> {
    survey: &'a Survey,
    probabilities: Vec<Option<u32>>,
    targets: Vec<Option<StateId>>,
    edges: Vec<Edge>,
    gain: Vec<i64>,
}

impl<'a> Translation<'a> {
    fn of(survey: &'a Survey) -> Self {
        Self {
            survey,
            probabilities: vec![None; survey.probabilities.len()],
            targets: vec![None; survey.arrivals.len()],
            edges: Vec::new(),
            gain: Vec::new(),
        }
    }

    fn add_choices(&mut self, explorer: &mut Explorer, state: StateId, visit: &Visit) {
        let seats = explorer.exploration.graph.seats();
        explorer.exploration.graph.states[state as usize].seat = visit.seat as u32;
        for choice in visit.choices.clone() {
            self.edges.clear();
            for (index, probability) in self.survey.outcomes(choice) {
                let arrival = &self.survey.arrivals[index];
                let target = *self.targets[index].get_or_insert_with(|| {
                    let running = arrival.running.as_ref();
                    running.map_or(END, |it| explorer.discover(&it.key, &it.text, state))
                });
                let graph = &mut explorer.exploration.graph;
                let probability = *self.probabilities[probability].get_or_insert_with(|| {
                    graph.probability_index(&self.survey.probabilities[probability])
                });
                self.gain.clear();
                self.gain.extend((0..seats).map(|seat| arrival.gain(visit, seat)));
                self.edges.push(Edge { target, probability, gain: graph.gain_index(&self.gain) });
            }
            explorer.exploration.graph.add_choice(state, &self.edges);
        }
    }
}
