//! `leak`: `allows` does not depend on a secret.
//!
//! A refused action costs nothing and leaves no trace, so a player can ask until the answers give the
//! secret away. The actions most likely to tell are those that name it. So they are made from what a
//! redeal has changed: its values, and the indexes and keys on the way to them.

use std::collections::BTreeSet;
use std::mem::discriminant;

use sameluck::Json;
use sameluck::host::Host;
use serde_json::Value;

use crate::fields::{number, parts, value_of};
use crate::sample::{Dice, spread};

const QUESTIONS: usize = 64;
const LISTED_ACTIONS: usize = 16;
const MAX_CHANGED: usize = 256;
/// Actions of the list with one field replaced come first, and then those with all replaced.
const SINGLE_CHANGES: usize = 32;
const SMALL_NUMBERS: usize = 16;

/// A part of the state that a redeal has changed, as it was or as it became.
struct Changed<'a> {
    value: &'a Value,
    /// The indexes and keys that lead to it.
    trail: Vec<Value>,
}

/// Unlisted actions whose answers may differ between the two states.
pub fn questions(listed: &[Json], states: &[String; 2], seed: &str) -> Vec<Json> {
    let states = states.each_ref().map(|it| serde_json::from_str(it).unwrap_or(Value::Null));
    let mut changed = Vec::new();
    collect_changes(&states[0], &states[1], &mut Vec::new(), &mut changed);
    let listed_values: Vec<_> = spread(listed, LISTED_ACTIONS).map(value_of).collect();
    let mut dice = Dice::new(seed);
    let mut questions = BTreeSet::new();
    for round in 0..QUESTIONS {
        let Some((secret, base)) = dice.pick(&changed).zip(dice.pick(&listed_values)) else {
            break;
        };
        let question = if round < SINGLE_CHANGES {
            with_one_field(base, secret, &mut dice)
        } else {
            with_all_fields(base, secret, &mut dice)
        };
        questions.extend(question.and_then(|action| Json::of(&action).ok()));
    }
    questions.into_iter().filter(|action| !listed.contains(action)).collect()
}

/// `None` where `allows` fails, which is for the `exploit` check to report.
pub fn answers(host: &dyn Host, questions: &[Json]) -> Option<Vec<bool>> {
    questions.iter().map(|action| host.allows(action).ok()).collect()
}

fn collect_changes<'a>(
    real: &'a Value,
    redealt: &'a Value,
    trail: &mut Vec<Value>,
    changed: &mut Vec<Changed<'a>>,
) {
    if real == redealt || changed.len() >= MAX_CHANGED {
        return;
    }
    if !trail.is_empty() {
        changed.extend([real, redealt].map(|value| Changed { value, trail: trail.clone() }));
    }
    let inner: Vec<(Value, _, _)> = match (real, redealt) {
        (Value::Array(ours), Value::Array(theirs)) => {
            let indexes = 0..ours.len().max(theirs.len());
            indexes.map(|index| (index.into(), ours.get(index), theirs.get(index))).collect()
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            let keys: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
            let step = |key: &str| key.parse().map_or(key.into(), number);
            keys.into_iter().map(|key| (step(key), ours.get(key), theirs.get(key))).collect()
        }
        _ => Vec::new(),
    };
    for (step, ours, theirs) in inner {
        trail.push(step);
        collect_changes(
            ours.unwrap_or(&Value::Null),
            theirs.unwrap_or(&Value::Null),
            trail,
            changed,
        );
        trail.pop();
    }
}

/// What could stand for `old` in an action that is about `secret`.
fn replacement(old: &Value, secret: &Changed, dice: &mut Dice) -> Option<Value> {
    let mut values = vec![secret.value.clone(); 2];
    values.extend(secret.trail.iter().cloned());
    values.extend(secret.value.as_array().into_iter().flatten().cloned());
    values.extend(secret.value.as_object().into_iter().flat_map(|it| it.values().cloned()));
    if let Some(near) = dice.pick(&values).and_then(Value::as_f64) {
        values.push(number(near + 1.0));
    }
    values.push(dice.below(SMALL_NUMBERS).into());
    values.retain(|value| discriminant(value) == discriminant(old));
    dice.pick(&values).cloned()
}

fn with_one_field(base: &Value, secret: &Changed, dice: &mut Dice) -> Option<Value> {
    let parts = parts(base);
    let (field, old) = dice.pick(&parts)?;
    field.write(base, replacement(old, secret, dice)?)
}

fn with_all_fields(base: &Value, secret: &Changed, dice: &mut Dice) -> Option<Value> {
    parts(base)
        .into_iter()
        .filter(|(_, old)| old.is_number())
        .try_fold(base.clone(), |action, (field, old)| {
            field.write(&action, replacement(old, secret, dice)?)
        })
}
