//! The answer to a question.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use sameluck::{Json, Options};
use serde::Serialize;

use crate::fraction::ratio;
use crate::{Fraction, Policy};

/// How sure an [interval](Distribution::interval) is.
pub(crate) const CONFIDENCE: f64 = 0.99;

/// The normal distribution leaves 1 − [`CONFIDENCE`] beyond this many deviations.
pub(crate) const DEVIATIONS: f64 = 2.575_829_303_548_901;

/// Half the width of the interval of a mean, from the variance of a sample of `games`.
pub(crate) fn margin(variance: f64, games: u64) -> f64 {
    let freedom = (games - 1) as f64;
    // The first two terms of Student's t, which is wider than the normal for few games.
    let deviations = DEVIATIONS + (DEVIATIONS.powi(3) + DEVIATIONS) / (4.0 * freedom);
    deviations * (variance / freedom).sqrt()
}

/// The answer to a [`Question`](crate::Question). It displays as text and serialises as JSON.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The game's id.
    pub game: String,
    /// The version of its rules.
    pub version: u32,
    /// Every option, defaults included.
    pub options: Options,
    /// Who played.
    pub policy: Policy,
    /// The credits bet, if the game is a bet.
    pub stake: Option<u64>,
    /// Whether the figures are exact.
    pub method: Method,
    /// Each seat's scores.
    pub seats: Vec<Distribution>,
    /// After solving for best play, the action for each view with a choice, by seat and view.
    pub strategy: Vec<Decision>,
    /// Whether best play chose with the whole state in sight, since the game has no view.
    pub sees_whole_state: bool,
    /// What the figures are right only if the rules keep. Each has been tested, and not proved.
    pub rests_on: Vec<Promise>,
    /// Whether a `chance` was no fraction, so that the figures are in floats even if nobody asked.
    pub has_rounded_chance: bool,
    /// False where rare large results make a simulation's interval untrustworthy.
    pub reliable: bool,
    /// In floats, how far a mean may lie from the true one.
    pub error: Option<f64>,
    /// Why the seats have a mean and a variance, and no list of scores.
    pub unlisted: Option<Unlisted>,
}

/// Something that rules promise, so that exact odds can take a shortcut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Promise {
    /// States with the same `mergeKey` have the same future.
    MergeKey,
    /// Items with the same key in a `take` or a `deal` are treated alike.
    TakeKey,
    /// The order of what a `take` or a `deal` leaves is not used.
    TakeOrder,
}

/// Why a distribution is not listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unlisted {
    /// A loop wins or loses points, so the possible scores have no end.
    Infinite,
    /// Listing them would take too long.
    TooLarge,
}

/// Where a report's figures come from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Every branch was followed.
    Exact {
        /// The different states of a running game.
        states: u64,
    },
    /// The figures are those of a sample.
    Simulated {
        /// How many games were played.
        games: u64,
        /// What their seeds begin with.
        seed: String,
    },
    /// The branches were followed, and summed in floating point.
    Float {
        /// The different states of a running game that were found.
        states: u64,
        /// Whether all were explored, which makes the [error](Report::error) a bound and no estimate.
        is_complete: bool,
    },
}

/// What best play does in one view.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// Whose turn it is.
    pub seat: usize,
    /// What that seat sees.
    pub view: Json,
    /// An action that no other beats.
    pub action: Json,
    /// Where the view alone does not settle the action: one way to come here, from the start until now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Moment>,
}

/// What a seat learnt before one of its actions, and that action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// Those that were sent to it since its last action.
    pub events: Vec<Json>,
    /// What it saw.
    pub view: Json,
    /// What it could do.
    pub actions: Vec<Json>,
    /// What it did.
    pub action: Json,
}

/// One seat's scores, with their probabilities or, in a simulation, their shares of the games.
#[derive(Debug, Clone, PartialEq)]
pub struct Distribution {
    scores: BTreeMap<i64, Fraction>,
    mean: RBig,
    /// Where the scores do not give it.
    variance: Option<RBig>,
    stake: Option<u64>,
    simulated_games: Option<u64>,
}

impl Distribution {
    pub(crate) fn new<'a>(
        endings: impl Iterator<Item = (i64, &'a RBig)>,
        stake: Option<u64>,
        simulated_games: Option<u64>,
    ) -> Self {
        let mut scores = BTreeMap::new();
        let mut mean = RBig::ZERO;
        for (score, probability) in endings.filter(|(_, probability)| !probability.is_zero()) {
            scores.entry(score).or_insert(Fraction(RBig::ZERO)).0 += probability;
            mean += probability * RBig::from(score);
        }
        Self { scores, mean, variance: None, stake, simulated_games }
    }

    pub(crate) fn set_moments(&mut self, mean: RBig, variance: RBig) {
        self.mean = mean;
        self.variance = Some(variance);
    }

    /// Each possible score, ascending, with its probability. There are none if they are [unlisted](Report::unlisted).
    pub fn iter(&self) -> impl Iterator<Item = (i64, &Fraction)> {
        self.scores.iter().map(|(&score, probability)| (score, probability))
    }

    /// Each possible score, ascending, with the probability of that score or a lower one.
    pub fn cumulative(&self) -> impl Iterator<Item = (i64, Fraction)> {
        self.iter().scan(RBig::ZERO, |sum, (score, probability)| {
            *sum += &probability.0;
            Some((score, Fraction(sum.clone())))
        })
    }

    /// For each of these ascending percentages, the lowest score that so many games do not exceed. There
    /// are none if the scores are [unlisted](Report::unlisted).
    pub fn percentiles(&self, percentages: &[u8]) -> Vec<i64> {
        // A sum of floats may fall just short of a share that it ought to reach.
        let slack = if self.variance.is_some() { ratio(1, 1_000_000_000_000) } else { RBig::ZERO };
        let mut scores = Vec::new();
        for (score, share) in self.cumulative() {
            let reached = share.0 + &slack;
            let count = percentages.partition_point(|&it| ratio(it.into(), 100) <= reached);
            scores.resize(count, score);
        }
        scores
    }

    /// The mean score.
    pub fn mean(&self) -> Fraction {
        Fraction(self.mean.clone())
    }

    /// The mean of the squared distances from the mean.
    pub fn variance(&self) -> Fraction {
        if let Some(variance) = &self.variance {
            return Fraction(variance.clone());
        }
        let squares = self.iter().map(|(score, share)| RBig::from(score).sqr() * &share.0);
        Fraction(squares.fold(-self.mean.sqr(), |sum, square| sum + square))
    }

    /// The mean loss as a share of the stake, in a game whose score is the net credits won.
    pub fn house_edge(&self) -> Option<Fraction> {
        self.stake.map(|stake| Fraction(-&self.mean / RBig::from(stake)))
    }

    /// 1 less the house edge.
    pub fn return_to_player(&self) -> Option<Fraction> {
        self.house_edge().map(|edge| Fraction(RBig::ONE - edge.0))
    }

    /// For a simulation, the 99% confidence interval of the true mean.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let margin = margin(self.variance().to_f64(), self.simulated_games?);
        let mean = self.mean().to_f64();
        Some([mean - margin, mean + margin])
    }
}
