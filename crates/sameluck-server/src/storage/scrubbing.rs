//! Makes what has been erased vanish from SQLite's files too.
//!
//! Connections overwrite what they delete. That leaves old pages in the write-ahead log, and whatever
//! earlier releases deleted without overwriting it. PostgreSQL offers no such control.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Store;
use super::sql::{Result, values};

const REWRITING_TIME: Duration = Duration::from_mins(30);
const PAUSE: Duration = Duration::from_millis(20);

impl Store {
    /// Empties the write-ahead log. Readers can hold that up, so it tries for at most `patience`.
    pub async fn empty_log(&self, patience: Duration) -> Result<()> {
        if self.is_postgres() {
            return Ok(());
        }
        let deadline = Instant::now() + patience;
        loop {
            let statement = "PRAGMA wal_checkpoint(TRUNCATE)";
            let is_held_up: bool = self.writing().await?.one(statement, values![]).await?;
            if !is_held_up || Instant::now() >= deadline {
                return Ok(());
            }
            sleep(PAUSE).await;
        }
    }

    /// Writes the file anew, once. Its `user_version` records that this has been done.
    pub async fn scrub_earlier_deletions(&self) -> Result<()> {
        if self.is_postgres() {
            return Ok(());
        }
        let mut database = self.writing().await?;
        if database.one("PRAGMA user_version", values![]).await? {
            return Ok(());
        }
        database.time_limit = REWRITING_TIME;
        let rewriting = database.run_script("VACUUM; PRAGMA user_version = 1").await;
        drop(database);
        self.empty_log(Duration::ZERO).await?;
        rewriting
    }
}
