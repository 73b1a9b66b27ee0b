//! What goes into a statement, and what comes out of a row.

use std::borrow::Cow;

use bytes::Bytes;
use jiff::Timestamp;

use super::{DatabaseError, ErrorKind, Result};
use crate::boards::{BoardPeriod, SortKey};

pub(super) type Statement = Cow<'static, str>;

pub(crate) enum Value {
    Null,
    Integer(i64),
    Text(String),
    Blob(Bytes),
}

impl Value {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Blob(blob) => blob.len(),
            _ => 0,
        }
    }
}

/// The values of `$1`, `$2` and so on.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::storage::sql::Value::from($value)),*] };
}
pub(crate) use values;

/// The text `(…), (…)` and its values. A few rows go as values, so that the statement stays compiled.
/// Binding many is slower than writing them out, which is safe for whole numbers.
pub(crate) fn rows_of<const WIDTH: usize>(
    rows: impl Iterator<Item = [i64; WIDTH]>,
) -> (String, Vec<Value>) {
    const BOUND_ROWS: usize = 12;
    let rows = Vec::from_iter(rows);
    let mut values = Vec::new();
    let mut cell = |number: i64| {
        if rows.len() > BOUND_ROWS {
            return number.to_string();
        }
        values.push(number.into());
        format!("${}", values.len())
    };
    let text =
        Vec::from_iter(rows.iter().map(|row| format!("({})", row.map(&mut cell).join(", "))))
            .join(", ");
    (text, values)
}

fn unexpected() -> DatabaseError {
    ErrorKind::Faulty.because("a column holds a value of the wrong kind")
}

pub(crate) trait Column: Sized {
    fn read(value: Value) -> Option<Self>;
}

macro_rules! stored_as {
    ($($type:ty: $variant:ident, $write:expr, $read:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant($write(value))
            }
        }

        impl Column for $type {
            fn read(value: Value) -> Option<Self> {
                let Value::$variant(stored) = value else { return None };
                $read(stored)
            }
        }
    )*};
}

stored_as! {
    i64: Integer, i64::from, Some;
    u32: Integer, i64::from, |number: i64| number.try_into().ok();
    bool: Integer, i64::from, |number| Some(number != 0);
    String: Text, String::from, Some;
    BoardPeriod: Text, |name: BoardPeriod| name.to_string(), |text: String| BoardPeriod::parse(&text).ok();
    Timestamp: Text, |time: Timestamp| time.to_string(), |text: String| text.parse().ok();
    Bytes: Blob, Bytes::from, Some;
    Vec<u8>: Blob, Bytes::from, |blob: Bytes| Some(blob.into());
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl<T: Column> Column for Option<T> {
    fn read(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::read(value).map(Some),
        }
    }
}

/// A column, or a tuple of them.
pub(crate) trait Row: Sized {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Result<Self>;
}

impl<T: Column> Row for T {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Result<Self> {
        columns.next().and_then(T::read).ok_or_else(unexpected)
    }
}

impl Row for SortKey {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Result<Self> {
        Ok(Self { score_key: Row::take(columns)?, tiebreak: Row::take(columns)? })
    }
}

macro_rules! tuples_up_to {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Row, $($rest: Row),+> Row for ($first, $($rest),+) {
            fn take(columns: &mut impl Iterator<Item = Value>) -> Result<Self> {
                Ok(($first::take(columns)?, $($rest::take(columns)?),+))
            }
        }
        tuples_up_to!($($rest)+);
    };
}
tuples_up_to!(A B C D E F G H I J K L);
