//! Refusals of a game that is too large. They name what makes it so, and advise only what the game does
//! not do already.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use crate::plan::{Dealing, Plan};
use crate::{Cause, Refusal};

const SAMPLE: usize = 2000;
/// A step with fewer outcomes is not what makes a game large.
const WIDE_STEP: f64 = 1000.0;

/// A draw's name, and its number of outcomes. The name ends in `_by` if the draw has a key.
pub(crate) type DrawOutline = (String, u64);

pub(crate) fn culprit_of_keys(plan: &Plan, keys: &[Arc<str>]) -> String {
    culprit(if plan.merges_by_key { "mergeKey" } else { "state" }, keys)
}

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

/// `draws` are those of its widest step, if that is known.
pub(crate) fn too_many_states(plan: &Plan, culprit: &str, draws: &[DrawOutline]) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!(
            "too large for exact odds: the game has more than {} states, which differ most in {culprit}",
            plan.limits.states
        ),
        &format!("{}; raise --max-states", less_work(plan, draws)),
    )
}

pub(crate) fn too_many_unlikely_states(plan: &Plan, culprit: &str) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!(
            "the game may have no end of states: play almost never goes beyond those that were found, and more keep coming, which differ most in {culprit}"
        ),
        &format!("Add --float. {}; raise --max-states", fewer_states(plan)),
    )
}

pub(crate) fn too_many_steps(plan: &Plan, culprit: &str) -> Refusal {
    let floats = if plan.in_floats { "" } else { "; add --float if long games are rare" };
    Cause::NeverEnds.or_simulate(
        format_args!(
            "the game may never end: it can go on for more than {} steps without repeating a \
             state, by changing {culprit}",
            plan.limits.steps
        ),
        &format!("{}{floats}; raise --max-steps", fewer_states(plan)),
    )
}

pub(crate) fn too_much_memory(plan: &Plan, culprit: &str) -> Refusal {
    Cause::TooLarge.or_simulate(
        format_args!(
            "the game is too large for exact odds within {} MiB of memory, and its states differ most in {culprit}",
            plan.limits.memory_bytes >> 20
        ),
        &format!("{}; raise --max-memory", fewer_states(plan)),
    )
}

pub(crate) fn too_many_outcomes(plan: &Plan, draws: &[DrawOutline]) -> Refusal {
    let (kind, outcomes) = widest_kind(draws);
    Cause::TooLarge.or_simulate(
        format_args!(
            "too large for exact odds: its draws can fall in more than {} ways, since \
             luck.{} draws {} time(s) with up to {} outcomes",
            plan.limits.outcomes,
            kind.trim_end_matches("_by"),
            outcomes.len(),
            outcomes.iter().max().unwrap_or(&0)
        ),
        &format!("{}; raise --max-outcomes", fewer_outcomes(plan, draws)),
    )
}

/// Advice for a game whose widest step has these draws.
pub(crate) fn less_work(plan: &Plan, draws: &[DrawOutline]) -> String {
    let outcomes: f64 = draws.iter().map(|draw| draw.1 as f64).product();
    if outcomes < WIDE_STEP {
        return fewer_states(plan).to_owned();
    }
    format!("{}. {}", fewer_outcomes(plan, draws), fewer_states(plan))
}

fn fewer_states(plan: &Plan) -> &'static str {
    if plan.merges_by_key {
        "If the mergeKey holds anything that no longer matters, such as winnings that points can \
         report, leave that out"
    } else {
        "If states differ only in winnings, history or the names of things such as suits, merge them \
         by a mergeKey, and report the winnings in points"
    }
}

fn fewer_outcomes(plan: &Plan, draws: &[DrawOutline]) -> String {
    let (kind, outcomes) = widest_kind(draws);
    let are_several = outcomes.len() > 1;
    let are_alike = are_several && outcomes.iter().all(|&count| count == outcomes[0]);
    let spread = "spread the draws over several steps";
    let by_deal = "If the order of the cards does not matter, draw them together by luck.deal";
    let with_key = format!("the rules treat some items alike, give luck.{kind} a key that says so");
    match kind {
        "shuffle" | "sample" => {
            "Deal each card when it is needed, by luck.take or luck.deal".to_owned()
        }
        "take" | "take_by" | "deal" | "deal_by" if plan.dealing == Dealing::Real => {
            "Draw every card by luck.take or luck.deal, and go only by what their keys tell"
                .to_owned()
        }
        "take" if are_several => format!("{by_deal}; if {with_key}"),
        "take_by" if are_several => by_deal.to_owned(),
        "take" | "deal" => format!("If {with_key}"),
        "take_by" | "deal_by" | "roll" => format!("Draw fewer at once, and {spread}"),
        "pick" | "pick_by" => {
            format!("Pick among fewer kinds of item (in Rust, by pick_by), or {spread}")
        }
        "int" | "below" if are_alike => {
            format!("If they are dice whose order does not matter, use luck.roll; else {spread}")
        }
        _ if are_several => {
            format!("Pick from a list whose equal items are one outcome, or {spread}")
        }
        _ => "Draw only which case comes up, by luck.weighted or luck.ratio".to_owned(),
    }
}

/// The kind of draw that multiplies the outcomes most, with those of each such draw.
fn widest_kind(draws: &[DrawOutline]) -> (&str, Vec<u64>) {
    let mut kinds = BTreeMap::<&str, Vec<u64>>::new();
    for (kind, outcomes) in draws {
        kinds.entry(kind).or_default().push(*outcomes);
    }
    let width = |draws: &[u64]| draws.iter().map(|&outcomes| (outcomes as f64).ln()).sum::<f64>();
    let widest = kinds.into_iter().max_by(|one, other| width(&one.1).total_cmp(&width(&other.1)));
    widest.unwrap_or_default()
}
