//! `platform`: a second engine plays the same game.

use std::sync::Arc;
use std::time::Duration;

use sameluck::host::{Host, Rules};

use super::Case;
use crate::Check;
use crate::difference;
use crate::effort::Effort;
use crate::fault::{Checked, Kind};
use crate::isolate::on_fresh_host;
use crate::trace::{Play, follow_for, require_same};

/// A call into another engine is slow, so later games are played in one call and compared at the end.
const GAMES_STEP_BY_STEP: usize = 32;
/// Sealed rules are compiled anew for each game, so after these only one in about as many is compared.
const SEALED_GAMES: usize = 16;

const ENGINES_DIFFER: Kind = Kind {
    check: Check::Platform,
    advice: "The usual causes are the order of a sort, the text of an engine's own errors, and a test for something that only one engine has.",
};
pub const DIFFERS: Kind = Kind {
    check: Check::Platform,
    advice: "The usual causes are functions such as sin, exp and pow, the width of `usize`, the order of an unstable sort, and a module built from older rules. Among crates, glam needs its features `libm` and `scalar-math`, nalgebra `libm-force`, and rapier and parry `enhanced-determinism`.",
};

/// The same rules in a second engine.
pub struct Platform {
    pub rules: Arc<dyn Rules>,
    /// The first platform and the second, as a sentence has them.
    pub names: [&'static str; 2],
}

/// Adds the steps that were compared within `time` to `compared`.
pub fn check(case: &Case, platform: &Platform, time: Duration, compared: &mut u64) -> Checked {
    let Case { plan, effort, observed, .. } = *case;
    let rules = &*platform.rules;
    let last = observed.actions.len();
    let is_left_out = plan.index >= SEALED_GAMES && !plan.index.is_multiple_of(SEALED_GAMES + 1);
    if effort == Effort::Sampled && plan.info.is_sealed() && is_left_out {
        return Ok(());
    }
    let is_brief =
        effort == Effort::Sampled && plan.index >= GAMES_STEP_BY_STEP && plan.info.loads_state();
    if is_brief && on_fresh_host(rules, |host| Checked::Ok(ends_alike(case, host) == Some(true)))? {
        *compared += last as u64;
        return Ok(());
    }
    let mut second = on_fresh_host(rules, |host| {
        follow_for(time, host, (plan, effort), &observed.actions, &|play, at| {
            (effort.covers(plan, at) || at == last).then(|| play.answers()).transpose()
        })
    })?;
    *compared += second.frames.len().saturating_sub(1) as u64;
    // A failure of the first play is already a finding of its own.
    if let Some(failure) = &observed.trace.failure {
        second.frames.truncate(failure.frame);
        second.failure.take_if(|theirs| theirs.frame >= failure.frame);
    }
    let [ours, theirs] = platform.names;
    let kind = if plan.info.abilities.has_only_floats { ENGINES_DIFFER } else { DIFFERS };
    require_same(kind, (ours, &observed.trace), (theirs, &second))
}

fn ends_alike(case: &Case, host: &mut dyn Host) -> Option<bool> {
    let observed = case.observed;
    let mut play = Play::new(host, case.plan).ok()?;
    play.set_up(case.plan).ok()?;
    play.play(&observed.actions.iter().collect()).ok()?;
    let last = observed.trace.frames.get(observed.actions.len())?;
    Some(
        difference::in_texts("state", &last.state, &play.host.state().ok()?).is_none()
            && observed.chances.last()?.positions() == play.chance.positions()
            && last.answers == play.answers().ok(),
    )
}
