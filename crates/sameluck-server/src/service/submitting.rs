//! Takes a finished run to its verdict, and to its board.
//!
//! Most runs are judged in a moment, and are then written once. One that takes longer goes into the
//! queue while its verifier works on, and from then on it outlives this process.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use sameluck::Reason;
use tokio::time::{Instant, sleep, timeout_at};

use super::allowances::ROW_BYTES;
use super::{Sender, Service, players};
use crate::boards::{
    Challenge, Fault, NewRun, Outcome, Ranked, Refusal, SentBody, Ticket, is_no_verdict, sha256_of,
};
use crate::judging::{LeasedRun, Role, StartedJob, parse};
use crate::storage::{Entry, Lease, Progress, Submission};

/// A verdict that comes within this time is the answer to its submission.
const PROMPT_TIME: Duration = Duration::from_secs(1);
/// A run that comes so shortly before its board closes is queued at once, which holds the board open.
const LAST_MOMENTS: Duration = Duration::from_secs(5);
/// How long a client that takes no receipt waits for a verifier to take its run.
const UNATTENDED_TIME: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// A queued run is charged before its stored size is known, as at least this part of its text.
const LIKELY_COMPRESSION: usize = 16;

pub(crate) enum Submitted {
    Ranked(Ranked),
    /// With its receipt.
    Queued(String),
}

/// A run as a client sends it.
pub(crate) struct SentRun {
    pub body: SentBody,
    pub ticket: Option<String>,
    /// Whether the client accepts a receipt in place of waiting for the verdict.
    pub takes_receipt: bool,
}

struct Arrival {
    challenge: Challenge,
    sender: Sender,
    body: SentBody,
    ticket: Option<Ticket>,
    at: Timestamp,
}

impl Service {
    /// Gives the ticket and its seed.
    pub async fn issue_ticket(
        &self,
        challenge: &Challenge,
        player: i64,
    ) -> Result<(String, String), Fault> {
        self.require_before_grace(challenge).await?;
        if !challenge.settings.issues_seeds {
            return Err(Reason::WrongChallenge.because("this board issues no tickets").into());
        }
        let seed = sameluck_rng::fresh_seed().map_err(Fault::internal)?.to_string();
        let Challenge { game, name, .. } = challenge;
        Ok((Ticket::issue(&self.secret, game, name, player, &seed, self.judge.now()), seed))
    }

    /// A player who is removed meanwhile gets one answer, however far their run had come.
    pub async fn submit(
        self: &Arc<Self>,
        challenge: Challenge,
        sender: Sender,
        run: SentRun,
    ) -> Result<Submitted, Fault> {
        let player = sender.player;
        let submitted = self.judge_or_queue(challenge, sender, run).await;
        if let Err(Fault::Refused(Refusal::JustRemoved, _)) = submitted
            && let Ok(None) = self.store.name_of(player).await
        {
            return Err(players::removed_meanwhile().into());
        }
        submitted
    }

    async fn judge_or_queue(
        self: &Arc<Self>,
        challenge: Challenge,
        sender: Sender,
        SentRun { body, ticket, takes_receipt }: SentRun,
    ) -> Result<Submitted, Fault> {
        let at = self.judge.now();
        let deadline = Instant::now() + PROMPT_TIME;
        if takes_receipt
            && self.is_over(&challenge)
            && let Some(submitted) = self.sent_in_time(&challenge, &sender, body.clone()).await?
        {
            return Ok(submitted);
        }
        self.require_open(&challenge).await?;
        if challenge.dealing.is_some() {
            let message = format!(
                "the server deals {}, so its board takes no replay; join an attempt",
                challenge.game
            );
            return Err(Reason::WrongChallenge.because(message).into());
        }
        let ticket = if challenge.settings.issues_seeds {
            Some(self.redeem(ticket.as_deref(), &challenge, sender.player, at).await?)
        } else {
            None
        };
        let arrival = Arrival { challenge, sender, body, ticket, at };
        let mut running = timeout_at(deadline, self.begin_judging(&arrival)).await.ok().flatten();
        if let Some(job) = &mut running
            && let Ok(result) = timeout_at(deadline, job).await
        {
            if !result.as_ref().is_err_and(is_no_verdict) {
                return self.conclude(arrival, result).await.map(Submitted::Ranked);
            }
            running = None;
        }
        // A task of its own, so that a client that hangs up leaves no lease without its holder.
        let queueing = tokio::spawn(self.clone().enqueue(arrival, running));
        let receipt = queueing.await.map_err(Fault::internal)??;
        self.await_verdict(receipt, takes_receipt.then_some(deadline)).await
    }

