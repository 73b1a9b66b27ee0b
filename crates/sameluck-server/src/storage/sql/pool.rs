//! Where connections come from, and which of them may be used again.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use deadpool::Runtime;
use deadpool::managed::{self, Metrics, PoolError, QueueMode, RecycleError, RecycleResult};

use super::{Connection, DatabaseError, ErrorKind, Result, postgres, sqlite};

/// How long to wait for a free connection, and then as long again to open a new one.
const CONNECTION_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) enum Target {
    Sqlite { path: PathBuf, is_writer: bool },
    Postgres(Arc<postgres::Server>),
}

pub(super) enum Link {
    Sqlite(sqlite::Link),
    Postgres(postgres::Link),
}

/// A place in the pool. Its link is taken out while a statement runs, so a statement that is
/// cancelled or gets no answer closes the link, and the pool opens another.
pub(crate) struct Slot(pub(super) Option<Link>);

impl managed::Manager for Target {
    type Type = Slot;
    type Error = DatabaseError;

    async fn create(&self) -> Result<Slot> {
        let link = match self {
            Self::Sqlite { path, is_writer } => Link::Sqlite(sqlite::Link::open(path, *is_writer)?),
            Self::Postgres(server) => Link::Postgres(server.connect(CONNECTION_WAIT).await?),
        };
        Ok(Slot(Some(link)))
    }

    async fn recycle(&self, slot: &mut Slot, _: &Metrics) -> RecycleResult<DatabaseError> {
        match &slot.0 {
            Some(Link::Sqlite(_)) => Ok(()),
            Some(Link::Postgres(link)) if !link.is_closed() => Ok(()),
            _ => Err(RecycleError::message("the connection is lost")),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Pool(managed::Pool<Target>);

impl Pool {
    pub fn new(target: Target, connections: usize) -> Self {
        let builder = managed::Pool::builder(target)
            .max_size(connections)
            .wait_timeout(Some(CONNECTION_WAIT))
            // The connection that was used last has the statements ready.
            .queue_mode(QueueMode::Lifo)
            .runtime(Runtime::Tokio1);
        Self(builder.build().expect("a pool with a runtime may have timeouts"))
    }

    pub fn target(&self) -> &Target {
        self.0.manager()
    }

    pub async fn connection(&self) -> Result<Connection> {
        self.0.get().await.map(Connection::new).map_err(|error| match error {
            PoolError::Backend(error) => error,
            PoolError::Timeout(_) => ErrorKind::Busy.because("no connection came free in time"),
            _ => ErrorKind::Unreachable.because("it has been closed"),
        })
    }

    pub fn close(&self) {
        self.0.close();
    }
}
