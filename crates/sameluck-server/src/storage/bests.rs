//! Each player's best run on a board.

use std::collections::BTreeMap;

use sqlx::{AnyConnection, AssertSqlSafe};

use super::{rows_of, tallies};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Best {
    pub run: i64,
    pub score: i64,
    pub place: i64,
}

/// By player.
pub(super) type Bests = BTreeMap<i64, Best>;

/// The bests of those of `players`, of whom there is at least one, who are on the board.
pub(super) async fn of_players(
    connection: &mut AnyConnection,
    challenge: i64,
    players: &[i64],
) -> sqlx::Result<Bests> {
    // With a join, PostgreSQL would read a whole board that is too new for its statistics.
    let statement = format!(
        "WITH wanted (id) AS (VALUES {}) SELECT player, run, score, place FROM bests WHERE run IN
         (SELECT (SELECT run FROM bests WHERE challenge = {challenge} AND player = id) FROM wanted)",
        rows_of(players.iter().map(|&player| [player]))
    );
    let query = sqlx::query_as(AssertSqlSafe(statement)).persistent(false);
    let rows = query.fetch_all(connection).await?.into_iter();
    Ok(rows.map(|(player, run, score, place)| (player, Best { run, score, place })).collect())
}

/// Changes some players' rows on a locked board from `old` to `new`, and the tallies with them.
pub(super) async fn replace(
    connection: &mut AnyConnection,
    challenge: i64,
    old: &Bests,
    new: &Bests,
) -> sqlx::Result<()> {
    let only_in = |these: &Bests, others: &Bests| -> Vec<(i64, Best)> {
        let changed = these.iter().filter(|&(player, best)| others.get(player) != Some(best));
        changed.map(|(&player, &best)| (player, best)).collect()
    };
    let (gone, come) = (only_in(old, new), only_in(new, old));
    if !gone.is_empty() {
        let runs = rows_of(gone.iter().map(|(_, best)| [best.run]));
        let statement = AssertSqlSafe(format!("DELETE FROM bests WHERE run IN ({runs})"));
        sqlx::query(statement).persistent(false).execute(&mut *connection).await?;
    }
    if !come.is_empty() {
        let row = |&(player, Best { run, score, place })| [challenge, player, run, score, place];
        let statement = AssertSqlSafe(format!(
            "INSERT INTO bests (challenge, player, run, score, place) VALUES {}",
            rows_of(come.iter().map(row))
        ));
        sqlx::query(statement).persistent(false).execute(&mut *connection).await?;
    }
    let mut changes = Vec::from_iter(gone.iter().map(|(_, best)| (best.place, -1)));
    changes.extend(come.iter().map(|(_, best)| (best.place, 1)));
    tallies::add(connection, challenge, &changes).await
}
