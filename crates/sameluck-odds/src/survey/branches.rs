//! Every way in which the draws of one call into the rules can fall.
//!
//! The draws form a tree, which is walked by running the call again and again. A tape, which is a list
//! of outcomes, forces the first draws, and the real generator answers the rest. So each run ends at
//! one leaf. The next tape changes the last draw that has outcomes left, so each leaf is met once. Its
//! probability is the product of those of its draws.
//!
//! A very wide tree is shared among the cores. It is cut into twigs, each at the first draw where it
//! is [`MIN_TWIGS`] wide, and the outcomes up to there say which part a twig belongs to.

use std::borrow::Cow;
use std::collections::HashMap;

use dashu_ratio::RBig;
use sameluck::host::{Chance, Draw, Host, Odds};

use super::answer::Shortcuts;
use super::builder::OnWork;
use super::obstacle::{MAX_DRAWS, Obstacle};
use crate::Refusal;
use crate::fraction::{Meant, meant, product, ratio};
use crate::plan::{Dealing, Extent, PARTS, Plan};
use crate::size::DrawOutline;

/// A tree with this many leaves so far is probed, so that a shuffled deck is refused at once.
const LEAVES_BEFORE_PROBING: u64 = 256;
const MIN_PROBES: usize = 8;
const MAX_PROBES: usize = 100;
/// A random leaf of probability p estimates the number of leaves as 1/p, which is right on average.
/// So within the limit, the product of estimate/limit over the probes reaches 2⁴⁰ with a probability
/// of at most 2⁻⁴⁰ (Ville's inequality).
const TOO_WIDE: f64 = (1u64 << 40) as f64;
const NARROW: f64 = 1.0 / 256.0;
const LEAVES_TO_SHARE: f64 = 200_000.0;
const MIN_TWIGS: u64 = 1024;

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

/// Whether a walk has met all the leaves that its extent asks for.
#[derive(PartialEq)]
pub(super) enum Walked {
    All,
    /// It has stopped, so that the cores can share the tree.
    TooWideForOne,
}

/// Walks the trees of calls.
pub(super) struct Branches<'a> {
    plan: &'a Plan,
    on_work: OnWork<'a>,
    /// Only samples move it on, so that no other answer depends on the ones before.
    chance: &'a mut Chance,
    meant_by_bits: HashMap<u64, Meant>,
    pub runs: u64,
    pub shortcuts: Shortcuts,
    /// The probability of the least likely sample so far, and its draws.
    pub rarest: (RBig, Vec<DrawOutline>),
}

impl<'a> Branches<'a> {
    pub fn new(plan: &'a Plan, chance: &'a mut Chance, on_work: OnWork<'a>) -> Self {
        Self {
            plan,
            on_work,
            chance,
            meant_by_bits: HashMap::new(),
            runs: 0,
            shortcuts: Shortcuts::default(),
            rarest: (RBig::ONE, Vec::new()),
        }
    }

    pub fn random_index(&mut self, length: usize) -> usize {
        self.chance.draws().below("sample", length as i64).unwrap_or(0) as usize
    }

    /// Runs `call` once for each leaf of the `extent`, and right after it `visit` with the leaf's probability.
    pub fn walk<Value>(
        &mut self,
        host: &mut dyn Host,
        extent: Extent,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
        mut visit: impl FnMut(&dyn Host, Value, RBig) -> Result<(), Refusal>,
    ) -> Result<Walked, Refusal> {
        let mut chance = self.chance.clone();
        let mut path = Vec::<Fork>::new();
        for leaves in 1.. {
            if keeps_to_part(&mut path, extent, false) {
                let (value, probability) = self.run(host, &mut chance, &call, &mut path)?;
                if extent == Extent::Sample && probability < self.rarest.0 {
                    self.rarest = (probability.clone(), outline(&path));
                }
                if keeps_to_part(&mut path, extent, true) {
                    visit(host, value, probability)?;
                }
            }
            match extent {
                Extent::Sample => {
                    *self.chance = chance;
                    break;
                }
                Extent::Part(_) => {}
                _ if leaves > self.plan.limits.outcomes => {
                    return Err(Obstacle::Wide(outline(&path)).explain(self.plan));
                }
                _ if leaves == LEAVES_BEFORE_PROBING => {
                    let estimate = self.estimate_leaves(host, &mut chance, &call)?;
                    if extent == Extent::Batch && estimate > LEAVES_TO_SHARE {
                        return Ok(Walked::TooWideForOne);
                    }
                }
                _ => {}
            }
            while path.pop_if(|fork| !fork.advance()).is_some() {}
            if path.is_empty() {
                break;
            }
        }
        Ok(Walked::All)
    }

