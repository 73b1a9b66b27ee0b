//! Finds the probability of each list of final scores.
//!
//! The start has probability 1. Each state passes what it has received along its edges, kept apart by
//! the points won so far. Components are taken from the start onwards, so a state has received
//! everything before it passes anything on.
//!
//! In a loop, an exit gets its probability times the mean number of visits to its state. That works
//! only if going round wins nothing, so that each member's points are a fixed offset from the others'.
//! Otherwise there are endlessly many scores, and they are not listed.

use std::collections::BTreeMap;

use super::chain::{Chain, indices_of};
use super::loops::Loop;
use super::number::Number;
use crate::graph::{END, Edge, IndexSet, NO_GAIN, StateId};
use crate::{Refusal, Unlisted};

/// A state costs extra work for each further total of points with which it is reached. This limits
/// that work, in bytes computed.
const MAX_WORK: usize = 400_000_000;
const MAX_SCORES: usize = 100_000;

pub(super) type Endings<N> = Vec<(Vec<i64>, N)>;

enum Stop {
    Unlisted(Unlisted),
    Refused(Refusal),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

struct Flow<'a, N: Number> {
    chain: &'a Chain<'a, N>,
    /// Each total of points that some path has won. The first is 0 for every seat.
    sums: IndexSet<Vec<i64>>,
    /// The probability that has reached each state, and then the end, by the index of its points.
    arrived: Vec<Vec<(usize, N)>>,
    ended: BTreeMap<usize, N>,
    work: usize,
}

pub(super) fn endings<N: Number>(
    chain: &Chain<N>,
) -> Result<Result<Endings<N>, Unlisted>, Refusal> {
    let graph = chain.model.graph;
    let budget = chain.model.budget;
    let sums = IndexSet::from_iter([graph.gains[0].clone()]);
    let arrived = vec![Vec::new(); graph.states.len()];
    let mut flow = Flow { chain, sums, arrived, ended: BTreeMap::new(), work: 0 };
    flow.arrived[graph.start as usize].push((0, N::whole(1)));
    let propagated = flow.propagate_all();
    budget.give_back(flow.arrived.iter().flatten().map(|(_, share)| share.bytes()).sum());
    match propagated {
        Ok(()) => Ok(Ok(flow
            .ended
            .into_iter()
            .map(|(sum, share)| (flow.sums[sum].clone(), share))
            .collect())),
        Err(Stop::Unlisted(cause)) => Ok(Err(cause)),
        Err(Stop::Refused(refusal)) => Err(refusal),
    }
}

impl<N: Number> Flow<'_, N> {
    fn propagate_all(&mut self) -> Result<(), Stop> {
        let chain = self.chain;
        let loops = chain.components().filter(|component| component.1.is_some());
        let mut offsets =
            loops.map(|(members, _)| self.offsets(members)).collect::<Result<Vec<_>, _>>()?;
        for (done, (members, component)) in chain.components().rev().enumerate() {
            chain.model.budget.set_progress("summing", done, chain.components().len());
            if let Some(component) = component {
                self.propagate_loop(members, component, &offsets.pop().unwrap_or_default())?;
                continue;
            }
            for (rank, (sum, share)) in self.take(members[0]).into_iter().enumerate() {
                self.propagate(chain.edges(members[0]).iter(), sum, &share, rank > 0)?;
            }
        }
        Ok(())
    }

    /// The points won from a loop's last member to each member, as indices into `sums`. If they depend
    /// on the path, going round changes the score, and the scores cannot be listed.
    fn offsets(&mut self, members: &[StateId]) -> Result<Vec<usize>, Stop> {
        let indices = indices_of(members);
        let mut offsets = vec![None; members.len()];
        for (index, &state) in members.iter().enumerate().rev() {
            let offset = *offsets[index].get_or_insert(0);
            for edge in self.chain.edges(state) {
                let Some(&next) = indices.get(&edge.target) else { continue };
                let reached = self.after(offset, edge);
                if *offsets[next].get_or_insert(reached) != reached {
                    return Err(Stop::Unlisted(Unlisted::Infinite));
                }
            }
        }
        Ok(offsets.into_iter().flatten().collect())
    }

    fn propagate_loop(
        &mut self,
        members: &[StateId],
        component: &Loop<N>,
        offsets: &[usize],
    ) -> Result<(), Stop> {
        let chain = self.chain;
        let indices = indices_of(members);
        let mut by_base = BTreeMap::<usize, Vec<(usize, N)>>::new();
        for (index, &state) in members.iter().enumerate() {
            for (sum, share) in self.take(state) {
                by_base
                    .entry(self.shifted(sum, offsets[index], -1))
                    .or_default()
                    .push((index, share));
            }
        }
        for (rank, (base, shares)) in by_base.into_iter().enumerate() {
            let mut entries = vec![N::default(); members.len()];
            shares.into_iter().for_each(|(index, share)| entries[index] = share);
            self.work += rank.min(1) * component.bytes();
            for (index, visits) in component.visits(entries, chain.model.budget)?.iter().enumerate()
            {
                let exits = chain
                    .edges(members[index])
                    .iter()
                    .filter(|edge| !indices.contains_key(&edge.target));
                let sum = self.shifted(base, offsets[index], 1);
                self.propagate(exits, sum, visits, rank > 0)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, state: StateId) -> Vec<(usize, N)> {
        let arrived = std::mem::take(&mut self.arrived[state as usize]);
        self.chain.model.budget.give_back(arrived.iter().map(|(_, share)| share.bytes()).sum());
        arrived
    }

    fn propagate<'e>(
        &mut self,
        edges: impl Iterator<Item = &'e Edge>,
        sum: usize,
        share: &N,
        is_extra: bool,
    ) -> Result<(), Stop> {
        let model = self.chain.model;
        let mut last = (u32::MAX, N::default());
        for edge in edges {
            // Neighbours are often equally likely.
            if edge.probability != last.0 {
                last = (edge.probability, model.probability(edge).times(share));
            }
            let sum = self.after(sum, edge);
            let total = if edge.target == END {
                self.ended.entry(sum).or_default()
            } else {
                let arrived = &mut self.arrived[edge.target as usize];
                let index = arrived.partition_point(|&(known, _)| known < sum);
                if arrived.get(index).is_none_or(|&(known, _)| known != sum) {
                    arrived.insert(index, (sum, N::default()));
                }
                &mut arrived[index].1
            };
            model.budget.give_back(if total.is_zero() { 0 } else { total.bytes() });
            total.add(last.1.clone());
            model.budget.take(total.bytes())?;
            self.work += usize::from(is_extra) * total.bytes().max(32);
        }
        if self.work > MAX_WORK || is_extra && self.sums.len() > MAX_SCORES {
            return Err(Stop::Unlisted(Unlisted::TooLarge));
        }
        Ok(())
    }

    fn after(&mut self, sum: usize, edge: &Edge) -> usize {
        if edge.gain == NO_GAIN {
            return sum;
        }
        let gain = &self.chain.model.graph.gains[edge.gain as usize];
        let next = self.sums[sum].iter().zip(gain).map(|(sum, gain)| sum.saturating_add(*gain));
        self.sums.insert_full(next.collect()).0
    }

    fn shifted(&mut self, sum: usize, offset: usize, sign: i64) -> usize {
        if offset == 0 {
            return sum;
        }
        let next = self.sums[sum]
            .iter()
            .zip(&self.sums[offset])
            .map(|(sum, by)| sum.saturating_add(by.saturating_mul(sign)));
        self.sums.insert_full(next.collect()).0
    }
}
