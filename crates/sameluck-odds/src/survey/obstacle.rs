//! What keeps a survey from following a call, in words that lead to a way out.

use std::collections::BTreeMap;

use sameluck::host::Unsaved;
use serde::Deserialize;

use super::Plan;
use crate::{Cause, Refusal, copies};

/// A call that draws more often is taken for a loop without end. The log holds far more.
pub(super) const MAX_DRAWS: usize = 1000;

#[derive(Deserialize)]
pub(super) enum Obstacle {
    /// A draw of this name.
    Continuous(String),
    /// The name and the number of outcomes of each draw of a run that draws too often.
    Endless(Vec<(String, u64)>),
    Impure,
    /// The call has too many branches. These are the draws of one, as in `Endless`.
    Wide(Vec<(String, u64)>),
    Lost(Unsaved),
    /// The bot chose this action.
    Illegal(String),
    Remembers,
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
                "Draw with below, int, chance, ratio, pick, take or weighted",
            ),
            Self::Endless(draws) if draws.iter().all(|(kind, _)| kind == "shuffle") => {
                too_wide(&draws, plan.limits.outcomes)
            }
            Self::Endless(_) => Cause::NeverEnds.or_simulate(
                format_args!("it can draw more than {MAX_DRAWS} times, and may never end"),
                "Make each turn of a loop a step of its own, since loops between states are solved",
            ),
            Self::Impure => Cause::RulesFailed.because(
                "it drew differently when it was run again, so the rules keep something outside \
                 their state. `sameluck check` and `sameluck lint` help to find it",
            ),
            Self::Wide(draws) => too_wide(&draws, plan.limits.outcomes),
            Self::Lost(part) => copies::lost(&part),
            Self::Illegal(action) => Cause::RulesFailed
                .because(format!("the bot {bot} chose {action}, which is not legal")),
            Self::Remembers => Cause::BotRemembers.or_simulate(
                format_args!(
                    "the bot {bot} keeps a memory, so the state alone does not say what it does"
                ),
                "Let it choose from the view alone",
            ),
        }
    }
}

/// Blames the kind of draw that multiplies the outcomes most.
fn too_wide(draws: &[(String, u64)], limit: u64) -> Refusal {
    let mut kinds = BTreeMap::<&str, Vec<u64>>::new();
    for (kind, outcomes) in draws {
        kinds.entry(kind).or_default().push(*outcomes);
    }
    let width = |draws: &[u64]| draws.iter().map(|&outcomes| (outcomes as f64).ln()).sum::<f64>();
    let widest = kinds.into_iter().max_by(|one, other| width(&one.1).total_cmp(&width(&other.1)));
    let (kind, draws) = widest.unwrap_or_default();
    let (count, most) = (draws.len(), draws.iter().max().unwrap_or(&0));
    let spread = "spread the draws over several steps, with a mergeKey for what still counts";
    let way_out = match kind {
        "shuffle" | "sample" => "Deal each card when it is needed, by luck.take".to_owned(),
        "take" => format!("Give luck.take a key that says which items count alike, {spread}"),
        "pick" => format!("Pick among fewer kinds of item (in Rust, by pick_by), {spread}"),
        _ if count == 1 => {
            "Draw only which case comes up, by luck.weighted or luck.ratio".to_owned()
        }
        _ => format!("Pick from a list whose equal items are one outcome, {spread}"),
    };
    Cause::TooLarge.or_simulate(
        format_args!(
            "too large for exact odds: its draws can fall in more than {limit} ways, since \
             luck.{kind} draws {count} time(s) with up to {most} outcomes"
        ),
        &format!("{way_out}, raise --max-outcomes"),
    )
}
