//! Connections that are lent out, and thrown away when they fall silent.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::values::{Row, Statement};
use super::{ErrorKind, Result, Value, postgres, sqlite};

/// How long to wait for a free connection, and then as long again to open a new one.
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
/// For a statement's answer. It is longer than PostgreSQL keeps a silent client's locks.
const STATEMENT_TIME: Duration = Duration::from_secs(8);
/// A statement has a second more for so many bytes.
const BYTES_A_SECOND: usize = 1 << 20;

#[derive(Clone)]
pub(crate) enum Target {
    Sqlite { path: PathBuf, is_writer: bool },
    Postgres(Arc<postgres::Server>),
}

enum Link {
    Sqlite(sqlite::Link),
    Postgres(postgres::Link),
}

#[derive(Clone)]
pub(crate) struct Pool {
    pub target: Target,
    idle: Arc<Mutex<Vec<Link>>>,
    turns: Arc<Semaphore>,
}

impl Pool {
    pub fn new(target: Target, connections: usize) -> Self {
        Self { target, idle: Arc::default(), turns: Arc::new(Semaphore::new(connections)) }
    }

    pub async fn connection(&self) -> Result<Connection> {
        let turn = timeout(CONNECTION_WAIT, self.turns.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| ErrorKind::Busy.because("no connection came free in time"))?;
        let turn = turn.map_err(|_| ErrorKind::Unreachable.because("it has been closed"))?;
        let is_alive = |link: &Link| !matches!(link, Link::Postgres(link) if link.is_closed());
        let kept = std::iter::from_fn(|| self.idle().pop()).find(is_alive);
        let link = match (kept, &self.target) {
            (Some(link), _) => link,
            (None, Target::Sqlite { path, is_writer }) => {
                Link::Sqlite(sqlite::Link::open(path, *is_writer)?)
            }
            (None, Target::Postgres(server)) => {
                Link::Postgres(server.connect(CONNECTION_WAIT).await?)
            }
        };
        let loan = Some(Loan { link, pool: self.clone(), _turn: turn });
        Ok(Connection { loan, is_in_transaction: false, time_limit: STATEMENT_TIME })
    }

    pub fn close(&self) {
        self.turns.close();
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Link>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Loan {
    link: Link,
    pool: Pool,
    _turn: OwnedSemaphorePermit,
}

/// Dropping it rolls back its transaction.
pub(crate) struct Connection {
    /// It is taken out while a statement runs, so a cancelled or unanswered one closes the connection.
    loan: Option<Loan>,
    is_in_transaction: bool,
    pub time_limit: Duration,
}

impl Connection {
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
        match self.loan.as_ref().map(|loan| &loan.link) {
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
        let loan = self
            .loan
            .take()
            .ok_or_else(|| ErrorKind::Unreachable.because("the connection is lost"))?;
        let Loan { link, pool, _turn } = loan;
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
                // After a failover, the others lead to the same place.
                pool.idle().clear();
                Err(error)
            }
            Ok((link, rows)) => {
                self.loan = Some(Loan { link, pool, _turn });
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
    fn drop(&mut self) {
        let Some(loan) = self.loan.take() else { return };
        let is_clean = match &loan.link {
            Link::Sqlite(link) => link.roll_back(),
            Link::Postgres(_) => !self.is_in_transaction,
        };
        if is_clean && !loan.pool.turns.is_closed() {
            loan.pool.idle().push(loan.link);
        } else if let (Link::Postgres(_), Ok(runtime)) =
            (&loan.link, tokio::runtime::Handle::try_current())
            && !is_clean
        {
            runtime.spawn(async move {
                let mut rest =
                    Self { loan: Some(loan), is_in_transaction: true, time_limit: STATEMENT_TIME };
                match rest.run("ROLLBACK", Vec::new()).await {
                    Ok(()) => rest.is_in_transaction = false,
                    Err(_) => drop(rest.loan.take()),
                }
            });
        }
    }
}
