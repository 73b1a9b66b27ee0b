//! Says when exploring must stop: at a limit, or once what is left is too unlikely to count.
//!
//! Fractions need every state. Floats do not: now and then, this finds the greatest probability with
//! which any play reaches an unexplored state. Once that is negligible, exploring stops, and the
//! report's error allows for it. So a game with endless states can be solved if long games are rare.

use crate::budget::Budget;
use crate::graph::{END, Graph};
use crate::plan::Plan;
use crate::{Refusal, size};

/// The probability of reaching an unexplored state at which floats stop, and the one that they
/// accept at a limit.
const NEGLIGIBLE: f64 = 1e-11;
const TOLERABLE: f64 = 1e-8;

/// A game with fewer states is explored whole, so its error is a bound and not an estimate.
const FIRST_CHECK: usize = 4096;
const MAX_SWEEPS: usize = 1000;
/// Fractions give up on a game of negligible states at this share of the limit, if that is many.
const SHARE_FOR_UNLIKELY_STATES: usize = 5;
const MANY_STATES: usize = 1_000_000;

/// Follows a breadth-first exploration of the states from [`Graph::start`] on.
pub(crate) struct Horizon<'a> {
    budget: &'a Budget<'a>,
    plan: &'a Plan,
    may_stop_early: bool,
    explored: usize,
    next_check: usize,
    /// How many steps from the start the states now being explored lie.
    depth: u32,
    /// How many states lie at that depth or less.
    within_depth: usize,
}

impl<'a> Horizon<'a> {
    pub fn new(budget: &'a Budget, plan: &'a Plan, may_stop_early: bool) -> Self {
        Self {
            budget,
            plan,
            may_stop_early,
            explored: 0,
            next_check: FIRST_CHECK,
            depth: 0,
            within_depth: 1,
        }
    }

    /// Call it after each state. It gives the probability of reaching an unexplored state, once
    /// that is small enough to stop.
    pub fn advance(
        &mut self,
        graph: &mut Graph,
        culprit: impl Fn(&Graph) -> String,
    ) -> Result<Option<f64>, Refusal> {
        let plan = self.plan;
        let found = graph.states.len() - graph.start as usize;
        self.explored += 1;
        self.budget.set_progress("exploring", self.explored, found);
        if self.explored == self.within_depth && found > self.explored {
            self.depth += 1;
            self.within_depth = found;
        }
        if !self.budget.has_room_for(std::mem::take(&mut graph.new_bytes)) || graph.is_full() {
            return Err(size::too_much_memory(plan, &culprit(graph)));
        }
        let has_too_many_states = found - 1 > plan.limits.states as usize;
        if has_too_many_states || self.depth > plan.limits.steps {
            let rest = self.may_stop_early.then(|| self.unexplored_within(graph, TOLERABLE));
            return match rest.flatten() {
                Some(rest) => Ok(Some(rest)),
                None if has_too_many_states => {
                    Err(size::too_many_states(plan, &culprit(graph), &[]))
                }
                None => Err(size::too_many_steps(plan, &culprit(graph))),
            };
        }
        if found == self.explored {
            return Ok(None);
        }
        if self.may_stop_early && self.explored == self.next_check {
            self.next_check += self.next_check / 4;
            return Ok(self.unexplored_within(graph, NEGLIGIBLE));
        }
        let many = MANY_STATES.max(plan.limits.states as usize / SHARE_FOR_UNLIKELY_STATES);
        if self.explored == many
            && !self.may_stop_early
            && self.unexplored_within(graph, NEGLIGIBLE).is_some()
        {
            return Err(size::too_many_unlikely_states(plan, &culprit(graph)));
        }
        Ok(None)
    }

    /// The probability of reaching an unexplored state, under the choices that make it greatest. Value
    /// iteration nears it from below, so it can give up with `None` as soon as `most` is exceeded.
    fn unexplored_within(&self, graph: &Graph, most: f64) -> Option<f64> {
        let shares = Vec::from_iter(graph.probabilities.iter().map(|it| it.to_f64_fast()));
        let mut reach = vec![0.0; graph.states.len()];
        for _ in 0..MAX_SWEEPS {
            self.budget.report_progress();
            let mut has_settled = true;
            for state in (0..reach.len() as u32).rev() {
                let by = |choice| {
                    let edges =
                        graph.outcomes(state, choice).iter().filter(|edge| edge.target != END);
                    edges
                        .map(|edge| shares[edge.probability as usize] * reach[edge.target as usize])
                        .sum()
                };
                let now = (0..graph.choice_count(state)).map(by).reduce(f64::max).unwrap_or(1.0);
                has_settled &= now <= reach[state as usize] * (1.0 + 1e-6);
                reach[state as usize] = now;
            }
            let rest = Some(reach[graph.start as usize]).filter(|&rest| rest <= most)?;
            if has_settled {
                return Some(rest);
            }
        }
        None
    }
}
