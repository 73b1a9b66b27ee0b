use sameluck::{Ranking, Replay};
use sha2::{Digest, Sha256};

/// A score as a number of which lower is better, so that one index orders every board.
pub(crate) fn place(ranking: Ranking, score: i64) -> i64 {
    match ranking {
        Ranking::Highest => -score,
        Ranking::Lowest => score,
    }
}

/// A verified run. Making one takes time in proportion to the replay, so a verifier does it.
#[derive(Clone)]
pub(crate) struct NewRun {
    pub score: i64,
    pub place: i64,
    pub replay: String,
    pub replay_sha256: Vec<u8>,
}

impl NewRun {
    /// `replay` is in the one form that its actions have.
    pub fn new(score: i64, ranking: Ranking, replay: &Replay) -> Self {
        let replay = serde_json::to_string(replay).expect("a replay is always JSON");
        let replay_sha256 = Sha256::digest(&replay).to_vec();
        Self { score, place: place(ranking, score), replay, replay_sha256 }
    }
}
