//! Finds the seeds whose first draws are the ones that you name.
//!
//! `mulberry32` and `arduino` are seeded by one 32-bit word, so every seed can be tried. Parse a
//! [`Wanted`] for each of the first draws, in order, from text such as `int:1:100=37` or
//! `shuffle:3=[2,0,1]`, and make a [`Search`] of them. [`Search::seeds_in`] tries a range on this
//! thread. [`Search::sweep`] uses several threads, reports as it goes, and can stop early.
//!
//! ```
//! use std::num::NonZeroUsize;
//! use std::ops::ControlFlow;
//!
//! use sameluck_rng::Kind;
//! use sameluck_search::Search;
//!
//! let search = Search::new(Kind::Mulberry32, &["int:1:100=37".parse()?])?;
//! assert_eq!(search.seeds_in(4700..=4720), [4711]);
//!
//! let first = search.sweep(4700..=4720, NonZeroUsize::MIN, |progress| {
//!     match progress.found.first() {
//!         Some(&seed) => ControlFlow::Break(seed),
//!         None => ControlFlow::Continue(()),
//!     }
//! });
//! assert_eq!(first, ControlFlow::Break(4711));
//! # Ok::<(), sameluck_search::Error>(())
//! ```

mod draw;
mod search;
mod sieve;
mod sweep;

use std::fmt;

pub use search::{Search, Wanted};
pub use sweep::Progress;

/// **Unstable.** This module is for sameluck's own crates, and any release may change it.
pub mod unstable {
    pub use crate::draw::{Draw, MAX_SHUFFLE, Outcome};
}

/// A draw that cannot be read or made, or a search that cannot be run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
