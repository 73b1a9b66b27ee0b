//! Takes a queued run from its lease to its verdict.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use jiff::Timestamp;
use sameluck::{Error, Reason, Rules};
use tokio::sync::{Notify, Semaphore, watch};
use tokio::time::{Instant, sleep, timeout};

use super::rules_cache::RulesCache;
use super::{Games, JobOwner, Priority, Running, Terms, Verifiers, parse};
use crate::boards::{Challenge, NewRun, Outcome};
use crate::metrics::Metrics;
use crate::storage::{DatabaseError, Lease, QueuedRun, Store};

/// A run is set aside when this try ends without a verdict.
pub(super) const TRIES: i64 = 3;
/// A verdict that the database does not take is offered again for so long.
const STORING_TIME: Duration = Duration::from_mins(1);
const STORING_PAUSE: Duration = Duration::from_millis(250);
/// For giving leases back on the way out.
const STOPPING_TIME: Duration = Duration::from_secs(2);
/// So many rejected runs are stored at a time, so that a flood of them leaves room for scores.
const REJECTIONS_AT_ONCE: usize = 2;

pub(crate) type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Server,
    /// It also logs what a rejected run's verdict says.
    DevServer,
    /// It leaves the judging to workers.
    QueueOnly,
    Worker,
}

/// What servers and workers have in common.
pub(crate) struct Judge {
    pub role: Role,
    pub store: Store,
    pub games: Games,
    pub terms: Terms,
    pub verifiers: Verifiers,
    pub metrics: Metrics,
    pub lease_time: Duration,
    /// Tells the dispatcher that the queue has grown.
    pub arrival: Notify,
    /// Each player and challenge with a run in the queue, as last seen.
    pub pending: Mutex<HashSet<(i64, i64)>>,
    rules_cache: RulesCache,
    clock: Clock,
    stopping: watch::Sender<bool>,
    rejection_turns: Semaphore,
}

/// A queued run that a verifier is working on.
pub(crate) struct LeasedRun {
    pub lease: Lease,
    pub challenge: Challenge,
    pub player: i64,
    pub running: Running<NewRun>,
}

