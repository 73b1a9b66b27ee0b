//! An empty database of either kind.

use std::io::Write;
use std::sync::Once;

use rusqlite::fallible_iterator::FallibleIterator;
use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};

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
        if let Some(path) = self.url.strip_prefix("sqlite:") {
            let (path, _options) = path.split_once('?').unwrap_or((path, ""));
            return in_sqlite(path, statements).unwrap();
        }
        let (client, talk) = tokio_postgres::connect(&self.url, NoTls).await.unwrap();
        tokio::spawn(talk);
        let first_column = |message| match message {
            SimpleQueryMessage::Row(row) => Some(row.get(0).unwrap().to_owned()),
            _ => None,
        };
        client
            .simple_query(statements)
            .await
            .unwrap()
            .into_iter()
            .filter_map(first_column)
            .collect()
    }
}

fn in_sqlite(path: &str, statements: &str) -> rusqlite::Result<Vec<String>> {
    let connection = rusqlite::Connection::open(path)?;
    let mut batch = rusqlite::Batch::new(&connection, statements);
    let mut column = Vec::new();
    while let Some(mut statement) = batch.next()? {
        for text in statement.query_map([], |row| row.get(0))? {
            column.push(text?);
        }
    }
    Ok(column)
}
