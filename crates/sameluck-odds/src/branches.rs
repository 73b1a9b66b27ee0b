//! Every way in which the draws of one call into the rules can fall.
//!
//! A tape forces the first draws, and the real generator answers the rest. So each run ends, and
//! gives one new leaf of the call's tree; the next tape changes the last draw with outcomes left.

use std::collections::HashMap;

use dashu_ratio::RBig;
use sameluck::host::{Chance, Draw, Odds};

use crate::budget::Budget;
use crate::fraction::{product, ratio, simplest};
use crate::{Cause, Refusal};

/// A call that draws more often is taken for a loop without end. The log holds far more.
const MAX_DRAWS: usize = 1000;

/// A tree with this many leaves so far is probed, so that a shuffled deck is refused at once.
const LEAVES_BEFORE_PROBING: u64 = 256;

/// In a tree within the limit of L leaves, those less likely than 1/2L weigh under a half in all.
/// So this many random leaves are all that unlikely with a probability below 2⁻⁴⁰.
const PROBES: usize = 40;

/// One draw on the path to the current leaf.
struct Fork {
    odds: Odds,
    first_outcome: u32,
    outcome: u32,
    /// Of the whole path before this draw.
    probability_before: RBig,
}

impl Fork {
    /// Moves to the next possible outcome, going round from the one that the generator gave.
    fn advance(&mut self) -> bool {
        let count = match &self.odds {
            Odds::Uniform(count) => *count,
            Odds::Weighted(weights) => weights.len() as u64,
            Odds::Chance(probability) if *probability > 0.0 && *probability < 1.0 => 2,
            _ => return false,
        };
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
pub(crate) struct Branches<'a> {
    budget: &'a Budget<'a>,
    unused_chance: Chance,
    /// A copy of it that a call has left as it was, which saves the next call a copy.
    spare_chance: Option<Chance>,
    simplest_by_bits: HashMap<u64, RBig>,
}

impl<'a> Branches<'a> {
    pub fn new(budget: &'a Budget<'a>, unused_chance: Chance) -> Self {
        Self { budget, unused_chance, spare_chance: None, simplest_by_bits: HashMap::new() }
    }

    /// Runs `call` once for each leaf, and right after it `visit` with the leaf's probability.
    pub fn walk<Context, Value>(
        &mut self,
        context: &mut Context,
        call: impl Fn(&mut Context, &mut Chance) -> Result<Value, Refusal>,
        mut visit: impl FnMut(&mut Context, Value, RBig) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut chance = self.spare_chance.take().unwrap_or_else(|| self.unused_chance.clone());
        let (limit, mut path) = (self.budget.limits.outcomes, Vec::<Fork>::new());
        for leaves in 1..=limit {
            self.budget.tick();
            chance.watch(path.iter().map(|fork| fork.outcome).collect());
            let value = call(context, &mut chance)?;
            let probability = self.follow(&mut path, chance.take_log())?;
            visit(context, value, probability)?;
            if path.is_empty() && !chance.has_streams() {
                self.spare_chance = Some(chance);
                return Ok(());
            }
            while path.pop_if(|fork| !fork.advance()).is_some() {}
            if path.is_empty() {
                return Ok(());
            }
            if leaves == LEAVES_BEFORE_PROBING && self.is_too_wide(context, &call)? {
                break;
            }
        }
        Err(Cause::TooLarge.or_simulate(
            format_args!("too large for exact odds: its draws can fall in more than {limit} ways"),
            "Draw each card when it is needed instead of shuffling, spread the draws over several \
             steps, raise --max-outcomes",
        ))
    }

    fn is_too_wide<Context, Value>(
        &mut self,
        context: &mut Context,
        call: impl Fn(&mut Context, &mut Chance) -> Result<Value, Refusal>,
    ) -> Result<bool, Refusal> {
        let mut chance = self.unused_chance.clone();
        let unlikely = ratio(1, self.budget.limits.outcomes.saturating_mul(2));
        for _ in 0..PROBES {
            chance.watch(Vec::new());
            call(context, &mut chance)?;
            if self.follow(&mut Vec::new(), chance.take_log())? >= unlikely {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Extends `path` by the draws that came after its tape, and gives the leaf's probability.
    fn follow(&mut self, path: &mut Vec<Fork>, log: Vec<Draw>) -> Result<RBig, Refusal> {
        if log.iter().any(|draw| draw.kind == "seed") {
            return Err(Cause::Continuous.or_simulate(
                "it reads luck.seed, and the seeds cannot be listed",
                "Draw from luck instead of a generator of the game's own",
            ));
        }
        if let Some(draw) = log.iter().find(|draw| draw.odds == Odds::Continuous) {
            return Err(Cause::Continuous.or_simulate(
                format_args!("it calls luck.{}, whose results cannot be listed", draw.kind),
                "Draw with below, int, chance, ratio, pick or weighted",
            ));
        }
        if log.len() > MAX_DRAWS {
            return Err(Cause::NeverEnds.or_simulate(
                format_args!("it can draw more than {MAX_DRAWS} times, and may never end"),
                "Make each turn of a loop a step of its own, since loops between states are solved",
            ));
        }
        let repeats = |(fork, draw): (&Fork, &Draw)| fork.odds == draw.odds;
        if log.len() < path.len() || !path.iter().zip(&log).all(repeats) {
            return Err(Cause::RulesFailed.because(
                "it drew differently when it was run again, so the rules keep something outside \
                 their state. `sameluck check` and `sameluck lint` help to find it",
            ));
        }
        let mut probability = path.last().map_or(RBig::ONE, |fork| self.probability_after(fork));
        for Draw { odds, outcome, .. } in log.into_iter().skip(path.len()) {
            let fork =
                Fork { odds, first_outcome: outcome, outcome, probability_before: probability };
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
