//! One way to send SQL to SQLite and to PostgreSQL, in which every wait has a limit.

mod connection;
mod pool;
mod postgres;
mod postgres_tls;
mod postgres_url;
mod sqlite;
mod values;

pub(super) use connection::Connection;
pub(super) use pool::{Pool, Target};
pub(super) use postgres::Server;
pub(super) use sqlite::{create_private, path_of};
pub(super) use values::{Value, rows_of, values};

pub(crate) type Result<T> = std::result::Result<T, DatabaseError>;

/// Whether a write that fails this way was stored is not known.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct DatabaseError {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ErrorKind {
    /// Others hold the locks or the connections.
    Busy,
    /// The connection is lost or silent, or leads to a database that takes no writes.
    Unreachable,
    Full,
    /// A row names one that another request has just removed.
    Gone,
    /// Trying again will not help.
    Faulty,
}

impl ErrorKind {
    pub fn because(self, message: impl ToString) -> DatabaseError {
        DatabaseError { kind: self, message: message.to_string() }
    }
}
