//! Recognises a copy of a real-time run.
//!
//! Two people never make 50 changes of input in a row on the very same ticks. So a run is known by a
//! few *marks*, each the hash of such a stretch, and one that shares a mark with another player's is
//! a copy. The first stretch is always marked, which finds a copy whose end was changed. The stretches
//! with the lowest hashes are marked too: a copy whose start was changed mostly has the same ones.

use std::collections::HashSet;

use sameluck::Replay;
use sha2::{Digest, Sha256};

const STRETCH_CHANGES: usize = 50;
const LATER_MARKS: usize = 4;
/// Later changes are not looked at, which bounds the work.
const EXAMINED_CHANGES: usize = 2000;
/// A key that repeats while it is held gives everyone the same stretch. One with this many
/// different pairs of a pause and an action is a player's own.
const LEAST_VARIETY: usize = 8;

struct Change<'a> {
    /// The steps since the change before.
    pause: u32,
    action: &'a str,
    hash: i64,
}

/// `replay` must have its repeats merged. A run with too few changes has no marks.
pub(crate) fn marks_of(replay: &Replay) -> Vec<i64> {
    let changes = changes_of(replay);
    let mark = |stretch: &[Change]| {
        stretch.iter().fold(0_i64, |sum, change| sum.wrapping_add(change.hash))
    };
    let mut stretches = changes.windows(STRETCH_CHANGES).map(|stretch| (mark(stretch), stretch));
    let Some((first, _)) = stretches.next() else { return Vec::new() };
    let mut later = Vec::from_iter(stretches);
    later.sort_by_key(|&(mark, _)| mark);
    let varied = later.into_iter().filter(|(_, stretch)| is_varied(stretch));
    std::iter::once(first).chain(varied.map(|(mark, _)| mark).take(LATER_MARKS)).collect()
}

fn changes_of(replay: &Replay) -> Vec<Change<'_>> {
    let of_seed = Sha256::new_with_prefix(format!("{}\0{}\0", replay.game, replay.seed));
    let pauses = replay.actions.iter().map(|(_, count)| count);
    let actions = replay.actions.iter().skip(1).map(|(action, _)| action.as_str());
    let mut step = 0_u64;
    let mut changes = Vec::new();
    for (pause, action) in pauses.zip(actions).take(EXAMINED_CHANGES) {
        step += u64::from(pause);
        let hash = of_seed.clone().chain_update(step.to_le_bytes()).chain_update(action).finalize();
        changes.push(Change { pause, action, hash: short_hash(&hash) });
    }
    changes
}

fn is_varied(stretch: &[Change]) -> bool {
    let kinds: HashSet<_> = stretch.iter().map(|change| (change.pause, change.action)).collect();
    kinds.len() >= LEAST_VARIETY
}

/// The first eight bytes of a hash, as the database's kind of number.
pub(crate) fn short_hash(sha256: &[u8]) -> i64 {
    sha256.first_chunk().map_or(0, |&bytes| i64::from_be_bytes(bytes))
}
