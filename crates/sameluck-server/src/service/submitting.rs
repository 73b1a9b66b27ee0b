//! Takes a finished run to its verdict, and to its board.
//!
//! Most runs are judged in a moment, and are then written once. One that takes longer goes into the
//! queue while its verifier works on, and from then on it outlives this process.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use jiff::Timestamp;
use sameluck::{Ranking, Reason, Verdict};
use tokio::time::{Instant, sleep, timeout_at};

use super::{Sender, Service};
use crate::boards::{Challenge, Fault, NewRun, Outcome, Ranked, Refusal, Ticket};
use crate::judging::{JobOwner, LeasedRun, Role, Running, parse};
use crate::storage::{Entry, Lease, Progress, Submission};

/// A verdict that comes within this time is the answer to its submission.
const PROMPT_TIME: Duration = Duration::from_secs(1);
/// A run that comes so shortly before its board closes is queued at once, which holds the board open.
const LAST_MOMENTS: Duration = Duration::from_secs(5);
/// How long a client that takes no receipt waits for a verifier to take its run.
const UNATTENDED_TIME: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

pub(crate) enum Submitted {
    Ranked(Ranked),
    /// With its receipt.
    Queued(String),
}

/// A run as a client sends it.
pub(crate) struct SentRun {
    pub body: Bytes,
    pub ticket: Option<String>,
    /// Whether the client accepts a receipt in place of waiting for the verdict.
    pub takes_receipt: bool,
}

struct Arrival {
    challenge: Challenge,
    sender: Sender,
    body: Bytes,
    ticket: Option<Ticket>,
    at: Timestamp,
}

impl Service {
    pub async fn verify(&self, client: &str, body: Bytes) -> Result<Verdict, Fault> {
        let judge = self.judge.clone();
        let verifying = self.judge.verifiers.run(JobOwner::spare(client), move || {
            let replay = parse(body, judge.terms.limits)?;
            sameluck::verify(
                judge.games.catalog.find(&replay.game, replay.version)?.as_ref(),
                &replay,
            )
        });
        Ok(Verdict::new(verifying.await?.inspect_err(|error| self.judge.tell_developer(error)))?)
    }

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

    pub async fn submit(
        self: &Arc<Self>,
        challenge: Challenge,
        sender: Sender,
        SentRun { body, ticket, takes_receipt }: SentRun,
    ) -> Result<Submitted, Fault> {
        let (at, deadline) = (self.judge.now(), Instant::now() + PROMPT_TIME);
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
        let ticket = match challenge.settings.issues_seeds {
            true => Some(self.redeem(ticket.as_deref(), &challenge, sender.player, at).await?),
            false => None,
        };
        let arrival = Arrival { challenge, sender, body, ticket, at };
        let mut running = timeout_at(deadline, self.begin_judging(&arrival)).await.ok().flatten();
        if let Some(running) = &mut running
            && let Ok(result) = timeout_at(deadline, running).await
        {
            return self.conclude(arrival, result).await.map(Submitted::Ranked);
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
        body: Bytes,
    ) -> Result<Option<Submitted>, Fault> {
        if let Some(receipt) = self.store.receipt_of(challenge.id, sender.player, &body).await? {
            return Ok(Some(Submitted::Queued(receipt)));
        }
        let (its_challenge, limits) = (challenge.clone(), self.judge.terms.limits);
        let reading = self.judge.verifiers.run(sender.job_owner(&challenge.game), move || {
            let mut replay = parse(body, limits).ok()?;
            let scores = replay.claim.take()??;
            let run = NewRun::new(
                *scores.first()?,
                None,
                Ranking::Lowest,
                &its_challenge.stored_form(replay, scores),
            );
            Some((run.score, run.replay_sha256))
        });
        let Some((score, sha256)) = reading.await? else { return Ok(None) };
        if !self.store.has_run(challenge.id, sender.player, sha256).await? {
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
    ) -> Option<Running<NewRun>> {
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
        let rules = self.rules_of(challenge).ok()?;
        let turn = self.judge.verifiers.turn(sender.job_owner(&challenge.game)).await;
        let (challenge, player, body, limits) =
            (challenge.clone(), sender.player, body.clone(), self.judge.terms.limits);
        let ticket = ticket.clone();
        Some(turn.run(move || {
            let replay = parse(body, limits)?;
            challenge.judge(&*rules, player, ticket.as_ref(), replay)
        }))
    }

    async fn conclude(
        &self,
        Arrival { challenge, sender, body, at, .. }: Arrival,
        result: Result<NewRun, sameluck::Error>,
    ) -> Result<Ranked, Fault> {
        let run = match result {
            Ok(run) => run,
            Err(error) => {
                self.judge.note_rejected(&challenge, sender.player, &error, body).await;
                return Err(error.into());
            }
        };
        let submission = Submission {
            id: None,
            challenge: challenge.id,
            player: sender.player,
            run,
            accepted_at: at,
        };
        let ranked = match self.batcher.add_run(submission).await? {
            Some(Outcome::Ranked(ranked)) => ranked,
            Some(Outcome::Rejected(rejection)) => return Err(Fault::Rejected(rejection)),
            None => return Err(self.not_open(&challenge.game, &challenge.name).await),
        };
        self.judge.note_valid(&challenge, ranked.is_new);
        Ok(ranked)
    }

    /// Gives the receipt, once the run is on disk.
    async fn enqueue(
        self: Arc<Self>,
        Arrival { challenge, sender, body, ticket, at }: Arrival,
        running: Option<Running<NewRun>>,
    ) -> Result<String, Fault> {
        let (Sender { player, client }, judge) = (sender, self.judge.clone());
        let receipt = sameluck_rng::fresh_seed().map_err(Fault::internal)?.to_string();
        let lease = running.as_ref().map_or(0, |_| judge.lease_time.as_millis() as i64);
        let entry = Entry {
            receipt,
            challenge: challenge.id,
            player,
            client,
            accepted_at: at,
            body,
            ticket,
            lease,
        };
        let Some((receipt, run)) = self.store.enqueue(entry, self.pending_limits).await? else {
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
        let (mut attended_at, mut pause) = (Instant::now(), Duration::from_millis(4));
        let unavailable = |detail: String| Err(Refusal::Unavailable.because(detail));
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
                .ok_or_else(|| Refusal::Unavailable.because("the boards have been emptied"))?
            {
                Progress::Judged(Outcome::Ranked(ranked)) => return Ok(Submitted::Ranked(ranked)),
                Progress::Judged(Outcome::Rejected(rejection)) => {
                    return Err(Fault::Rejected(rejection));
                }
                Progress::Waiting { .. } if deadline.is_some() => {}
                Progress::SetAside(trouble) | Progress::Waiting { trouble: Some(trouble), .. } => {
                    return unavailable(trouble);
                }
                Progress::Waiting { is_being_judged: true, .. } => attended_at = Instant::now(),
                Progress::Waiting { .. } if attended_at.elapsed() < UNATTENDED_TIME => {}
                Progress::Waiting { .. } => {
                    return unavailable(
                        "the run is kept, and waits for a verifier; send it again for its verdict"
                            .to_owned(),
                    );
                }
            }
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }
}
