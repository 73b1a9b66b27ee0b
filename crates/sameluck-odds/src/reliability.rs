//! Whether a simulation's interval can be trusted.
//!
//! The interval assumes that the sample's mean is normally distributed, which fails if a few large
//! results dominate it. The sample alone cannot show this: if it missed the jackpot, it looks harmless.
//! So more games are played, some with forced draws, to learn how large a result can be. They never
//! enter the estimate. The interval is trusted if the sample is large enough both for its own skew
//! and to outweigh the most extreme result that was found.

use std::collections::BTreeSet;

use sameluck::host::{Draw, Odds};
use sameluck::rng::{Generator, Seeded, Sfc32};

use crate::Distribution;
use crate::simulate::Simulator;

/// The games needed for each unit of squared skewness. With one large prize, that is how often it
/// must have been won.
const GAMES_FOR_SKEW: f64 = 50.0;
/// The sample's squared deviations must add up to this many times that of the most extreme result.
const WEIGHT_AGAINST_EXTREME: f64 = 10.0;

/// After a small sample of short games, more are played until all have about this many steps.
const EXTRA_STEPS: u64 = 30_000;
/// A game of more steps or draws is not searched: its score is a sum of many parts, so it is nearer
/// to normal, and it is slow to play again.
const SHORT_GAME: u64 = 64;
const FORCED_GAMES: u32 = 300;
/// Forced draws can make the rules fail. Few failures are allowed, since each may be slow.
const FORCED_FAILURES: u32 = 3;

/// `extremes` are scores that the game can give.
pub(crate) fn is_reliable(
    scores: &Distribution,
    games: u64,
    extremes: impl Iterator<Item = i64>,
) -> bool {
    let mean = scores.mean().to_f64();
    let variance = scores.variance().to_f64();
    let games = games as f64;
    let deviation = |score: i64| score as f64 - mean;
    let third_moment: f64 =
        scores.iter().map(|(score, share)| share.to_f64() * deviation(score).powi(3)).sum();
    let largest = scores
        .iter()
        .map(|(score, _)| score)
        .chain(extremes)
        .map(|score| deviation(score).powi(2))
        .fold(0.0, f64::max);
    games * variance >= WEIGHT_AGAINST_EXTREME * largest
        && games * variance.powi(3) >= GAMES_FOR_SKEW * third_moment.powi(2)
}

/// Endings from games outside the sample, which `simulator` has just played. A game that fails is
/// passed over, since it is none of those that were asked for.
pub(crate) fn search_for_extremes(
    simulator: &mut Simulator,
    games: u64,
    seed: &str,
    is_slow_to_set_up: bool,
) -> BTreeSet<Vec<i64>> {
    let length = (simulator.steps / games).max(1);
    let mut endings = BTreeSet::new();
    if length > SHORT_GAME {
        return endings;
    }
    let total_games =
        if is_slow_to_set_up { u64::from(FORCED_GAMES) } else { EXTRA_STEPS / length };
    for game in games..total_games {
        let Ok((scores, _)) = simulator.play(&format!("{seed}:{game}"), None) else { break };
        endings.insert(scores);
    }
    hill_climb(simulator, seed, &mut endings);
    endings
}

/// Changes a game's draws one at a time, and keeps each change that leaves the score at least as
/// far from that of the unchanged game.
fn hill_climb(
    simulator: &mut Simulator,
    seed: &str,
    endings: &mut BTreeSet<Vec<i64>>,
) -> Option<()> {
    let mut luck = Sfc32::from_text(seed);
    let seed = format!("{seed}:0");
    let (start, mut draws) = simulator
        .play(&seed, Some(Vec::new()))
        .ok()
        .filter(|(_, draws)| draws.len() as u64 <= SHORT_GAME)?;
    let mut farthest = 0;
    let mut failures = 0..FORCED_FAILURES;
    for _ in 0..FORCED_GAMES {
        let tape = changed(&draws, &mut luck)?;
        let steps = simulator.steps;
        let (scores, log) = match simulator.play(&seed, Some(tape)) {
            Ok(played) => played,
            Err(_) if failures.next().is_some() && simulator.steps - steps <= SHORT_GAME => {
                continue;
            }
            Err(_) => break,
        };
        // A changed draw can shift the later ones onto outcomes that they cannot have.
        if log.iter().all(is_possible) {
            let distance =
                scores.iter().zip(&start).map(|(score, first)| score.abs_diff(*first)).max()?;
            if distance >= farthest && log.len() as u64 <= SHORT_GAME {
                (farthest, draws) = (distance, log);
            }
            endings.insert(scores);
        }
    }
    None
}

/// The tape of `draws` with another outcome for one of them, or for all that are like it.
fn changed(draws: &[Draw], luck: &mut Sfc32) -> Option<Vec<u32>> {
    let mut below = |count: u64| luck.below(count as i64).ok().map(|number| number as u32);
    let index = below(draws.len() as u64)? as usize;
    let (Draw { odds, outcome, .. }, for_all) = (&draws[index], below(3)? == 0);
    let outcome = match odds {
        Odds::Uniform(count) => {
            [0, (count - 1) as u32, below(*count)?, below(*count)?][below(4)? as usize]
        }
        Odds::Weighted(weights) => below(weights.len() as u64)?,
        Odds::Chance(_) => 1 - outcome,
        _ => 0,
    };
    let is_changed =
        |position: usize, draw: &Draw| position == index || (for_all && draw.odds == *odds);
    Some(
        draws
            .iter()
            .enumerate()
            .map(|(position, draw)| if is_changed(position, draw) { outcome } else { draw.outcome })
            .collect(),
    )
}

fn is_possible(Draw { odds, outcome, .. }: &Draw) -> bool {
    match odds {
        Odds::Weighted(weights) => weights[*outcome as usize] > 0,
        Odds::Chance(hit) => *hit != if *outcome == 1 { 0.0 } else { 1.0 },
        _ => true,
    }
}
