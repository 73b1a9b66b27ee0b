//! Solves a loop: a group of states that can all reach each other.

use std::collections::{BTreeMap, HashMap};

use dashu_ratio::RBig;

use crate::budget::Budget;
use crate::fraction::bytes_of;
use crate::graph::{Graph, StateId, Target};
use crate::refusal::brief;
use crate::{Cause, Refusal};

/// How many bytes of fractions one loop may compute, for each state that the limits allow.
const WORK_PER_STATE: u64 = 500;

/// Where a state leads, and how likely.
pub(crate) type Row = Vec<(Target, RBig)>;

pub(crate) struct Loop<'a> {
    graph: &'a Graph,
    budget: &'a Budget<'a>,
    members: &'a [StateId],
    places: HashMap<StateId, usize>,
    work: u64,
}

impl<'a> Loop<'a> {
    /// `None` for a single state that does not lead to itself.
    pub fn new(graph: &'a Graph, budget: &'a Budget, members: &'a [StateId]) -> Option<Self> {
        if let [state] = *members
            && graph.edges_from(state).iter().all(|edge| edge.target != Target::State(state))
        {
            return None;
        }
        let places = members.iter().enumerate().map(|(place, &state)| (state, place)).collect();
        Some(Self { graph, budget, members, places, work: 0 })
    }

    fn place(&self, target: Target) -> Option<usize> {
        match target {
            Target::State(state) => self.places.get(&state).copied(),
            Target::Ending(_) => None,
        }
    }

    /// Gives each member a choice by which it leaves the loop sooner or later.
    pub fn choose_ways_out(&self, chosen: &mut [usize]) -> Result<(), Refusal> {
        let mut entrances = vec![Vec::new(); self.members.len()];
        let mut ways_out = Vec::new();
        for (place, &state) in self.members.iter().enumerate() {
            for choice in 0..self.graph.choice_count(state) {
                for (target, _) in self.graph.outcomes(state, choice) {
                    let list = self.place(target).map_or(&mut ways_out, |to| &mut entrances[to]);
                    list.push((place, choice));
                }
            }
        }
        if ways_out.is_empty() {
            return Err(self.never_ends(self.members[0]));
        }
        let mut has_way_out = vec![false; self.members.len()];
        while let Some((place, choice)) = ways_out.pop() {
            if !std::mem::replace(&mut has_way_out[place], true) {
                chosen[self.members[place] as usize] = choice;
                ways_out.append(&mut entrances[place]);
            }
        }
        Ok(())
    }

    /// Gaussian elimination. Gives each member a row that leads only to later members and out of
    /// the loop, and that leaves it by each exit exactly as often as the `chosen` actions do.
    pub fn unroll(&mut self, chosen: &[usize]) -> Result<Vec<Row>, Refusal> {
        let (mut rows, mut bytes) = (Vec::<Row>::new(), 0);
        for (place, &state) in self.members.iter().enumerate() {
            // Members sort first, by their place, so the next one to replace is always in front.
            let key = |this: &Self, target| (this.place(target).unwrap_or(usize::MAX), target);
            let mut row: BTreeMap<_, RBig> = (self.graph.outcomes(state, chosen[state as usize]))
                .map(|(target, probability)| (key(self, target), probability.clone()))
                .collect();
            while let Some(first) = row.first_entry().filter(|first| first.key().0 < place) {
                let ((earlier, _), share) = first.remove_entry();
                for (target, probability) in &rows[earlier] {
                    let sum = row.entry(key(self, *target)).or_default();
                    *sum += &share * probability;
                    self.count_work(sum)?;
                }
            }
            let leaves = RBig::ONE - row.remove(&(place, Target::State(state))).unwrap_or_default();
            if leaves.is_zero() {
                return Err(self.never_ends(state));
            }
            let row: Row = row.into_iter().map(|((_, to), share)| (to, share / &leaves)).collect();
            let row_bytes = row.iter().map(|(_, share)| bytes_of(share)).sum();
            self.budget.take(row_bytes)?;
            bytes += row_bytes;
            rows.push(row);
        }
        self.budget.give_back(bytes);
        Ok(rows)
    }

    fn count_work(&mut self, result: &RBig) -> Result<(), Refusal> {
        self.budget.tick();
        self.work += bytes_of(result) as u64;
        if self.work <= u64::from(self.budget.limits.states) * WORK_PER_STATE {
            return Ok(());
        }
        let count = self.members.len();
        Err(Cause::TooLarge.or_simulate(
            format_args!("too large for exact odds: {count} states form one tangled loop"),
            "Raise --max-states, which also allows more work on a loop",
        ))
    }

    fn never_ends(&self, state: StateId) -> Refusal {
        Cause::NeverEnds.because(format!(
            "the game may never end: play can reach the state {}, and then goes round for ever. \
             Give the rules a way to end from there, or try another --policy",
            brief(&self.graph.texts[state as usize])
        ))
    }
}