impl Judge {
    pub fn new(
        role: Role,
        store: Store,
        games: Games,
        terms: Terms,
        verifiers: Verifiers,
        lease_time: Duration,
        clock: Clock,
    ) -> Self {
        let (arrival, pending, rules_cache, stopping) = Default::default();
        let (metrics, rejection_turns) = (Metrics::new(), Semaphore::new(REJECTIONS_AT_ONCE));
        Self {
            role,
            store,
            games,
            terms,
            verifiers,
            metrics,
            lease_time,
            arrival,
            pending,
            rules_cache,
            clock,
            stopping,
            rejection_turns,
        }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)().try_into().unwrap_or_default()
    }

    /// Runs `task` until it ends or this judge is told to stop, in which case it gives `None`.
    pub async fn until_stopped<T>(&self, task: impl Future<Output = T>) -> Option<T> {
        let mut stopping = self.stopping.subscribe();
        tokio::select! {
            biased;
            _ = stopping.wait_for(|&is_stopping| is_stopping) => None,
            result = task => Some(result),
        }
    }

    pub fn begin_stopping(&self) {
        self.stopping.send_replace(true);
    }

    /// Gives the leases back, and closes the database.
    pub async fn stop(&self) {
        self.begin_stopping();
        let _ = timeout(STOPPING_TIME, self.stopping.closed()).await;
        let _ = timeout(STOPPING_TIME, self.store.write_verdict_counts()).await;
        self.store.close();
    }

    /// Waits for a verifier, and judges the run unless another has taken it by then.
    pub(super) async fn judge_queued(
        self: &Arc<Self>,
        queued: QueuedRun,
    ) -> Result<(), DatabaseError> {
        let Some(leased) =
            self.until_stopped(self.lease_and_start(queued)).await.transpose()?.flatten()
        else {
            return Ok(());
        };
        self.await_and_record(leased).await;
        Ok(())
    }

    async fn lease_and_start(&self, queued: QueuedRun) -> Result<Option<LeasedRun>, DatabaseError> {
        let priority = if queued.tries >= TRIES { Priority::Suspect } else { Priority::Queued };
        let turn = self
            .verifiers
            .turn(JobOwner::new(priority, &queued.game, &queued.client, queued.player))
            .await;
        let Some(challenge) = self.store.challenge_with_id(queued.challenge).await? else {
            return Ok(None);
        };
        let cached = self
            .rules_cache
            .find(&challenge, &self.store, &self.games, self.terms, self.role == Role::Worker)
            .await?;
        let turn = cached.is_some().then_some(turn);
        if turn.is_none() {
            // During an update another server has these rules. If it never comes, the run must still end.
            sleep(6 * self.lease_time).await;
            if self.role == Role::Worker || self.games.catalog.latest(&challenge.game).is_err() {
                return Ok(None);
            }
        }
        let Some(lease) =
            self.store.take_lease(queued.run, self.lease_time.as_millis() as i64).await?
        else {
            return Ok(None);
        };
        let Some((turn, cached)) = turn.zip(cached) else {
            let trouble = format!("no verifier has version {} of the rules", challenge.version);
            return self.fail(lease, &challenge.game, &trouble).await.map(|()| None);
        };
        let Some((body, ticket)) = self.store.queued_entry(queued.run).await? else {
            return Ok(None);
        };
        let (player, its_challenge) = (queued.player, challenge.clone());
        let earlier = self.store.source_before_change(queued.run).await?;
        let running = turn.run(move || {
            let replay = parse(body, cached.limits())?;
            let judge = |rules: &dyn Rules, replay| {
                its_challenge.judge(rules, player, ticket.as_ref(), replay)
            };
            match earlier {
                None => judge(&*cached.rules()?, replay),
                Some(code) => {
                    cached.with_earlier_code(&code)?.try_each(|rules| judge(rules, replay.clone()))
                }
            }
        });
        Ok(Some(LeasedRun { lease, challenge, player, running }))
    }

    /// Keeps the lease alive until the run's result is stored. If that fails, the lease expires.
    pub async fn await_and_record(
        &self,
        LeasedRun { lease, challenge, player, running }: LeasedRun,
    ) {
        let _delays_the_stop = self.stopping.subscribe();
        let beating = async {
            loop {
                sleep(self.lease_time / 5).await;
                let _ = self.store.renew_lease(lease).await;
            }
        };
        let ending = async {
            let (result, ended) = (running.await, Instant::now());
            while let Err(error) = self.record(lease, &challenge, player, &result).await {
                if ended.elapsed() > STORING_TIME {
                    return tracing::error!(run = lease.run, %error, "cannot store a verdict; the run will be judged again");
                }
                sleep(STORING_PAUSE).await;
            }
        };
        let working = async {
            tokio::select! { () = beating => (), () = ending => () }
        };
        if self.until_stopped(working).await.is_none() {
            let _ = self.store.return_lease(lease).await;
        }
    }

    async fn record(
        &self,
        lease: Lease,
        challenge: &Challenge,
        player: i64,
        result: &Result<NewRun, Error>,
    ) -> Result<(), DatabaseError> {
        match result {
            Ok(run) => {
                if let Some(Outcome::Ranked(ranked)) =
                    self.store.settle(lease.run, Ok(run.clone())).await?
                {
                    self.note_valid(challenge, ranked.is_new);
                }
            }
            Err(error) if error.reason == Reason::OutOfTime => {
                self.fail(lease, &challenge.game, &error.message).await?
            }
            Err(error) => {
                let Some((body, _)) = self.store.queued_entry(lease.run).await? else {
                    return Ok(());
                };
                if self.store.settle(lease.run, Err(error.clone().into())).await?.is_some() {
                    self.note_rejected(challenge, player, error, body).await;
                }
            }
        }
        Ok(())
    }

    async fn fail(&self, lease: Lease, game: &str, trouble: &str) -> Result<(), DatabaseError> {
        let (Lease { run, tries }, sets_aside) = (lease, lease.tries >= TRIES);
        if self.store.fail_lease(lease, trouble, sets_aside).await? {
            self.count_verdict(game, Reason::OutOfTime.name());
            match sets_aside {
                true => tracing::error!(
                    game,
                    run,
                    tries,
                    trouble,
                    "a run is set aside; see `sameluck admin queue`"
                ),
                false => tracing::warn!(
                    game,
                    run,
                    tries,
                    trouble,
                    "a run got no verdict, and will be tried again"
                ),
            }
        }
        Ok(())
    }

    fn count_verdict(&self, game: &str, reason: &str) {
        self.metrics.verdicts.with_label_values(&[game, reason]).inc();
    }

    pub fn note_valid(&self, challenge: &Challenge, is_new: bool) {
        let game = &*challenge.game;
        if is_new {
            self.store.count_verdict(challenge, "valid", self.now());
        }
        self.count_verdict(game, "valid");
        self.metrics.runs.with_label_values(&[game]).inc_by(is_new.into());
        tracing::debug!(game, "a run was ranked");
    }

    pub async fn note_rejected(
        &self,
        challenge: &Challenge,
        player: i64,
        error: &Error,
        body: Bytes,
    ) {
        let (game, reason) = (&challenge.game, error.reason.name());
        self.count_verdict(game, reason);
        self.store.count_verdict(challenge, reason, self.now());
        match self.role {
            Role::DevServer => self.tell_developer(error),
            _ => tracing::info!(game, reason, step = error.step, "a run was rejected"),
        }
        if let Ok(_turn) = self.rejection_turns.try_acquire()
            && let Err(error) =
                self.store.keep_rejection(challenge, player, error, body, self.now()).await
        {
            tracing::warn!(%error, "cannot keep a rejected run");
        }
    }

    pub fn tell_developer(&self, error: &Error) {
        if self.role == Role::DevServer {
            // A player's text must not steer the terminal.
            let message = error.message.replace(char::is_control, " ");
            tracing::warn!("a run was rejected ({}): {message}", error.reason.name());
        }
    }
}
