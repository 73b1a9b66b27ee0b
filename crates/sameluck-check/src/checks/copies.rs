//! `resume`: where a Rust game copies its state for snapshots, a copy plays on as the original does.

use sameluck::host::{Host, KeptState};

use super::Case;
use crate::Check;
use crate::fault::{Checked, Kind, Stop};
use crate::isolate::on_fresh_host;
use crate::trace::{FailedCall, Play, calling};

const UNFAITHFUL: Kind = Kind {
    check: Check::Resume,
    advice: "The function in the game's SNAPSHOTS makes a copy that does not play on as the original does, so an honest run with a rewind is rejected. It must copy every part of the state, and keep the order in which the rules visit them.",
};

/// Plays the game again, and goes on from a copy before each step.
pub fn check(case: &Case) -> Checked {
    on_fresh_host(case.rules, |host| compare(case, host))
}

fn compare(Case { plan, observed, .. }: &Case, host: &mut dyn Host) -> Checked {
    let failed = |frame| {
        move |failed: Box<FailedCall>| -> Stop {
            UNFAITHFUL.failed(frame, &format!("after a rewind, {}", failed.call), failed.error)
        }
    };
    let mut play = Play::new(host, plan).map_err(failed(0))?;
    play.set_up(plan).map_err(failed(0))?;
    let later_frames = observed.trace.frames.iter().enumerate().skip(1);
    for ((at, expected), action) in later_frames.zip(&observed.actions) {
        let kept = calling("copying", play.host.snapshot()).map_err(failed(at))?;
        let Some(copy @ KeptState::Copy(_)) = kept else { break };
        calling("copying", play.host.restore(&copy)).map_err(failed(at))?;
        let effects = play.step(action).map_err(failed(at))?;
        let mut frame = play.frame(effects, expected.detail).map_err(failed(at))?;
        if expected.answers.is_some() {
            frame.answers = Some(play.answers().map_err(failed(at))?);
        }
        if let Some(difference) = expected.difference(&frame) {
            let runs = [("in one sitting", &expected.draws[..]), ("after a rewind", &frame.draws)];
            return Err(UNFAITHFUL.differs(at, difference, runs).into());
        }
    }
    Ok(())
}
