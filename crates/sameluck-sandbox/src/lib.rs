//! Runs a game's JavaScript, TypeScript or WebAssembly rules with no clock, files or network,
//! and within a budget of time and memory.
//!
//! ```no_run
//! use sameluck_sandbox::{Budget, Source};
//!
//! # fn main() -> Result<(), sameluck::Error> {
//! let rules = Source::read("rules.ts")?.load(&Budget::default())?;
//! println!("{} is at version {}", rules.info().id, rules.info().version);
//! # Ok(())
//! # }
//! ```

mod budget;
mod graph;
mod relay;
mod script;
mod source;
mod wasm;

pub use budget::Budget;
pub use source::Source;
