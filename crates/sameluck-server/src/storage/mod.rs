//! Storage in SQLite or PostgreSQL, by the same statements. A write returns only once it is on disk.

mod attempts;
mod batching;
mod bests;
mod boards;
mod challenges;
mod connect;
mod players;
mod removal;
mod rules;
mod runs;
mod submissions;
mod tallies;

use sqlx::{Any, AnyConnection, AnyPool, Transaction};

pub(crate) use attempts::Attempt;
pub use boards::BoardRow;
pub(crate) use boards::{BoardPage, Cursor, Standing};
pub(crate) use connect::Opening;
pub(crate) use rules::StoredRules;
pub(crate) use runs::StoredRun;

use batching::Batcher;

use crate::boards::{Fault, Refusal};

#[derive(Clone, Copy, PartialEq)]
enum Engine {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub(crate) struct Store {
    engine: Engine,
    /// SQLite has one writer, and waiting here for it is fairer than its own polling.
    writer: AnyPool,
    readers: AnyPool,
    tokens: Batcher<players::TokenHash>,
    days: Batcher<challenges::Day>,
    submissions: Batcher<submissions::Submission>,
}

impl Store {
    fn new(engine: Engine, writer: AnyPool, readers: AnyPool) -> Self {
        let (tokens, days, submissions) = Default::default();
        Self { engine, writer, readers, tokens, days, submissions }
    }

    /// For a server: what each submission needs is done for many at once.
    pub fn batching(self) -> Self {
        Self {
            tokens: Batcher::start(self.clone()),
            days: Batcher::start(self.clone()),
            submissions: Batcher::start(self.clone()),
            ..self
        }
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT id FROM secret").execute(&self.readers).await.map(drop)
    }

    /// The server's secret. The first `candidate` that any server offers is kept for good.
    pub async fn secret(&self, candidate: &str) -> sqlx::Result<String> {
        let query =
            sqlx::query("INSERT INTO secret (id, key) VALUES (1, $1) ON CONFLICT DO NOTHING");
        query.bind(candidate).execute(&self.writer).await?;
        sqlx::query_scalar("SELECT key FROM secret").fetch_one(&self.readers).await
    }

    async fn begin_writing(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let statement = match self.engine {
            // Otherwise a write that follows a read fails at once if another process wrote between.
            Engine::Sqlite => "BEGIN IMMEDIATE",
            Engine::Postgres => "BEGIN ISOLATION LEVEL READ COMMITTED",
        };
        self.writer.begin_with(statement).await
    }

    async fn begin_snapshot(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let statement = match self.engine {
            Engine::Sqlite => "BEGIN",
            Engine::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        };
        self.readers.begin_with(statement).await
    }

    /// Makes the writers of one board take turns until they commit, as all of SQLite's do anyway.
    async fn lock_board(&self, connection: &mut AnyConnection, challenge: i64) -> sqlx::Result<()> {
        if self.engine == Engine::Postgres {
            let query = sqlx::query("SELECT id FROM challenges WHERE id = $1 FOR NO KEY UPDATE");
            query.bind(challenge).execute(connection).await?;
        }
        Ok(())
    }
}

/// `(1, 2), (3, 4)`. Whole numbers are safe to write into a statement.
fn rows_of<const WIDTH: usize>(rows: impl Iterator<Item = [i64; WIDTH]>) -> String {
    let row = |row: [i64; WIDTH]| format!("({})", row.map(|number| number.to_string()).join(", "));
    rows.map(row).collect::<Vec<_>>().join(", ")
}

/// `($1, $2), ($3, $4)`.
fn parameters(rows: usize, width: usize) -> String {
    let row = |row| {
        let names = (1..=width).map(|column| format!("${}", row * width + column));
        format!("({})", names.collect::<Vec<_>>().join(", "))
    };
    (0..rows).map(row).collect::<Vec<_>>().join(", ")
}

fn damaged(error: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(error.into())
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        let will_pass = match &error {
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => true,
            // SQLite is busy; PostgreSQL has lost the connection, broken a deadlock, run out of
            // something, or is stopping or starting.
            sqlx::Error::Database(error) => error.code().is_some_and(|code| {
                code == "5" || (code.len() == 5 && matches!(&code[..2], "08" | "40" | "53" | "57"))
            }),
            _ => false,
        };
        if !will_pass {
            return Self::internal(crate::Error::from(error));
        }
        tracing::warn!(%error, "the database is unavailable");
        Refusal::Unavailable.because("the database is busy or unreachable; try again")
    }
}
