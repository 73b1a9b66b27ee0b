//! A connection to PostgreSQL.

use std::error::Error;
use std::time::Duration;

use bytes::BytesMut;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{DatabaseError, ErrorKind, Result, Value, postgres_tls, postgres_url};

/// Each transaction makes these settings for itself. Behind a pooler, a session's settings would
/// leak to other clients, and be missing from our next transaction.
///
/// With `synchronous_commit` off, a commit returns before it is on disk. A client that falls silent
/// must not keep a board locked, and one that has given up must not go on waiting for a lock.
const SETTINGS: &str = "
    SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL lock_timeout = '7s';
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

/// The script that opens a transaction with the statement `begin`.
pub(super) fn beginning(begin: &str) -> String {
    format!("{begin}; {SETTINGS}")
}

pub(crate) struct Server {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Server {
    /// The error never repeats the URL, which may hold a password.
    pub fn at(url: &str) -> std::result::Result<Self, String> {
        let mut parameters = postgres_url::parameters(url, |name| std::env::var(name).ok())?;
        let tls = MakeRustlsConnect::new(postgres_tls::take_settings(&mut parameters)?);
        Ok(Self { config: postgres_url::config(parameters)?, tls })
    }

    pub(super) async fn connect(&self, usual_wait: Duration) -> Result<Link> {
        let hosts = self.config.get_hosts().len().max(1) as u32;
        let mut config = self.config.clone();
        let each = config.get_connect_timeout().copied().unwrap_or(usual_wait);
        let connecting = async {
            let (client, talk) = config.connect_timeout(each).connect(self.tls.clone()).await?;
            let mut socket = JoinSet::new();
            socket.spawn(talk);
            Ok::<_, tokio_postgres::Error>(Link { client, _socket: socket })
        };
        let connected = timeout(each * hosts, connecting).await;
        let connected =
            connected.map_err(|_| ErrorKind::Unreachable.because("it does not answer"))?;
        connected.map_err(|error| ErrorKind::Unreachable.because(DatabaseError::from(error)))
    }
}

pub(super) struct Link {
    client: Client,
    /// Dropping it closes the socket at once, without the farewell that a silent peer never takes.
    _socket: JoinSet<std::result::Result<(), tokio_postgres::Error>>,
}

impl Link {
    pub fn is_closed(&self) -> bool {
        self.client.is_closed()
    }

    /// Sends a write that is a transaction by itself, and so needs the settings of one.
    pub async fn send_alone(
        &self,
        statement: &str,
        values: Option<Vec<Value>>,
    ) -> Result<Vec<Vec<Value>>> {
        self.client.batch_execute(&beginning("BEGIN")).await?;
        let rows = self.send(statement, values).await;
        // After a statement that failed, this rolls back.
        let ending = self.client.batch_execute("END").await;
        let rows = rows?;
        ending?;
        Ok(rows)
    }

    /// Without `values`, the statement is a script.
    pub async fn send(
        &self,
        statement: &str,
        values: Option<Vec<Value>>,
    ) -> Result<Vec<Vec<Value>>> {
        let Some(values) = values else {
            return Ok(self.client.batch_execute(statement).await.map(|()| Vec::new())?);
        };
        let kind = |value: &Value| match value {
            Value::Null => Type::UNKNOWN,
            Value::Integer(_) => Type::INT8,
            Value::Text(_) => Type::TEXT,
            Value::Blob(_) => Type::BYTEA,
        };
        let typed =
            Vec::from_iter(values.iter().map(|value| (value as &(dyn ToSql + Sync), kind(value))));
        let rows = self.client.query_typed(statement, &typed).await?.into_iter();
        rows.map(|row| (0..row.len()).map(|column| Ok(row.try_get(column)?)).collect()).collect()
    }
}

type Conversion<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// It shows nothing, since a value may be a secret.
impl std::fmt::Debug for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Value")
    }
}

impl ToSql for Value {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Conversion<IsNull> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) => number.to_sql(kind, out),
            Self::Text(text) => text.to_sql(kind, out),
            Self::Blob(blob) => (&blob[..]).to_sql(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Conversion<Self> {
        Ok(match *kind {
            Type::INT8 => Self::Integer(i64::from_sql(kind, raw)?),
            Type::INT4 => Self::Integer(i32::from_sql(kind, raw)?.into()),
            Type::BOOL => Self::Integer(bool::from_sql(kind, raw)?.into()),
            Type::TEXT => Self::Text(String::from_sql(kind, raw)?),
            _ => Self::Blob(raw.to_vec().into()),
        })
    }

    fn from_sql_null(_: &Type) -> Conversion<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

impl From<tokio_postgres::Error> for DatabaseError {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(said) = error.as_db_error() else {
            let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
            return ErrorKind::Unreachable.because(format!("{error}{cause}"));
        };
        // The first two characters are the class, in appendix A of PostgreSQL's manual.
        let kind = match (said.code(), said.code().code().get(..2).unwrap_or_default()) {
            (&SqlState::DISK_FULL, _) => ErrorKind::Full,
            (&SqlState::FOREIGN_KEY_VIOLATION, _) => ErrorKind::Gone,
            (_, "40" | "55") => ErrorKind::Busy,
            (_, "08" | "25" | "53" | "57" | "58") => ErrorKind::Unreachable,
            _ => ErrorKind::Faulty,
        };
        // Its detail is left out, since that can quote a row.
        kind.because(said.message())
    }
}
