//! Solves a loop: a strongly connected component with a cycle, whose states depend on each other.
//!
//! Each member gives one linear equation. They have a single solution, since play leaves the loop
//! sooner or later. Gaussian elimination replaces each step to an earlier member by where that member
//! leads, until each leads only to later ones. The probability of leaving a member is found as a sum,
//! never as 1 minus something, so floats lose no digits to cancellation. Where elimination in floats
//! would be too much work, Gauss–Seidel iteration is used instead.

use std::collections::BTreeMap;

use super::number::Number;
use crate::budget::Budget;
use crate::{Cause, Refusal};

/// How many bytes of fractions one loop may compute, for each state that the limits allow.
const WORK_PER_STATE: u64 = 100;
/// Floats are eliminated with up to so many products, and this many more for each step in the loop.
const FREE_PRODUCTS: u64 = 2_000_000;
const PRODUCTS_PER_STEP: u64 = 50;
/// Iteration may compute so many products, for each state that the limits allow.
const ITERATED_PER_STATE: u64 = 1000;

/// Each member that a member leads to, and how likely. The number of members stands for the outside.
pub(super) type Steps<N> = Vec<(usize, N)>;

struct Row<N> {
    earlier: Steps<N>,
    later: Steps<N>,
    /// The probability of leaving the loop.
    exits: N,
    /// The probability of not coming straight back to this member.
    leaves: N,
}

pub(super) struct Loop<N> {
    rows: Vec<Row<N>>,
    is_eliminated: bool,
}

