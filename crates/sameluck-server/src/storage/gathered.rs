//! Counts of verdicts that are still to be written.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use jiff::civil::Date;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    pub day: Date,
    pub game: String,
    pub version: u32,
    pub verdict: &'static str,
}

#[derive(Default)]
pub(super) struct Gathered(Mutex<BTreeMap<Kind, i64>>);

impl Gathered {
    /// Gives whether this is the first since the counts were last taken.
    pub fn add(&self, kind: Kind) -> bool {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_first = counts.is_empty();
        *counts.entry(kind).or_default() += 1;
        is_first
    }

    pub fn take(&self) -> BTreeMap<Kind, i64> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
