//! Reads stored runs.

use super::Store;
use super::sql::{Result, values};

/// Few enough that a batch of the largest replays fits in memory.
const RUNS_PER_BATCH: i64 = 4;

pub(crate) struct StoredRun {
    pub id: i64,
    pub player: i64,
    pub name: String,
    pub score: i64,
    pub place: i64,
    pub replay: String,
}

impl Store {
    /// The next few runs of a challenge, by id.
    pub async fn runs_of(&self, challenge: i64, after_id: i64) -> Result<Vec<StoredRun>> {
        let statement = "SELECT id, player, (SELECT name FROM players WHERE id = player), score, place, replay FROM runs
                         WHERE challenge = $1 AND id > $2 ORDER BY id LIMIT $3";
        let rows = self
            .reading()
            .await?
            .all(statement, values![challenge, after_id, RUNS_PER_BATCH])
            .await?;
        let run = |(id, player, name, score, place, replay)| StoredRun {
            id,
            player,
            name,
            score,
            place,
            replay,
        };
        Ok(rows.into_iter().map(run).collect())
    }

    pub async fn replay_bytes(&self, challenge: i64, run: i64) -> Result<Option<i64>> {
        let statement = "SELECT octet_length(replay) FROM runs WHERE challenge = $1 AND id = $2";
        self.reading().await?.first(statement, values![challenge, run]).await
    }

    pub async fn replay(&self, run: i64) -> Result<Option<String>> {
        self.reading().await?.first("SELECT replay FROM runs WHERE id = $1", values![run]).await
    }
}
