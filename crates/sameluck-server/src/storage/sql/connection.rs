//! A borrowed connection, on which every statement has a time limit.

use std::time::Duration;

use deadpool::managed::Object;
use tokio::time::timeout;

use super::pool::{Link, Target};
use super::values::{Row, Statement};
use super::{ErrorKind, Result, Value, postgres};

/// For a statement's answer. It is longer than PostgreSQL keeps a silent client's locks.
const STATEMENT_TIME: Duration = Duration::from_secs(8);
/// A statement has a second more for so many bytes.
const BYTES_A_SECOND: usize = 1 << 20;

/// Dropping it rolls back its transaction.
pub(crate) struct Connection {
    /// Only `drop` takes it.
    slot: Option<Object<Target>>,
    is_in_transaction: bool,
    pub time_limit: Duration,
}

impl Connection {
    pub(super) fn new(slot: Object<Target>) -> Self {
        Self { slot: Some(slot), is_in_transaction: false, time_limit: STATEMENT_TIME }
    }

    pub async fn all<R: Row>(
        &mut self,
        statement: impl Into<Statement>,
        values: Vec<Value>,
    ) -> Result<Vec<R>> {
        let rows = self.send(statement.into(), Some(values)).await?;
        rows.into_iter().map(|row| R::take(&mut row.into_iter())).collect()
    }

    pub async fn first<R: Row>(
        &mut self,
        statement: impl Into<Statement>,
        values: Vec<Value>,
    ) -> Result<Option<R>> {
        Ok(self.all(statement, values).await?.into_iter().next())
    }

    pub async fn one<R: Row>(
        &mut self,
        statement: impl Into<Statement>,
        values: Vec<Value>,
    ) -> Result<R> {
        self.first(statement, values)
            .await?
            .ok_or_else(|| ErrorKind::Faulty.because("a row is missing"))
    }

    pub async fn run(&mut self, statement: impl Into<Statement>, values: Vec<Value>) -> Result<()> {
        self.send(statement.into(), Some(values)).await.map(drop)
    }

    /// Several statements, which may be slow.
    pub async fn run_script(&mut self, statements: impl Into<Statement>) -> Result<()> {
        self.send(statements.into(), None).await.map(drop)
    }

    pub async fn begin(mut self, statement: &'static str) -> Result<Self> {
        self.is_in_transaction = true;
        match self.slot.as_ref().and_then(|slot| slot.0.as_ref()) {
            Some(Link::Postgres(_)) => self.run_script(postgres::beginning(statement)).await?,
            _ => self.run(statement, Vec::new()).await?,
        }
        Ok(self)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.run("COMMIT", Vec::new()).await?;
        self.is_in_transaction = false;
        Ok(())
    }

    async fn send(
        &mut self,
        statement: Statement,
        values: Option<Vec<Value>>,
    ) -> Result<Vec<Vec<Value>>> {
        let lost = || ErrorKind::Unreachable.because("the connection is lost");
        let slot = self.slot.as_mut().ok_or_else(lost)?;
        let link = slot.0.take().ok_or_else(lost)?;
        let bytes: usize = values.iter().flatten().map(Value::bytes).sum();
        let time = self.time_limit + Duration::from_secs((bytes / BYTES_A_SECOND) as u64);
        let commits = statement == "COMMIT" || !self.is_in_transaction;
        let is_lone_write = !self.is_in_transaction && !is_query(&statement);
        let sending = async {
            match link {
                Link::Sqlite(link) => {
                    let (link, rows) = link.send(statement, values, commits).await?;
                    Ok((Link::Sqlite(link), rows))
                }
                Link::Postgres(link) => {
                    let rows = if is_lone_write {
                        link.send_alone(&statement, values).await
                    } else {
                        link.send(&statement, values).await
                    };
                    Ok((Link::Postgres(link), rows))
                }
            }
        };
        let silent = |_| {
            ErrorKind::Unreachable.because(format!("it gave no answer in {} s", time.as_secs()))
        };
        match timeout(time, sending).await.map_err(silent).flatten() {
            Ok((_, Err(error))) | Err(error) if error.kind == ErrorKind::Unreachable => {
                // After a failover, the idle connections lead to the same place.
                if let Some(pool) = Object::pool(slot) {
                    pool.retain(|_, _| false);
                }
                Err(error)
            }
            Ok((link, rows)) => {
                slot.0 = Some(link);
                rows
            }
            Err(error) => Err(error),
        }
    }
}

/// Whether a statement only reads. Any other is taken for a write, which is safe but slower.
fn is_query(statement: &str) -> bool {
    statement.starts_with("SELECT")
}

impl Drop for Connection {
    /// The rollback cannot wait for the next borrower, since the transaction holds locks.
    fn drop(&mut self) {
        let Some(mut slot) = self.slot.take() else { return };
        match slot.0.take() {
            Some(Link::Sqlite(link)) => slot.0 = link.roll_back().then_some(Link::Sqlite(link)),
            Some(Link::Postgres(link)) if self.is_in_transaction => {
                let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
                runtime.spawn(async move {
                    let ending = timeout(STATEMENT_TIME, link.send("ROLLBACK", None)).await;
                    slot.0 = matches!(ending, Ok(Ok(_))).then_some(Link::Postgres(link));
                });
            }
            link => slot.0 = link,
        }
    }
}
