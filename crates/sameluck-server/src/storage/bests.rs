//! Each player's best run on a board.

use std::collections::BTreeMap;

use super::sql::{Connection, Result, rows_of, values};
use super::tallies;
use crate::boards::SortKey;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Best {
    pub run: i64,
    pub score: i64,
    pub key: SortKey,
}

/// By player.
pub(super) type Bests = BTreeMap<i64, Best>;

fn bests_in(rows: Vec<(i64, i64, i64, SortKey)>) -> Bests {
    rows.into_iter().map(|(player, run, score, key)| (player, Best { run, score, key })).collect()
}

/// The bests of those of `players`, of whom there is at least one, who are on the board.
pub(super) async fn of_players(
    database: &mut Connection,
    challenge: i64,
    players: &[i64],
) -> Result<Bests> {
    // With a join, PostgreSQL would read a whole board that is too new for its statistics.
    let (rows, values) = rows_of(players.iter().map(|&player| [player]));
    let statement = format!(
        "WITH wanted (id) AS (VALUES {rows}) SELECT player, run, score, place, tiebreak FROM bests WHERE run IN
         (SELECT (SELECT run FROM bests WHERE challenge = {challenge} AND player = id) FROM wanted)"
    );
    database.all(statement, values).await.map(bests_in)
}

/// Chooses a player's best on a locked board again, leaving out the run `without`.
pub(super) async fn choose_again(
    transaction: &mut Connection,
    challenge: i64,
    player: i64,
    without: i64,
) -> Result<()> {
    let statement = "SELECT player, id, score, place, tiebreak FROM runs WHERE challenge = $1 AND player = $2 AND id <> $3
                     ORDER BY place, tiebreak, id LIMIT 1";
    let new = bests_in(transaction.all(statement, values![challenge, player, without]).await?);
    let old = of_players(transaction, challenge, &[player]).await?;
    replace(transaction, challenge, &old, &new).await
}

/// Changes some players' rows on a locked board from `old` to `new`, and the tallies with them.
pub(super) async fn replace(
    transaction: &mut Connection,
    challenge: i64,
    old: &Bests,
    new: &Bests,
) -> Result<()> {
    let only_in = |these: &Bests, others: &Bests| -> Vec<(i64, Best)> {
        let changed = these.iter().filter(|&(player, best)| others.get(player) != Some(best));
        changed.map(|(&player, &best)| (player, best)).collect()
    };
    let gone = only_in(old, new);
    let come = only_in(new, old);
    if !gone.is_empty() {
        let (runs, values) = rows_of(gone.iter().map(|(_, best)| [best.run]));
        transaction.run(format!("DELETE FROM bests WHERE run IN ({runs})"), values).await?;
    }
    if !come.is_empty() {
        let row = |&(player, Best { run, score, key })| {
            [challenge, player, run, score, key.score_key, key.tiebreak]
        };
        let (rows, values) = rows_of(come.iter().map(row));
        let statement = format!(
            "INSERT INTO bests (challenge, player, run, score, place, tiebreak) VALUES {rows}"
        );
        transaction.run(statement, values).await?;
    }
    let mut changes = Vec::from_iter(gone.iter().map(|(_, best)| (best.key, -1)));
    changes.extend(come.iter().map(|(_, best)| (best.key, 1)));
    tallies::add(transaction, challenge, &changes).await
}
