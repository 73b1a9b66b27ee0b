//! Ranks at a cost that does not grow with the board.
//!
//! Counting the better rows takes as long as there are rows. So each board keeps a tree of counts:
//! a best at `place` is counted in the bucket `key >> shift` on each of nine levels, and all that
//! lies before it is in at most 63 buckets a level.

use std::collections::{BTreeMap, BTreeSet};

use super::rows_of;
use super::sql::{Connection, Result, values};

/// The shift and the bucket of `place` on each level. Places lie within ±(2⁵³ − 1).
fn buckets(place: i64) -> impl Iterator<Item = (i64, i64)> {
    (0..54).step_by(6).map(move |shift| (shift, (place + (1 << 53)) >> shift))
}

/// Each change is a place, and how many more players have their best there; it may be negative.
pub(super) async fn add(
    connection: &mut Connection,
    challenge: i64,
    changes: &[(i64, i64)],
) -> Result<()> {
    let mut sums = BTreeMap::<_, i64>::new();
    for &(place, players) in changes {
        buckets(place).for_each(|bucket| *sums.entry(bucket).or_default() += players);
    }
    sums.retain(|_, players| *players != 0);
    if sums.is_empty() {
        return Ok(());
    }
    let row = |((shift, bucket), players)| [challenge, shift, bucket, players];
    let statement = format!(
        "INSERT INTO tallies (challenge, shift, bucket, players) VALUES {}
         ON CONFLICT (challenge, shift, bucket) DO UPDATE SET players = tallies.players + excluded.players",
        rows_of(sums.into_iter().map(row))
    );
    connection.run(statement, values![]).await
}

/// For each of `places`, of which there is at least one: 1 plus the number of better players.
pub(super) async fn ranks(
    connection: &mut Connection,
    challenge: i64,
    places: &[i64],
) -> Result<Vec<i64>> {
    // Places that lie near each other share their upper buckets.
    let wanted = BTreeSet::from_iter(places.iter().copied().flat_map(buckets));
    let statement = format!(
        "WITH wanted (bits, own) AS (VALUES {})
         SELECT CAST(bits AS BIGINT), CAST(own AS BIGINT), CAST(COALESCE((
             SELECT SUM(players) FROM tallies WHERE challenge = {challenge} AND shift = bits
             AND bucket >= (own & (-64)) AND bucket < own
         ), 0) AS BIGINT) FROM wanted",
        rows_of(wanted.into_iter().map(<[i64; 2]>::from))
    );
    let before: Vec<((i64, i64), i64)> = connection.all(statement, values![]).await?;
    let before = BTreeMap::from_iter(before);
    let rank = |&place| 1 + buckets(place).map(|bucket| before[&bucket]).sum::<i64>();
    Ok(places.iter().map(rank).collect())
}
