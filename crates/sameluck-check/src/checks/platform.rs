//! `platform`: a second engine plays the same game.

use std::cell::Cell;
use std::sync::Arc;

use sameluck::host::{Host, Rules};

use super::{Case, Effort};
use crate::difference;
use crate::fault::{Checked, Kind};
use crate::isolate::on_fresh_host;
use crate::trace::{Play, follow, require_same};
use crate::{Check, Node};

/// A call into a module is dear. Later games take the batch path, and are compared at their end.
const GAMES_STEP_BY_STEP: usize = 32;

const DIFFERS: Kind = Kind {
    check: Check::Platform,
    advice: "The usual causes are functions such as sin, exp and pow, the width of `usize`, the order of a sort, and a module built from older rules.",
};

pub enum Platform {
    Module(Arc<dyn Rules>),
    Node(Node),
}

impl Platform {
    /// The first platform and the second, as a sentence has them.
    pub fn names(&self) -> [&'static str; 2] {
        match self {
            Self::Module(_) => ["natively", "in WebAssembly"],
            Self::Node(_) => ["in QuickJS", "in Node"],
        }
    }
}

pub fn check(case: &Case, platform: &Platform) -> Checked {
    let Case { plan, effort, observed, .. } = *case;
    let last = observed.actions.len();
    let is_asked = |at: usize| effort.covers(plan, at) || at == last;
    let mut second = match platform {
        Platform::Node(node) => {
            node.follow(plan, observed, &(0..=last).map(is_asked).collect::<Vec<_>>())?
        }
        Platform::Module(rules) => {
            let is_brief = effort == Effort::Sampled && plan.index >= GAMES_STEP_BY_STEP;
            if is_brief
                && on_fresh_host(&**rules, |host| {
                    Checked::Ok(ends_alike(case, host) == Some(true))
                })?
            {
                return Ok(());
            }
            on_fresh_host(&**rules, |host| {
                follow(host, plan, &observed.actions, &|play, at| {
                    is_asked(at).then(|| play.answers()).transpose()
                })
            })?
        }
    };
    // A failure of the first play is already a finding of its own.
    if let Some(failure) = &observed.trace.failure {
        second.frames.truncate(failure.frame);
        second.failure.take_if(|theirs| theirs.frame >= failure.frame);
    }
    let [ours, theirs] = platform.names();
    require_same(DIFFERS, (ours, &observed.trace), (theirs, &second))
}

fn ends_alike(case: &Case, host: &mut dyn Host) -> Option<bool> {
    let observed = case.observed;
    let mut play = Play::new(host, case.plan).ok()?;
    play.set_up(case.plan).ok()?;
    if !observed.actions.is_empty() {
        play.host.play(&observed.actions.iter().collect(), &mut play.chance, &Cell::new(0)).ok()?;
    }
    let last = observed.trace.frames.get(observed.actions.len())?;
    Some(
        difference::in_texts("state", &last.state, &play.host.state().ok()?).is_none()
            && observed.chances.last()?.positions() == play.chance.positions()
            && last.answers == play.answers().ok(),
    )
}
