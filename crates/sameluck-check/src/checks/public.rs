//! Lists what is treated as public: all that depends on draws, and that a seat is shown.
//!
//! `redeal` cannot find a secret that it forgets, or one that an event copies. The author can,
//! from this list. It comes from playing the same actions with other luck.

use std::collections::{BTreeMap, BTreeSet};

use sameluck::Event;
use serde_json::Value;

use super::Case;
use crate::CheckError;
use crate::difference::for_each_leaf;
use crate::isolate::on_fresh_host;
use crate::trace::{Answers, Play};

const MAX_FRAMES: usize = 256;

pub fn fields(case: &Case) -> Result<BTreeSet<String>, CheckError> {
    on_fresh_host(case.rules, |host| {
        let twin = case.plan.reseeded(0);
        let mut fields = BTreeSet::new();
        let mut compare = || {
            let mut play = Play::new(host, &twin).ok()?;
            let mut effects = play.set_up(&twin).ok()?;
            for (at, _, ours) in case.observed.answered().take(MAX_FRAMES) {
                let theirs = play.answers().ok()?;
                let first = shown(ours, &case.observed.trace.frames[at].events);
                let second = shown(&theirs, &effects.events);
                let keys = first.keys().chain(second.keys());
                fields.extend(
                    keys.filter(|&key| first.get(key) != second.get(key)).map(|key| key.1.clone()),
                );

                let action = case.observed.actions.get(at).filter(|_| ours.turn == theirs.turn)?;
                // With other luck the action may be illegal, so the one at its index stands in.
                let index = ours.actions.iter().position(|listed| listed == action).unwrap_or(0);
                let stand_in = theirs.actions.get(index).or(theirs.actions.last())?;
                effects = play
                    .step(if play.host.allows(action).ok()? { action } else { stand_in })
                    .ok()?;
            }
            Some(())
        };
        compare();
        Ok(fields)
    })
}

/// The values of each field, by the seat that sees them and the field's name.
fn shown(answers: &Answers, events: &[Event]) -> BTreeMap<(Option<usize>, String), Vec<Value>> {
    let mut values: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    let mut add = |seat, root: &str, value: &Value| {
        for_each_leaf(root, value, &mut |path, leaf| {
            // An event's name stands for the event itself.
            let path = path
                .strip_suffix(".type")
                .filter(|rest| *rest == root && root.ends_with(')'))
                .unwrap_or(path);
            values.entry((seat, path.to_owned())).or_default().push(leaf.clone());
        });
    };
    for (seat, view) in answers.views.iter().enumerate() {
        add(Some(seat), "view", &view.to().unwrap_or(Value::Null));
    }
    for Event { event, seat } in events {
        let event: Value = event.to().unwrap_or(Value::Null);
        let audience = if seat.is_some() { "private event" } else { "event" };
        let name = event.get("type").and_then(Value::as_str).map(|name| format!("({name})"));
        add(*seat, &format!("{audience}{}", name.unwrap_or_default()), &event);
    }
    values
}
