//! Every way in which the draws of one call into the rules can fall.
//!
//! The draws form a tree, which is walked by running the call again and again. A tape, which is a list
//! of outcomes, forces the first draws, and the real generator answers the rest. So each run ends at
//! one leaf. The next tape changes the last draw that has outcomes left, so each leaf is met once. Its
//! probability is the product of those of its draws.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use dashu_ratio::RBig;
use sameluck::host::{Chance, Draw, Host, Odds};

use super::obstacle::{MAX_DRAWS, Obstacle};
use super::{OnWork, Plan};
use crate::Refusal;
use crate::fraction::{product, ratio, simplest};

/// A tree with this many leaves so far is probed, so that a shuffled deck is refused at once.
const LEAVES_BEFORE_PROBING: u64 = 256;

/// A random leaf of probability p estimates the number of leaves as 1/p, which is right on average.
/// So within the limit, the product of estimate/limit over the probes reaches 2⁴⁰ with a probability
/// of at most 2⁻⁴⁰ (Ville's inequality). Probing ends once that product leaves this range.
const UNDECIDED: Range<f64> = 1.0 / 256.0..(1u64 << 40) as f64;
const MAX_PROBES: usize = 100;

/// One draw on the path to the current leaf.
struct Fork {
    kind: Cow<'static, str>,
    odds: Odds,
    first_outcome: u32,
    outcome: u32,
    /// Of the whole path before this draw.
    probability_before: RBig,
}

fn count(odds: &Odds) -> u64 {
    match odds {
        Odds::Uniform(count) => *count,
        Odds::Weighted(weights) => weights.len() as u64,
        Odds::Chance(probability) if *probability > 0.0 && *probability < 1.0 => 2,
        _ => 1,
    }
}

impl Fork {
    /// Moves to the next possible outcome, going round from the one that the generator gave.
    fn advance(&mut self) -> bool {
        let count = count(&self.odds);
        if count == 1 {
            return false;
        }
        loop {
            self.outcome = ((u64::from(self.outcome) + 1) % count) as u32;
            if self.outcome == self.first_outcome {
                return false;
            }
            if !matches!(&self.odds, Odds::Weighted(weights) if weights[self.outcome as usize] == 0)
            {
                return true;
            }
        }
    }
}

/// Walks the trees of calls.
pub(super) struct Branches<'a> {
    plan: &'a Plan,
    on_work: OnWork<'a>,
    unused_chance: &'a Chance,
    simplest_by_bits: HashMap<u64, RBig>,
}

impl<'a> Branches<'a> {
    pub fn new(plan: &'a Plan, unused_chance: &'a Chance, on_work: OnWork<'a>) -> Self {
        Self { plan, on_work, unused_chance, simplest_by_bits: HashMap::new() }
    }

    /// Runs `call` once for each leaf, and right after it `visit` with the leaf's probability.
    pub fn walk<Value>(
        &mut self,
        host: &mut dyn Host,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
        mut visit: impl FnMut(&dyn Host, Value, RBig) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let chance = &mut self.unused_chance.clone();
        let (mut path, mut leaves) = (Vec::<Fork>::new(), 0);
        loop {
            (self.on_work)(1)?;
            let (value, probability) = self.run(host, chance, &call, &mut path)?;
            visit(host, value, probability)?;
            leaves += 1;
            if leaves > self.plan.limits.outcomes
                || leaves == LEAVES_BEFORE_PROBING && self.is_too_wide(host, chance, &call)?
            {
                let draws = path.iter().map(|fork| (fork.kind.to_string(), count(&fork.odds)));
                return Err(Obstacle::Wide(draws.collect()).explain(self.plan));
            }
            while path.pop_if(|fork| !fork.advance()).is_some() {}
            if path.is_empty() {
                return Ok(());
            }
        }
    }

    fn is_too_wide<Value>(
        &mut self,
        host: &mut dyn Host,
        chance: &mut Chance,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
    ) -> Result<bool, Refusal> {
        let mut evidence = 1.0;
        for _ in 0..MAX_PROBES {
            let probability = self.run(host, chance, &call, &mut Vec::new())?.1.to_f64_fast();
            evidence /= probability * self.plan.limits.outcomes as f64;
            if !UNDECIDED.contains(&evidence) {
                break;
            }
        }
        Ok(evidence >= UNDECIDED.end)
    }

    fn run<Value>(
        &mut self,
        host: &mut dyn Host,
        chance: &mut Chance,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
        path: &mut Vec<Fork>,
    ) -> Result<(Value, RBig), Refusal> {
        chance.branch(path.iter().map(|fork| fork.outcome).collect());
        let (value, log) = (call(host, chance)?, chance.take_log());
        Ok((value, self.follow(path, log).map_err(|obstacle| obstacle.explain(self.plan))?))
    }

    /// Extends `path` by the draws that came after its tape, and gives the leaf's probability.
    fn follow(&mut self, path: &mut Vec<Fork>, log: Vec<Draw>) -> Result<RBig, Obstacle> {
        if let Some(draw) = log.iter().find(|draw| draw.odds == Odds::Continuous) {
            return Err(Obstacle::Continuous(draw.kind.to_string()));
        }
        if log.len() > MAX_DRAWS {
            return Err(Obstacle::Endless(
                log.iter().map(|it| (it.kind.to_string(), count(&it.odds))).collect(),
            ));
        }
        let repeats = |(fork, draw): (&Fork, &Draw)| fork.odds == draw.odds;
        if log.len() < path.len() || !path.iter().zip(&log).all(repeats) {
            return Err(Obstacle::Impure);
        }
        let mut probability = path.last().map_or(RBig::ONE, |fork| self.probability_after(fork));
        for Draw { kind, odds, outcome, .. } in log.into_iter().skip(path.len()) {
            let fork = Fork {
                kind,
                odds,
                first_outcome: outcome,
                outcome,
                probability_before: probability,
            };
            probability = self.probability_after(&fork);
            path.push(fork);
        }
        Ok(probability)
    }

    fn probability_after(&mut self, fork: &Fork) -> RBig {
        let probability = match &fork.odds {
            Odds::Uniform(count) => ratio(1, *count),
            Odds::Weighted(weights) => ratio(weights[fork.outcome as usize], weights.iter().sum()),
            Odds::Chance(hit) => {
                let known = self.simplest_by_bits.entry(hit.to_bits());
                let hit = &*known.or_insert_with(|| simplest(*hit));
                if fork.outcome == 1 { hit.clone() } else { RBig::ONE - hit }
            }
            _ => unreachable!("a continuous draw has been refused"),
        };
        product(&probability, &fork.probability_before)
    }
}
