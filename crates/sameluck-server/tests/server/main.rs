//! The server, through its routes. The storage suite runs on SQLite and on PostgreSQL.

mod accounts;
mod api;
mod changes;
mod copying;
mod days;
mod dealt;
mod disk;
mod limits;
mod long_runs;
mod patch_day;
mod periods;
mod private;
mod queue;
mod readers;
mod releases;
mod removal;
mod rows;
mod secrecy;
mod storage;
#[path = "../support/mod.rs"]
mod support;
mod tickets;
mod two_servers;
mod uploads;
mod versions;

/// Runs each `async fn(Database)` on both kinds of database.
#[macro_export]
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test($crate::support::Database::sqlite()).await;
            }

            #[tokio::test]
            async fn postgres() {
                if let Some(database) = $crate::support::Database::postgres().await {
                    super::$test(database).await;
                }
            }
        }
    )+};
}
