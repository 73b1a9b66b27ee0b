use std::collections::BTreeMap;

use dashu_ratio::RBig;
use sameluck::{Json, Options};
use serde::Serialize;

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
    /// False where rare large results make a simulation's interval untrustworthy.
    pub reliable: bool,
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
}

/// One seat's scores, with their probabilities or, in a simulation, their shares of the games.
#[derive(Debug, Clone, PartialEq)]
pub struct Distribution {
    scores: BTreeMap<i64, Fraction>,
    mean: RBig,
    stake: Option<u64>,
    simulated_games: Option<u64>,
}

impl Distribution {
    pub(crate) fn new<'a>(
        endings: impl Iterator<Item = (i64, &'a RBig)>,
        stake: Option<u64>,
        simulated_games: Option<u64>,
    ) -> Self {
        let (mut scores, mut mean) = (BTreeMap::new(), RBig::ZERO);
        for (score, probability) in endings.filter(|(_, probability)| !probability.is_zero()) {
            scores.entry(score).or_insert(Fraction(RBig::ZERO)).0 += probability;
            mean += probability * RBig::from(score);
        }
        Self { scores, mean, stake, simulated_games }
    }

    /// Each possible score, ascending, with its probability.
    pub fn iter(&self) -> impl Iterator<Item = (i64, &Fraction)> {
        self.scores.iter().map(|(&score, probability)| (score, probability))
    }

    /// The mean score.
    pub fn mean(&self) -> Fraction {
        Fraction(self.mean.clone())
    }

    /// The mean of the squared distances from the mean.
    pub fn variance(&self) -> Fraction {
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