    async fn redeem(
        &self,
        text: Option<&str>,
        Challenge { game, name, .. }: &Challenge,
        player: i64,
        at: Timestamp,
    ) -> Result<Ticket, Fault> {
        let mut ticket =
            Ticket::redeem(text, &self.secret, game, name, player, at, self.max_lateness)?;
        // A spent ticket's run was on time, and may be sent again however late. A different run on
        // that ticket is refused when it is stored.
        if self.store.is_ticket_spent(&ticket.seed).await? {
            ticket.seconds = None;
        }
        Ok(ticket)
    }

    /// A client whose answer was lost sends its run again, and the board may have closed meanwhile.
    async fn sent_in_time(
        &self,
        challenge: &Challenge,
        sender: &Sender,
        body: SentBody,
    ) -> Result<Option<Submitted>, Fault> {
        if let Some(receipt) =
            self.store.receipt_of(challenge.id, sender.player, body.sha256()).await?
        {
            return Ok(Some(Submitted::Queued(receipt)));
        }
        let its_challenge = challenge.clone();
        let limits = self.judge.settings.limits;
        let reading = self.judge.verifiers.run(sender.job_owner(&challenge.game), move |_| {
            let mut replay = parse(body, limits).ok()?;
            let scores = replay.claim.take()??;
            let score = *scores.first()?;
            Some((score, sha256_of(&its_challenge.stored_form(replay, scores))))
        });
        let Some((score, sha256)) = reading.await? else { return Ok(None) };
        if !self.store.has_run(challenge.id, sender.player, &sha256).await? {
            return Ok(None);
        }
        let standing = self.store.standing(challenge.id, sender.player).await?;
        Ok(standing.map(|it| {
            Submitted::Ranked(Ranked { score, rank: it.rank, best: it.best, is_new: false })
        }))
    }

    /// `None` if the run is to go straight into the queue.
    async fn begin_judging(
        &self,
        Arrival { challenge, sender, body, ticket, at }: &Arrival,
    ) -> Option<StartedJob<NewRun>> {
        // A player's runs on a board keep their order, and one past the limit costs no verifier's time.
        let follows_another = self
            .judge
            .pending
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(&(sender.player, challenge.id));
        let is_last_moment =
            at.duration_until(challenge.accepts_until).unsigned_abs() < LAST_MOMENTS;
        if self.judge.role == Role::QueueOnly || follows_another || is_last_moment {
            return None;
        }
        let rules = self.judge.own_rules(challenge)?;
        let turn = self.judge.verifiers.turn(sender.job_owner(&challenge.game)).await;
        let challenge = challenge.clone();
        let player = sender.player;
        let body = body.clone();
        let ticket = ticket.clone();
        let limits = self.judge.settings.limits;
        Some(turn.run(move |pace| {
            let replay = parse(body, limits)?;
            challenge
                .judge_at(pace, &*rules, player, ticket.as_ref(), replay)?
                .pack(limits.bytes, pace)
        }))
    }

    async fn conclude(
        &self,
        arrival: Arrival,
        result: Result<NewRun, sameluck::Error>,
    ) -> Result<Ranked, Fault> {
        let verdict = match result {
            Ok(run) => self.store_run(&arrival, run).await?,
            Err(error) => Err(error),
        };
        let Arrival { challenge, sender, body, .. } = arrival;
        match verdict {
            Ok(ranked) => {
                self.judge.note_valid(&challenge, ranked.is_new);
                Ok(ranked)
            }
            Err(error) => {
                let is_within_allowance = self.charge(&sender, body.bytes.len()).is_ok();
                let body = is_within_allowance.then_some(body);
                self.judge.note_rejected(&challenge, sender.player, &error, body).await;
                Err(error.into())
            }
        }
    }

