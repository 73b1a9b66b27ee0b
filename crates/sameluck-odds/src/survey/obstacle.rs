//! What keeps a survey from following a call, in words that lead to a way out.

use sameluck::host::Unsaved;
use serde::Deserialize;

use crate::plan::Plan;
use crate::size::{DrawOutline, too_many_outcomes};
use crate::{Cause, Refusal, copies};

/// A call that draws more often is taken for a loop without end. The log holds far more.
pub(super) const MAX_DRAWS: usize = 1000;

#[derive(Deserialize)]
pub(super) enum Obstacle {
    /// A draw of this name.
    Continuous(String),
    /// The draws of a run that draws too often.
    Endless(Vec<DrawOutline>),
    Impure,
    /// The call has too many branches. These are the draws of one.
    Wide(Vec<DrawOutline>),
    Lost(Unsaved),
    /// The bot chose this action.
    Illegal(String),
    Remembers,
    /// The rules have looked at the field of this path, which was left out.
    Reads(String),
}

impl Obstacle {
    pub fn explain(self, plan: &Plan) -> Refusal {
        let bot = &plan.policy;
        match self {
            Self::Continuous(kind) if kind == "seed" => Cause::Continuous.or_simulate(
                "it reads luck.seed, and the seeds cannot be listed",
                "Draw from luck instead of a generator of the game's own",
            ),
            Self::Continuous(kind) => Cause::Continuous.or_simulate(
                format_args!("it calls luck.{kind}, whose results cannot be listed"),
                "Draw with below, int, chance, ratio, pick, take, deal, roll or weighted",
            ),
            Self::Endless(draws) if draws.iter().all(|(kind, _)| kind == "shuffle") => {
                too_many_outcomes(plan, &draws)
            }
            Self::Endless(_) => Cause::NeverEnds.or_simulate(
                format_args!("it can draw more than {MAX_DRAWS} times, and may never end"),
                "Make each turn of a loop a step of its own, since loops between states are solved",
            ),
            Self::Impure => Cause::RulesFailed.because(
                "it drew differently when it was run again, so the rules keep something outside \
                 their state. `sameluck check` and `sameluck lint` help to find it",
            ),
            Self::Wide(draws) => too_many_outcomes(plan, &draws),
            Self::Lost(part) => copies::lost(&part),
            Self::Illegal(action) => Cause::RulesFailed
                .because(format!("the bot {bot} chose {action}, which is not legal")),
            Self::Reads(path) => Refusal {
                read_field: Some(path),
                ..Cause::RulesFailed.because("the rules read a field that was left out")
            },
            Self::Remembers => Cause::BotRemembers.or_simulate(
                format_args!(
                    "the bot {bot} keeps a memory, so the state alone does not say what it does"
                ),
                "Let it choose from the view alone",
            ),
        }
    }
}
