//! Seeded generators whose numbers are the same on every platform and in every release.
//!
//! Without features, the crate needs neither `std` nor an allocator.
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
//! | `seedrandom`, `alea`, `java` | `Seedrandom`, `Alea` and `Java`, with those libraries' numbers |
//! | `python` | `Python`, with the numbers of `random.Random`; it turns `alloc` on |
//! | `alloc` | `weighted_float` and `LootTable`, which need an allocator |
//! | `serde` | generators and states as `{"generator": "sfc32", "state": [a, b, c, d]}` |
//! | `rand_core` | the `rand_core` traits, so that `rand`'s distributions work |
//! | `fresh` | `fresh_seed`, from the operating system |
//! | `day` | `day_seed`, which needs `std` |
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alea")]
mod alea;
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
mod indirect;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "alloc")]
mod loot;
mod mulberry32;
mod probing;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "rand_core")]
mod rand_traits;
mod rng;
mod seed;
#[cfg(any(feature = "day", feature = "fresh"))]
mod seed_text;
#[cfg(feature = "seedrandom")]
mod seedrandom;
#[cfg(feature = "serde")]
mod serde_traits;
mod series;
mod sfc32;
mod state;
#[cfg(feature = "python")]
mod twister;
mod variates;
mod vectors;
#[cfg(feature = "alloc")]
mod weights;
mod whole;
mod wide;

#[cfg(feature = "chacha20")]
pub use self::chacha20::ChaCha20;
#[cfg(feature = "alea")]
pub use alea::Alea;
pub use any::{AnyGenerator, Kind, Recipe, RecipeError, Seeding};
pub use arduino::Arduino;
#[cfg(feature = "day")]
pub use day::{DaySeedError, day_seed};
#[cfg(feature = "fresh")]
pub use fresh::{FreshSeedError, fresh_seed};
pub use generator::{DrawError, Generator};
pub use hash::{cyrb128, cyrb128_old, fnv1a};
pub use indirect::DynGenerator;
#[cfg(feature = "java")]
pub use java::Java;
#[cfg(feature = "alloc")]
pub use loot::{LootTable, loot};
pub use mulberry32::Mulberry32;
pub use probing::probing_deal;
#[cfg(feature = "python")]
pub use python::Python;
pub use rng::Rng;
pub use seed::{Seeded, absolute_seed, seed_word, wrapped_seed};
#[cfg(any(feature = "day", feature = "fresh"))]
pub use seed_text::SeedText;
#[cfg(feature = "seedrandom")]
pub use seedrandom::Seedrandom;
pub use series::series_seed;
pub use sfc32::Sfc32;
pub use state::{State, StateError};
pub use variates::{exponential, normal};
#[cfg(feature = "alloc")]
pub use weights::weighted_float;
pub use whole::Whole;
pub use wide::wide_int;

/// **Unstable.** This module is for sameluck's own crates, and any release may change it.
pub mod unstable {
    pub use crate::hash::Cyrb128;
    pub use crate::vectors::vectorised;
}
