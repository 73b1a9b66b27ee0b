//! Ranks at a cost that does not grow with the board.
//!
//! Counting the better rows takes as long as there are rows. So each board keeps a tree of counts:
//! a best at `place` is counted in the bucket `key >> shift` on each of nine levels, and all that
//! lies before it is in at most 63 buckets a level.

use sqlx::AnyConnection;

macro_rules! with_levels {
    ($statement:literal) => {
        concat!(
            "WITH levels (bits) AS (VALUES (0), (6), (12), (18), (24), (30), (36), (42), (48)) ",
            $statement
        )
    };
}

/// Places lie within ±(2⁵³ − 1), so keys have 54 bits.
fn key(place: i64) -> i64 {
    place + (1 << 53)
}

/// Adds `players`, which may be negative, to those whose best is at `place`.
pub(super) async fn add(
    connection: &mut AnyConnection,
    challenge: i64,
    place: i64,
    players: i64,
) -> sqlx::Result<()> {
    // Without a WHERE, SQLite reads ON as the start of a join's condition.
    let query = sqlx::query(with_levels!(
        "INSERT INTO tallies (challenge, shift, bucket, players)
         SELECT $1, bits, $2 >> bits, $3 FROM levels WHERE true
         ON CONFLICT (challenge, shift, bucket) DO UPDATE SET players = tallies.players + $3"
    ));
    query.bind(challenge).bind(key(place)).bind(players).execute(connection).await.map(drop)
}

/// 1 plus the number of players whose best is better than `place`.
pub(super) async fn rank(
    connection: &mut AnyConnection,
    challenge: i64,
    place: i64,
) -> sqlx::Result<i64> {
    let query = sqlx::query_scalar(with_levels!(
        "SELECT 1 + CAST(COALESCE(SUM((
             SELECT SUM(players) FROM tallies WHERE challenge = $1 AND shift = bits
             AND bucket >= (($2 >> bits) & (-64)) AND bucket < ($2 >> bits)
         )), 0) AS BIGINT) FROM levels"
    ));
    query.bind(challenge).bind(key(place)).fetch_one(connection).await
}
