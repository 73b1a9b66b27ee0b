//! Takes runs and players off the boards, and keeps them until they are restored or purged.
//!
//! A player can have gigabytes of runs, so those move in batches, each a transaction of its own.
//! Other writers get their turn between batches, and each batch reuses the space that the last one
//! freed. The boards are sound after every batch, and a removal that was cut short can be run again
//! or undone.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::sleep;

use super::bests::{self, Best, Bests};
use super::sql::{Connection, DatabaseError, ErrorKind, Result, Value, values};
use super::{Store, queue};
use crate::boards::Outcome;

const RUN: &str =
    "id, challenge, player, replay_sha256, score, place, tiebreak, created_at, replay, packed";
const PLAYER: &str = "id, name, token_sha256, created_at";
const ATTEMPT: &str = "challenge, player, mixed_text, step, actions";
const QUEUED: &str =
    "receipt, challenge, player, client, body_sha256, bytes, accepted_at, ticket, predates_change";
const RUN_BYTES: &str = "octet_length(replay) + COALESCE(octet_length(packed), 0)";

const BATCH_ROWS: usize = 256;
/// A batch ends with the row that takes it past this.
const BATCH_BYTES: i64 = 2 << 20;
/// Another process polls for SQLite's lock, and would miss a shorter gap between two batches.
const BATCH_PAUSE: Duration = Duration::from_millis(5);
/// How often a removal starts over because the player has stored something meanwhile.
const MOST_TRIES: usize = 20;
/// How long an erasure waits for readers to leave SQLite's log. Housekeeping empties it otherwise.
const LOG_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Removal {
    Undoable,
    /// The token or the account is refused too, until the player is restored.
    Ban,
    /// Nothing is kept.
    Erasure,
}

/// A run that an operator has removed, or would remove.
#[derive(Debug)]
#[non_exhaustive]
pub struct RemovedRun {
    /// The run's id.
    pub run: i64,
    /// The game's id.
    pub game: String,
    /// The day, or a board and its period as in `weekly/2026-W43`.
    pub date: String,
    /// The first seat's score.
    pub score: i64,
    /// The player's id.
    pub player: i64,
    /// The player's name.
    pub name: String,
}

/// Rows' ids, by their challenge. Every writer locks boards in that order.
type Batch = BTreeMap<i64, Vec<i64>>;

impl Store {
    /// Removes a run; its player's next best takes its row. Gives false if there is no such run.
    /// A dealt game's attempt stays, so that the player gets no second one.
    pub async fn remove_run(&self, run: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT challenge, player FROM runs WHERE id = $1";
        let Some((challenge, player)) = transaction.first(statement, values![run]).await? else {
            return Ok(false);
        };
        self.lock_board(&mut transaction, challenge).await?;
        keep_runs(&mut transaction, &[run], false).await?;
        delete_runs(&mut transaction, challenge, player, &[run]).await?;
        transaction.commit().await.map(|()| true)
    }

    /// Removes a player's name, token, runs and attempts. The receipts of their queued runs get
    /// `outcome`. Gives false if there is no such player.
    pub async fn remove_player(
        &self,
        player: i64,
        outcome: &Outcome,
        manner: Removal,
    ) -> Result<bool> {
        if manner == Removal::Ban {
            let statement = "INSERT INTO bans SELECT id, token_sha256 FROM players WHERE id = $1 ON CONFLICT DO NOTHING";
            self.writing().await?.run(statement, values![player]).await?;
        }
        for _ in 0..MOST_TRIES {
            self.withdraw_queued_runs(player, outcome, manner).await?;
            self.withdraw_runs(player, manner).await?;
            match self.withdraw_player(player, manner).await {
                // A foreign key says that a run of theirs has arrived meanwhile.
                Err(DatabaseError { kind: ErrorKind::Gone, .. }) => {}
                Ok(true) if manner == Removal::Erasure => {
                    return self.empty_log(LOG_PATIENCE).await.map(|()| true);
                }
                result => return result,
            }
        }
        Err(ErrorKind::Busy.because("the player keeps sending runs"))
    }

