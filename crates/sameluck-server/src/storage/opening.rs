//! Opens and migrates a database.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use sha2::{Digest, Sha384};

use super::sql::{self, Connection, ErrorKind, Pool, Result, Target, values};
use super::{SCHEMA, Store};
use crate::Error;

/// One step from a schema to the next, in the SQL of each database.
struct Migration {
    name: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

macro_rules! migration {
    ($name:literal, $file:literal) => {
        Migration {
            name: $name,
            sqlite: include_str!(concat!("../../migrations/sqlite/", $file)),
            postgres: include_str!(concat!("../../migrations/postgres/", $file)),
        }
    };
}

/// A released migration never changes, not even in a comment, since databases record its checksum.
const MIGRATIONS: &[Migration] = &[
    migration!("daily boards", "0001_daily_boards.sql"),
    migration!("queue", "0002_queue.sql"),
    migration!("boards", "0003_boards.sql"),
    migration!("bounds", "0004_bounds.sql"),
    migration!("operators", "0005_operators.sql"),
    migration!("assets", "0006_assets.sql"),
];

const MIGRATED_BY_ANOTHER: &str = "a newer release has migrated the database, so this process no \
    longer uses it; update sameluck here too";

const MIGRATION_TIME: Duration = Duration::from_mins(30);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    CreateOrMigrate,
    /// A mistyped path makes no file.
    Migrate,
    /// For operators' commands, so that a backup can come before an update.
    AsItIs,
}

