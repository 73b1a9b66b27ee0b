//! What a run's input says about who played it. These are hints for a person, and prove nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use sameluck::Replay;

/// Short runs are alike by chance.
const LEAST_CHANGES: usize = 50;
/// Only the start of a long run is compared, which bounds the time and the memory.
const MOST_CHANGES: usize = 1000;
/// A near copy differs from its original in at most this share of the changes.
const MOST_DIFFERENT_PERCENT: usize = 15;
/// A comparison is given up once it has found this many more differences than that share allows.
const SPARE_DIFFERENCES: usize = 8;

/// Practised players keep up about 10 to 14 presses a second.
const HAND_PRESSES_A_SECOND: u32 = 16;
/// A short burst proves nothing, so presses are counted over this time.
const PRESSING_SECONDS: f64 = 3.0;
/// An action counts as a press if it occurred within so many changes before.
const RECENT_CHANGES: usize = 8;

/// An action, and for how many steps it was held before it changed.
#[derive(Clone, Copy)]
struct Change {
    action: u32,
    steps: u32,
}

impl Change {
    /// Moving a key by one tick does not disguise a copy.
    fn resembles(self, other: Self) -> bool {
        let tolerance = u32::from(self.steps.max(other.steps) > 2);
        self.action == other.action && self.steps.abs_diff(other.steps) <= tolerance
    }
}

/// The input of one run.
pub(super) struct Trace {
    seed: u32,
    changes: Vec<Change>,
    /// Its highest rate of presses a second, if that is more than a hand's.
    pub inhuman_rate: Option<u32>,
}

impl Trace {
    /// `replay` must be a stored one, whose repeats are merged. A turn-based game has no `ticks_per_second`.
    pub fn of(replay: &Replay, ticks_per_second: Option<f64>) -> Self {
        let changes: Vec<Change> = replay
            .actions
            .iter()
            .map(|(action, steps)| Change { action: short_hash(action.to_string()), steps })
            .collect();
        let rate = ticks_per_second.map(|ticks| highest_rate(&changes, ticks));
        Self {
            seed: short_hash(&replay.seed),
            changes: changes.iter().copied().take(MOST_CHANGES).collect(),
            inhuman_rate: rate.filter(|&rate| rate >= HAND_PRESSES_A_SECOND),
        }
    }

    /// If one run nearly repeats the other, how many percent of the shorter one's changes agree.
    pub fn likeness(&self, other: &Self) -> Option<usize> {
        let shorter = self.changes.len().min(other.changes.len());
        if self.seed != other.seed || shorter < LEAST_CHANGES {
            return None;
        }
        let different = (100 * differences(&self.changes, &other.changes)?).div_ceil(shorter);
        (different <= MOST_DIFFERENT_PERCENT).then(|| 100 - different)
    }
}

fn short_hash(value: impl Hash) -> u32 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value) as u32
}

/// How many changes must be added, dropped or replaced to make one list the start of the other.
/// It gives up as soon as they are too unlike, which for two honest runs is after a few changes.
///
/// This is Ukkonen's edit distance. With `edits` edits, `other` can be from `edits` places behind
/// `one` to as many ahead, and `reach` has how far into `one` each of those alignments gets.
fn differences(one: &[Change], other: &[Change]) -> Option<usize> {
    let mut reach: Vec<usize> = Vec::new();
    for edits in 0.. {
        let mut next = Vec::with_capacity(2 * edits + 1);
        for alignment in 0..=2 * edits {
            let before = |offset| reach.get(alignment.checked_sub(offset)?).copied();
            let by_dropping = before(0).map(|place| place + 1);
            let by_replacing = before(1).map(|place| place + 1);
            let by_adding = before(2);
            let start = by_dropping.max(by_replacing).max(by_adding).unwrap_or(0);
            let ours = &one[start..];
            let theirs = &other[start + alignment - edits..];
            let alike = ours.iter().zip(theirs).take_while(|(a, b)| a.resembles(**b)).count();
            if alike == ours.len().min(theirs.len()) {
                return Some(edits);
            }
            next.push(start + alike);
        }
        reach = next;
        if edits > SPARE_DIFFERENCES + reach.iter().max()? * MOST_DIFFERENT_PERCENT / 100 {
            break;
        }
    }
    None
}

