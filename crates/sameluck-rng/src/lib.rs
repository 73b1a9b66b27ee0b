//! Seeded generators whose numbers are the same on every platform and in every release.
//!
//! The crate needs neither `std` nor an allocator.
//!
//! ```
//! use sameluck_rng::{Generator, Mulberry32, Seeded};
//!
//! let mut rng = Mulberry32::from_text("4711");
//! assert_eq!(rng.int(1, 100)?, 37);
//! # Ok::<(), sameluck_rng::DrawError>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `chacha20` | the generator `ChaCha20` |
//! | `serde` | generators and states as `{"generator": "sfc32", "state": [a, b, c, d]}` |
//! | `rand_core` | the `rand_core` traits, so that `rand`'s distributions work |
//! | `fresh` | `fresh_seed`, from the operating system |
//! | `day` | `day_seed`, which needs `std` |
#![no_std]

mod any;
mod arduino;
mod bytes;
#[cfg(feature = "chacha20")]
mod chacha20;
#[cfg(feature = "day")]
mod day;
#[cfg(feature = "fresh")]
mod fresh;
mod generator;
mod hash;
mod mulberry32;
mod probing;
#[cfg(feature = "rand_core")]
mod rand_traits;
mod seed;
#[cfg(any(feature = "day", feature = "fresh"))]
mod seed_text;
#[cfg(feature = "serde")]
mod serde_traits;
mod series;
mod sfc32;
mod state;
mod vectors;
mod whole;

#[cfg(feature = "chacha20")]
pub use self::chacha20::ChaCha20;
pub use any::{AnyGenerator, Kind, Recipe, RecipeError, Seeding};
pub use arduino::Arduino;
#[cfg(feature = "day")]
pub use day::{DaySeedError, day_seed};
#[cfg(feature = "fresh")]
pub use fresh::{FreshSeedError, fresh_seed};
pub use generator::{DrawError, Generator};
#[doc(hidden)]
pub use hash::Cyrb128;
pub use hash::{cyrb128, cyrb128_old, fnv1a};
pub use mulberry32::Mulberry32;
pub use probing::probing_deal;
pub use seed::{Seeded, absolute_seed, seed_word, wrapped_seed};
#[cfg(any(feature = "day", feature = "fresh"))]
pub use seed_text::SeedText;
pub use series::series_seed;
pub use sfc32::Sfc32;
pub use state::{State, StateError};
#[doc(hidden)]
pub use vectors::{vector_instructions, vectorised};
pub use whole::Whole;
