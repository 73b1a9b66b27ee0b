//! Reads stored runs.

use super::Store;
use super::sql::{Result, values};
use crate::boards::SortKey;

/// Few enough that a batch of the largest replays fits in memory.
const RUNS_PER_BATCH: i64 = 4;

pub(crate) struct StoredRun {
    pub id: i64,
    pub player: i64,
    pub name: String,
    pub score: i64,
    pub key: SortKey,
    pub replay: String,
}

impl Store {
    /// The next few runs of a challenge, by id.
    pub async fn runs_of(&self, challenge: i64, after_id: i64) -> Result<Vec<StoredRun>> {
        let statement = format!(
            "SELECT id, player, (SELECT name FROM players WHERE id = player), score, place, {}, replay FROM runs
             WHERE challenge = $1 AND id > $2 ORDER BY id LIMIT $3",
            self.tiebreak_column()
        );
        let rows = self
            .reading()
            .await?
            .all(statement, values![challenge, after_id, RUNS_PER_BATCH])
            .await?;
        let run = |(id, player, name, score, key, replay)| StoredRun {
            id,
            player,
            name,
            score,
            key,
            replay,
        };
        Ok(rows.into_iter().map(run).collect())
    }

    pub async fn has_run(
        &self,
        challenge: i64,
        player: i64,
        replay_sha256: Vec<u8>,
    ) -> Result<bool> {
        let statement = "SELECT EXISTS (SELECT 1 FROM runs WHERE player = $1 AND challenge = $2 AND replay_sha256 = $3)";
        self.reading().await?.one(statement, values![player, challenge, replay_sha256]).await
    }

    pub async fn is_ticket_spent(&self, seed: &str) -> Result<bool> {
        self.reading()
            .await?
            .one("SELECT EXISTS (SELECT 1 FROM spent_tickets WHERE seed = $1)", values![seed])
            .await
    }

    pub async fn replay_bytes(&self, challenge: i64, run: i64) -> Result<Option<i64>> {
        let statement = "SELECT octet_length(replay) FROM runs WHERE challenge = $1 AND id = $2";
        self.reading().await?.first(statement, values![challenge, run]).await
    }

    pub async fn replay(&self, run: i64) -> Result<Option<String>> {
        self.reading().await?.first("SELECT replay FROM runs WHERE id = $1", values![run]).await
    }
}