    /// Refuses a tree that is surely over the limit.
    fn estimate_leaves<Value>(
        &mut self,
        host: &mut dyn Host,
        chance: &mut Chance,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
    ) -> Result<f64, Refusal> {
        let mut evidence = 1.0;
        let mut estimates = Vec::new();
        while estimates.len() < MIN_PROBES || estimates.len() < MAX_PROBES && evidence >= NARROW {
            let mut path = Vec::new();
            let estimate = 1.0 / self.run(host, chance, &call, &mut path)?.1.to_f64_fast();
            estimates.push(estimate);
            evidence *= estimate / self.plan.limits.outcomes as f64;
            if evidence >= TOO_WIDE {
                return Err(Obstacle::Wide(outline(&path)).explain(self.plan));
            }
        }
        Ok(estimates.iter().sum::<f64>() / estimates.len() as f64)
    }

    fn run<Value>(
        &mut self,
        host: &mut dyn Host,
        chance: &mut Chance,
        call: impl Fn(&mut dyn Host, &mut Chance) -> Result<Value, Refusal>,
        path: &mut Vec<Fork>,
    ) -> Result<(Value, RBig), Refusal> {
        self.runs += 1;
        (self.on_work)(1)?;
        let tape = path.iter().map(|fork| fork.outcome).collect();
        if self.plan.dealing == Dealing::Real {
            chance.watch(tape);
        } else {
            chance.branch(tape);
        }
        let value = call(host, chance)?;
        let followed = self.follow(path, chance.take_log());
        Ok((value, followed.map_err(|obstacle| obstacle.explain(self.plan))?))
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
        for draw in log.into_iter().skip(path.len()) {
            self.shortcuts.include(Shortcuts::of(&draw));
            let Draw { kind, odds, outcome, .. } = draw;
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
                let hit = self.meant_by_bits.entry(hit.to_bits()).or_insert_with(|| meant(*hit));
                self.shortcuts.rounded |= hit.is_rounded;
                if fork.outcome == 1 { hit.fraction.clone() } else { RBig::ONE - &hit.fraction }
            }
            _ => unreachable!("a continuous draw has been refused"),
        };
        product(&probability, &fork.probability_before)
    }
}

impl Shortcuts {
    /// Those of one draw of Rust rules. An older module says `take` and `pick` with or without a key.
    pub fn of(draw: &Draw) -> Self {
        let has_kinds = matches!(draw.odds, Odds::Weighted(_));
        let name = draw.kind.trim_end_matches("_by");
        Self {
            sorted: has_kinds && matches!(name, "take" | "deal"),
            used_key: has_kinds && (name == "pick" || name != draw.kind),
            rounded: false,
        }
    }
}

fn outline(path: &[Fork]) -> Vec<DrawOutline> {
    path.iter().map(|fork| (fork.kind.to_string(), count(&fork.odds))).collect()
}

/// False if the path's twig belongs to another part than the extent's. The path is then cut back to it.
fn keeps_to_part(path: &mut Vec<Fork>, extent: Extent, is_at_leaf: bool) -> bool {
    let Extent::Part(part) = extent else { return true };
    let mut owner = 0;
    let mut breadth = 1;
    for depth in 0..path.len() {
        owner = (owner * 32 + path[depth].outcome % PARTS) % PARTS;
        breadth *= count(&path[depth].odds);
        if breadth >= MIN_TWIGS {
            if owner != part {
                path.truncate(depth + 1);
            }
            return owner == part;
        }
    }
    !is_at_leaf || owner == part
}
