//! Exact odds from the real rules.
//!
//! The engine runs a game's own `setup` and `step` with a source of chance that branches at each
//! draw, merges equal states, and solves the result in big fractions.
//!
//! ```
//! use sameluck_games::craps::Craps;
//! use sameluck_odds::Question;
//!
//! let report = Question::new(sameluck::rules::<Craps>()).option("bet", "pass").solve()?;
//! assert_eq!(report.seats[0].mean().to_string(), "-7/495");
//! # Ok::<(), sameluck_odds::Refusal>(())
//! ```

mod balance;
mod beliefs;
mod budget;
mod copies;
mod exact;
mod explore;
mod formats;
mod fraction;
mod graph;
mod horizon;
mod keys;
mod matches;
mod open_game;
mod page;
mod policy;
mod question;
mod refusal;
mod reliability;
mod report;
mod simulate;
mod size;
mod solve;
mod strategy;
mod survey;

pub use balance::{Balance, Estimate, Standing};
pub use budget::{Limits, Progress};
pub use fraction::Fraction;
pub use matches::{Match, Played, play_matches};
pub use policy::Policy;
pub use question::Question;
pub use refusal::{Cause, Refusal};
pub use report::{Decision, Distribution, Method, Moment, Report, Unlisted};
