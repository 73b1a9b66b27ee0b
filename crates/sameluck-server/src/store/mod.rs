//! Storage in SQLite. A write returns only once it is on disk.

mod boards;
mod challenges;
mod players;
mod rules;

use std::time::Duration;

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{SqlSafeStr, SqlitePool};

pub(crate) use boards::{BoardPage, Cursor, place};
pub(crate) use rules::{StoredRules, StoredRun};

use crate::Error;

/// A released migration never changes, since databases record its checksum.
const MIGRATIONS: &[(&str, &str)] =
    &[("daily boards", include_str!("../../migrations/0001_daily_boards.sql"))];

pub(crate) struct Store {
    /// SQLite has one writer, and waiting here for it is fairer than its own polling.
    writer: SqlitePool,
    readers: SqlitePool,
}

impl Store {
    pub async fn open(url: &str) -> Result<Self, Error> {
        let path = sqlite_path(url)?;
        let cannot_open =
            |cause: String| Error::Refused(format!("cannot open the database {path}: {cause}"));
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(10));
        let writer =
            SqlitePoolOptions::new().max_connections(1).connect_with(options.clone()).await;
        let writer = writer.map_err(|error| cannot_open(error.to_string()))?;
        migrator().run(&writer).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => {
                cannot_open("a newer release wrote it; update sameluck".to_owned())
            }
            error => cannot_open(error.to_string()),
        })?;
        Ok(Self {
            writer,
            readers: SqlitePoolOptions::new().max_connections(4).connect_lazy_with(options),
        })
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn sqlite_path(url: &str) -> Result<&str, Error> {
    let path = url.strip_prefix("sqlite:").map(|path| path.strip_prefix("//").unwrap_or(path));
    // The URL is not repeated, since another database's may hold a password.
    path.filter(|&path| !path.is_empty() && path != ":memory:").ok_or_else(|| {
        Error::Refused(
            "the database must be an SQLite file, given as sqlite:PATH, such as sqlite:scores.db"
                .to_owned(),
        )
    })
}

fn migrator() -> Migrator {
    let migration = |(&(name, sql), version): (&(&'static str, &'static str), i64)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    };
    Migrator::with_migrations(MIGRATIONS.iter().zip(1..).map(migration).collect())
}