    async fn withdraw_queued_runs(
        &self,
        player: i64,
        outcome: &Outcome,
        manner: Removal,
    ) -> Result<()> {
        let listing = "SELECT challenge, run, bytes FROM queue WHERE player = $1";
        while let Some((mut transaction, batch)) = self.begin_batch(listing, player).await? {
            for &run in batch.values().flatten() {
                if manner != Removal::Erasure {
                    let keeping = format!(
                        "INSERT INTO removed_queue (id, {QUEUED}, is_gzip, body)
                         SELECT run, {QUEUED}, is_gzip, body FROM queue JOIN queued_bodies USING (run) WHERE run = $1"
                    );
                    transaction.run(keeping, values![run]).await?;
                }
                queue::finish(&mut transaction, run, outcome).await?;
            }
            end_batch(transaction).await?;
        }
        Ok(())
    }

    async fn withdraw_runs(&self, player: i64, manner: Removal) -> Result<()> {
        let listing = format!("SELECT challenge, id, {RUN_BYTES} FROM runs WHERE player = $1");
        while let Some((mut transaction, batch)) = self.begin_batch(&listing, player).await? {
            for (challenge, runs) in batch {
                if manner != Removal::Erasure {
                    keep_runs(&mut transaction, &runs, true).await?;
                }
                delete_runs(&mut transaction, challenge, player, &runs).await?;
            }
            end_batch(transaction).await?;
        }
        // These rows are tiny, and would go with the player anyway, but there can be millions.
        let statement = "DELETE FROM unkept_runs WHERE (player, challenge, digest) IN
            (SELECT player, challenge, digest FROM unkept_runs WHERE player = $1 LIMIT 4096) RETURNING 1";
        while self.writing().await?.first::<i64>(statement, values![player]).await?.is_some() {
            sleep(BATCH_PAUSE).await;
        }
        if manner == Removal::Erasure {
            self.erase_what_is_kept_of(&format!("player = {player}")).await?;
        }
        Ok(())
    }

