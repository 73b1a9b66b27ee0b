//! What a live state holds, and its JSON does not.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A part of the live state that saving and loading would change. A path reads `state.deck[3]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Unsaved {
    /// A value that JSON cannot hold.
    Value {
        /// Where it is.
        path: String,
        /// What it is, such as `NaN` or `a Map`.
        value: String,
    },
    /// One object in two places, which comes back as two objects.
    Shared {
        /// The later place.
        path: String,
        /// The first place.
        other: String,
    },
    /// A Rust float that is not finite, whose `null` would fail to load.
    Unloadable {
        /// Where it is.
        path: String,
        /// `NaN`, `inf` or `-inf`.
        number: String,
    },
}

impl fmt::Display for Unsaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { path, value } | Self::Unloadable { path, number: value } => {
                write!(f, "{path} is {value}")
            }
            Self::Shared { path, other } => write!(f, "{path} is also {other}"),
        }
    }
}
