//! Ranks at a cost that does not grow with the board.
//!
//! A rank is 1 plus the number of better players, and counting their rows takes too long. So each
//! board keeps a tree of counts. Read a score key as nine digits in base 64: a player's best is
//! counted in nine buckets, one for each prefix of those digits. Any smaller key first differs at
//! exactly one digit, so it is counted once among the earlier siblings of those buckets. A rank is
//! thus a sum of at most 63 buckets on each of nine levels.
//!
//! The bests that share a score key have a tree of their own for their tiebreaks. In the database,
//! the score key is the column `place`.

use std::collections::{BTreeMap, BTreeSet};

use super::sql::{Connection, Result, rows_of, values};
use crate::boards::SortKey;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bucket {
    /// The score key whose tiebreaks it counts. With `None` it counts score keys.
    within: Option<i64>,
    shift: i64,
    number: i64,
}

/// The buckets that count `key`, one on each level. Score keys and tiebreaks lie within ±(2⁵³ − 1).
fn buckets(key: SortKey) -> impl Iterator<Item = Bucket> {
    let trees = [(None, key.score_key)]
        .into_iter()
        .chain(key.shown_tiebreak().map(|tiebreak| (Some(key.score_key), tiebreak)));
    trees.flat_map(|(within, value)| {
        (0..54).step_by(6).map(move |shift| Bucket {
            within,
            shift,
            number: (value + (1 << 53)) >> shift,
        })
    })
}

/// Each change is a key, and how many more players have their best there; it may be negative.
pub(super) async fn add(
    connection: &mut Connection,
    challenge: i64,
    changes: &[(SortKey, i64)],
) -> Result<()> {
    let mut sums = BTreeMap::<_, i64>::new();
    for &(key, players) in changes {
        buckets(key).for_each(|bucket| *sums.entry(bucket).or_default() += players);
    }
    sums.retain(|_, players| *players != 0);
    let of_scores = sums
        .iter()
        .filter(|(bucket, _)| bucket.within.is_none())
        .map(|(it, &players)| [challenge, it.shift, it.number, players]);
    let of_ties = sums
        .iter()
        .filter_map(|(it, &players)| Some([challenge, it.within?, it.shift, it.number, players]));
    for (table, key, (rows, values)) in [
        ("tallies", "challenge", rows_of(of_scores)),
        ("tie_tallies", "challenge, place", rows_of(of_ties)),
    ] {
        if !rows.is_empty() {
            let statement = format!(
                "INSERT INTO {table} ({key}, shift, bucket, players) VALUES {rows}
                 ON CONFLICT ({key}, shift, bucket) DO UPDATE SET players = {table}.players + excluded.players"
            );
            connection.run(statement, values).await?;
        }
    }
    Ok(())
}

/// How many players a board has. Each is in one of the 64 buckets of the top level.
pub(super) async fn players(connection: &mut Connection, challenge: i64) -> Result<i64> {
    let statement = "SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT) FROM tallies
                     WHERE challenge = $1 AND shift = 48";
    connection.one(statement, values![challenge]).await
}

/// For each of `keys`: 1 plus the number of better players.
pub(super) async fn ranks(
    connection: &mut Connection,
    challenge: i64,
    keys: &[SortKey],
) -> Result<Vec<i64>> {
    // Keys that lie near each other share their upper buckets.
    let wanted = BTreeSet::from_iter(keys.iter().copied().flat_map(buckets));
    let mut before = BTreeMap::new();
    for (table, condition, of_ties) in
        [("tallies", "", false), ("tie_tallies", "AND place = tied", true)]
    {
        let own = Vec::from_iter(wanted.iter().filter(|bucket| bucket.within.is_some() == of_ties));
        if own.is_empty() {
            continue;
        }
        let row = |(it, nth): (&&Bucket, i64)| [nth, it.within.unwrap_or(0), it.shift, it.number];
        let (rows, values) = rows_of(own.iter().zip(0..).map(row));
        let statement = format!(
            "WITH wanted (nth, tied, bits, own) AS (VALUES {rows})
             SELECT CAST(nth AS BIGINT), CAST(COALESCE((
                 SELECT SUM(players) FROM {table} WHERE challenge = {challenge} {condition} AND shift = bits
                 AND bucket >= (own & (-64)) AND bucket < own
             ), 0) AS BIGINT) FROM wanted"
        );
        let sums: Vec<(i64, i64)> = connection.all(statement, values).await?;
        before.extend(sums.into_iter().map(|(nth, players)| (*own[nth as usize], players)));
    }
    Ok(keys
        .iter()
        .map(|&key| 1 + buckets(key).map(|bucket| before[&bucket]).sum::<i64>())
        .collect())
}
