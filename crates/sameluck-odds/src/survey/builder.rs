//! Builds a survey in the order in which a host reports it: a visit, then each move with its outcomes.

use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;

use super::answer::{Arrival, BEFORE_SETUP, Survey, Visit};
use crate::fraction::{add_to, product};
use crate::graph::ENTRY_BYTES;
use crate::plan::{Extent, Plan};
use crate::refusal::brief;
use crate::{Policy, Refusal, size};

const MAX_TWINS: usize = 2048;

/// Is called with the number of runs of the rules since the last call. An error ends the survey.
pub(super) type OnWork<'a> = &'a dyn Fn(u64) -> Result<(), Refusal>;

/// Most outcomes have one of a few probabilities, and need no arithmetic.
#[derive(Clone)]
pub(super) enum Probability {
    /// An index into [`Survey::probabilities`].
    Known(u32),
    Other(RBig),
}

pub(super) const CERTAIN: Probability = Probability::Known(0);

pub(super) struct SurveyBuilder<'a> {
    pub plan: &'a Plan,
    pub survey: Survey,
    /// The outcomes of the choice that is open, if one is.
    outcomes: Vec<(u32, Probability)>,
    has_open_choice: bool,
    /// For each arrival, where it last stood in `outcomes`.
    slots: Vec<usize>,
    /// The probability that the policy makes the current move.
    share: RBig,
    bytes: usize,
}

impl<'a> SurveyBuilder<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut survey = Survey::default();
        survey.probabilities.insert(RBig::ONE);
        Self {
            plan,
            survey,
            outcomes: Vec::new(),
            has_open_choice: false,
            slots: Vec::new(),
            share: RBig::ONE,
            bytes: 0,
        }
    }

    /// States with the same key may show different things later, and a sample is of real states.
    pub fn keeps_states_apart(&self) -> bool {
        self.plan.wants_observations || self.plan.extent == Extent::Sample
    }

    pub fn visit(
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

    pub fn begin_move(&mut self, share: RBig) {
        if self.plan.policy == Policy::Best {
            self.end_choice();
        }
        self.has_open_choice = true;
        self.share = share;
    }

    /// Gives the arrival's index.
    pub fn arrive(&mut self, arrival: Arrival) -> Result<usize, Refusal> {
        let running = arrival.running.as_ref().map(|it| [it.key.clone(), it.text.clone()]);
        let (index, is_new) = self.survey.arrivals.insert_full(arrival);
        if !is_new {
            running.into_iter().for_each(|twin| self.add_twin(twin));
            return Ok(index);
        }
        self.slots.push(usize::MAX);
        self.bytes += 3 * ENTRY_BYTES + running.map_or(0, |[_, text]| text.len());
        // One step alone may be too large, long before the explorer hears of it.
        if self.bytes as u64 > self.plan.limits.memory_bytes {
            let running = self.survey.arrivals.iter().filter_map(|it| it.running.as_ref());
            let keys = Vec::from_iter(running.map(|running| running.key.clone()));
            return Err(size::too_much_memory(self.plan, &size::culprit_of_keys(self.plan, &keys)));
        }
        Ok(index)
    }

    pub fn add_twin(&mut self, key_and_text: [Arc<str>; 2]) {
        if self.plan.merges_by_key && self.survey.twins.len() < MAX_TWINS {
            self.survey.twins.push(key_and_text);
        }
    }

    pub fn known(&mut self, probability: RBig) -> Probability {
        if probability.is_zero() {
            return Probability::Other(probability);
        }
        Probability::Known(self.survey.probabilities.insert_full(probability).0 as u32)
    }

    pub fn value(&self, probability: Probability) -> RBig {
        match probability {
            Probability::Known(index) => self.survey.probabilities[index as usize].clone(),
            Probability::Other(value) => value,
        }
    }

    /// Adds to the probability that the current move leads to an arrival.
    pub fn add(&mut self, arrival: usize, mut probability: Probability) {
        if !self.share.is_one() {
            probability = Probability::Other(product(&self.value(probability), &self.share));
        }
        // What only a rounding error made possible does not happen.
        if matches!(&probability, Probability::Other(value) if value.is_zero()) {
            return;
        }
        let slot = self.slots[arrival];
        if self.outcomes.get(slot).is_none_or(|outcome| outcome.0 as usize != arrival) {
            self.slots[arrival] = self.outcomes.len();
            self.outcomes.push((arrival as u32, probability));
            return;
        }
        let before = std::mem::replace(&mut self.outcomes[slot].1, CERTAIN);
        let mut sum = self.value(before);
        add_to(&mut sum, self.value(probability));
        self.outcomes[slot].1 = Probability::Other(sum);
    }

    /// Drops the visit that is under way.
    pub fn stop_at_wide_state(&mut self) {
        self.has_open_choice = false;
        self.survey.visits.pop();
        self.survey.ends_at_wide_state = true;
    }

    pub fn finish(mut self) -> Survey {
        self.end_choice();
        self.survey
    }

    fn end_choice(&mut self) {
        let Survey { visits, probabilities, choices, outcomes, .. } = &mut self.survey;
        let was_open = std::mem::take(&mut self.has_open_choice);
        let Some(visit) = visits.last_mut().filter(|_| was_open) else { return };
        let first = outcomes.len();
        for (arrival, probability) in self.outcomes.drain(..) {
            let index = match probability {
                Probability::Known(index) => index,
                Probability::Other(value) => probabilities.insert_full(value).0 as u32,
            };
            outcomes.push((arrival, index));
        }
        choices.push(first..outcomes.len());
        visit.choices.end = choices.len();
    }
}

/// Adds up the surveys of one state's parts, as they come.
pub(super) fn join_parts(
    plan: &Plan,
    parts: impl Iterator<Item = Result<Survey, Refusal>>,
) -> Result<Survey, Refusal> {
    let mut builder = SurveyBuilder::new(plan);
    let mut choices = Vec::<Vec<(usize, RBig)>>::new();
    for part in parts {
        let part = part?;
        let arrivals = part.arrivals.iter().map(|arrival| builder.arrive(arrival.clone()));
        let arrivals = arrivals.collect::<Result<Vec<_>, _>>()?;
        let Visit { seat, points, actions, view, choices: own } = part.visits[0].clone();
        if choices.is_empty() {
            builder.visit(seat, points, actions, view);
            choices.resize(own.len(), Vec::new());
        }
        for (outcomes, choice) in choices.iter_mut().zip(own) {
            outcomes.extend(part.outcomes(choice).map(|(arrival, probability)| {
                (arrivals[arrival], part.probabilities[probability].clone())
            }));
        }
        builder.survey.runs += part.runs;
        builder.survey.shortcuts.include(part.shortcuts);
        part.twins.into_iter().for_each(|twin| builder.add_twin(twin));
    }
    for outcomes in choices {
        builder.begin_move(RBig::ONE);
        for (arrival, probability) in outcomes {
            builder.add(arrival, Probability::Other(probability));
        }
    }
    Ok(builder.finish())
}

pub(super) fn with_location(refusal: Refusal, state: &str, action: Option<&Json>) -> Refusal {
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
