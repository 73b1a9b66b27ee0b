//! Runs that are accepted and wait for their verdict.
//!
//! A run gets its id on entering, so the wait does not change its order among ties. It leaves in the
//! transaction that stores its verdict and its receipt, so a crash can neither lose it nor rank it
//! twice. A run that gets no verdict in all its tries is set aside, and stays pending for its player.

use std::time::Duration;

use jiff::Timestamp;

use super::sql::{Connection, Result, values};
use super::submissions::Verdict;
use super::{Store, Submission, claims, damaged};
use crate::boards::{Fault, NewRun, Outcome, Refusal, SentBody, Ticket};

const KEPT_RECEIPTS: i64 = 100_000;
const RECEIPT_OF_BODY: &str =
    "SELECT receipt FROM queue WHERE player = $1 AND challenge = $2 AND body_sha256 = $3";

/// How many runs may wait for their verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PendingLimits {
    /// For one player.
    pub per_player: u32,
    /// For one client. Its runs may take 64 MiB, and one replay more.
    pub per_client: u32,
    /// For all together. They may take 2 GiB, and one replay more.
    pub in_all: u32,
}

const BYTES_PER_CLIENT: i64 = 64 << 20;
const BYTES_IN_ALL: i64 = 2 << 30;

impl Default for PendingLimits {
    fn default() -> Self {
        Self { per_player: 16, per_client: 256, in_all: 10_000 }
    }
}

/// A run on its way into the queue.
pub(crate) struct Entry {
    pub receipt: String,
    pub challenge: i64,
    pub player: i64,
    pub client: String,
    pub accepted_at: Timestamp,
    pub body: SentBody,
    /// That of the body as it was sent.
    pub body_sha256: Vec<u8>,
    pub ticket: Option<Ticket>,
    /// If this server is judging it already, its lease in milliseconds, and otherwise 0.
    pub lease: i64,
}

/// A run in the queue.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct QueuedRun {
    /// The id that it will have on its board.
    pub run: i64,
    /// The game's id.
    pub game: String,
    /// The day, or a board and its period as in `weekly/2026-W43`.
    pub date: String,
    /// The player's id.
    pub player: i64,
    /// How often a verifier has taken it.
    pub tries: i64,
    /// Why the last try gave no verdict.
    pub trouble: Option<String>,
    /// Whether it has had its tries, and waits for the operator.
    pub is_set_aside: bool,
    pub(crate) accepted_at: Timestamp,
    pub(crate) challenge: i64,
    pub(crate) client: String,
    pub(crate) lease: i64,
    pub(crate) beats: i64,
}

impl QueuedRun {
    /// When it was accepted, as RFC 3339.
    pub fn accepted_at(&self) -> String {
        format!("{:.0}", self.accepted_at)
    }
}

/// What has become of a run that was queued.
pub(crate) enum Progress {
    Waiting { is_being_judged: bool, has_had_trouble: bool },
    SetAside,
    Judged(Outcome),
}

macro_rules! select_queued {
    ($condition:literal) => {
        concat!(
            "SELECT run, game, date, player, tries, trouble, is_set_aside, accepted_at, challenge, client, lease, beats
             FROM queue JOIN challenges ON id = challenge WHERE ",
            $condition,
            " ORDER BY run"
        )
    };
}

