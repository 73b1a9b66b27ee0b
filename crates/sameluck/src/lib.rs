//! Deterministic games: a game is its seed and its actions.
//!
//! Implement [`Game`] on your state, play it in a [`Session`], and [`verify`] the [`Replay`]
//! anywhere. [`export_game!`] turns the same rules into a WebAssembly module for the browser and
//! the `sameluck` server. This crate uses no clock, no files and no threads.
//!
//! ```
#![doc = include_str!("../examples/pig.rs")]
//! ```

mod board;
mod bot;
mod catalog;
mod error;
mod events;
mod game;
mod generator_spec;
#[doc(hidden)]
pub mod host;
mod json;
mod luck;
mod name_map;
mod number;
mod options;
#[cfg(any(feature = "rand_09", feature = "rand_010"))]
mod rand_traits;
mod replay;
mod save;
mod search_bot;
mod session;
mod snapshot;
mod typed_session;
mod verify;
#[doc(hidden)]
pub mod wasm;
pub mod wide;

pub use board::{Board, Period, Replays};
pub use bot::Bot;
pub use catalog::Catalog;
pub use error::{Error, Reason};
pub use events::{Event, Events};
pub use game::{Actions, Fingerprint, Game, Ranking};
pub use generator_spec::GeneratorSpec;
pub use host::native::rules;
#[doc(inline)]
pub use host::{GameInfo, Rules};
pub use json::Json;
pub use luck::{Luck, Whole};
pub use options::{Choice, GameOption, OptionSpec, Options, Range, Text, TypedOption};
#[doc(hidden)]
pub use replay::Run;
pub use replay::{ActionLog, Checkpoint, Deal, Difference, Limits, Replay, ReplayFile, ReplayText};
pub use sameluck_rng as rng;
pub use session::{HostedSession, Setup};
pub use snapshot::Snapshot;
pub use typed_session::Session;
pub use verify::{Outcome, Verdict, verify, verify_strictly};
pub use wide::Wide;