impl Store {
    pub async fn open(url: &str, opening: Opening) -> std::result::Result<Self, Error> {
        // The URL is never repeated, since it may hold a password.
        let path = url.strip_prefix("sqlite:").map(|path| path.strip_prefix("//").unwrap_or(path));
        let (name, pools) = match path {
            Some(path) => (format!("the database {path}"), sqlite_pools(path, opening)),
            None if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                let target = sql::Server::at(url).map(|server| Target::Postgres(Arc::new(server)));
                let pools =
                    target.map(|target| (Pool::new(target.clone(), 4), Pool::new(target, 6)));
                ("the PostgreSQL database".to_owned(), pools)
            }
            None => {
                let forms = "sqlite:PATH, such as sqlite:scores.db, or postgres://USER@HOST/NAME";
                return Err(Error::Refused(format!("give the database as {forms}")));
            }
        };
        let refused = |cause: String| Error::Refused(format!("cannot open {name}: {cause}"));
        let (writer, readers) = pools.map_err(refused)?;
        let store = Self {
            writer,
            readers,
            health: Arc::default(),
            schema: Arc::default(),
            gathered: Arc::default(),
        };
        store.prepare(opening).await.map_err(|error| refused(error.message))?;
        Ok(store)
    }

    async fn prepare(&self, opening: Opening) -> Result<()> {
        // A reader looks first, since even choosing SQLite's journal mode writes.
        let schema = self.read_schema(&mut self.reading().await?).await?;
        self.schema.store(schema, Ordering::Relaxed);
        match opening {
            Opening::AsItIs if schema == 0 => {
                Err(ErrorKind::Faulty.because("`sameluck serve` has not set it up yet"))
            }
            Opening::AsItIs => Ok(()),
            _ => self.migrate().await,
        }
    }

    pub fn is_migrated(&self) -> bool {
        self.has_schema(MIGRATIONS.len())
    }

    /// Whether the database has had the migration of this number. An operator may have opened an
    /// older database as it is.
    pub fn has_schema(&self, number: usize) -> bool {
        self.schema.load(Ordering::Relaxed) >= number
    }

    /// Fails if a newer release has migrated the database since this process opened it.
    pub async fn watch_schema(&self) -> Result<()> {
        let schema = self.reading().await?.one(format!("SELECT {SCHEMA}"), values![]).await?;
        self.note_schema(schema)
    }

    pub(super) fn note_schema(&self, schema: u32) -> Result<()> {
        let schema = schema as usize;
        if schema > MIGRATIONS.len() && self.schema.swap(schema, Ordering::Relaxed) != schema {
            tracing::error!(schema, "{MIGRATED_BY_ANOTHER}");
        }
        self.require_known_schema()
    }

    /// What this release would write could break the promises of the newer one.
    pub(super) fn require_known_schema(&self) -> Result<()> {
        if self.schema.load(Ordering::Relaxed) > MIGRATIONS.len() {
            return Err(ErrorKind::Unreachable.because(MIGRATED_BY_ANOTHER));
        }
        Ok(())
    }

    /// The column `tiebreak`, or what stands in for it.
    pub(super) fn tiebreak_column(&self) -> &'static str {
        if self.has_schema(3) { "tiebreak" } else { "(0 - 9007199254740992)" }
    }

    /// All in one transaction, so that a kill leaves the database as it was.
    pub async fn migrate(&self) -> Result<()> {
        if self.is_migrated() {
            return Ok(());
        }
        let mut transaction = self.begin_writing().await?;
        transaction.time_limit = MIGRATION_TIME;
        if self.is_postgres() {
            let one_at_a_time = "SET LOCAL lock_timeout = '50s';
                SELECT pg_advisory_xact_lock(hashtext('sameluck ' || COALESCE(current_schema(), '')))";
            transaction.run_script(one_at_a_time).await?;
        }
        transaction.run_script(self.ledger()).await?;
        let done = self.read_schema(&mut transaction).await?;
        for (migration, version) in MIGRATIONS.iter().zip(1_i64..).skip(done) {
            let statements = self.statements_of(migration);
            let entry = values![version, migration.name, Sha384::digest(statements).to_vec()];
            transaction.run_script(statements).await?;
            let statement = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                             VALUES ($1, $2, TRUE, $3, 0)";
            transaction.run(statement, entry).await?;
        }
        transaction.commit().await?;
        self.schema.store(MIGRATIONS.len(), Ordering::Relaxed);
        Ok(())
    }

    fn statements_of(&self, migration: &Migration) -> &'static str {
        if self.is_postgres() { migration.postgres } else { migration.sqlite }
    }

    /// Makes the table of migrations. It has the name and the columns that every release reads, so
    /// that an older one can tell that the database is too new for it.
    fn ledger(&self) -> String {
        let bytes = if self.is_postgres() { "BYTEA" } else { "BLOB" };
        format!(
            "CREATE TABLE IF NOT EXISTS _sqlx_migrations (
                version BIGINT PRIMARY KEY, description TEXT NOT NULL,
                installed_on TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP, success BOOLEAN NOT NULL,
                checksum {bytes} NOT NULL, execution_time BIGINT NOT NULL)"
        )
    }

    /// How many migrations the database has had.
    async fn read_schema(&self, database: &mut Connection) -> Result<usize> {
        let has_ledger = if self.is_postgres() {
            "SELECT COUNT(to_regclass('_sqlx_migrations'))"
        } else {
            "SELECT COUNT(*) FROM sqlite_master WHERE name = '_sqlx_migrations'"
        };
        if !database.one::<bool>(has_ledger, values![]).await? {
            return Ok(0);
        }
        let statement = "SELECT version, checksum FROM _sqlx_migrations ORDER BY version";
        let done: Vec<(i64, Vec<u8>)> = database.all(statement, values![]).await?;
        let known = MIGRATIONS.len();
        if let Some((version, _)) = done.last().filter(|last| last.0 > known as i64) {
            let schemas = format!("it has schema {version}, and this release knows up to {known}");
            return Err(ErrorKind::Faulty
                .because(format!("a newer release wrote it ({schemas}); update sameluck")));
        }
        let ours = MIGRATIONS.iter().map(|migration| Sha384::digest(self.statements_of(migration)));
        if !done.iter().zip(ours).all(|((_, checksum), ours)| *checksum == ours[..]) {
            return Err(ErrorKind::Faulty
                .because("another program has set it up; give sameluck a database of its own"));
        }
        Ok(done.len())
    }
}

fn sqlite_pools(text: &str, opening: Opening) -> std::result::Result<(Pool, Pool), String> {
    let (path, may_create) = sql::path_of(text)?;
    if !path.exists() {
        if !may_create || opening != Opening::CreateOrMigrate {
            return Err("there is no such file".to_owned());
        }
        sql::create_private(&path).map_err(|error| error.to_string())?;
    }
    let pool = |is_writer, size| Pool::new(Target::Sqlite { path: path.clone(), is_writer }, size);
    Ok((pool(true, 1), pool(false, 4)))
}
