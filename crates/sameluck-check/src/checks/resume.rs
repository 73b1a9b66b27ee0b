//! `resume`: saving and resuming at any step changes nothing.
//!
//! Each saved frame is loaded on a host that has set up an unrelated game, and played for one step.
//! If every such step gives the next frame of the first play, so does a whole resumed game.

use sameluck::host::Host;

use super::Case;
use super::observe::{LOST_IN_SAVE, Observed, Sharing, observe};
use super::replay::set_up_unrelated;
use crate::Check;
use crate::difference::{self, Difference};
use crate::effort::{Detail, Effort};
use crate::fault::{Checked, Fault, Kind, Stop, found};
use crate::isolate::on_fresh_host;
use crate::trace::{FailedCall, Play, calling};

const OUTSIDE: Kind = Kind {
    check: Check::Resume,
    advice: "The rules remember something that a save does not hold, such as a module's variable, a static or a skipped field. Move it into the state or, for a Rust field that JSON cannot hold, give the game a FINGERPRINT.",
};
const SHARED: Kind = Kind {
    check: Check::Resume,
    advice: "A save makes two objects of one. Keep an index or a copy in the second place.",
};

pub fn check(case: &Case) -> Checked {
    let checked = resume_all(case, case.observed);
    if checked.is_ok() || case.effort != Effort::Sampled {
        return checked;
    }
    // Only some frames were searched for what JSON loses, such as −0. Others may be saved as their
    // replay too, and then are never loaded.
    let plan = case.plan.scripted(&case.observed.actions);
    let searched = on_fresh_host(case.rules, |host| observe(host, &plan, Effort::EveryFrame))?;
    resume_all(case, &searched)
}

/// Resumes at each frame that `searched` has not found to be unloadable.
fn resume_all(case: &Case, searched: &Observed) -> Checked {
    let frames = || {
        case.observed
            .answered()
            .map(|(at, ..)| at)
            .filter(|at| !searched.unloadable.contains_key(at))
    };
    // In forward order, a variable outside the state would happen to have the right value in each
    // frame. Going backward exposes it without a new set-up for every frame.
    let mut earliest = None;
    on_fresh_host(case.rules, |host| -> Checked {
        set_up_unrelated(host, case.plan);
        for at in frames().rev() {
            earliest = found(resume_at(case, host, at))?.or(earliest.take());
            if earliest.is_some() && case.effort == Effort::Sampled {
                break;
            }
        }
        Ok(())
    })?;
    let Some(earliest) = earliest else { return Ok(()) };
    // A real resume follows a fresh set-up, so prefer the step and values that this gives.
    let real = on_fresh_host(case.rules, |host| {
        found(frames().filter(|_| case.effort != Effort::Sampled).try_for_each(|at| {
            set_up_unrelated(host, case.plan);
            resume_at(case, host, at)
        }))
    })?;
    Err(blame_sharing(real.unwrap_or(earliest), &case.observed.sharings).into())
}

