use super::challenges::delete_unplayed;
use super::{Store, damaged};

pub(crate) struct StoredRules {
    pub game: String,
    pub version: u32,
    /// It differs whenever the code may.
    pub fingerprint: Vec<u8>,
    pub source: Option<Vec<u8>>,
}

impl Store {
    pub async fn all_rules(&self) -> sqlx::Result<Vec<StoredRules>> {
        let query = sqlx::query_as(
            "SELECT game, version, fingerprint, source FROM rules ORDER BY game, version",
        );
        let rules = |(game, version, fingerprint, source): (_, i64, _, _)| {
            Ok(StoredRules {
                game,
                version: version.try_into().map_err(damaged)?,
                fingerprint,
                source,
            })
        };
        query.fetch_all(&self.readers).await?.into_iter().map(rules).collect()
    }

    /// For a development server, whose rules change under one version.
    pub async fn forget_all_but_players(&self) -> sqlx::Result<()> {
        let mut transaction = self.begin_writing().await?;
        let everything = "DELETE FROM tallies; DELETE FROM bests; DELETE FROM runs; \
                          DELETE FROM attempts; DELETE FROM challenges; DELETE FROM rules";
        sqlx::raw_sql(everything).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// Stores new or changed code. An unplayed challenge of that version opens afresh, since its
    /// options may no longer be the game's.
    pub async fn put_rules(&self, changed: &[StoredRules]) -> sqlx::Result<()> {
        let mut transaction = self.begin_writing().await?;
        for StoredRules { game, version, fingerprint, source } in changed {
            let version = i64::from(*version);
            let query = sqlx::query(
                "INSERT INTO rules (game, version, fingerprint, source) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (game, version) DO UPDATE SET fingerprint = $3, source = $4",
            );
            let query = query.bind(game).bind(version).bind(fingerprint).bind(source);
            query.execute(&mut *transaction).await?;
            let query = sqlx::query(delete_unplayed!("game = $1 AND version = $2"));
            query.bind(game).bind(version).execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }
}