    /// A verified run can still be rejected, as a copy or for its ticket.
    async fn store_run(
        &self,
        Arrival { challenge, sender, at, .. }: &Arrival,
        run: NewRun,
    ) -> Result<Result<Ranked, sameluck::Error>, Fault> {
        let mut charged = ROW_BYTES + run.replay.bytes();
        if let Err(fault) = self.charge(sender, charged) {
            // A run that is sent again needs no room, and still gets its answer.
            if !self.store.has_run(challenge.id, sender.player, &run.replay_sha256).await? {
                return Err(fault);
            }
            charged = 0;
        }
        let submission = Submission {
            id: None,
            challenge: challenge.id,
            player: sender.player,
            run,
            accepted_at: *at,
            judged_by: challenge.fingerprint.clone(),
        };
        let added = self.batcher.add_run(submission).await;
        if !matches!(added, Ok(Some(Ok(Ranked { is_new: true, .. })))) {
            self.allowances.refund(&sender.client, charged);
        }
        match added? {
            Some(verdict) => Ok(verdict),
            None => Err(self.not_open(&challenge.game, &challenge.name).await),
        }
    }

    /// Gives the receipt, once the run is on disk. If it is refused, its verifier stops.
    async fn enqueue(
        self: Arc<Self>,
        Arrival { challenge, sender, body, ticket, at }: Arrival,
        running: Option<StartedJob<NewRun>>,
    ) -> Result<String, Fault> {
        let player = sender.player;
        let judge = self.judge.clone();
        let body_sha256 = body.sha256();
        if let Some(receipt) =
            self.store.receipt_of(challenge.id, player, body_sha256.clone()).await?
        {
            return Ok(receipt);
        }
        let body = body.compressed().await.map_err(Fault::internal)?;
        let charged = 2 * ROW_BYTES + body.bytes.len().max(body.text_bytes() / LIKELY_COMPRESSION);
        let entry = Entry {
            receipt: sameluck_rng::fresh_seed().map_err(Fault::internal)?.to_string(),
            challenge: challenge.id,
            player,
            client: sender.client.clone(),
            accepted_at: at,
            body,
            body_sha256,
            ticket,
            lease: running.as_ref().map_or(0, |_| judge.lease_time.as_millis() as i64),
        };
        self.charge(&sender, charged)?;
        let queued = self.store.enqueue(entry, self.pending_limits).await;
        if !matches!(queued, Ok(Some((_, Some(_))))) {
            self.allowances.refund(&sender.client, charged);
        }
        let Some((receipt, run)) = queued? else {
            return Err(self.not_open(&challenge.game, &challenge.name).await);
        };
        judge.pending.lock().unwrap_or_else(PoisonError::into_inner).insert((player, challenge.id));
        judge.arrival.notify_one();
        if let Some((run, running)) = run.zip(running) {
            let leased = LeasedRun { lease: Lease { run, tries: 1 }, challenge, player, running };
            tokio::spawn(async move { judge.await_and_record(leased).await });
        }
        Ok(receipt)
    }

    /// With no `deadline`, it waits for as long as a verifier works, which the rules' budget limits.
    async fn await_verdict(
        &self,
        receipt: String,
        deadline: Option<Instant>,
    ) -> Result<Submitted, Fault> {
        let mut attended_at = Instant::now();
        let mut pause = Duration::from_millis(4);
        let kept = |state: &str| {
            let detail = format!("the run is kept, and {state}; send it again for its verdict");
            Err(Refusal::Unavailable.because(detail))
        };
        loop {
            let looking = async {
                sleep(pause).await;
                self.store.progress(&receipt).await
            };
            let progress = match deadline {
                None => looking.await?,
                Some(deadline) => match timeout_at(deadline, looking).await {
                    Ok(Ok(progress @ Some(Progress::Judged(_) | Progress::Waiting { .. }))) => {
                        progress
                    }
                    // The run is on disk, so nothing that goes wrong now takes its receipt back.
                    _ => return Ok(Submitted::Queued(receipt)),
                },
            };
            match progress
                .ok_or_else(|| Refusal::JustRemoved.because("the boards have been emptied"))?
            {
                Progress::Judged(Outcome::Ranked(ranked)) => return Ok(Submitted::Ranked(ranked)),
                Progress::Judged(Outcome::Rejected(rejection)) => {
                    return Err(Fault::Rejected(rejection));
                }
                Progress::Waiting { .. } if deadline.is_some() => {}
                Progress::SetAside | Progress::Waiting { has_had_trouble: true, .. } => {
                    return kept("the server could not judge it yet");
                }
                Progress::Waiting { is_being_judged: true, .. } => attended_at = Instant::now(),
                Progress::Waiting { .. } if attended_at.elapsed() < UNATTENDED_TIME => {}
                Progress::Waiting { .. } => return kept("waits for a verifier"),
            }
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }
}
