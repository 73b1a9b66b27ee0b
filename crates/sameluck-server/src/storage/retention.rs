//! Bounds the runs that are kept for one player on one challenge.
//!
//! The best two always stay, so that one can take the row if an operator removes the other, and so do
//! the latest few. Of the rest only a short hash remains, by which a run is known if it is sent again.

use super::sql::{Connection, Result, rows_of, values};
use crate::boards::short_hash;

const KEPT_BEST: i64 = 2;
pub(super) const KEPT_LATEST: i64 = 8;
/// Runs are let go several at a time, so that most submissions delete nothing.
const MOST_KEPT: i64 = 16;

/// The runs that were stored before there was a bound all stay. The sum keeps the databases from
/// reading the whole board by its index on ids.
const IS_BOUNDED: &str = "runs.id + 0 > (SELECT last_unbounded_run FROM settings)";

/// Each of `players`, with the number of their runs that count towards the bound.
pub(super) async fn counts(
    transaction: &mut Connection,
    challenge: i64,
    players: impl Iterator<Item = i64>,
) -> Result<Vec<(i64, i64)>> {
    let (rows, values) = rows_of(players.map(|player| [player]));
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let statement = format!(
        "WITH wanted (owner) AS (VALUES {rows}) SELECT CAST(owner AS BIGINT),
         (SELECT COUNT(*) FROM runs WHERE player = owner AND challenge = {challenge} AND {IS_BOUNDED})
         FROM wanted"
    );
    transaction.all(statement, values).await
}

/// Lets go of a player's spare runs on a locked board, if `count` is past the bound.
pub(super) async fn trim(
    transaction: &mut Connection,
    challenge: i64,
    player: i64,
    count: i64,
) -> Result<()> {
    if count <= MOST_KEPT {
        return Ok(());
    }
    let own = "FROM runs WHERE player = $1 AND challenge = $2";
    let statement = format!(
        "DELETE {own} AND {IS_BOUNDED}
         AND id NOT IN (SELECT id {own} ORDER BY place, tiebreak, id LIMIT {KEPT_BEST})
         AND id NOT IN (SELECT id {own} ORDER BY id + 0 DESC LIMIT {KEPT_LATEST})
         RETURNING replay_sha256"
    );
    let hashes: Vec<Vec<u8>> = transaction.all(statement, values![player, challenge]).await?;
    let (rows, values) = rows_of(hashes.iter().map(|hash| [player, challenge, short_hash(hash)]));
    let statement = format!(
        "INSERT INTO unkept_runs (player, challenge, digest) VALUES {rows} ON CONFLICT DO NOTHING"
    );
    transaction.run(statement, values).await
}

/// Whether the player has had this run ranked, and it was let go since.
pub(super) async fn was_let_go(
    database: &mut Connection,
    challenge: i64,
    player: i64,
    replay_sha256: &[u8],
) -> Result<bool> {
    let statement = "SELECT EXISTS (SELECT 1 FROM unkept_runs WHERE player = $1 AND challenge = $2 AND digest = $3)";
    database.one(statement, values![player, challenge, short_hash(replay_sha256)]).await
}

/// Whether the player has had this run ranked, be it kept or not.
pub(super) async fn was_ranked(
    database: &mut Connection,
    challenge: i64,
    player: i64,
    replay_sha256: &[u8],
) -> Result<bool> {
    let statement = "SELECT EXISTS (SELECT 1 FROM runs WHERE player = $1 AND challenge = $2 AND replay_sha256 = $3)";
    // A run moves from the first table to the second, so in this order it cannot be missed.
    Ok(database.one(statement, values![player, challenge, replay_sha256.to_vec()]).await?
        || was_let_go(database, challenge, player, replay_sha256).await?)
}
