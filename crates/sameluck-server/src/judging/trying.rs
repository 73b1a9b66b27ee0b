//! One try at a queued run, from its lease to its verdict.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use sameluck::{Error, Limits, Reason, Rules};
use sameluck_sandbox::Shortage;
use tokio::time::{Instant, sleep};

use super::{JobOwner, Judge, Priority, Role, StartedJob, parse};
use crate::boards::{Challenge, NewRun, is_no_verdict};
use crate::storage::{DatabaseError, Lease, QueuedRun};

/// A run is set aside when this try ends without a verdict.
pub(super) const TRIES: i64 = 3;
/// Where the machine was at fault, a run that is set aside gets one more try after each of these.
const LATER_TRIES: [Duration; 5] = [
    Duration::from_mins(1),
    Duration::from_mins(10),
    Duration::from_hours(1),
    Duration::from_hours(6),
    Duration::from_hours(24),
];
/// A verdict that the database does not take is offered again for so long.
const STORING_TIME: Duration = Duration::from_mins(1);
const STORING_PAUSE: Duration = Duration::from_millis(250);
/// A run that has been taken out of the queue is stopped within this time, however long the lease.
const LONGEST_BEAT: Duration = Duration::from_secs(2);

/// A queued run that a verifier is working on.
pub(crate) struct LeasedRun {
    pub lease: Lease,
    pub challenge: Challenge,
    pub player: i64,
    pub running: StartedJob<NewRun>,
}

impl Judge {
    /// Waits for a verifier, and judges the run unless another has taken it by then.
    pub(super) async fn judge_queued(
        self: &Arc<Self>,
        queued: QueuedRun,
    ) -> Result<(), DatabaseError> {
        if let Some(leased) = self.until_stopped(self.lease_and_start(queued)).await
            && let Some(leased) = leased?
        {
            self.await_and_record(leased).await;
        }
        Ok(())
    }

    async fn lease_and_start(&self, queued: QueuedRun) -> Result<Option<LeasedRun>, DatabaseError> {
        let QueuedRun { run, player, .. } = queued;
        let priority = if queued.tries >= TRIES { Priority::Suspect } else { Priority::Queued };
        let mut owner = JobOwner::new(priority, &queued.game, &queued.client, player);
        owner.is_long =
            self.long_runs.lock().unwrap_or_else(PoisonError::into_inner).contains(&run);
        let turn = self.verifiers.turn(owner).await;
        let Some(challenge) = self.store.challenge_with_id(queued.challenge).await? else {
            return Ok(None);
        };
        let Some(cached) = self.stored_rules(&challenge.game, challenge.version).await? else {
            drop(turn);
            return self.fail_for_lack_of_rules(run, &challenge).await.map(|()| None);
        };
        let Some(lease) = self.take_lease(run).await? else { return Ok(None) };
        let Some((body, ticket)) = self.store.queued_entry(run).await? else { return Ok(None) };
        let earlier = self.store.source_before_change(run).await?;
        let its_challenge = challenge.clone();
        let running = turn.run(move |pace| {
            // Its size was checked when it was accepted, perhaps under a higher limit.
            let mut limits: Limits = cached.settings.limits;
            limits.bytes = limits.bytes.max(body.text_bytes());
            let replay = parse(body, limits)?;
            let judge = |rules: &dyn Rules, replay| {
                its_challenge.judge_at(pace, rules, player, ticket.as_ref(), replay)
            };
            let verified = match earlier {
                None => judge(&*cached.rules()?, replay),
                Some(code) => {
                    cached.with_earlier_code(&code)?.try_each(|rules| judge(rules, replay.clone()))
                }
            };
            verified?.pack(limits.bytes, pace)
        });
        Ok(Some(LeasedRun { lease, challenge, player, running }))
    }

    async fn take_lease(&self, run: i64) -> Result<Option<Lease>, DatabaseError> {
        self.store.take_lease(run, self.lease_time.as_millis() as i64).await
    }