/// The most presses a second over any few seconds.
///
/// A mouse honestly gives a new action at every tick. So a change counts as a press only if it
/// returns to a recent action, and that is not the one in which the player mostly rests.
fn highest_rate(changes: &[Change], ticks_per_second: f64) -> u32 {
    let mut held = HashMap::<u32, u64>::new();
    for change in changes {
        *held.entry(change.action).or_default() += u64::from(change.steps);
    }
    let resting = held.into_iter().max_by_key(|&(action, steps)| (steps, action));
    let resting = resting.map(|(action, _)| action);

    let mut presses = Vec::new();
    let mut tick = 0.0;
    for (index, change) in changes.iter().enumerate() {
        let recent = &changes[index.saturating_sub(RECENT_CHANGES)..index];
        if Some(change.action) != resting && recent.iter().any(|it| it.action == change.action) {
            presses.push(tick);
        }
        tick += f64::from(change.steps);
    }
    let window = PRESSING_SECONDS * ticks_per_second;
    let within_window_from =
        |first: usize| presses[first..].partition_point(|&tick| tick < presses[first] + window);
    let most = (0..presses.len()).map(within_window_from).max().unwrap_or(0);
    (most as f64 / PRESSING_SECONDS) as u32
}

#[cfg(test)]
mod tests {
    use sameluck::Json;

    use super::*;

    /// A run at 60 ticks a second, from each action and the ticks for which it is held.
    fn trace(changes: impl IntoIterator<Item = (u32, u32)>) -> Trace {
        let mut replay = Replay::new("game", 1, "seed");
        for (action, steps) in changes {
            replay.actions.push(&Json::text(&action.to_string()), steps);
        }
        Trace::of(&replay, Some(60.0))
    }

    /// A player who taps one of `keys` keys now and then, and rests between.
    fn tapping(player: u32, keys: u32, taps: u32) -> Vec<(u32, u32)> {
        let tap = |tap| {
            let chance = short_hash((player, tap));
            [(1 + chance % keys, 1), (0, 10 + chance / keys % 20)]
        };
        (0..taps).flat_map(tap).collect()
    }

    #[test]
    fn a_copy_is_found_through_small_changes() {
        let original = tapping(0, 3, 100);
        let likeness = |copy: Vec<_>| trace(copy).likeness(&trace(original.clone()));
        assert_eq!(likeness([&original[..], &tapping(1, 3, 100)].concat()), Some(100));
        assert_eq!(likeness([&[(9, 1), (0, 5)], &original[..]].concat()), Some(99));
        assert_eq!(likeness([&original[..80], &original[84..]].concat()), Some(97));
        let later = |&(action, steps): &(u32, u32)| (action, steps + u32::from(action == 0));
        assert_eq!(likeness(original.iter().map(later).collect()), Some(100));
        assert_eq!(likeness([&original[..100], &tapping(1, 3, 50)].concat()), None);
        assert_eq!(likeness(original[..49].to_vec()), None);
    }

    #[test]
    fn honest_runs_are_not_alike_even_with_one_key() {
        let runs = Vec::from_iter((0..60).map(|player| trace(tapping(player, 1, 40))));
        for (index, run) in runs.iter().enumerate() {
            assert!(runs[..index].iter().all(|other| run.likeness(other).is_none()));
        }
    }

    #[test]
    fn a_key_at_every_other_tick_is_no_hand_and_a_mouse_is() {
        let pressing = |pause| trace((0..200).flat_map(|_| [(1, 1), (0, pause)])).inhuman_rate;
        assert_eq!(pressing(1), Some(30));
        assert_eq!(pressing(5), None);
        assert_eq!(trace((0..600).map(|x| (x, 1))).inhuman_rate, None);
        assert_eq!(trace((1..600).flat_map(|x| [(x, 1), (0, 1)])).inhuman_rate, None);
    }
}
