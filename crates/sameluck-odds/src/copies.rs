//! Checks that a state survives being copied through its JSON.
//!
//! The engine loads a state from its JSON before every step, so the odds are right only if that loses
//! nothing that the rules use. Values that JSON would change are refused outright. For the rest, random
//! steps are played both on a live state and on its copy, and must give the same result.

use sameluck::host::{Chance, Host, Rules, Unsaved};
use sameluck::{Error, Events, Json};

use crate::open_game::OpenGame;
use crate::refusal::brief;
use crate::{Cause, Refusal};

/// A spot check plays up to so many games, and so many steps in all.
const GAMES: u32 = 24;
const STEPS: u32 = 400;

/// Refuses a value that JSON would change. An `undefined` and an object in two places seldom matter,
/// and are left to [`spot_check`].
pub(crate) fn require_no_lost_value(host: &dyn Host) -> Result<(), Refusal> {
    let is_lost = |part: &Unsaved| match part {
        Unsaved::Value { value, .. } => value != "undefined",
        part => !matches!(part, Unsaved::Shared { .. }),
    };
    host.unsaved()?.iter().find(|part| is_lost(part)).map_or(Ok(()), |part| Err(lost(part)))
}

pub(crate) fn lost(part: &Unsaved) -> Refusal {
    refusal(&part.to_string())
}

/// Plays random games twice: straight through, and from a copy of the state at each step.
pub(crate) fn spot_check(rules: &dyn Rules, open_game: &mut OpenGame) -> Result<(), Refusal> {
    let OpenGame { host: copy, options, conditions, .. } = open_game;
    let mut live = rules.open()?;
    let mut steps = 0..STEPS;
    for game in 0..GAMES {
        let seed = format!("copies:{game}");
        let mut chance = Chance::new(&seed, &conditions.generator)?;
        live.setup(options, &mut chance, &mut Events::default())?;
        while conditions.scores(&*live)?.is_none() {
            let Some(step) = steps.next() else { return Ok(()) };
            // A failure here is no fault, since the real policy may never reach this state.
            let Ok(action) = live.bot("random", &mut Chance::for_bot(&seed, step.into())) else {
                break;
            };
            let before = live.state()?;
            let unsaved = live.unsaved()?;
            let mut its_chance = chance.clone();
            let Ok(straight) = after(&mut *live, &action, &mut chance) else { break };
            let copied =
                copy.load(&before).and_then(|()| after(&mut **copy, &action, &mut its_chance));
            if copied.ok().is_none_or(|copied| !straight.is_like(&copied)) {
                let parts = Vec::from_iter(unsaved.iter().take(3).map(Unsaved::to_string));
                let clue = if parts.is_empty() {
                    "part of the state is not in its JSON".to_owned()
                } else {
                    parts.join(", and ")
                };
                return Err(refusal(&format!(
                    "{clue}, so the step {} goes otherwise in a copy of {}",
                    action.brief(),
                    brief(&before)
                )));
            }
        }
    }
    Ok(())
}

#[derive(PartialEq)]
enum After {
    Ended(Vec<i64>),
    Running(String),
}

impl After {
    /// A copy may list the same keys in another order.
    fn is_like(&self, other: &Self) -> bool {
        self == other
            || matches!((self, other), (Self::Running(one), Self::Running(other)) if same_json(one, other))
    }
}

fn same_json(one: &str, other: &str) -> bool {
    Json::parse(one).is_ok_and(|one| Json::parse(other).is_ok_and(|other| one == other))
}

fn after(host: &mut dyn Host, action: &Json, chance: &mut Chance) -> Result<After, Error> {
    host.step(action, chance, &mut Events::default())?;
    host.scores()?
        .map_or_else(|| host.state().map(After::Running), |scores| Ok(After::Ended(scores)))
}

fn refusal(fault: &str) -> Refusal {
    Cause::StateNotJson.or_simulate(
        format_args!("exact odds copy the state by its JSON, and {fault}"),
        "Keep the whole state in finite numbers, text, lists and plain objects, each in one place",
    )
}
