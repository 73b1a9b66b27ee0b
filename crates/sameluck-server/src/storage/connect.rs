//! Opens, migrates and backs up a database.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, Connection, SqlSafeStr};

use super::{Engine, Store};
use crate::Error;

/// A released migration never changes, since databases record its checksum.
const MIGRATIONS: &[(&str, &str)] =
    &[("daily boards", include_str!("../../migrations/0001_daily_boards.sql"))];

/// They go into the checksums too, so only add to them.
const POSTGRES_SPELLINGS: &[(&str, &str)] = &[
    ("AUTOINCREMENT", "GENERATED ALWAYS AS IDENTITY"),
    ("INTEGER", "BIGINT"),
    ("BLOB", "BYTEA"),
    (" STRICT", ""),
    (", WITHOUT ROWID", ""),
];

/// A request that waits longer for a connection gets 503.
const CONNECTION_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    CreateOrMigrate,
    /// For operators' commands: a mistyped path makes no file, and a running server keeps its schema.
    AsItIs,
}

impl Store {
    pub async fn open(url: &str, opening: Opening) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        // The URL is never repeated, since it may hold a password.
        let path = url.strip_prefix("sqlite:").map(|path| path.strip_prefix("//").unwrap_or(path));
        let (name, opened) = match path {
            Some(path) if !path.is_empty() && path != ":memory:" => {
                (format!("the database {path}"), Self::open_sqlite(path, opening).await)
            }
            None if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                ("the PostgreSQL database".to_owned(), Self::open_postgres(url, opening).await)
            }
            _ => {
                let forms = "sqlite:PATH, such as sqlite:scores.db, or postgres://USER@HOST/NAME";
                return Err(Error::Refused(format!("give the database as {forms}")));
            }
        };
        opened.map_err(|cause| Error::Refused(format!("cannot open {name}: {cause}")))
    }

    async fn open_sqlite(path: &str, opening: Opening) -> Result<Self, sqlx::error::BoxDynError> {
        let url =
            |mode| format!("sqlite:{}?mode={mode}", utf8_percent_encode(path, NON_ALPHANUMERIC));
        if Path::new(path).exists() {
            // Read-only, since even choosing the journal mode writes.
            let has_schema = "SELECT COUNT(*) FROM sqlite_master WHERE name = '_sqlx_migrations'";
            require_known_schema(&url("ro"), has_schema, opening).await?;
        } else if opening == Opening::AsItIs {
            return Err("there is no such file".into());
        } else {
            create_private(Path::new(path))?;
        }
        let settings = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; \
                        PRAGMA synchronous = FULL; PRAGMA fullfsync = ON";
        let (writer, readers) = (pool(&url("rw"), 1, settings)?, pool(&url("rw"), 4, settings)?);
        Self::new(Engine::Sqlite, writer, readers).migrated(opening).await
    }

    async fn open_postgres(url: &str, opening: Opening) -> Result<Self, sqlx::error::BoxDynError> {
        let has_schema = "SELECT COUNT(to_regclass('_sqlx_migrations'))";
        let checking = require_known_schema(url, has_schema, opening);
        tokio::time::timeout(4 * CONNECTION_WAIT, checking)
            .await
            .or(Err("it does not answer"))??;
        // With `off`, a commit returns before it is on disk. And a server that vanishes within a
        // transaction must not keep a board locked.
        let settings = "SELECT set_config('synchronous_commit', 'on', false)
                        WHERE current_setting('synchronous_commit') = 'off';
                        SET idle_in_transaction_session_timeout = '30s'";
        let (writer, readers) = (pool(url, 4, settings)?, pool(url, 6, settings)?);
        Self::new(Engine::Postgres, writer, readers).migrated(opening).await
    }

    async fn migrated(self, opening: Opening) -> Result<Self, sqlx::error::BoxDynError> {
        let spellings = if self.engine == Engine::Postgres { POSTGRES_SPELLINGS } else { &[] };
        let migration = |(&(name, sql), version): (&(&'static str, &str), i64)| {
            let sql =
                spellings.iter().fold(sql.to_owned(), |sql, (from, to)| sql.replace(from, to));
            let sql = AssertSqlSafe(sql).into_sql_str();
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        };
        if opening == Opening::CreateOrMigrate {
            let migrations = MIGRATIONS.iter().zip(1..).map(migration).collect();
            Migrator::with_migrations(migrations).run(&self.writer).await?;
        }
        Ok(self)
    }

    /// Writes a consistent copy to `file`, which must be new. Servers may go on writing meanwhile.
    pub async fn back_up(&self, file: &Path) -> Result<(), Error> {
        let refused = |cause: &dyn std::fmt::Display| {
            Error::Refused(format!("cannot back up to {}: {cause}", file.display()))
        };
        if self.engine == Engine::Postgres {
            return Err(refused(&"back up PostgreSQL with its own pg_dump, which also runs live"));
        }
        let path = std::path::absolute(file).map_err(|error| refused(&error))?;
        let name = path.to_str().ok_or_else(|| refused(&"the name is not UTF-8"))?;
        create_private(&path).map_err(|error| refused(&error))?;
        if let Err(error) = sqlx::query("VACUUM INTO $1").bind(name).execute(&self.readers).await {
            std::fs::remove_file(&path)?;
            return Err(refused(&error));
        }
        Ok(std::fs::OpenOptions::new().write(true).open(&path)?.sync_all()?)
    }
}

/// The database holds the server's secret, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

async fn require_known_schema(
    url: &str,
    has_schema: &'static str,
    opening: Opening,
) -> Result<(), sqlx::error::BoxDynError> {
    let mut connection = AnyConnection::connect(url).await?;
    let version: i64 = match sqlx::query_scalar(has_schema).fetch_one(&mut connection).await? {
        0_i64 => 0,
        _ => {
            let query =
                sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations");
            query.fetch_one(&mut connection).await?
        }
    };
    connection.close().await?;
    let known = MIGRATIONS.len() as i64;
    if version > known {
        let schemas = format!("it has schema {version}, and this release knows up to {known}");
        Err(format!("a newer release wrote it ({schemas}); update sameluck").into())
    } else if version < known && opening == Opening::AsItIs {
        Err("`sameluck serve` of this release has not set it up yet".into())
    } else {
        Ok(())
    }
}

/// A connection to PostgreSQL is tested before each use and replaced if dead, so it may restart.
fn pool(url: &str, connections: u32, settings: &'static str) -> sqlx::Result<AnyPool> {
    AnyPoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(!url.starts_with("sqlite:"))
        .acquire_timeout(CONNECTION_WAIT)
        .after_connect(move |connection, _| {
            Box::pin(async move { sqlx::Executor::execute(connection, settings).await.map(drop) })
        })
        .connect_lazy(url)
}
