//! The replay format: a game as its seed and its actions.

mod actions;
mod compact;
mod deal;
mod difference;
mod fields;
mod file;
mod limits;
mod read;

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

pub(crate) use actions::Cursor;
pub use actions::{ActionLog, Run};
pub use deal::Deal;
pub use difference::Difference;
pub use file::{ReplayFile, ReplayText};
pub use limits::Limits;

use crate::{Error, GeneratorSpec, Json, Options, Reason};

const FORMAT: i64 = 1;

/// A game as its seed and its actions. It displays as one line of JSON.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// The game's id.
    pub game: String,
    /// The version of its rules.
    pub version: u32,
    /// The seed.
    pub seed: String,
    /// The options; any that are left out have their defaults.
    pub options: Options,
    /// A generator that replaces the game's own.
    pub generator: Option<GeneratorSpec>,
    /// What was played.
    pub actions: ActionLog,
    /// The claimed result. `Some(None)` claims that the game has not ended.
    pub claim: Option<Option<Vec<i64>>>,
    /// Digests along the way, in the order of their steps.
    pub checkpoints: Vec<Checkpoint>,
    /// A server-dealt game's commitment, and what opens it.
    pub deal: Option<Deal>,
    /// The user's own data, which is ignored.
    pub meta: Option<Json>,
}

/// The digest of the state and the generators after some steps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkpoint {
    /// How many steps were done.
    pub steps: u64,
    /// 32 lower-case hex digits.
    pub digest: String,
}

impl Replay {
    /// A replay with no actions yet.
    pub fn new(game: &str, version: u32, seed: &str) -> Self {
        Self {
            game: game.to_owned(),
            version,
            seed: seed.to_owned(),
            options: Options::default(),
            generator: None,
            actions: ActionLog::default(),
            claim: None,
            checkpoints: Vec::new(),
            deal: None,
            meta: None,
        }
    }

    /// Refuses a replay that was not dealt under `commitment`, which a server published before play.
    pub fn require_commitment(&self, commitment: &str) -> Result<(), Error> {
        self.require_true_deal()?;
        let message = match &self.deal {
            Some(deal) if deal.commitment.eq_ignore_ascii_case(commitment) => return Ok(()),
            Some(deal) => format!("the replay has another commitment: {}", deal.commitment),
            None => "the replay has no deal, so it has no commitment".to_owned(),
        };
        Err(Reason::WrongChallenge.because(message))
    }

    pub(crate) fn require_true_deal(&self) -> Result<(), Error> {
        let Some(deal) = &self.deal else { return Ok(()) };
        let fault = if self.generator != Some(GeneratorSpec::chacha20()) {
            r#"a dealt game must have the generator "chacha20""#
        } else if !Deal::new(&deal.secret, None).commitment.eq_ignore_ascii_case(&deal.commitment) {
            "the deal's secret does not open its commitment"
        } else if deal.seed() != self.seed {
            "the seed is not the one that the deal commits to"
        } else {
            return Ok(());
        };
        Err(Reason::Malformed.because(fault))
    }
}

impl Serialize for Replay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Claim<'a> {
            scores: &'a Option<Vec<i64>>,
        }

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("sameluck", &FORMAT)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("seed", &self.seed)?;
        map.serialize_entry("options", &self.options)?;
        if let Some(generator) = &self.generator {
            map.serialize_entry("generator", generator)?;
        }
        let repeats = || self.actions.iter().map(|(_, count)| count);
        let table: Result<Vec<_>, _> = self.actions.table.iter().map(Json::raw).collect();
        let table = table.map_err(serde::ser::Error::custom)?;
        let actions = || self.actions.runs.iter().filter_map(|run| table.get(run.action as usize));
        map.serialize_entry("actions", &List(actions))?;
        if repeats().any(|count| count > 1) {
            map.serialize_entry("repeats", &List(repeats))?;
        }
        if let Some(scores) = &self.claim {
            map.serialize_entry("result", &Claim { scores })?;
        }
        if !self.checkpoints.is_empty() {
            let pairs: Vec<_> =
                self.checkpoints.iter().map(|point| (point.steps, &point.digest)).collect();
            map.serialize_entry("checkpoints", &pairs)?;
        }
        if let Some(deal) = &self.deal {
            map.serialize_entry("deal", deal)?;
        }
        if let Some(meta) = &self.meta {
            map.serialize_entry("meta", meta)?;
        }
        map.end()
    }
}

/// Serialises an iterator's items, of which there may be millions, without collecting them.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
