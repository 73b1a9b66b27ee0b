//! The first play of a game, which asks every question. It makes the `rules` check, and finds what
//! one play can show of `purity` and `resume`.

use std::collections::BTreeMap;
use std::time::Instant;

use sameluck::Json;
use sameluck::host::{Chance, Conditions, Host, Question, Unsaved};

use super::questions;
use crate::effort::Effort;
use crate::fault::{Checked, Fault, Kind, OVER_LIMIT, Stop, found};
use crate::plan::{Plan, Player};
use crate::realm::{self, Clock};
use crate::trace::{Answers, FailedCall, Play, Trace, calling};
use crate::{Check, CheckError};

/// `allows` usually searches the list, so trying all of a long list in every frame is quadratic.
const ALLOWS_IF_SAMPLED: usize = 32;
const ALLOWS_AT_MOST: usize = 1024;
/// A cap is needed because a board filled with one object has a pair of paths for each cell.
const MAX_SHARINGS: usize = 4096;

pub const LOST_IN_SAVE: Kind = Kind {
    check: Check::Resume,
    advice: "A state must be plain JSON data: finite numbers, text, booleans, null, lists and plain objects. For any other, seal the game or, in Rust, give it a FINGERPRINT.",
};
const FAILS: Kind = Kind {
    check: Check::Rules,
    advice: "No legal play may make the rules throw, panic or draw badly.",
};
const REFUSED: Kind = Kind {
    check: Check::Rules,
    advice: "Every action that `actions` lists must pass `allows`, and come back from JSON as it was.",
};
const STUCK: Kind = Kind {
    check: Check::Rules,
    advice: "Give the seat an action, such as a pass, or let `scores` end the game.",
};
const BAD_BOT: Kind =
    Kind { check: Check::Rules, advice: "A bot must return a legal action in every position." };

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    Finished,
    /// The cap on steps was reached.
    Capped,
    /// The cap on JSON was reached.
    TooLarge,
    /// The game's share of the check's time was used up.
    TimedOut,
    /// A fault, or the end of a script.
    #[default]
    Stopped,
}

/// Two paths in the state that lead to one object.
#[derive(Clone, PartialEq)]
pub struct Sharing {
    pub since_frame: usize,
    pub paths: [String; 2],
}

#[derive(Default)]
pub struct Observed {
    pub conditions: Option<Conditions>,
    pub trace: Trace,
    /// With the one that failed, if any did.
    pub actions: Vec<Json>,
    /// The generators before the set-up, and then in each frame.
    pub chances: Vec<Chance>,
    pub sharings: Vec<Sharing>,
    /// The frames that are saved as their replay, each with what its JSON would lose.
    pub unloadable: BTreeMap<usize, Unsaved>,
    /// A hidden, sealed game's clock after its set-up.
    pub clock: Option<Clock>,
    pub ending: Ending,
    pub fault: Option<Fault>,
}

impl Observed {
    /// Each frame in which all questions were answered.
    pub fn answered(&self) -> impl DoubleEndedIterator<Item = (usize, &str, &Answers)> {
        let frames = self.trace.frames.iter().enumerate();
        frames.filter_map(|(at, frame)| Some((at, frame.state.as_str(), frame.answers.as_ref()?)))
    }

    fn note<T>(
        &mut self,
        frame: usize,
        kind: Kind,
        result: Result<T, Box<FailedCall>>,
    ) -> Checked<T> {
        result.or_else(|failed| {
            let failure = self.trace.failure.insert(failed.at(frame)?);
            let kind = if failure.is_over_limit { OVER_LIMIT } else { kind };
            Err(kind.at(frame, &failure.message).into())
        })
    }
}

pub fn observe(host: &mut dyn Host, plan: &Plan, effort: Effort) -> Result<Observed, CheckError> {
    let mut observed = Observed::default();
    let fault = found(play(host, plan, effort, &mut observed))?;
    observed.fault = fault.map(|fault| observed.trace.add_draws_to(fault));
    Ok(observed)
}