/// Loads the frame `at`, and requires the answers and the next step of the first play.
fn resume_at(case: &Case, host: &mut dyn Host, at: usize) -> Checked {
    let observed = case.observed;
    let trace = &observed.trace;
    let differs = |frame: usize, difference: Difference, draws: &[_]| -> Stop {
        let resumed =
            if frame == at { "after resuming there" } else { "after resuming just before" };
        OUTSIDE
            .differs(frame, difference, [("in one sitting", trace.draws(frame)), (resumed, draws)])
            .into()
    };
    let failed = |frame: usize, failed: Box<FailedCall>| match failed.at(frame) {
        Ok(failure) => match failure.over_limit("after resuming") {
            Some(fault) => fault.into(),
            None => differs(frame, failure.difference(), &failure.draws),
        },
        Err(error) => error.into(),
    };
    let conditions = observed.conditions.clone().expect("a game with frames has its conditions");
    let mut play = Play::under(conditions, host, case.plan).map_err(|error| failed(at, error))?;
    let saved = &trace.frames[at];
    play.chance = observed.chances[at + 1].clone();
    // What is wrong with the loaded state shows in the next one too, so a sample is enough.
    let is_asked = case.effort.covers(case.plan, at) || at + 1 == trace.frames.len();
    if is_asked {
        play.foresee(Detail::Whole, &play.questions());
    }
    play.host.load(&saved.state).map_err(|error| unloadable(at, &saved.state, error))?;
    if is_asked {
        let state = calling("saving", play.host.state()).map_err(|error| failed(at, error))?;
        let answers = play.answers().map_err(|error| failed(at, error))?;
        let difference = difference::in_texts("state", &saved.state, &state)
            .or_else(|| saved.answers.as_ref()?.difference(&answers));
        if let Some(difference) = difference {
            return Err(differs(at, difference, &saved.draws));
        }
    }
    let Some(action) = observed.actions.get(at) else { return Ok(()) };
    let next = play
        .record_step(action, Detail::Whole, &[])
        .and_then(|effects| play.frame(effects, Detail::Whole));
    match (trace.frames.get(at + 1), next) {
        (Some(expected), Ok(next)) => match expected.difference(&next) {
            Some(difference) => Err(differs(at + 1, difference, &next.draws)),
            None => Ok(()),
        },
        (Some(_), Err(error)) => Err(failed(at + 1, error)),
        (None, _) => Ok(()),
    }
}

fn unloadable(at: usize, state: &str, error: sameluck::Error) -> Stop {
    let path = path_of_error(state, &error.message);
    let call =
        path.as_ref().map_or("loading the save".to_owned(), |path| format!("loading {path}"));
    match LOST_IN_SAVE.failed(at, &call, error) {
        Stop::Fault(fault) => Fault { path, ..*fault }.into(),
        abort => abort,
    }
}

/// serde_json names a column, and a module's state cannot be inspected. So this marks the `null`
/// that ends there, which is what NaN became, and looks for the mark.
pub fn path_of_error(state: &str, message: &str) -> Option<String> {
    let column = message.rsplit_once("at line 1 column ")?.1.parse().ok()?;
    let (before, after) = state.split_at_checked(column)?;
    let marked = format!("{}0{after}", before.strip_suffix("null")?);
    Some(difference::in_texts("state", state, &marked)?.path)
}

/// Sharing does no harm until one of the two is changed, so it is a fault only where it explains one.
fn blame_sharing(fault: Fault, sharings: &[Sharing]) -> Fault {
    let is_within = |path: &str, parent: &String| {
        path.strip_prefix(parent.as_str())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let Some(path) = fault.path.as_deref().filter(|_| fault.kind == OUTSIDE) else { return fault };
    let culprit = sharings.iter().find(|sharing| {
        sharing.since_frame < fault.frame
            && sharing.paths.iter().any(|shared| is_within(path, shared))
    });
    // Rules that compare objects with `===` go wrong in some other field.
    let suspect = culprit.or(sharings.first().filter(|sharing| sharing.since_frame <= fault.frame));
    let Some(Sharing { since_frame, paths: [first, second] }) = suspect else { return fault };
    let since =
        since_frame.checked_sub(1).map_or("setup".to_owned(), |step| format!("step {step}"));
    let (kind, because) =
        if culprit.is_some() { (SHARED, "because") } else { (OUTSIDE, "perhaps because") };
    let message = format!(
        "{}, {because} {first} and {second} are one object, first at {since}",
        fault.message
    );
    Fault { kind, message, ..fault }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn the_null_that_serde_refuses_gets_its_path() {
        let state = r#"{"é":[1],"speeds":[2.5,null,null]}"#;
        let error = serde_json::from_str::<BTreeMap<String, Vec<f64>>>(state).unwrap_err();
        assert_eq!(super::path_of_error(state, &error.to_string()).unwrap(), "state.speeds[1]");
    }
}