    /// During an update another server has these rules. If it never comes, the run must still let its
    /// board close.
    async fn fail_for_lack_of_rules(
        &self,
        run: i64,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<(), DatabaseError> {
        sleep(6 * self.lease_time).await;
        if self.role == Role::Worker || self.games.catalog.latest(game).is_err() {
            return Ok(());
        }
        let Some(lease) = self.take_lease(run).await? else { return Ok(()) };
        let trouble = format!("no verifier has version {version} of the rules");
        self.fail(lease, game, &Reason::OutOfTime.because(trouble)).await
    }

    /// Keeps the lease alive until the run's result is stored. If that fails, the lease expires.
    pub async fn await_and_record(&self, leased: LeasedRun) {
        let _delays_the_stop = self.stopping.subscribe();
        let lease = leased.lease;
        if self.until_stopped(self.see_through(leased)).await.is_none() {
            let _ = self.store.return_lease(lease).await;
        }
    }

    async fn see_through(&self, LeasedRun { lease, challenge, player, mut running }: LeasedRun) {
        let mut beating = std::pin::pin!(self.beat_while_queued(lease));
        let result = tokio::select! {
            result = &mut running => result,
            // A ban or the operator has taken it away. Dropping it stops its verifier.
            () = &mut beating => return tracing::debug!(run = lease.run, "a run was stopped"),
        };
        if running.has_given_way() && result.as_ref().is_err_and(is_no_verdict) {
            self.long_runs.lock().unwrap_or_else(PoisonError::into_inner).insert(lease.run);
            let _ = self.store.return_lease(lease).await;
            return;
        }
        let storing = async {
            let ended = Instant::now();
            while let Err(error) = self.record(lease, &challenge, player, &result).await {
                if ended.elapsed() > STORING_TIME {
                    let run = lease.run;
                    return tracing::error!(run, %error, "cannot store a verdict; the run will be judged again");
                }
                sleep(STORING_PAUSE).await;
            }
        };
        // Storing the verdict is what takes the run out of the queue now, and must not be cut short.
        let still_beating = async {
            beating.await;
            std::future::pending().await
        };
        tokio::select! { () = storing => (), () = still_beating => () }
    }

    /// Renews the lease, and ends if the run is no longer in the queue.
    async fn beat_while_queued(&self, lease: Lease) {
        loop {
            sleep(LONGEST_BEAT.min(self.lease_time / 5)).await;
            if let Ok(false) = self.store.renew_lease(lease).await {
                return;
            }
        }
    }

    async fn record(
        &self,
        lease: Lease,
        challenge: &Challenge,
        player: i64,
        result: &Result<NewRun, Error>,
    ) -> Result<(), DatabaseError> {
        let Some(present) = self.store.challenge_with_id(challenge.id).await? else {
            return Ok(());
        };
        if present.fingerprint != challenge.fingerprint {
            // Another server has changed the code meanwhile, and the run is judged again by that.
            return self.store.return_lease(lease).await;
        }
        if let Err(error) = result
            && is_no_verdict(error)
        {
            return self.fail(lease, &challenge.game, error).await;
        }
        let may_be_rejected = result.as_ref().map_or(true, |run| !run.claims.marks.is_empty());
        let entry = if may_be_rejected { self.store.queued_entry(lease.run).await? } else { None };
        match self.store.settle(lease.run, result.clone()).await? {
            Some(Ok(ranked)) => self.note_valid(challenge, ranked.is_new),
            Some(Err(error)) => {
                self.note_rejected(challenge, player, &error, entry.map(|(body, _)| body)).await;
            }
            None => {}
        }
        Ok(())
    }

    /// Ends a try that gave no verdict.
    async fn fail(&self, lease: Lease, game: &str, error: &Error) -> Result<(), DatabaseError> {
        let Lease { run, tries } = lease;
        let sets_aside = tries >= TRIES;
        let is_over_budget = Shortage::of(error) != Some(Shortage::Machine);
        let wait = usize::try_from(tries - TRIES).ok().and_then(|later| LATER_TRIES.get(later));
        let retry_at = wait.filter(|_| !is_over_budget).map(|&wait| self.now() + wait);
        let trouble = &error.message;
        if !self.store.fail_lease(lease, trouble, sets_aside, retry_at).await? {
            return Ok(());
        }
        self.count_verdict(game, error.reason.name());
        if sets_aside {
            let message = "a run is set aside; see `sameluck admin queue`";
            tracing::error!(game, run, tries, trouble, "{message}");
        } else {
            let message = "a run got no verdict, and will be tried again";
            tracing::warn!(game, run, tries, trouble, "{message}");
        }
        Ok(())
    }
}
