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
#![no_std]

mod any;
mod arduino;
#[cfg(feature = "chacha20")]
mod chacha20;
mod generator;
mod hash;
mod mulberry32;
mod seed;
mod sfc32;
mod state;
mod whole;

#[cfg(feature = "chacha20")]
pub use self::chacha20::ChaCha20;
pub use any::{AnyGenerator, Kind, Recipe, RecipeError, Seeding};
pub use arduino::Arduino;
pub use generator::{DrawError, Generator};
pub use hash::{cyrb128, cyrb128_old, fnv1a};
pub use mulberry32::Mulberry32;
pub use seed::{Seeded, seed_word};
pub use sfc32::Sfc32;
pub use state::{State, StateError};
pub use whole::Whole;