    /// This is the last step, once the player has no runs. Gives false if there is no such player.
    async fn withdraw_player(&self, player: i64, manner: Removal) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        if manner != Removal::Erasure {
            for keeping in [
                format!(
                    "INSERT INTO removed_players ({PLAYER}) SELECT {PLAYER} FROM players WHERE id = $1 ON CONFLICT DO NOTHING"
                ),
                format!(
                    "INSERT INTO removed_attempts ({ATTEMPT}) SELECT {ATTEMPT} FROM attempts WHERE player = $1"
                ),
            ] {
                transaction.run(keeping, values![player]).await?;
            }
        }
        let noting = "INSERT INTO used_attempts SELECT challenge, token_sha256
            FROM attempts JOIN players ON players.id = player JOIN challenges ON challenges.id = challenge
            WHERE player = $1 AND is_closed = 0 ON CONFLICT DO NOTHING";
        transaction.run(noting, values![player]).await?;
        transaction.run("DELETE FROM attempts WHERE player = $1", values![player]).await?;
        let statement = "DELETE FROM players WHERE id = $1 RETURNING id";
        if transaction.first::<i64>(statement, values![player]).await?.is_none() {
            return Ok(false);
        }
        transaction.commit().await.map(|()| true)
    }

    /// Gives false if no such run is kept, or its player is removed too.
    pub async fn restore_run(&self, run: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT challenge, player FROM removed_runs WHERE id = $1
                         AND EXISTS (SELECT 1 FROM players WHERE id = player)";
        let Some((challenge, player)) = transaction.first(statement, values![run]).await? else {
            return Ok(false);
        };
        self.lock_board(&mut transaction, challenge).await?;
        self.put_back(&mut transaction, challenge, player, &[run]).await?;
        transaction.commit().await.map(|()| true)
    }

    /// Lifts the player's ban, and brings back all that went with them. Gives false if there is
    /// neither, or their account has a new player.
    pub async fn restore_player(&self, player: i64) -> Result<bool> {
        let mut has_changed = self.readmit(player).await?;
        let is_back = "EXISTS (SELECT 1 FROM players WHERE players.id = $1)";
        let listing = format!(
            "SELECT challenge, id, {RUN_BYTES} FROM removed_runs WHERE player = $1 AND with_player = 1 AND {is_back}"
        );
        while let Some((mut transaction, batch)) = self.begin_batch(&listing, player).await? {
            for (challenge, runs) in batch {
                self.put_back(&mut transaction, challenge, player, &runs).await?;
            }
            end_batch(transaction).await?;
            has_changed = true;
        }
        let listing = format!(
            "SELECT challenge, id, bytes FROM removed_queue WHERE player = $1 AND {is_back}"
        );
        while let Some((mut transaction, batch)) = self.begin_batch(&listing, player).await? {
            for &run in batch.values().flatten() {
                queue_again(&mut transaction, run).await?;
            }
            end_batch(transaction).await?;
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Lifts the ban, and brings back the player and their attempts. Gives whether it did either.
    async fn readmit(&self, player: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let lifting = "DELETE FROM bans WHERE player = $1 RETURNING player";
        let was_banned = transaction.first::<i64>(lifting, values![player]).await?.is_some();
        let statement = format!(
            "INSERT INTO players ({PLAYER}) {} SELECT {PLAYER} FROM removed_players WHERE id = $1
             AND token_sha256 NOT IN (SELECT token_sha256 FROM bans) ON CONFLICT DO NOTHING RETURNING id",
            self.own_id()
        );
        let is_back = transaction.first::<i64>(statement, values![player]).await?.is_some();
        if is_back {
            let statement = format!(
                "INSERT INTO attempts ({ATTEMPT}) SELECT {ATTEMPT} FROM removed_attempts WHERE player = $1"
            );
            transaction.run(statement, values![player]).await?;
            transaction.run("DELETE FROM removed_players WHERE id = $1", values![player]).await?;
        }
        transaction.commit().await.map(|()| was_banned || is_back)
    }

    /// Puts some of a player's removed runs back on a locked board.
    async fn put_back(
        &self,
        transaction: &mut Connection,
        challenge: i64,
        player: i64,
        runs: &[i64],
    ) -> Result<()> {
        let ids = list_of(runs);
        // The player may have sent the same run again meanwhile.
        let statement = format!(
            "INSERT INTO runs ({RUN}) {} SELECT {RUN} FROM removed_runs WHERE id IN ({ids}) ON CONFLICT DO NOTHING",
            self.own_id()
        );
        transaction.run(statement, values![]).await?;
        transaction.run(format!("DELETE FROM removed_runs WHERE id IN ({ids})"), values![]).await?;

        let old = bests::of_players(transaction, challenge, &[player]).await?;
        let statement = format!("SELECT id, score, place, tiebreak FROM runs WHERE id IN ({ids})");
        let restored = transaction.all(statement, values![]).await?.into_iter();
        let restored = restored.map(|(run, score, key)| Best { run, score, key });
        let best = restored.chain(old.values().copied()).min_by_key(|best| (best.key, best.run));
        let new = Bests::from_iter(best.map(|best| (player, best)));
        bests::replace(transaction, challenge, &old, &new).await
    }

    pub async fn removed_runs(&self) -> Result<Vec<RemovedRun>> {
        let players =
            "(SELECT id, name FROM players UNION ALL SELECT id, name FROM removed_players)";
        self.describe_runs("removed_runs", players, "TRUE").await
    }

    /// The runs that removing a run, or a player, would take.
    pub async fn runs_with(&self, run: i64, player: i64) -> Result<Vec<RemovedRun>> {
        self.describe_runs("runs", "players", &format!("run.id = {run} OR player = {player}")).await
    }

    async fn describe_runs(
        &self,
        runs: &str,
        players: &str,
        condition: &str,
    ) -> Result<Vec<RemovedRun>> {
        let statement = format!(
            "SELECT run.id, game, date, score, player, COALESCE((SELECT name FROM {players} AS named WHERE id = player), '')
             FROM {runs} AS run JOIN challenges ON challenges.id = challenge WHERE {condition} ORDER BY 1"
        );
        let rows = self.reading().await?.all(statement, values![]).await?;
        let read = |(run, game, date, score, player, name)| RemovedRun {
            run,
            game,
            date,
            score,
            player,
            name,
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// Erases all that was removed, and the rejected runs of removed players.
    pub async fn purge(&self) -> Result<()> {
        self.erase_what_is_kept_of("player IN (SELECT id FROM removed_players)").await?;
        self.delete_in_batches("removed_runs", RUN_BYTES, "TRUE").await?;
        self.delete_in_batches("removed_players", "0", "TRUE").await?;
        self.empty_log(LOG_PATIENCE).await
    }

    /// Erases the removed and the rejected runs that meet `condition`.
    async fn erase_what_is_kept_of(&self, condition: &str) -> Result<()> {
        self.delete_in_batches("removed_runs", RUN_BYTES, condition).await?;
        self.delete_in_batches("removed_queue", "bytes", condition).await?;
        self.delete_in_batches("rejections", "octet_length(body)", condition).await
    }

    /// `bytes` is the expression that gives a row's size.
    async fn delete_in_batches(&self, table: &str, bytes: &str, condition: &str) -> Result<()> {
        let listing = format!("SELECT 0, id, {bytes} FROM {table} WHERE {condition}");
        loop {
            let mut transaction = self.begin_writing().await?;
            let batch = first_batch(&mut transaction, &listing, values![]).await?;
            let Some(ids) = batch.values().next() else { return Ok(()) };
            let statement = format!("DELETE FROM {table} WHERE id IN ({})", list_of(ids));
            transaction.run(statement, values![]).await?;
            end_batch(transaction).await?;
        }
    }

    /// Opens a transaction on the next batch of a player's rows, with their boards locked.
    async fn begin_batch(&self, listing: &str, player: i64) -> Result<Option<(Connection, Batch)>> {
        let mut transaction = self.begin_writing().await?;
        let batch = first_batch(&mut transaction, listing, values![player]).await?;
        for &challenge in batch.keys() {
            self.lock_board(&mut transaction, challenge).await?;
        }
        Ok((!batch.is_empty()).then_some((transaction, batch)))
    }
}

/// `listing` selects each row's challenge, id and size.
async fn first_batch(
    database: &mut Connection,
    listing: &str,
    values: Vec<Value>,
) -> Result<Batch> {
    let rows: Vec<(i64, i64, i64)> =
        database.all(format!("{listing} LIMIT {BATCH_ROWS}"), values).await?;
    let mut batch = Batch::new();
    let mut total = 0;
    for (challenge, id, bytes) in rows {
        batch.entry(challenge).or_default().push(id);
        total += bytes;
        if total >= BATCH_BYTES {
            break;
        }
    }
    Ok(batch)
}

async fn end_batch(transaction: Connection) -> Result<()> {
    transaction.commit().await?;
    sleep(BATCH_PAUSE).await;
    Ok(())
}

fn list_of(ids: &[i64]) -> String {
    Vec::from_iter(ids.iter().map(i64::to_string)).join(", ")
}

async fn keep_runs(transaction: &mut Connection, runs: &[i64], with_player: bool) -> Result<()> {
    let statement = format!(
        "INSERT INTO removed_runs ({RUN}, with_player) SELECT {RUN}, {} FROM runs WHERE id IN ({})",
        i64::from(with_player),
        list_of(runs)
    );
    transaction.run(statement, values![]).await
}

/// Deletes some of a player's runs on a locked board. If their best goes, the next takes its row.
async fn delete_runs(
    transaction: &mut Connection,
    challenge: i64,
    player: i64,
    runs: &[i64],
) -> Result<()> {
    let old = bests::of_players(transaction, challenge, &[player]).await?;
    let loses_best = old.values().any(|best| runs.contains(&best.run));
    if loses_best {
        bests::replace(transaction, challenge, &old, &Bests::new()).await?;
    }
    transaction.run(format!("DELETE FROM runs WHERE id IN ({})", list_of(runs)), values![]).await?;
    if loses_best {
        bests::choose_again(transaction, challenge, player, 0).await?;
    }
    Ok(())
}

/// The run gets its id and its receipt back, and so its place among ties.
async fn queue_again(transaction: &mut Connection, run: i64) -> Result<()> {
    for statement in [
        &format!(
            "INSERT INTO queue (run, {QUEUED}, tries, lease, beats, is_set_aside)
             SELECT id, {QUEUED}, 0, 0, 0, 0 FROM removed_queue WHERE id = $1 ON CONFLICT DO NOTHING"
        ),
        "INSERT INTO queued_bodies (run, is_gzip, body)
         SELECT id, is_gzip, body FROM removed_queue JOIN queue ON run = id WHERE id = $1",
        "DELETE FROM receipts WHERE receipt IN (SELECT receipt FROM queue WHERE run = $1)",
        "DELETE FROM removed_queue WHERE id = $1",
    ] {
        transaction.run(statement.to_owned(), values![run]).await?;
    }
    Ok(())
}
