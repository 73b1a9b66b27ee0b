//! Asks the rules where each action leads from some states, and how likely.
//!
//! A [`Plan`] says what to ask, and a [`Survey`] is the answer. The [`Pool`] gets it from a host, by
//! `remote` if the host can follow the branches itself, and otherwise by `local`.

mod branches;
mod local;
mod obstacle;
mod pool;
mod remote;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::host::Conditions;
use sameluck::{Json, Options};

use crate::fraction::{add_to, product};
use crate::graph::{ENTRY_BYTES, IndexMap, IndexSet};
use crate::refusal::brief;
use crate::{Limits, Policy, Refusal, size};
pub(crate) use pool::Pool;

/// In place of a state's text, it stands for what comes before `setup`.
pub(crate) const BEFORE_SETUP: &str = "";

const MAX_PAIRS: usize = 256;

/// The texts of two states that have the same key, or that look the same to a seat.
pub(crate) type StatePair = [Arc<str>; 2];

/// What to ask.
#[derive(Clone)]
pub(crate) struct Plan {
    pub options: Options,
    pub conditions: Conditions,
    pub policy: Policy,
    pub limits: Limits,
    /// Whether to report the view wherever best play has a choice.
    pub wants_views: bool,
    /// Whether to report what the first seat observes after each step.
    pub wants_observations: bool,
}

/// Where a step has led.
pub(crate) struct Arrival {
    /// The scores, or those so far. It is empty in a running game that has none apart from its key.
    pub points: Vec<i64>,
    /// `None` once the game has ended.
    pub running: Option<Running>,
}

pub(crate) struct Running {
    /// The game's `mergeKey`, or else the same as `text`.
    pub key: Arc<str>,
    /// The state's JSON.
    pub text: Arc<str>,
    /// The first seat's actions, events and view.
    pub observation: Option<Json>,
}

impl Arrival {
    /// States with the same key may show different things later. So where observations are wanted,
    /// only equal states are merged.
    fn identity(&self) -> impl Eq + Hash {
        let running = self.running.as_ref();
        let seen = running.and_then(|it| Some((it.observation.as_ref()?, &it.text)));
        (&self.points, running.map(|it| &it.key), seen)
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
pub(crate) struct Visit {
    pub seat: usize,
    pub points: Vec<i64>,
    /// Only where best play has a choice.
    pub actions: Option<Arc<[Json]>>,
    pub view: Option<Json>,
    /// One for each action under best play, and otherwise one in all.
    pub choices: Range<usize>,
}

/// The answer, with a visit for each state.
#[derive(Default)]
pub(crate) struct Survey {
    pub visits: Vec<Visit>,
    pub arrivals: IndexSet<Arrival>,
    pub probabilities: IndexSet<RBig>,
    /// Different states that were merged because they have the same key.
    pub pairs: Vec<StatePair>,
    /// About how often the rules were run.
    pub runs: u64,
    /// Ranges of `outcomes`.
    choices: Vec<Range<usize>>,
    /// Indices of an arrival and a probability.
    outcomes: Vec<(u32, u32)>,
}

impl Survey {
    /// The indices of each arrival and its probability.
    pub fn outcomes(&self, choice: usize) -> impl Iterator<Item = (usize, usize)> {
        let outcomes = self.outcomes[self.choices[choice].clone()].iter();
        outcomes.map(|&(arrival, probability)| (arrival as usize, probability as usize))
    }
}

/// Builds a survey in the order in which a host reports it: a visit, then each move with its outcomes.
struct SurveyBuilder<'a> {
    plan: &'a Plan,
    survey: Survey,
    /// The outcomes of the current choice.
    outcomes: IndexMap<usize, RBig>,
    /// The probability that the policy makes the current move.
    share: RBig,
    bytes: usize,
}

impl<'a> SurveyBuilder<'a> {
    fn new(plan: &'a Plan) -> Self {
        let (survey, outcomes) = Default::default();
        Self { plan, survey, outcomes, share: RBig::ONE, bytes: 0 }
    }

    fn visit(
        &mut self,
        seat: usize,
        points: Vec<i64>,
        actions: Option<Arc<[Json]>>,
        view: Option<Json>,
    ) {
        self.end_choice();
        let choices = self.survey.choices.len()..self.survey.choices.len();
        self.survey.visits.push(Visit { seat, points, actions, view, choices });
    }

    fn begin_move(&mut self, share: RBig) {
        if self.plan.policy == Policy::Best {
            self.end_choice();
        }
        self.share = share;
    }

    /// Gives the arrival's index.
    fn arrive(&mut self, arrival: Arrival) -> Result<usize, Refusal> {
        let Survey { arrivals, pairs, .. } = &mut self.survey;
        if let Some((index, known)) = arrivals.get_full(&arrival) {
            if let (Some(known), Some(other)) = (&known.running, arrival.running)
                && pairs.len() < MAX_PAIRS
                && known.text != other.text
            {
                pairs.push([known.text.clone(), other.text]);
            }
            return Ok(index);
        }
        self.bytes += 3 * ENTRY_BYTES + arrival.running.as_ref().map_or(0, |it| it.text.len());
        // One step alone may be too large, long before the explorer hears of it.
        if self.bytes as u64 > self.plan.limits.memory_bytes {
            let running = arrivals.iter().filter_map(|arrival| arrival.running.as_ref());
            let texts = Vec::from_iter(running.map(|running| running.text.clone()));
            return Err(size::too_much_memory(&self.plan.limits, &size::culprit("state", &texts)));
        }
        Ok(arrivals.insert_full(arrival).0)
    }

    fn add(&mut self, arrival: usize, probability: &RBig) {
        self.survey.runs += 1;
        add_to(self.outcomes.entry(arrival).or_default(), product(probability, &self.share));
    }

    fn end_choice(&mut self) {
        let Survey { visits, probabilities, choices, outcomes, .. } = &mut self.survey;
        let Some(visit) = visits.last_mut().filter(|_| !self.outcomes.is_empty()) else { return };
        let (first, mut index) = (outcomes.len(), 0);
        for (arrival, probability) in self.outcomes.drain(..) {
            // Neighbours are often equally likely.
            if probabilities.get_index(index) != Some(&probability) {
                index = probabilities.insert_full(probability).0;
            }
            outcomes.push((arrival as u32, index as u32));
        }
        choices.push(first..outcomes.len());
        visit.choices.end = choices.len();
    }
}

/// Is called with the number of runs of the rules since the last call. An error ends the survey.
type OnWork<'a> = &'a dyn Fn(u64) -> Result<(), Refusal>;

fn with_location(refusal: Refusal, state: &str, action: Option<&Json>) -> Refusal {
    match action {
        _ if state == BEFORE_SETUP => refusal.within("setup"),
        None => refusal.within(format_args!("choosing in the state {}", brief(state))),
        Some(action) => refusal.within(format_args!(
            "the step {} in the state {}",
            action.brief(),
            brief(state)
        )),
    }
}
