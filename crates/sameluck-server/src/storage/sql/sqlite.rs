//! A connection to SQLite. A statement takes microseconds, so it runs on the caller's thread. Only
//! what waits for the disk goes to another.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{ErrorCode, OpenFlags};

use super::values::Statement;
use super::{DatabaseError, ErrorKind, Result, Value};

const SLOW_BYTES: usize = 256 << 10;
/// Between tries at a lock that another process holds.
const LOCK_PAUSE: Duration = Duration::from_millis(2);

type Rows = Result<Vec<Vec<Value>>>;

pub(super) struct Link {
    connection: rusqlite::Connection,
    is_writer: bool,
    is_set_up: bool,
}

impl Link {
    pub fn open(path: &Path, is_writer: bool) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = rusqlite::Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.set_prepared_statement_cache_capacity(128);
        Ok(Self { connection, is_writer, is_set_up: !is_writer })
    }

    /// Without `values`, the statement is a script. The caller limits the wait for a lock.
    pub async fn send(
        mut self,
        mut statement: Statement,
        mut values: Option<Vec<Value>>,
        commits: bool,
    ) -> Result<(Self, Rows)> {
        let is_slow = (self.is_writer && commits)
            || values.as_ref().is_none_or(|values| values.iter().any(|it| it.bytes() > SLOW_BYTES));
        loop {
            let trying = move || {
                let rows = self.try_once(&statement, values.as_deref());
                (self, statement, values, rows)
            };
            let rows;
            (self, statement, values, rows) = if is_slow {
                let tried = tokio::task::spawn_blocking(trying).await;
                tried.map_err(|error| ErrorKind::Unreachable.because(error))?
            } else {
                trying()
            };
            match rows {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                    tokio::time::sleep(LOCK_PAUSE).await;
                }
                rows => return Ok((self, rows.map_err(DatabaseError::from))),
            }
        }
    }

    fn try_once(
        &mut self,
        statement: &Statement,
        values: Option<&[Value]>,
    ) -> rusqlite::Result<Vec<Vec<Value>>> {
        if !self.is_set_up {
            // Without `secure_delete`, an erased player's name would stay in the file's free space.
            self.connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                 PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
            )?;
            self.is_set_up = true;
        }
        match (statement, values) {
            (_, None) => self.connection.execute_batch(statement).map(|()| Vec::new()),
            // Its values are in its text, which will not come again.
            (Statement::Owned(text), Some([])) => query(&mut self.connection.prepare(text)?, &[]),
            (text, Some(values)) => query(&mut *self.connection.prepare_cached(text)?, values),
        }
    }

    /// Whether no transaction is open afterwards.
    pub fn roll_back(&self) -> bool {
        self.connection.is_autocommit() || self.connection.execute_batch("ROLLBACK").is_ok()
    }
}

fn query(
    statement: &mut rusqlite::Statement,
    values: &[Value],
) -> rusqlite::Result<Vec<Vec<Value>>> {
    // To SQLite, `$2` is a name, and its position is where it first appears.
    for position in 1..=statement.parameter_count() {
        let number =
            statement.parameter_name(position).and_then(|name| name[1..].parse::<usize>().ok());
        match &values[number.unwrap_or(position) - 1] {
            Value::Null => statement.raw_bind_parameter(position, rusqlite::types::Null),
            Value::Integer(number) => statement.raw_bind_parameter(position, number),
            Value::Text(text) => statement.raw_bind_parameter(position, text),
            Value::Blob(blob) => statement.raw_bind_parameter(position, &blob[..]),
        }?;
    }
    let width = statement.column_count();
    let read = |row: &rusqlite::Row, column| {
        Ok(match row.get_ref(column)? {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => Value::Integer(number),
            ValueRef::Blob(blob) => Value::Blob(blob.to_vec().into()),
            _ => Value::Text(row.get(column)?),
        })
    };
    statement
        .raw_query()
        .mapped(|row| (0..width).map(|column| read(row, column)).collect())
        .collect()
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        let kind = match error.sqlite_error_code() {
            // A quota or a limit on the file's size shows as an I/O error.
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => ErrorKind::Full,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::OutOfMemory) => {
                ErrorKind::Unreachable
            }
            Some(ErrorCode::DatabaseLocked | ErrorCode::FileLockingProtocolFailed) => {
                ErrorKind::Busy
            }
            _ if error.sqlite_error().is_some_and(|it| {
                it.extended_code == rusqlite::ffi::SQLITE_CONSTRAINT_FOREIGNKEY
            }) =>
            {
                ErrorKind::Gone
            }
            _ => ErrorKind::Faulty,
        };
        kind.because(error)
    }
}

/// The file that follows `sqlite:`, and whether it may be made. Other tools take options there.
pub(crate) fn path_of(text: &str) -> std::result::Result<(PathBuf, bool), String> {
    let has_options = |(_, options): &(&str, &str)| options.contains('=');
    // Release 0.1.0 took the options as part of the name, and that file has the scores.
    let (path, options) = text
        .split_once('?')
        .filter(has_options)
        .filter(|_| !Path::new(text).exists())
        .unwrap_or((text, ""));
    let mut may_create = true;
    for option in options.split('&').filter(|option| !option.is_empty()) {
        match option {
            "mode=rwc" | "cache=private" => {}
            "mode=rw" => may_create = false,
            _ => {
                return Err(format!(
                    "the option {option} is not supported; give only the file, as in sqlite:{path}"
                ));
            }
        }
    }
    if path.is_empty() || path == ":memory:" {
        return Err("scores need a file: give sqlite:PATH, such as sqlite:scores.db".to_owned());
    }
    // A relative name that starts with `file:` would be read as a URI.
    Ok((std::path::absolute(path).map_err(|error| error.to_string())?, may_create))
}

/// The database holds the server's secret, so only its owner may read it.
pub(crate) fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path).map(drop)
}
