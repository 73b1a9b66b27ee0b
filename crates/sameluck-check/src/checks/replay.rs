//! `setup` and `replay`: the same seed and actions give the same game, whatever came before.
//!
//! The game is played twice on one host, and once after an unrelated game. Outside chance, or
//! anything that the rules keep between games, then shows as a difference.

use std::cell::Cell;

use sameluck::host::{Chance, Host};

use super::Case;
use crate::effort::Effort;
use crate::fault::{Checked, Kind};
use crate::isolate::on_fresh_host;
use crate::plan::Plan;
use crate::trace::{ASK_ALL, ASK_NOTHING, Play, Trace, follow, require_same};
use crate::{Check, CheckError};

/// A coin toss that does not come from `luck` goes unnoticed in this many plays once in 65,536.
const REPEATS: usize = 16;
const UNRELATED_STEPS: u64 = 64;

const SETUP: Kind = Kind {
    check: Check::Setup,
    advice: "`setup` may depend only on `luck` and the options: no clock, no other randomness, no hash order, and nothing that an earlier call changed.",
};
pub const REPLAY: Kind = Kind {
    check: Check::Replay,
    advice: "The rules use something beside the state, the action and `luck`: a clock, other randomness, hash order, or a variable that outlives a game.",
};

/// Returns the trace of a play with no questions, for `purity` to compare with.
pub fn check(case: &Case) -> Checked<Trace> {
    let Case { rules, plan, effort, observed } = *case;
    // Sealed rules have no outside chance, and each game has modules of its own.
    let is_sealed = !plan.info.loads_state();
    let repeats = if effort == Effort::Repeated && !is_sealed { REPEATS } else { 1 };
    // The plays below compare the set-up too, and each one of sealed rules loads their modules again.
    if !plan.info.is_sealed() || effort != Effort::Sampled {
        on_fresh_host(rules, |host| -> Checked {
            let first = follow(host, (plan, effort), &[], ASK_NOTHING)?;
            (0..repeats).try_for_each(|_| {
                let again = follow(host, (plan, effort), &[], ASK_NOTHING)?;
                require_same(SETUP, ("the first time", &first), ("when set up again", &again))
            })
        })?;
    }

    let first = on_fresh_host(rules, |host| -> Checked<Trace> {
        let first = follow(host, (plan, effort), &observed.actions, ASK_NOTHING)?;
        // The first play is compared with this one too, so a difference is seen in any case.
        for _ in 0..if is_sealed && effort == Effort::Sampled { 0 } else { repeats } {
            let again = follow(host, (plan, effort), &observed.actions, ASK_NOTHING)?;
            require_same(REPLAY, ("in the first play", &first), ("when played again", &again))?;
        }
        Ok(first)
    })?;
    if is_sealed {
        return Ok(first);
    }
    let later = on_fresh_host(rules, |host| {
        play_unrelated(host, plan);
        follow(host, (plan, effort), &observed.actions, ASK_NOTHING)
    })?;
    require_same(REPLAY, ("in the first play", &first), ("after another game", &later))?;

    if effort == Effort::Repeated {
        let asking = || -> Result<Trace, CheckError> {
            on_fresh_host(rules, |host| follow(host, (plan, effort), &observed.actions, ASK_ALL))
        };
        let first = asking()?;
        for _ in 0..repeats {
            require_same(REPLAY, ("in the first play", &first), ("when played again", &asking()?))?;
        }
    }
    Ok(first)
}

/// Sets up an unrelated game. If that fails, the games of the run will say so.
pub fn set_up_unrelated<'a>(host: &'a mut dyn Host, plan: &Plan) -> Option<Play<'a>> {
    let unrelated = plan.unrelated();
    let mut play = Play::new(host, &unrelated).ok()?;
    play.set_up(&unrelated).ok().map(|_| play)
}

fn play_unrelated(host: &mut dyn Host, plan: &Plan) -> Option<()> {
    let mut play = set_up_unrelated(host, plan)?;
    if play.host.scores().ok()?.is_some() {
        return None;
    }
    let steps = Cell::new(0);
    play.host.play_bots(&["random"], &plan.seed, &mut play.chance, &steps, UNRELATED_STEPS).ok()?;
    // A host may leave some or all of that batch to single steps.
    let mut luck = Chance::for_bot(&plan.seed, u64::MAX - 1);
    for _ in steps.get()..UNRELATED_STEPS {
        if play.host.scores().ok()?.is_some() {
            break;
        }
        let action = play.host.bot("random", &mut luck).ok()?;
        play.step(&action).ok()?;
    }
    Some(())
}
