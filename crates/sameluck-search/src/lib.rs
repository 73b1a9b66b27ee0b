//! Finds the seeds whose first draws are the ones that you name.
//!
//! ```
//! use sameluck_rng::Kind;
//! use sameluck_search::Search;
//!
//! let search = Search::new(Kind::Mulberry32, &["int:1:100=37".parse()?])?;
//! assert_eq!(search.seeds_in(4700..=4720), [4711]);
//! # Ok::<(), sameluck_search::Error>(())
//! ```

mod draw;
mod search;
mod sieve;
mod sweep;

use std::fmt;

#[doc(hidden)]
pub use draw::{Draw, MAX_SHUFFLE, Outcome};
pub use search::{Search, Wanted};
pub use sweep::Progress;

/// A draw that cannot be read or made, or a search that cannot be run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
