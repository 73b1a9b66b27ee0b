//! Confirms a suspected fault, and shortens the replay that shows it.
//!
//! Shrinking removes a stretch of actions and checks the game again. If the same kind of fault is
//! still there, the stretch stays out. It tries long stretches first and single actions last, until
//! nothing more can go or its budget is spent. The result is confirmed once more, and the original
//! is kept if that fails, so the replay always shows the fault, though it may not be the shortest.
//!
//! No other game runs meanwhile, since rules with global state could disturb each other.

use std::time::Instant;

use sameluck::{Json, Options};

use crate::CheckError;
use crate::effort::Effort;
use crate::examine::{Examined, Examiner};
use crate::fault::{Fault, Kind};
use crate::plan::Plan;

/// Counted in steps, so that every machine gives the same replay unless the check has a time.
const STEPS_FOR_SHRINKING: usize = 20_000;
/// What starting the hosts of one attempt costs, in steps.
const STEPS_PER_ATTEMPT: usize = 32;

/// A fault, and the game that shows it.
pub struct Counterexample {
    pub fault: Fault,
    pub plan: Plan,
    pub actions: Vec<Json>,
}

impl Counterexample {
    pub fn of(fault: &Fault, plan: &Plan, examined: &Examined) -> Self {
        let actions = fault.needed_actions(&examined.actions);
        Self { fault: fault.clone(), plan: plan.clone(), actions }
    }
}

/// Looks again with every probe, which may find an earlier step, or a desync behind the suspicion.
pub fn confirm(
    examiner: Examiner,
    suspect: &Counterexample,
) -> Result<Option<Counterexample>, CheckError> {
    let plan = suspect.fault.shorten(&suspect.plan, &suspect.actions);
    let examined = examiner.examine(&plan, Effort::Repeated)?;
    let fault = examined.desync().or(examined.fault(suspect.fault.kind));
    Ok(fault.map(|fault| Counterexample::of(fault, &plan, &examined)))
}

/// Drops ever smaller runs of actions, and keeps each cut that leaves the same kind of fault.
pub fn shrink(examiner: Examiner, example: Counterexample) -> Result<Counterexample, CheckError> {
    if example.fault.needs_bot {
        return Ok(example);
    }
    let kind = example.fault.kind;
    let mut shrinker =
        Shrinker { examiner, kind, budget: STEPS_FOR_SHRINKING, started: Instant::now() };
    let mut plan = example.plan.clone();
    let mut actions = example.actions.clone();
    let defaults = Options::default().resolve(&plan.info.options)?;
    if plan.options != defaults {
        let plain = Plan { options: defaults, ..plan.clone() };
        if let Some(shorter) = shrinker.attempt(&plain, &actions)? {
            plan = plain;
            actions = shorter;
        }
    }
    let actions = shorten(actions, |fewer| shrinker.attempt(&plan, fewer))?;
    if actions.len() == example.actions.len() && plan.options == example.plan.options {
        return Ok(example);
    }
    let shrunk =
        confirm(examiner, &Counterexample { fault: example.fault.clone(), plan, actions })?;
    Ok(shrunk.filter(|shrunk| shrunk.fault.kind == example.fault.kind).unwrap_or(example))
}

/// Takes stretches out of `actions` for as long as `attempt` accepts what is left. It gives those of
/// them that are needed, or `None` to refuse.
pub fn shorten(
    mut actions: Vec<Json>,
    mut attempt: impl FnMut(&[Json]) -> Result<Option<Vec<Json>>, CheckError>,
) -> Result<Vec<Json>, CheckError> {
    loop {
        let length = actions.len();
        // The sizes are powers of two, so that pairs, such as two players' moves, go together.
        for size in (0..length.next_power_of_two().ilog2() + 1).rev().map(|power| 1 << power) {
            let mut start = 0;
            while start + size <= actions.len() {
                match attempt(&[&actions[..start], &actions[start + size..]].concat())? {
                    Some(shorter) => actions = shorter,
                    None => start += if size == 2 { 1 } else { size },
                }
            }
        }
        if actions.len() == length {
            return Ok(actions);
        }
    }
}

struct Shrinker<'a> {
    examiner: Examiner<'a>,
    kind: Kind,
    budget: usize,
    started: Instant,
}

impl Shrinker<'_> {
    /// The actions up to the fault, if these still lead to it.
    fn attempt(&mut self, plan: &Plan, actions: &[Json]) -> Result<Option<Vec<Json>>, CheckError> {
        if self.budget == 0 || self.started.elapsed() > self.examiner.time / 4 {
            return Ok(None);
        }
        let examined = self.examiner.examine(&plan.scripted(actions), Effort::EveryFrame)?;
        self.budget = self.budget.saturating_sub(examined.actions.len() + STEPS_PER_ATTEMPT);
        Ok(examined.fault(self.kind).map(|fault| fault.needed_actions(&examined.actions)))
    }
}
