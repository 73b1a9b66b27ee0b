use sameluck::{Ranking, Replay};
use sha2::{Digest, Sha256};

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

/// A verified run. Making one takes time in proportion to the replay, so a verifier does it.
#[derive(Clone)]
pub(crate) struct NewRun {
    pub score: i64,
    pub key: SortKey,
    pub replay: String,
    pub replay_sha256: Vec<u8>,
    /// The seed of its ticket, if it has one.
    pub issued_seed: Option<String>,
}

impl NewRun {
    /// `replay` must have its repeats merged, so that equal runs get equal hashes.
    pub fn new(score: i64, tiebreak: Option<i64>, ranking: Ranking, replay: &Replay) -> Self {
        let replay = serde_json::to_string(replay).expect("a replay is always JSON");
        let replay_sha256 = Sha256::digest(&replay).to_vec();
        Self {
            score,
            key: SortKey::new(ranking, score, tiebreak),
            replay,
            replay_sha256,
            issued_seed: None,
        }
    }
}
