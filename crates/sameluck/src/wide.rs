//! Whole numbers that stay exact beyond 2⁵³, such as bitboards and hashes.
//!
//! A JSON number is an `f64` in replays, digests, views, events and the page. These are written as
//! text instead, which a page reads with `BigInt(text)`.
//!
//! ```
//! use sameluck::{Json, Wide};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Position {
//!     #[serde(with = "sameluck::wide")]
//!     pawns: u64,
//!     seen: Vec<Wide<u64>>,
//! }
//!
//! let json = Json::of(&Position { pawns: 1 << 63, seen: vec![Wide(7)] })?;
//! assert_eq!(json.as_str(), r#"{"pawns":"9223372036854775808","seen":["7"]}"#);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A whole number whose JSON is its digits as text. For a field, [`wide`](self) does the same.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent, bound(serialize = "T: Display", deserialize = "T: FromStr"))]
pub struct Wide<T>(#[serde(with = "self")] pub T);

impl<T> Deref for Wide<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Wide<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Writes the digits as text.
pub fn serialize<S: Serializer>(number: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// Reads text, or a number, so that saves from before the field was wide still open.
pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr>(deserializer: D) -> Result<T, D::Error> {
    let digits = Digits(PhantomData);
    // A format such as bincode cannot say what comes next.
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(digits)
    } else {
        deserializer.deserialize_str(digits)
    }
}

struct Digits<T>(PhantomData<T>);

impl<T: FromStr> Visitor<'_> for Digits<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the digits of a {}", std::any::type_name::<T>())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}
