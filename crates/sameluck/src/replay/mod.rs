//! The replay format: a game as its seed and its actions.

mod actions;
mod compact;
mod deal;
mod difference;
mod file;
mod read;
mod syntax;
mod values;

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

pub use actions::{ActionLog, Run};
pub use deal::Deal;
pub use difference::Difference;
pub use file::{ReplayFile, ReplayText};

use crate::{GeneratorSpec, Json, Options};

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

/// How much a reader accepts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one replay as UTF-8. The default is 16 MiB.
    pub bytes: usize,
    /// The default is 5,000,000.
    pub steps: u32,
    /// How deep lists and objects may nest, the replay itself included. The default is 64, and
    /// more than [`Limits::MAX_NESTING`] counts as that.
    pub nesting: usize,
    /// The default is 1,024.
    pub seed_characters: usize,
    /// About how many different actions, plus values outside `actions` and `repeats`, there may be.
    /// Each takes some 100 bytes of memory however short it is. By default there is no limit.
    pub values: usize,
}

impl Limits {
    /// serde_json stops at 128 levels, and a save wraps a replay in one more.
    pub const MAX_NESTING: usize = 120;

    /// For replays that were accepted before, under limits that may have changed since.
    pub const WIDEST: Self = Self {
        bytes: usize::MAX,
        steps: u32::MAX,
        nesting: Self::MAX_NESTING,
        seed_characters: usize::MAX,
        values: usize::MAX,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 16 << 20,
            steps: 5_000_000,
            nesting: 64,
            seed_characters: 1024,
            values: usize::MAX,
        }
    }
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
