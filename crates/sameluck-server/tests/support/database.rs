//! An empty database of either kind.

use std::io::Write;
use std::sync::Once;

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Row};
use tempfile::TempDir;

pub struct Database {
    pub url: String,
    pub folder: TempDir,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { url: format!("sqlite:{}", folder.path().join("scores.db").display()), folder }
    }

    /// A new schema in the PostgreSQL that `scripts/test` has started.
    pub async fn postgres() -> Option<Self> {
        let Ok(url) = std::env::var("SAMELUCK_TEST_POSTGRES") else {
            let notice = "no PostgreSQL: run scripts/test, or set SAMELUCK_TEST_POSTGRES to the \
                          URL that `scripts/postgres start DIR` prints";
            assert!(std::env::var_os("CI").is_none(), "{notice}");
            // Written past the harness, which hides what a passing test prints.
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                let _ =
                    writeln!(std::io::stderr(), "\n*** SKIPPING EVERY postgres TEST; {notice} ***");
            });
            return None;
        };
        let schema = format!("test_{}", sameluck_rng::fresh_seed().unwrap());
        let url = format!("{url}?options=-csearch_path%3D{schema}");
        let database = Self { url, folder: tempfile::tempdir().unwrap() };
        database.sql(&format!("CREATE SCHEMA {schema}")).await;
        Some(database)
    }

    /// Runs statements behind the server's back, and gives the first column as text.
    pub async fn sql(&self, statements: &str) -> Vec<String> {
        sqlx::any::install_default_drivers();
        let mut connection = AnyConnection::connect(&self.url).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(statements)).fetch_all(&mut connection).await;
        connection.close().await.unwrap();
        rows.unwrap().iter().map(|row| row.get(0)).collect()
    }
}
