//! Says where a player's run diverges from the rules on this side, and what usually causes that.
//!
//! The divergence lies after the last checkpoint that matches, and no later than the first
//! checkpoint that does not or the first illegal action.

use sameluck::host::Rules;
use sameluck::{Error, HostedSession, Reason, Replay};

use crate::checks::platform::Platform;
use crate::isolate::on_fresh_thread;
use crate::{Check, CheckError, Finding};

const STATE_CHARACTERS: usize = 600;

const BY_PLATFORM: &str = "The run holds on the other platform, so the rules play differently by engine. The usual causes are a careless sort, and functions such as sin and pow. Sealing a JavaScript game cures both.";
const AT_SETUP: &str = "The likely causes: the page had other rules under this version, or a setting that the rules read; or module state was left from an earlier game or a ghost.";
const IN_PLAY: &str = "The likely causes: the page changed the state between steps, which a session's `watchState` finds; it changed a setting that the rules read, or called into their packages; it had other rules under this version; its engine sorts or rounds otherwise; or the run was edited. If a native Rust program played it, see that glam has its features `libm` and `scalar-math`, nalgebra `libm-force`, and rapier and parry `enhanced-determinism`.";

/// A finding, unless the replay verifies with all its checkpoints.
pub fn of(
    rules: &dyn Rules,
    platform: Option<&Platform>,
    replay: &Replay,
) -> Result<Option<Finding>, CheckError> {
    on_fresh_thread(|| {
        let Err(rejection) = in_time(sameluck::verify_strictly(rules, replay))? else {
            return Ok(None);
        };
        let (agreed, differs) = stretch(rules, replay, &rejection)?;
        let stretch = match agreed {
            _ if differs == 0 => "in its set-up".to_owned(),
            Some(agreed) if agreed + 1 == differs => format!("at step {agreed}"),
            agreed => format!("within the steps {} to {}", agreed.unwrap_or(0), differs - 1),
        };
        let state = state_after(rules, replay, differs)
            .or_else(|| state_after(rules, replay, differs.checked_sub(1)?));
        let here = state.map(|(steps, state)| {
            format!(". After {steps} steps the state on this side is {state}")
        });
        let holds_elsewhere =
            platform.filter(|other| sameluck::verify_strictly(&*other.rules, replay).is_ok());
        Ok(Some(Finding {
            check: if holds_elsewhere.is_some() { Check::Platform } else { Check::Replay },
            message: format!(
                "the run diverged {stretch} ({}: {rejection}){}",
                rejection.reason.name(),
                here.unwrap_or_default()
            ),
            step: differs.checked_sub(1),
            path: None,
            sides: Vec::new(),
            advice: match holds_elsewhere {
                Some(_) => BY_PLATFORM,
                None if differs == 0 => AT_SETUP,
                None => IN_PLAY,
            },
            replay: replay.clone(),
            replay_suffices: true,
            file: None,
            command: None,
        }))
    })?
}

fn in_time<T>(result: Result<T, Error>) -> Result<Result<T, Error>, CheckError> {
    match result {
        Err(error) if error.reason == Reason::OutOfTime => Err(error.into()),
        result => Ok(result),
    }
}

/// The steps done at the last checkpoint that matches, and when the run is first known to differ.
fn stretch(
    rules: &dyn Rules,
    replay: &Replay,
    rejection: &Error,
) -> Result<(Option<u64>, u64), CheckError> {
    let legal_steps = rejection.step.unwrap_or(replay.actions.steps());
    let mut legal = first(replay, legal_steps);
    legal.checkpoints =
        replay.checkpoints.iter().filter(|it| it.steps <= legal_steps).cloned().collect();
    let differs = match in_time(sameluck::verify_strictly(rules, &legal))? {
        Err(error) => error.step.unwrap_or(0),
        Ok(_) => (legal_steps + 1).min(replay.actions.steps()),
    };
    Ok((
        legal.checkpoints.iter().map(|it| it.steps).filter(|&steps| steps < differs).max(),
        differs,
    ))
}

fn state_after(rules: &dyn Rules, replay: &Replay, steps: u64) -> Option<(u64, String)> {
    let session = HostedSession::from_replay_on(rules.open().ok()?, &first(replay, steps)).ok()?;
    let mut state = session.state_json().ok()?;
    if let Some((end, _)) = state.char_indices().nth(STATE_CHARACTERS) {
        state.replace_range(end.., &format!("… (`sameluck show --at {steps}` has all of it)"));
    }
    Some((steps, state))
}

fn first(replay: &Replay, steps: u64) -> Replay {
    let mut first = replay.clone();
    (first.actions, first.claim, first.checkpoints) =
        (replay.actions.first(steps), None, Vec::new());
    first
}
