//! A run from its verdict to the form in which it is stored.

use std::io::{self, Write};

use bytes::Bytes;
use bzip2::Compression;
use bzip2::bufread::BzDecoder;
use bzip2::write::BzEncoder;
use sameluck::{Error, Ranking, Reason, Replay};
use sha2::{Digest, Sha256};

use super::body::PLAIN_BYTES;

/// Called between the slices of a long job. It gives the number of steps to play next. It may wait
/// first while others have their turn, or fail in order to stop the job.
pub(crate) type Pace<'a> = &'a dyn Fn() -> Result<u64, Error>;

const PACKING_SLICE_BYTES: usize = 256 << 10;

/// Where a run stands. Lower is better, so that one index orders every board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SortKey {
    /// The score, negated where the highest wins. It is stored in the column `place`.
    pub score_key: i64,
    pub tiebreak: i64,
}

impl SortKey {
    /// One less than any that a game can give.
    pub const NO_TIEBREAK: i64 = -(1 << 53);

    pub fn new(ranking: Ranking, score: i64, tiebreak: Option<i64>) -> Self {
        let score_key = match ranking {
            Ranking::Highest => -score,
            Ranking::Lowest => score,
        };
        Self { score_key, tiebreak: tiebreak.unwrap_or(Self::NO_TIEBREAK) }
    }

    pub fn shown_tiebreak(self) -> Option<i64> {
        Some(self.tiebreak).filter(|&tiebreak| tiebreak != Self::NO_TIEBREAK)
    }
}

/// A run that has passed by the rules.
pub(crate) struct VerifiedRun {
    pub score: i64,
    pub key: SortKey,
    /// Its repeats are merged, so that equal runs get equal hashes.
    pub replay: Replay,
    pub claims: Claims,
}

/// What must be this run's alone. It is checked when the run is stored.
#[derive(Clone, Default)]
pub(crate) struct Claims {
    /// The seed of its ticket, if it has one.
    pub issued_seed: Option<String>,
    /// By these it would be known as a copy.
    pub marks: Vec<i64>,
    /// Whether others can fetch it, so that its marks must be kept.
    pub is_public: bool,
}

impl VerifiedRun {
    /// This takes time in proportion to the replay, so a verifier does it. A replay can grow when it
    /// is written out in full, and must still be one that `verify` reads: `max_bytes` is its limit.
    pub fn pack(self, max_bytes: usize, pace: Pace) -> Result<NewRun, Error> {
        let text = text_of(&self.replay);
        drop(self.replay);
        if text.len() > max_bytes {
            return Err(Reason::OverLimit.because(format!(
                "written out in full, the replay is larger than the limit of {max_bytes} bytes"
            )));
        }
        Ok(NewRun {
            score: self.score,
            key: self.key,
            replay_sha256: Sha256::digest(&text).to_vec(),
            replay: StoredReplay::of(text, pace)?,
            claims: self.claims,
        })
    }
}

fn text_of(replay: &Replay) -> String {
    serde_json::to_string(replay).expect("a replay is always JSON")
}

/// The hash that [`VerifiedRun::pack`] would give the replay.
pub(crate) fn sha256_of(replay: &Replay) -> Vec<u8> {
    Sha256::digest(text_of(replay)).to_vec()
}

/// A verified run, ready to be stored.
#[derive(Clone)]
pub(crate) struct NewRun {
    pub score: i64,
    pub key: SortKey,
    pub replay: StoredReplay,
    pub replay_sha256: Vec<u8>,
    pub claims: Claims,
}

/// A replay as the columns `replay` and `packed` hold it.
#[derive(Clone)]
pub(crate) struct StoredReplay {
    pub plain: String,
    /// bzip2, which makes a pointer's positions a third smaller than gzip does.
    pub packed: Option<Bytes>,
}

impl StoredReplay {
    fn of(text: String, pace: Pace) -> Result<Self, Error> {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        if text.len() <= PLAIN_BYTES {
            return Ok(Self { plain: text, packed: None });
        }
        let mut encoder = BzEncoder::new(Vec::new(), Compression::best());
        for slice in text.as_bytes().chunks(PACKING_SLICE_BYTES) {
            pace()?;
            encoder.write_all(slice).expect(IN_MEMORY);
        }
        Ok(Self { plain: String::new(), packed: Some(encoder.finish().expect(IN_MEMORY).into()) })
    }

    pub fn bytes(&self) -> usize {
        self.packed.as_ref().map_or(self.plain.len(), Bytes::len)
    }

    pub async fn text(self) -> io::Result<String> {
        let Some(packed) = self.packed else { return Ok(self.plain) };
        tokio::task::spawn_blocking(move || io::read_to_string(BzDecoder::new(&packed[..]))).await?
    }
}
