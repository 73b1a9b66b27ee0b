//! Deterministic games: a game is its seed and its actions.
//!
//! Implement [`Game`] on your state, play it in a [`Session`], and [`verify`] the [`Replay`]
//! anywhere. [`export_game!`] turns the same rules into a WebAssembly module for the browser and
//! the `sameluck` server. This crate uses no clock, no files and no threads.
//!
//! ```
#![doc = include_str!("../examples/pig.rs")]
//! ```
//!
//! | To | See |
//! |---|---|
//! | write rules | [`Game`], with [`Luck`] for chance, [`Events`] for the page and [`Options`] for settings |
//! | play, save and undo | [`Session`], [`Setup`], [`Snapshot`], [`Snapshots`] |
//! | store and judge a run | [`Replay`], [`ReplayFile`], [`verify`], [`Verdict`] |
//! | declare leaderboards | [`Board`] |
//! | keep a 64-bit number exact | [`Wide`] |
//! | hand a game to the check, the odds engine or the server | [`rules`], which gives its [`Rules`] |
//!
//! Those tools reach the rules through [`host`], which is unstable. A game has no need of it.

mod board;
mod catalog;
mod copying;
mod error;
mod events;
mod failure;
mod game;
mod generator_spec;
pub mod host;
mod json;
mod luck;
mod name_map;
mod number;
mod options;
mod past;
#[cfg(any(feature = "rand_09", feature = "rand_010"))]
mod rand_traits;
mod ranking;
mod replay;
mod save;
mod search_bot;
mod session;
mod snapshot;
mod sorted_sets;
mod typed_session;
mod verify;
// What `export_game!` calls.
#[doc(hidden)]
pub mod wasm;
pub mod wide;

pub use board::{Board, Period, Replays};
pub use catalog::Catalog;
pub use copying::Snapshots;
pub use error::{Error, Reason};
pub use events::{Event, Events};
pub use game::{Actions, Bot, Fingerprint, Game};
pub use generator_spec::GeneratorSpec;
pub use host::native::rules;
#[doc(inline)]
pub use host::{GameInfo, Rules};
pub use json::Json;
pub use luck::{Luck, Whole};
pub use options::{Choice, GameOption, OptionSpec, Options, Range, Text, TypedOption};
pub use ranking::Ranking;
pub use replay::{ActionLog, Checkpoint, Deal, Difference, Limits, Replay, ReplayFile, ReplayText};
pub use sameluck_rng as rng;
pub use session::{HostedSession, Setup};
pub use snapshot::Snapshot;
pub use typed_session::Session;
pub use verify::{Outcome, Verdict, verify, verify_strictly};
pub use wide::Wide;
