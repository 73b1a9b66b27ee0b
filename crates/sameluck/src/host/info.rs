use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::list_briefly;
use crate::number::MAX_SAFE_INTEGER;
use crate::{Board, Error, GeneratorSpec, Json, OptionSpec, Ranking, Reason};

const MAX_SEATS: usize = 1000;

/// What a game says about itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameInfo {
    /// The name in replays and routes.
    pub id: String,
    /// It rises whenever a replay could end differently.
    pub version: u32,
    /// The options, by name.
    pub options: BTreeMap<String, OptionSpec>,
    /// Whether the seed would give away secrets.
    pub hidden: bool,
    /// Which score wins.
    pub ranking: Ranking,
    /// The bots' names, with `random` among them.
    pub bots: Vec<String>,
    /// What its state is made of.
    #[serde(default, rename = "sealed", skip_serializing_if = "StateForm::is_data")]
    pub state_form: StateForm,
    /// Whether it orders equal scores.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tiebreak: bool,
    /// Whether it tells the scores so far.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub points: bool,
    /// Whether it says which states have the same future.
    #[serde(default, rename = "mergeKey", skip_serializing_if = "std::ops::Not::not")]
    pub merge_key: bool,
    /// The bot whose moves every seat but the first must make in a ranked run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponents: Option<String>,
    /// Whether one player makes every seat's moves on purpose, as `opponents: false` says.
    #[serde(default, rename = "playsAllSeats", skip_serializing_if = "std::ops::Not::not")]
    pub plays_all_seats: bool,
    /// Whether a server gives out the code of this game although it is hidden.
    #[serde(default, rename = "publicRules", skip_serializing_if = "std::ops::Not::not")]
    pub public_rules: bool,
    /// The game's real pace.
    #[serde(default, rename = "ticksPerSecond", skip_serializing_if = "Option::is_none")]
    pub ticks_per_second: Option<f64>,
    /// The boards that it declares, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub boards: BTreeMap<String, Board>,
}

/// What a game's state is made of. In JSON it is the flag `sealed`, which a Rust module sets if it has a
/// fingerprint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub enum StateForm {
    /// JSON data, which a host can load.
    #[default]
    Data,
    /// Rust values that only the game's fingerprint shows.
    Fingerprinted,
    /// The objects and module variables of sealed JavaScript.
    Sealed,
}

impl StateForm {
    fn is_data(&self) -> bool {
        *self == Self::Data
    }
}

impl From<bool> for StateForm {
    fn from(has_fingerprint: bool) -> Self {
        if has_fingerprint { Self::Fingerprinted } else { Self::Data }
    }
}

impl From<StateForm> for bool {
    fn from(form: StateForm) -> Self {
        !form.is_data()
    }
}

impl GameInfo {
    /// Whether a host can load a state from its JSON.
    pub fn loads_state(&self) -> bool {
        self.state_form.is_data()
    }

    /// Whether these are sealed JavaScript rules.
    pub fn is_sealed(&self) -> bool {
        self.state_form == StateForm::Sealed
    }

    /// Finds an option whose default is not among its values.
    pub fn validate(&self) -> Result<(), Error> {
        self.options.iter().try_for_each(|(name, spec)| {
            let name = Json::text(name);
            spec.admit(&spec.default)
                .map_err(|fault| Reason::RulesFailed.because(format!("option {name} {fault}")))
        })
    }

    /// Refuses a name that is no bot's.
    pub fn require_bot(&self, name: &str) -> Result<(), Error> {
        require_bot(&self.id, &self.bots, name)
    }
}

pub(super) fn require_bot(id: &str, bots: &[String], name: &str) -> Result<(), Error> {
    if bots.iter().any(|bot| bot == name) {
        return Ok(());
    }
    let name = Json::text(name).brief();
    let known = list_briefly(bots.iter());
    Err(Reason::BadOptions.because(format!("{id} has no bot {name}; bots: {known}")))
}

/// What a host knows its rules to be able to do.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Abilities {
    /// Each seat sees the whole state.
    pub lacks_view: bool,
    /// It has a view of its own. A host that cannot tell sets neither this nor `lacks_view`.
    pub has_view: bool,
    /// It has no `redeal`.
    pub lacks_redeal: bool,
    /// It has a `fingerprint` of its own.
    pub has_fingerprint: bool,
    /// All its numbers are floats, as in JavaScript.
    pub has_only_floats: bool,
}

/// The parts of a game that depend on its options.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conditions {
    /// How many play.
    pub seats: usize,
    /// The game's own generator.
    pub generator: GeneratorSpec,
    /// The credits bet, if the game is a bet.
    pub stake: Option<u64>,
}

impl Conditions {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        match self.seats {
            1..=MAX_SEATS => Ok(()),
            seats => Err(Reason::RulesFailed
                .because(format!("seats must be from 1 to {MAX_SEATS}, not {seats}"))),
        }
    }

    /// The `scores` that the part `source` gave, if there is one within ±(2⁵³ − 1) for each seat.
    pub fn for_each_seat(&self, source: &str, scores: Vec<i64>) -> Result<Vec<i64>, Error> {
        if scores.len() != self.seats {
            let count = scores.len();
            let seats = self.seats;
            return Err(Reason::RulesFailed
                .because(format!("{source} gave {count} score(s) for {seats} seat(s)")));
        }
        match scores.iter().find(|score| !(-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(score)) {
            Some(score) => {
                Err(Reason::RulesFailed.because(format!("the score {score} is beyond ±(2^53 − 1)")))
            }
            None => Ok(scores),
        }
    }

    /// What the part `turn` gave, if it is a seat.
    pub fn seat(&self, turn: usize) -> Result<usize, Error> {
        match turn {
            seat if seat < self.seats => Ok(seat),
            seat => Err(Reason::RulesFailed
                .because(format!("turn gave seat {seat} of {} seat(s)", self.seats))),
        }
    }
}