impl Store {
    /// Gives the run's receipt, and its id unless the player had it in the queue already. `None` if
    /// the board has closed.
    pub async fn enqueue(
        &self,
        entry: Entry,
        limits: PendingLimits,
    ) -> std::result::Result<Option<(String, Option<i64>)>, Fault> {
        let Entry { receipt, challenge, player, client, accepted_at, body, ticket, lease, .. } =
            entry;
        let ticket =
            ticket.map(|ticket| serde_json::to_string(&ticket)).transpose().map_err(damaged)?;
        let sha256 = entry.body_sha256;
        let mut transaction = self.begin_writing().await?;
        if !self.lock_board(&mut transaction, challenge).await? {
            return Ok(None);
        }
        if let Some(receipt) =
            transaction.first(RECEIPT_OF_BODY, values![player, challenge, sha256.clone()]).await?
        {
            return Ok(Some((receipt, None)));
        }
        require_queue_space(&mut transaction, challenge, player, &client, accepted_at, limits)
            .await?;
        let storing = async {
            let run = self.reserve_run_id(&mut transaction).await?;
            let statement = "INSERT INTO queue (run, receipt, challenge, player, client, body_sha256, bytes, accepted_at,
                tries, lease, ticket, beats, is_set_aside) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0, 0)";
            let columns = values![
                run,
                &*receipt,
                challenge,
                player,
                client,
                sha256,
                body.bytes.len() as i64,
                accepted_at,
                lease > 0,
                lease,
                ticket
            ];
            transaction.run(statement, columns).await?;
            let statement = "INSERT INTO queued_bodies (run, body, is_gzip) VALUES ($1, $2, $3)";
            transaction.run(statement, values![run, body.bytes, body.is_gzip]).await?;
            transaction.commit().await.map(|()| run)
        };
        let run = self.health.note(storing.await)?;
        Ok(Some((receipt, Some(run))))
    }

    /// Ids give the order among ties, so a run gets its id when it is accepted.
    async fn reserve_run_id(&self, transaction: &mut Connection) -> Result<i64> {
        if self.is_postgres() {
            return transaction
                .one("SELECT nextval(pg_get_serial_sequence('runs', 'id'))", values![])
                .await;
        }
        let raise = "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'runs' RETURNING seq";
        match transaction.first(raise, values![]).await? {
            Some(id) => Ok(id),
            None => {
                transaction
                    .one("INSERT INTO sqlite_sequence VALUES ('runs', 1) RETURNING seq", values![])
                    .await
            }
        }
    }

    /// In the order of acceptance.
    pub async fn queued_runs(&self, with_set_aside: bool) -> Result<Vec<QueuedRun>> {
        let rows = self
            .reading()
            .await?
            .all(select_queued!("is_set_aside <= $1"), values![with_set_aside])
            .await?;
        let read = |(
            run,
            game,
            date,
            player,
            tries,
            trouble,
            is_set_aside,
            accepted_at,
            challenge,
            client,
            lease,
            beats,
        )| {
            QueuedRun {
                run,
                game,
                date,
                player,
                tries,
                trouble,
                is_set_aside,
                accepted_at,
                challenge,
                client,
                lease,
                beats,
            }
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// Ends one run of the queue, or else all that are set aside, with `outcome`. A verifier that is
    /// judging the run finds it gone, and stops. Gives how many.
    pub async fn drop_set_aside(&self, run: Option<i64>, outcome: &Outcome) -> Result<usize> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT run FROM queue WHERE run = COALESCE($1, CASE WHEN is_set_aside = 1 THEN run END)";
        let runs: Vec<i64> = transaction.all(statement, values![run]).await?;
        for &run in &runs {
            self.lock_queued(&mut transaction, run).await?;
            finish(&mut transaction, run, outcome).await?;
        }
        transaction.commit().await.map(|()| runs.len())
    }

    /// The code that a queued run was played by, if its version's has changed since.
    pub async fn source_before_change(&self, run: i64) -> Result<Option<Vec<u8>>> {
        let statement = "SELECT earlier_source FROM queue JOIN challenges ON id = challenge JOIN rules USING (game, version)
                         WHERE run = $1 AND predates_change = 1";
        Ok(self.reading().await?.first(statement, values![run]).await?.flatten())
    }

    pub async fn receipt_of(
        &self,
        challenge: i64,
        player: i64,
        body_sha256: Vec<u8>,
    ) -> Result<Option<String>> {
        self.reading().await?.first(RECEIPT_OF_BODY, values![player, challenge, body_sha256]).await
    }

    /// The run's body and its ticket.
    pub async fn queued_entry(&self, run: i64) -> Result<Option<(SentBody, Option<Ticket>)>> {
        let statement =
            "SELECT body, is_gzip, ticket FROM queue JOIN queued_bodies USING (run) WHERE run = $1";
        let row: Option<(_, _, Option<String>)> =
            self.reading().await?.first(statement, values![run]).await?;
        let Some((bytes, is_gzip, ticket)) = row else { return Ok(None) };
        let ticket = ticket.map(|json| serde_json::from_str(&json)).transpose().map_err(damaged)?;
        Ok(Some((SentBody { bytes, is_gzip }, ticket)))
    }

    pub async fn progress(&self, receipt: &str) -> Result<Option<Progress>> {
        // A run moves from the first table to the second, so in this order it cannot be missed.
        let mut database = self.reading().await?;
        let statement =
            "SELECT is_set_aside, lease, trouble IS NOT NULL FROM queue WHERE receipt = $1";
        match database.first(statement, values![receipt]).await? {
            Some((true, _, _)) => Ok(Some(Progress::SetAside)),
            Some((false, is_being_judged, has_had_trouble)) => {
                Ok(Some(Progress::Waiting { is_being_judged, has_had_trouble }))
            }
            None => {
                let outcome: Option<String> = database
                    .first("SELECT outcome FROM receipts WHERE receipt = $1", values![receipt])
                    .await?;
                outcome
                    .map(|json| serde_json::from_str(&json).map(Progress::Judged).map_err(damaged))
                    .transpose()
            }
        }
    }

    /// Stores a verdict and takes its run out of the queue, at once. A verdict holds even if its
    /// lease has run out. `None` if another verifier was first.
    pub async fn settle(
        &self,
        run: i64,
        judged: std::result::Result<NewRun, sameluck::Error>,
    ) -> Result<Option<Verdict>> {
        let mut transaction = self.begin_writing().await?;
        let Some((challenge, player, accepted_at)) =
            self.lock_queued(&mut transaction, run).await?
        else {
            return Ok(None);
        };
        // The body goes first, so that the replay can take its room.
        transaction.run("DELETE FROM queued_bodies WHERE run = $1", values![run]).await?;
        let verdict = match judged {
            Ok(verified) => {
                let submission = Submission {
                    id: Some(run),
                    challenge,
                    player,
                    run: verified,
                    accepted_at,
                    judged_by: None,
                };
                match claims::stake(&mut transaction, &submission).await? {
                    Some(rejection) => Err(rejection),
                    None => Ok(self.rank(&mut transaction, challenge, vec![submission]).await?[0]),
                }
            }
            Err(rejection) => Err(rejection),
        };
        finish(&mut transaction, run, &verdict.clone().into()).await?;
        self.health.note(transaction.commit().await).map(|()| Some(verdict))
    }

    /// Locks a queued run's board. Gives the run's challenge, its player and when it was accepted,
    /// unless it has left the queue.
    async fn lock_queued(
        &self,
        transaction: &mut Connection,
        run: i64,
    ) -> Result<Option<(i64, i64, Timestamp)>> {
        let statement = "SELECT challenge, player, accepted_at FROM queue WHERE run = $1";
        let Some(challenge) = transaction.first(statement, values![run]).await? else {
            return Ok(None);
        };
        self.lock_board(transaction, challenge).await?;
        // Another may have settled it while this one waited for the lock.
        transaction.first(statement, values![run]).await
    }
}

