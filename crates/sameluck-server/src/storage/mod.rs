//! Storage in SQLite or PostgreSQL, by the same statements. A write returns only once it is on disk.

mod activity;
mod assets;
mod attempts;
mod backup;
mod batching;
mod bests;
mod boards;
mod challenges;
mod claims;
mod gathered;
mod health;
mod leases;
mod listings;
mod opening;
mod players;
mod queue;
mod rejections;
mod removal;
mod replacing;
mod retention;
mod rules;
mod runs;
mod scrubbing;
mod sql;
mod submissions;
mod tallies;

use std::sync::Arc;

pub(crate) use attempts::Attempt;
pub(crate) use batching::Batcher;
pub(crate) use boards::Cursor;
pub(crate) use leases::Lease;
pub(crate) use listings::{ListedPlayer, ListedRun};
pub(crate) use opening::Opening;
pub(crate) use players::{Identity, KnownPlayer};
pub(crate) use queue::{Entry, Progress};
pub use queue::{PendingLimits, QueuedRun};
pub use rejections::RejectedRun;
pub(crate) use removal::Removal;
pub use removal::RemovedRun;
pub(crate) use replacing::Ending;
pub(crate) use rules::StoredVersion;
pub(crate) use runs::StoredRun;
pub(crate) use sql::DatabaseError;
pub(crate) use submissions::Submission;

use crate::boards::{Fault, Refusal};
use sql::{Connection, ErrorKind, Pool, Result, Target, values};

#[derive(Clone)]
pub(crate) struct Store {
    /// SQLite has one writer, and waiting here for it is fairer than polling its lock.
    writer: Pool,
    readers: Pool,
    health: Arc<health::Health>,
    gathered: Arc<gathered::Gathered>,
    /// How many migrations the database had when it was opened, or has had since.
    schema: Arc<std::sync::atomic::AtomicUsize>,
}

impl Store {
    pub fn close(&self) {
        self.readers.close();
        self.writer.close();
    }

    /// The server's secret. The first `candidate` that any server offers is kept for good.
    pub async fn secret(&self, candidate: &str) -> Result<String> {
        let mut database = self.writing().await?;
        database
            .run(
                "INSERT INTO secret (id, key) VALUES (1, $1) ON CONFLICT DO NOTHING",
                values![candidate],
            )
            .await?;
        database.one("SELECT key FROM secret", values![]).await
    }

    pub async fn require_healthy(&self) -> Result<()> {
        self.watch_schema().await?;
        self.health.check(&self.writer).await
    }

    fn is_postgres(&self) -> bool {
        matches!(self.writer.target(), Target::Postgres(_))
    }

    /// What an `INSERT` needs in order to choose a row's id.
    fn own_id(&self) -> &'static str {
        if self.is_postgres() { "OVERRIDING SYSTEM VALUE" } else { "" }
    }

    async fn reading(&self) -> Result<Connection> {
        self.require_known_schema()?;
        self.readers.connection().await
    }

    async fn writing(&self) -> Result<Connection> {
        self.require_known_schema()?;
        self.writer.connection().await
    }

    async fn begin_writing(&self) -> Result<Connection> {
        let statement = if self.is_postgres() {
            "BEGIN ISOLATION LEVEL READ COMMITTED"
        } else {
            // Otherwise a write that follows a read fails at once if another process wrote between.
            "BEGIN IMMEDIATE"
        };
        self.writing().await?.begin(statement).await
    }

    async fn begin_snapshot(&self) -> Result<Connection> {
        let statement = if self.is_postgres() {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        } else {
            "BEGIN"
        };
        self.reading().await?.begin(statement).await
    }

    /// Makes the writers of one board take turns until they commit, as all of SQLite's do anyway.
    /// Gives whether it still takes runs.
    async fn lock_board(&self, transaction: &mut Connection, challenge: i64) -> Result<bool> {
        Ok(self.lock_open_board(transaction, challenge).await?.is_some())
    }

    /// Like [`Self::lock_board`]. `None` if the board takes no more runs.
    async fn lock_open_board(
        &self,
        transaction: &mut Connection,
        challenge: i64,
    ) -> Result<Option<OpenBoard>> {
        let lock = if self.is_postgres() { "FOR NO KEY UPDATE" } else { "" };
        let statement = format!(
            "SELECT is_closed, {FINGERPRINT}, {SCHEMA} FROM challenges WHERE id = $1 {lock}"
        );
        let row: Option<(Option<bool>, _, _)> =
            transaction.first(statement, values![challenge]).await?;
        let Some((is_closed, fingerprint, schema)) = row else { return Ok(None) };
        self.note_schema(schema)?;
        Ok((is_closed != Some(true)).then_some(OpenBoard { fingerprint }))
    }
}

struct OpenBoard {
    /// That of the code by which its runs must have been judged.
    fingerprint: Option<Vec<u8>>,
}

/// For a row of `challenges`: the fingerprint of its version's code, if the database has that code.
const FINGERPRINT: &str = "(SELECT fingerprint FROM rules WHERE rules.game = challenges.game
    AND rules.version = challenges.version AND source IS NOT NULL)";

/// The number of the database's last migration.
const SCHEMA: &str = "(SELECT MAX(version) FROM _sqlx_migrations)";

fn damaged(error: impl std::error::Error) -> DatabaseError {
    ErrorKind::Faulty.because(format!("a stored value is damaged: {error}"))
}

impl From<DatabaseError> for crate::Error {
    fn from(error: DatabaseError) -> Self {
        Self::Database(error.into())
    }
}

impl From<DatabaseError> for Fault {
    fn from(error: DatabaseError) -> Self {
        if error.kind == ErrorKind::Faulty {
            return Self::internal(crate::Error::from(error));
        }
        if error.kind == ErrorKind::Gone {
            return Refusal::JustRemoved
                .because("the player or the board has just been removed; try again");
        }
        tracing::warn!(%error, "the database is unavailable");
        Refusal::Unavailable.because("the database is busy, full or unreachable; try again")
    }
}
