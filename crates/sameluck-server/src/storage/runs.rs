//! Reads stored runs.

use super::Store;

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
    pub async fn runs_of(&self, challenge: i64, after_id: i64) -> sqlx::Result<Vec<StoredRun>> {
        let query = sqlx::query_as(
            "SELECT runs.id, player, name, score, place, replay FROM runs
             JOIN players ON players.id = player
             WHERE challenge = $1 AND runs.id > $2 ORDER BY runs.id LIMIT $3",
        );
        let query = query.bind(challenge).bind(after_id).bind(RUNS_PER_BATCH);
        let run = |(id, player, name, score, place, replay)| StoredRun {
            id,
            player,
            name,
            score,
            place,
            replay,
        };
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(run).collect())
    }

    pub async fn replay_bytes(&self, challenge: i64, run: i64) -> sqlx::Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT octet_length(replay) FROM runs WHERE challenge = $1 AND id = $2",
        );
        query.bind(challenge).bind(run).fetch_optional(&self.readers).await
    }

    pub async fn replay(&self, run: i64) -> sqlx::Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT replay FROM runs WHERE id = $1");
        query.bind(run).fetch_optional(&self.readers).await
    }
}
