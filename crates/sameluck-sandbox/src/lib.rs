//! Runs a game's JavaScript, TypeScript or WebAssembly rules with no clock, files or network,
//! and within a budget of time and memory.
//!
//! Read the code into a [`Source`], and load it with a [`Budget`]. That gives
//! [`Rules`](sameluck::Rules), which sessions, the verifier and the other tools take.
//!
//! ```
//! use sameluck::{HostedSession, Json, Setup};
//! use sameluck_sandbox::{Budget, Source};
//!
//! # let folder = tempfile::tempdir()?;
//! let file = folder.path().join("rules.ts");
//! std::fs::write(&file, r#"export default {
//!   id: "one-roll",
//!   version: 1,
//!   generator: "mulberry32",
//!   setup: () => ({ scores: null }),
//!   actions: () => ["roll"],
//!   step: (state, action, luck) => ({ scores: [luck.int(1, 100)] }),
//!   scores: (state) => state.scores,
//! };"#)?;
//!
//! let rules = Source::read(&file)?.load(&Budget::new())?;
//! let mut session = HostedSession::start_on(rules.open()?, Setup::new("4711"))?;
//! session.act_json(&Json::text("roll"))?;
//! assert_eq!(sameluck::verify(&*rules, &session.replay())?.scores, Some(vec![37]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Source::load`] uses interpreters in this process. [`Source::load_on`] takes an [`Engine`], and
//! can use Node, which is faster. [`Source::to_bytes`] gives a form to store.
//!
//! The crate's own JavaScript is in `js/`, whose README has the protocol between the two sides.

mod budget;
mod engine;
mod node;
mod package;
mod page;
mod relay;
mod script;
mod source;
mod stopwatch;
mod wasm;

pub use budget::{Budget, Shortage};
pub use engine::{Choice, Engine};
pub use source::Source;