impl<N: Number> Loop<N> {
    /// At least one member must lead outside.
    pub fn new(members: &[Steps<N>], budget: &Budget) -> Result<Self, Refusal> {
        let steps = members.iter().map(Vec::len).sum::<usize>() as u64;
        let most = if N::IS_EXACT {
            u64::from(budget.limits.states) * WORK_PER_STATE
        } else {
            (FREE_PRODUCTS + steps * PRODUCTS_PER_STEP) * size_of::<f64>() as u64
        };
        match eliminate(members, most, budget) {
            Some(rows) => Ok(Self { rows, is_eliminated: true }),
            None if N::IS_EXACT => Err(loop_too_large(members.len(), "Add --float, raise")),
            None => {
                let row = |(index, steps): (usize, &Steps<N>)| {
                    let earlier =
                        Vec::from_iter(steps.iter().filter(|step| step.0 < index).cloned());
                    let back = N::sum(earlier.iter().map(|step| step.1.clone()));
                    let mut row = Row::new(earlier, steps.iter().cloned(), index, members.len());
                    row.leaves.add(back);
                    row
                };
                Ok(Self {
                    rows: members.iter().enumerate().map(row).collect(),
                    is_eliminated: false,
                })
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().map(Row::bytes).sum()
    }

    /// The mean total, from each member until the loop is left, if each visit adds the member's `term`.
    pub fn totals(&self, mut terms: Vec<N>, budget: &Budget) -> Result<Vec<N>, Refusal> {
        let dot = |steps: &Steps<N>, values: &[N]| {
            N::sum(steps.iter().map(|(to, share)| share.times(&values[*to])))
        };
        let solve = |row: &Row<N>, mut term: N, values: &[N]| {
            term.add(dot(&row.later, values));
            term.over(&row.leaves)
        };
        if !self.is_eliminated {
            return self.iterate(budget, |values| {
                for (index, row) in self.rows.iter().enumerate() {
                    let mut term = dot(&row.earlier, values);
                    term.add(terms[index].clone());
                    values[index] = solve(row, term, values);
                }
            });
        }
        for (index, row) in self.rows.iter().enumerate() {
            let carried = dot(&row.earlier, &terms);
            terms[index].add(carried);
        }
        for (index, row) in self.rows.iter().enumerate().rev() {
            budget.tick();
            terms[index] = solve(row, std::mem::take(&mut terms[index]), &terms);
        }
        Ok(terms)
    }

    /// How often each member is visited on average, if each is entered with these probabilities.
    pub fn visits(&self, mut entries: Vec<N>, budget: &Budget) -> Result<Vec<N>, Refusal> {
        let spread = |steps: &Steps<N>, visits: &N, into: &mut [N]| {
            steps.iter().for_each(|(to, share)| into[*to].add(share.times(visits)));
        };
        if !self.is_eliminated {
            return self.iterate(budget, |all| {
                for (index, row) in self.rows.iter().enumerate().rev() {
                    let visits = std::mem::take(&mut entries[index]).over(&row.leaves);
                    spread(&row.earlier, &visits, &mut entries);
                    spread(&row.later, &visits, &mut entries);
                    all[index].add(visits);
                }
            });
        }
        for (index, row) in self.rows.iter().enumerate() {
            budget.tick();
            entries[index] = entries[index].over(&row.leaves);
            spread(&row.later, &entries[index].clone(), &mut entries);
        }
        for (index, row) in self.rows.iter().enumerate().rev() {
            spread(&row.earlier, &entries[index].clone(), &mut entries);
        }
        Ok(entries)
    }

    fn iterate(&self, budget: &Budget, mut sweep: impl FnMut(&mut [N])) -> Result<Vec<N>, Refusal> {
        let steps: usize = self.rows.iter().map(|row| row.earlier.len() + row.later.len()).sum();
        let mut values = vec![N::default(); self.rows.len()];
        for _ in 0..u64::from(budget.limits.states) * ITERATED_PER_STATE / steps as u64 {
            budget.tick_times(steps as u64 / 64);
            let before = values.clone();
            sweep(&mut values);
            let size = values.iter().map(|value| value.approximate().abs()).fold(0.0, f64::max);
            if values
                .iter()
                .zip(&before)
                .all(|(now, then)| now.minus(then).approximate().abs() <= size * 1e-15)
            {
                return Ok(values);
            }
        }
        Err(loop_too_large(self.rows.len(), "Raise"))
    }
}

impl<N: Number> Row<N> {
    fn new(
        earlier: Steps<N>,
        steps: impl Iterator<Item = (usize, N)>,
        index: usize,
        outside: usize,
    ) -> Self {
        let (exits, later): (Steps<N>, _) =
            steps.filter(|step| step.0 > index).partition(|step| step.0 == outside);
        let exits = N::sum(exits.into_iter().map(|step| step.1));
        let leaves = N::sum(later.iter().map(|step| step.1.clone()).chain([exits.clone()]));
        Self { earlier, later, exits, leaves }
    }

    fn bytes(&self) -> usize {
        let steps = self.earlier.iter().chain(&self.later);
        size_of::<Self>() + steps.map(|step| size_of::<usize>() + step.1.bytes()).sum::<usize>()
    }
}

/// `None` if that computes more than `most` bytes.
fn eliminate<N: Number>(members: &[Steps<N>], most: u64, budget: &Budget) -> Option<Vec<Row<N>>> {
    let mut rows = Vec::<Row<N>>::new();
    let mut work = 0;
    let outside = members.len();
    for (index, steps) in members.iter().enumerate() {
        let mut row = BTreeMap::<usize, N>::new();
        let mut earlier = Vec::new();
        steps.iter().for_each(|(to, share)| row.entry(*to).or_default().add(share.clone()));
        while let Some(first) = row.first_entry().filter(|first| *first.key() < index) {
            let (through, share) = first.remove_entry();
            let Row { later, exits, leaves, .. } = &rows[through];
            let share = share.over(leaves);
            for (to, probability) in
                later.iter().map(|(to, it)| (*to, it)).chain([(outside, exits)])
            {
                let sum = row.entry(to).or_default();
                sum.add(share.times(probability));
                work += sum.bytes() as u64;
                budget.tick();
            }
            if work > most {
                return None;
            }
            earlier.push((through, share));
        }
        rows.push(Row::new(earlier, row.into_iter(), index, outside));
    }
    Some(rows)
}

fn loop_too_large(count: usize, advice: &str) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!("too large for exact odds: {count} states form one tangled loop"),
        &format!("{advice} --max-states, which also allows more work on a loop"),
    )
}