/// Ends a run that was set aside, and keeps it among the rejected.
pub(super) async fn discard(
    transaction: &mut Connection,
    run: i64,
    outcome: &Outcome,
) -> Result<()> {
    let statement =
        "INSERT INTO rejections (game, reason, date, player, rejected_at, message, body, is_gzip)
        SELECT game, 'set-aside', date, player, accepted_at, COALESCE(trouble, ''), body, is_gzip
        FROM queue JOIN queued_bodies USING (run) JOIN challenges ON id = challenge WHERE run = $1";
    transaction.run(statement, values![run]).await?;
    finish(transaction, run, outcome).await
}

/// Turns a queued run into its receipt.
pub(super) async fn finish(
    transaction: &mut Connection,
    run: i64,
    outcome: &Outcome,
) -> Result<()> {
    let statement = "INSERT INTO receipts (receipt, outcome) SELECT receipt, $2 FROM queue WHERE run = $1 RETURNING id";
    let id: Option<i64> = transaction
        .first(statement, values![run, serde_json::to_string(outcome).map_err(damaged)?])
        .await?;
    transaction
        .run("DELETE FROM receipts WHERE id <= $1", values![id.unwrap_or(0) - KEPT_RECEIPTS])
        .await?;
    transaction.run("DELETE FROM queue WHERE run = $1", values![run]).await
}

/// Runs that are set aside count against their sender on that board for a day, and against nobody else.
async fn require_queue_space(
    transaction: &mut Connection,
    challenge: i64,
    player: i64,
    client: &str,
    now: Timestamp,
    limits: PendingLimits,
) -> std::result::Result<(), Fault> {
    let statement = "SELECT COUNT(*) FILTER (WHERE player = $2),
        COUNT(*) FILTER (WHERE client = $3), CAST(COALESCE(SUM(bytes) FILTER (WHERE client = $3), 0) AS BIGINT),
        COUNT(*) FILTER (WHERE is_set_aside = 0), CAST(COALESCE(SUM(bytes) FILTER (WHERE is_set_aside = 0), 0) AS BIGINT)
        FROM queue WHERE is_set_aside = 0 OR (challenge = $1 AND accepted_at > $4)";
    let (of_player, of_client, client_bytes, all, all_bytes): (u32, u32, i64, u32, i64) =
        transaction
            .one(statement, values![challenge, player, client, now - Duration::from_hours(24)])
            .await?;
    let (refusal, whose, count) = if of_player >= limits.per_player {
        (Refusal::TooMany, "this player", of_player)
    } else if of_client >= limits.per_client || client_bytes >= BYTES_PER_CLIENT {
        (Refusal::TooMany, "this client", of_client)
    } else if all >= limits.in_all || all_bytes >= BYTES_IN_ALL {
        (Refusal::Unavailable, "the server", all)
    } else {
        return Ok(());
    };
    Err(refusal
        .because(format!("{whose} has {count} run(s) that wait for a verdict; try again later")))
}
