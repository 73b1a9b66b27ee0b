//! Refusals of a game that is too large, which name what makes it so.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use crate::{Cause, Limits, Refusal};

const SAMPLE: usize = 2000;
const WAY_OUT: &str = "Give the game a mergeKey that leaves out winnings and history, and report the winnings in points";

/// Names the fields that take the most different values in `texts`, which are those of a `whole`.
pub(crate) fn culprit(whole: &str, texts: &[Arc<str>]) -> String {
    let mut fields = BTreeMap::new();
    let sample = texts.iter().step_by(texts.len().div_ceil(SAMPLE).max(1));
    for value in sample.filter_map(|text| serde_json::from_str(text).ok()) {
        match &value {
            Value::Array(items) => (0..)
                .zip(items)
                .for_each(|(index, item)| note(&mut fields, format!("{whole}[{index}]"), item)),
            value => note(&mut fields, whole.to_owned(), value),
        }
    }
    let mut counts = Vec::from_iter(fields.into_iter().map(|(path, values)| (values.len(), path)));
    counts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let most = counts.first().map_or(0, |&(count, _)| count);
    let named = counts.into_iter().take(3).filter(|&(count, _)| count > 1 && count * count >= most);
    match Vec::from_iter(named.map(|(_, path)| path)).join(" and ") {
        named if named.is_empty() => format!("the {whole}"),
        named => named,
    }
}

fn note(fields: &mut BTreeMap<String, HashSet<String>>, path: String, value: &Value) {
    match value {
        Value::Object(parts) => {
            parts.iter().for_each(|(name, part)| note(fields, format!("{path}.{name}"), part));
        }
        _ => _ = fields.entry(path).or_default().insert(value.to_string()),
    }
}

pub(crate) fn too_many_states(limits: &Limits, culprit: &str) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!(
            "too large for exact odds: the game has more than {} states, which differ most in {culprit}",
            limits.states
        ),
        &format!("{WAY_OUT}; add --float if the keys have no end; raise --max-states"),
    )
}

pub(crate) fn too_many_steps(limits: &Limits, culprit: &str) -> Refusal {
    Cause::NeverEnds.or_simulate(
        format_args!(
            "the game may never end: it can go on for more than {} steps without repeating a \
             state, by changing {culprit}",
            limits.steps
        ),
        &format!("{WAY_OUT}; add --float if the keys have no end; raise --max-steps"),
    )
}

pub(crate) fn too_much_memory(limits: &Limits, culprit: &str) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!(
            "the game is too large for exact odds within {} MiB of memory, and its states differ most in {culprit}",
            limits.memory_bytes >> 20
        ),
        &format!("{WAY_OUT}; raise --max-memory"),
    )
}
