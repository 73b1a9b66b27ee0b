//! Bots play a game, and say where it desyncs, leaks or can be cheated: the step, the field and the draws, with a
//! short replay that shows it.
//!
//! Each game is played once and recorded. It is then played in other ways that must agree with
//! the record: a second time, resumed from a save, on another platform, and with its secrets dealt
//! again. A cheat then sends actions that no list shows. [`Check`] lists the checks.
//!
//! In a game's own tests it is one call:
//!
//! ```
//! # use sameluck_games::craps::Craps as MyGame;
//! sameluck_check::assert_sound::<MyGame>();
//! ```
//!
//! [`Checker`] has the settings, and takes rules in any language. Its [`Report`] has a [`Finding`]
//! for each kind of fault, and its [`Coverage`] says what was and was not tested.

mod campaign;
mod checker;
mod checks;
mod diagnosis;
mod difference;
mod effort;
mod error;
mod examine;
mod exploits;
mod fault;
mod fields;
mod finding;
mod golden;
mod inference;
mod isolate;
mod own_module;
mod page;
mod plan;
mod promises;
mod realm;
mod report;
mod sample;
mod seeds;
mod shrink;
mod telltales;
mod trace;

pub use checker::Checker;
pub use error::CheckError;
pub use finding::{Check, Drawn, Finding, Side};
pub use golden::Recorded;
pub use report::{Coverage, Report};

/// Checks the game `G` with the default settings, as [`Checker::assert_sound`] describes.
///
/// # Panics
/// With the report, if there is a finding.
#[track_caller]
pub fn assert_sound<G: sameluck::Game>() {
    Checker::new(sameluck::rules::<G>()).assert_sound();
}
