use super::Store;

/// Few enough that a batch of the largest replays fits in memory.
const RUNS_PER_BATCH: u32 = 16;

pub(crate) struct StoredRules {
    pub game: String,
    pub version: u32,
    /// It differs whenever the code may.
    pub fingerprint: Vec<u8>,
    pub source: Option<Vec<u8>>,
}

pub(crate) struct StoredRun {
    pub id: i64,
    pub name: String,
    pub date: String,
    pub score: i64,
    /// Its [`place`](super::place), if it is on a board.
    pub place: Option<i64>,
    pub replay: String,
}

impl Store {
    pub async fn all_rules(&self) -> sqlx::Result<Vec<StoredRules>> {
        let query = sqlx::query_as(
            "SELECT game, version, fingerprint, source FROM rules ORDER BY game, version",
        );
        let rows = query.fetch_all(&self.readers).await?.into_iter();
        Ok(rows
            .map(|(game, version, fingerprint, source)| StoredRules {
                game,
                version,
                fingerprint,
                source,
            })
            .collect())
    }

    /// Stores new or changed code. A challenge of that version with no runs opens afresh, since
    /// its options may no longer be the game's.
    pub async fn put_rules(&self, changed: &[StoredRules]) -> sqlx::Result<()> {
        let mut transaction = self.writer.begin().await?;
        for StoredRules { game, version, fingerprint, source } in changed {
            let query = sqlx::query(
                "INSERT INTO rules (game, version, fingerprint, source) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (game, version) DO UPDATE SET fingerprint = $3, source = $4",
            );
            query
                .bind(game)
                .bind(version)
                .bind(fingerprint)
                .bind(source)
                .execute(&mut *transaction)
                .await?;
            let query = sqlx::query(
                "DELETE FROM challenges WHERE game = $1 AND version = $2
                 AND NOT EXISTS (SELECT 1 FROM runs WHERE challenge = challenges.id)",
            );
            query.bind(game).bind(version).execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }

    /// The next few runs of a version, by id.
    pub async fn runs_of(
        &self,
        game: &str,
        version: u32,
        after_id: i64,
    ) -> sqlx::Result<Vec<StoredRun>> {
        // CROSS JOIN makes SQLite walk the runs in order, instead of sorting them for each batch.
        let query = sqlx::query_as(
            "SELECT runs.id, name, date, runs.score, place, replay FROM runs
             CROSS JOIN challenges ON challenges.id = runs.challenge
             JOIN players ON players.id = runs.player
             LEFT JOIN bests ON (bests.challenge, bests.player, bests.run) = (runs.challenge, runs.player, runs.id)
             WHERE game = $1 AND version = $2 AND runs.id > $3 ORDER BY runs.id LIMIT $4",
        );
        let rows = query
            .bind(game)
            .bind(version)
            .bind(after_id)
            .bind(RUNS_PER_BATCH)
            .fetch_all(&self.readers)
            .await?;
        let run = |(id, name, date, score, place, replay)| StoredRun {
            id,
            name,
            date,
            score,
            place,
            replay,
        };
        Ok(rows.into_iter().map(run).collect())
    }
}
