//! The code of each version, and the limits and the budget under which it is run.

use super::Store;
use super::sql::{Result, values};

pub(crate) struct StoredVersion {
    pub game: String,
    pub version: u32,
    /// It differs whenever the code may.
    pub fingerprint: Vec<u8>,
    /// Whether the stored runs have passed by this code.
    pub is_checked: bool,
}

impl Store {
    pub async fn versions(&self) -> Result<Vec<StoredVersion>> {
        let rows = self
            .reading()
            .await?
            .all("SELECT game, version, fingerprint, is_checked FROM rules", values![])
            .await?;
        let read = |(game, version, fingerprint, is_checked)| StoredVersion {
            game,
            version,
            fingerprint,
            is_checked,
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// `None` too if the rules were linked into their server.
    pub async fn source(&self, game: &str, version: u32) -> Result<Option<Vec<u8>>> {
        let statement = "SELECT source FROM rules WHERE game = $1 AND version = $2";
        Ok(self.reading().await?.first(statement, values![game, version]).await?.flatten())
    }

    /// The code that this version had before it last changed.
    pub async fn earlier_source(&self, game: &str, version: u32) -> Result<Option<Vec<u8>>> {
        if !self.has_schema(2) {
            return Ok(None);
        }
        let statement = "SELECT earlier_source FROM rules WHERE game = $1 AND version = $2";
        Ok(self.reading().await?.first(statement, values![game, version]).await?.flatten())
    }

    /// A version's fingerprint, whether it has a source, and the judging settings of the last server.
    pub async fn fingerprint_and_terms(
        &self,
        game: &str,
        version: u32,
    ) -> Result<Option<(Vec<u8>, bool, String)>> {
        let statement = "SELECT fingerprint, source IS NOT NULL, terms FROM rules, settings WHERE game = $1 AND version = $2";
        self.reading().await?.first(statement, values![game, version]).await
    }

    /// Gives whether they are new.
    pub async fn put_judging_settings(&self, settings: &str) -> Result<bool> {
        let statement = "UPDATE settings SET terms = $1 WHERE terms <> $1 RETURNING id";
        Ok(self.writing().await?.first::<i64>(statement, values![settings]).await?.is_some())
    }

    pub async fn put_rules(&self, stored: StoredVersion, source: Option<Vec<u8>>) -> Result<()> {
        let statement = "INSERT INTO rules (game, version, fingerprint, source, is_checked) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (game, version) DO UPDATE SET fingerprint = $3, source = $4, is_checked = $5,
            earlier_source = CASE WHEN rules.is_checked = 1 AND rules.source <> $4 THEN rules.source ELSE rules.earlier_source END";
        let StoredVersion { game, version, fingerprint, is_checked } = stored;
        // Runs that were set aside get new tries, since the changed code may be able to judge them.
        let marking = "UPDATE queue SET predates_change = 1 - is_set_aside, tries = tries * (1 - is_set_aside), is_set_aside = 0, trouble = NULL
            WHERE challenge IN (SELECT id FROM challenges JOIN rules USING (game, version) WHERE game = $1 AND version = $2 AND fingerprint <> $3)";
        let mut transaction = self.begin_writing().await?;
        transaction.run(marking, values![&*game, version, fingerprint.clone()]).await?;
        transaction.run(statement, values![game, version, fingerprint, source, is_checked]).await?;
        transaction.commit().await
    }

    /// Does nothing if the code has changed again meanwhile.
    pub async fn note_checked(&self, game: &str, version: u32, fingerprint: Vec<u8>) -> Result<()> {
        let statement =
            "UPDATE rules SET is_checked = 1 WHERE game = $1 AND version = $2 AND fingerprint = $3";
        self.writing().await?.run(statement, values![game, version, fingerprint]).await
    }

    /// Notes the version with which a server opens new challenges, for the operator's commands.
    pub async fn note_current(&self, game: &str, version: u32) -> Result<()> {
        // SQLite would write each row's code again, so only those that change are touched.
        let statement = "UPDATE rules SET is_current = 1 - is_current
                         WHERE game = $1 AND (is_current = 1) <> (version = $2)";
        self.writing().await?.run(statement, values![game, version]).await
    }

    /// The version that a server has last started with.
    pub async fn current_version(&self, game: &str) -> Result<Option<u32>> {
        let statement = "SELECT version FROM rules WHERE game = $1 AND is_current = 1";
        self.reading().await?.first(statement, values![game]).await
    }

    /// For a development server, whose rules change under one version.
    pub async fn forget_all_but_players(&self) -> Result<()> {
        let mut transaction = self.begin_writing().await?;
        for table in [
            "queue",
            "tallies",
            "tie_tallies",
            "bests",
            "runs",
            "unkept_runs",
            "copy_marks",
            "attempts",
            "challenges",
            "rules",
        ] {
            transaction.run(format!("DELETE FROM {table}"), values![]).await?;
        }
        transaction.commit().await
    }
}