fn play(host: &mut dyn Host, plan: &Plan, effort: Effort, observed: &mut Observed) -> Checked {
    let mut play = observed.note(0, FAILS, Play::new(host, plan))?;
    observed.conditions = Some(play.conditions.clone());
    observed.chances.push(play.chance.clone());
    let mut effects = observed.note(0, FAILS, play.set_up(plan))?;
    if plan.info.hidden && plan.info.is_sealed() {
        observed.clock = observed.note(0, FAILS, calling("the clock", realm::clock(play.host)))?;
    }
    let mut bytes = 0;
    let started = Instant::now();
    let loads_state = plan.info.loads_state();
    for at in 0.. {
        let frame = play.frame(effects, effort.detail(plan, at, false));
        let is_covered = effort.covers(plan, at);
        // Inspect before reporting a failure to save, since inspecting can name the field.
        let may_not_load = !plan.info.abilities.has_only_floats
            && frame.as_ref().is_ok_and(|it| it.state.contains("null"));
        let inspects = loads_state && (is_covered || may_not_load || frame.is_err());
        let inspected = if inspects { inspect(&play, at, observed) } else { Ok(()) };
        let frame = observed.note(at, if loads_state { LOST_IN_SAVE } else { FAILS }, frame);
        let frame = frame.map_err(|stop| inspected.clone().err().unwrap_or(stop))?;
        observed.trace.frames.push(frame);
        observed.chances.push(play.chance.clone());
        inspected?;

        let answers = observed.note(at, FAILS, play.answers())?;
        let refused =
            if is_covered { first_refused(&play, &answers, plan, at, effort)? } else { None };
        let next = choose(&mut play, plan, at, &answers);
        let frame = &mut observed.trace.frames[at];
        // A question may harmlessly fill a cache in a sealed game's physics world, so there only a
        // difference in later play counts.
        if loads_state {
            questions::require_unchanged(&mut play, at, frame, &answers, effort)?;
        }
        let is_over = answers.scores.is_some();
        let is_stuck = answers.actions.is_empty();
        frame.answers = Some(answers);
        bytes += frame.bytes();
        if is_over {
            observed.ending = Ending::Finished;
            break;
        }
        if is_stuck {
            return Err(STUCK.at(at, "the game has not ended, and lists no action").into());
        }
        if let Some(action) = refused {
            return Err(refusal(at, action));
        }
        let Some(action) = next? else {
            observed.ending = if plan.bot().is_some() { Ending::Capped } else { Ending::Stopped };
            break;
        };
        if bytes > plan.max_bytes {
            observed.ending = Ending::TooLarge;
            break;
        }
        if started.elapsed() > plan.max_time {
            observed.ending = Ending::TimedOut;
            break;
        }
        // A state that is loaded is searched before the questions, which must not change it first.
        let search = (loads_state && effort.covers(plan, at + 1)).then_some(Question::Unsaved);
        let next = Vec::from_iter(search.into_iter().chain(play.questions()));
        let stepped = play.record_step(&action, effort.detail(plan, at + 1, false), &next);
        observed.actions.push(action);
        effects = observed.note(at + 1, FAILS, stepped)?;
    }
    Ok(())
}

/// Looks at the live state for what JSON would not bring back.
fn inspect(play: &Play, at: usize, observed: &mut Observed) -> Checked {
    for unsaved in play.host.unsaved().map_err(|error| LOST_IN_SAVE.failed(at, "saving", error))? {
        match unsaved {
            Unsaved::Value { path, value } => {
                let message = format!("{path} is {value}, which a save does not bring back");
                return Err(LOST_IN_SAVE.at(at, message).with_path(&path).into());
            }
            Unsaved::Shared { path, other } => {
                let paths = [other, path];
                if observed.sharings.len() < MAX_SHARINGS
                    && observed.sharings.iter().all(|known| known.paths != paths)
                {
                    observed.sharings.push(Sharing { since_frame: at, paths });
                }
            }
            Unsaved::Unloadable { .. } => _ = observed.unloadable.insert(at, unsaved),
            _ => {}
        }
    }
    Ok(())
}

fn first_refused(
    play: &Play,
    answers: &Answers,
    plan: &Plan,
    at: usize,
    effort: Effort,
) -> Checked<Option<Json>> {
    let listed = &answers.actions;
    let tries = if effort == Effort::Sampled { ALLOWS_IF_SAMPLED } else { ALLOWS_AT_MOST };
    let stride = listed.len().div_ceil(tries).max(1);
    // Mistakes gather at the ends of a list.
    let spread = listed.iter().skip((at + plan.index) % stride).step_by(stride);
    let ends = [listed.first(), listed.last()].into_iter().flatten().filter(|_| stride > 1);
    let tried = Vec::from_iter(ends.chain(spread));
    let later = tried.iter().skip(1).map(|&action| Question::Allows(action.clone()));
    play.host.foresee(&Vec::from_iter(later));
    for action in tried {
        if !play.host.allows(action).map_err(|error| FAILS.failed(at, "allows", error))? {
            return Ok(Some(action.clone()));
        }
    }
    Ok(None)
}

fn refusal(at: usize, action: Json) -> Stop {
    let message = format!("{} is listed, and then refused", action.brief());
    Fault { refused: Some(action), ..REFUSED.at(at, message) }.into()
}

/// The next action, or `None` where the player stops.
fn choose(play: &mut Play, plan: &Plan, at: usize, answers: &Answers) -> Checked<Option<Json>> {
    let action = match &plan.player {
        _ if answers.actions.is_empty() => None,
        Player::Script(actions) => actions.get(at).cloned(),
        Player::Bot { max_steps, .. } if at >= *max_steps => None,
        Player::Bot { name, .. } => {
            let chosen = play.host.bot(name, &mut Chance::for_bot(&plan.seed, at as u64));
            Some(chosen.map_err(|error| {
                Stop::of_bot(BAD_BOT.failed(at, &format!("the bot {name}"), error))
            })?)
        }
    };
    let Some(action) = action else { return Ok(None) };
    if plan.info.loads_state() {
        // The state is read next, to see whether any question has changed it.
        play.host.foresee(&[Question::State]);
    }
    if play.host.allows(&action).map_err(|error| FAILS.failed(at, "allows", error))? {
        return Ok(Some(action));
    }
    let brief = action.brief();
    match plan.bot() {
        _ if answers.actions.contains(&action) => Err(refusal(at, action)),
        Some(name) => Err(Stop::of_bot(
            BAD_BOT.at(at, format!("the bot {name} chose {brief}, which is not legal")).into(),
        )),
        None => Ok(None),
    }
}
