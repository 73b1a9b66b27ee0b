//! The odds of a game, worked out from its real rules.
//!
//! A [`Question`] names a game, its options and the [`Policy`] that plays it. There are two ways to
//! answer one, and both give a [`Report`] with a [`Distribution`] of scores for each seat:
//!
//! - [`Question::solve`] runs the game's own `setup` and `step` for every outcome of every draw,
//!   merges equal states, and computes exact [`Fraction`]s.
//! - [`Question::simulate`] plays seeded games, and gives an estimate with a confidence interval.
//!
//! ```
//! use sameluck_games::craps::Craps;
//! use sameluck_odds::Question;
//!
//! let question = Question::new(sameluck::rules::<Craps>()).option("bet", "pass");
//!
//! let exact = question.solve()?;
//! assert_eq!(exact.seats[0].mean().to_string(), "-7/495");
//!
//! let estimate = question.simulate(1000, "any seed")?;
//! assert!(estimate.seats[0].interval().is_some());
//! # Ok::<(), sameluck_odds::Refusal>(())
//! ```
//!
//! A game that cannot be solved, such as one that passes the [`Limits`], gets a [`Refusal`]. Its
//! message says what to change.
//!
//! To compare bots, seats or options on the same seeds, use [`Balance::measure`], or
//! [`play_matches`] for the result of each game.

mod balance;
mod beliefs;
mod budget;
mod chart;
mod copies;
mod dealing;
mod exact;
mod explore;
mod forecast;
mod formats;
mod fraction;
mod graph;
mod horizon;
mod keys;
mod matches;
mod open_game;
mod page;
mod plan;
mod policy;
mod proof;
mod question;
mod refusal;
mod reliability;
mod report;
mod simulate;
mod size;
mod solve;
mod strategy;
mod survey;
mod table;
mod twins;

pub use balance::Balance;
pub use budget::{Limits, Progress};
pub use fraction::Fraction;
pub use matches::{Match, Played, play_matches};
pub use policy::Policy;
pub use question::Question;
pub use refusal::{Cause, Refusal};
pub use report::{Decision, Distribution, Method, Moment, Promise, Report, Unlisted};
pub use table::{Table, every_choice};
