//! Reads stored runs.

use jiff::Timestamp;

use super::sql::{Result, values};
use super::{Store, damaged, retention};
use crate::boards::{SortKey, StoredReplay};

/// Few enough that a batch of the largest replays fits in memory.
const RUNS_PER_BATCH: i64 = 4;

pub(crate) struct StoredRun {
    pub id: i64,
    pub player: i64,
    pub name: String,
    pub score: i64,
    pub key: SortKey,
    pub accepted_at: Timestamp,
    pub replay: String,
}

impl Store {
    /// The next few runs of a challenge, by id.
    pub async fn runs_of(&self, challenge: i64, after_id: i64) -> Result<Vec<StoredRun>> {
        let statement = format!(
            "SELECT id, player, (SELECT name FROM players WHERE id = player), score, place, {}, created_at, {}
             FROM runs WHERE challenge = $1 AND id > $2 ORDER BY id LIMIT $3",
            self.tiebreak_column(),
            self.replay_columns(),
        );
        let values = values![challenge, after_id, RUNS_PER_BATCH];
        let rows = self.reading().await?.all(statement, values).await?;
        let mut runs = Vec::new();
        for (id, player, name, score, key, accepted_at, plain, packed) in rows {
            let replay = StoredReplay { plain, packed }.text().await.map_err(damaged)?;
            runs.push(StoredRun { id, player, name, score, key, accepted_at, replay });
        }
        Ok(runs)
    }

    /// Whether the player has had this run ranked, be it kept or not.
    pub async fn has_run(&self, challenge: i64, player: i64, replay_sha256: &[u8]) -> Result<bool> {
        retention::was_ranked(&mut self.reading().await?, challenge, player, replay_sha256).await
    }

    /// How much room a run's replay takes as it is stored.
    pub async fn replay_bytes(&self, challenge: i64, run: i64) -> Result<Option<i64>> {
        let statement = "SELECT COALESCE(octet_length(packed), octet_length(replay)) FROM runs
                         WHERE challenge = $1 AND id = $2";
        self.reading().await?.first(statement, values![challenge, run]).await
    }

    /// The replay of a run that is ranked, or that an operator has removed.
    pub async fn replay(&self, run: i64) -> Result<Option<String>> {
        let columns = self.replay_columns();
        let mut statement = format!("SELECT {columns} FROM runs WHERE id = $1");
        if self.has_schema(2) {
            statement += &format!(" UNION ALL SELECT {columns} FROM removed_runs WHERE id = $1");
        }
        let row = self.reading().await?.first(statement, values![run]).await?;
        let Some((plain, packed)) = row else { return Ok(None) };
        StoredReplay { plain, packed }.text().await.map(Some).map_err(damaged)
    }

    fn replay_columns(&self) -> &'static str {
        if self.has_schema(4) { "replay, packed" } else { "replay, NULL" }
    }
}
