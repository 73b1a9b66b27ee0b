//! Watches the queue: offers its runs to the verifiers, and ends the leases that have fallen silent.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::trying::TRIES;
use super::{Judge, Role};
use crate::storage::{DatabaseError, QueuedRun};

/// Runs that other servers have accepted are seen this often.
const POLL_TIME: Duration = Duration::from_millis(200);
const LOG_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Watch {
    tasks: JoinSet<i64>,
    started: HashSet<i64>,
    /// Each leased run's beats, and when that count was first seen.
    beats: HashMap<i64, (i64, Instant)>,
    logged_at: Option<Instant>,
}

impl Judge {
    /// Works on the queue until the judge is told to stop.
    pub fn start(self: &Arc<Self>) {
        let judge = self.clone();
        tokio::spawn(async move {
            let mut watch = Watch::default();
            judge.until_stopped(judge.keep_watch(&mut watch)).await;
            // They end by themselves, once they have given their leases back.
            watch.tasks.detach_all();
        });
    }

    async fn keep_watch(self: &Arc<Self>, watch: &mut Watch) {
        let mut was_failing = false;
        loop {
            let began = Instant::now();
            let result = self.look(watch).await;
            if let Err(error) = &result {
                // While the database is away, nobody can renew a lease, so the timing starts again.
                watch.beats.clear();
                if !was_failing {
                    tracing::warn!(%error, "cannot read the queue");
                }
            }
            was_failing = result.is_err();
            // However long the queue is, reading it takes a small part of the time.
            sleep((began.elapsed() * 10).min(POLL_TIME)).await;
            let _ = timeout(POLL_TIME, self.arrival.notified()).await;
        }
    }

    async fn look(self: &Arc<Self>, watch: &mut Watch) -> Result<(), DatabaseError> {
        while let Some(ended) = watch.tasks.try_join_next() {
            match ended {
                Ok(run) => drop(watch.started.remove(&run)),
                Err(_) => watch.started.clear(),
            }
        }
        self.store.watch_schema().await?;
        let (set_aside, is_any_due) = self.store.survey_set_aside(self.now()).await?;
        if is_any_due {
            self.store.retry_due(self.now()).await?;
        }
        let queue = self.store.queued_runs(false).await?;
        self.report(&queue, set_aside, watch);
        self.long_runs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|run| queue.binary_search_by_key(run, |queued| queued.run).is_ok());
        let earlier = std::mem::take(&mut watch.beats);
        for queued in queue {
            if queued.lease > 0 {
                let unchanged = earlier.get(&queued.run).filter(|seen| seen.0 == queued.beats);
                let since = unchanged.map_or_else(Instant::now, |seen| seen.1);
                watch.beats.insert(queued.run, (queued.beats, since));
                if since.elapsed().as_millis() as i64 > queued.lease {
                    self.expire(&queued).await?;
                }
            } else if self.role != Role::QueueOnly && watch.started.insert(queued.run) {
                let judge = self.clone();
                let run = queued.run;
                watch.tasks.spawn(async move {
                    if let Err(error) = judge.judge_queued(queued).await {
                        tracing::debug!(run, %error, "cannot take a run from the queue");
                    }
                    run
                });
            }
        }
        Ok(())
    }

    /// A verifier may have died of another run, so a run gets twice the usual tries, the later
    /// ones apart from other suspects.
    async fn expire(&self, queued: &QueuedRun) -> Result<(), DatabaseError> {
        let QueuedRun { game, run, tries, .. } = queued;
        let sets_aside = *tries >= 2 * TRIES;
        if !self.store.expire_lease(queued, sets_aside).await? {
            return Ok(());
        }
        if sets_aside {
            let message =
                "a run is set aside, since each verifier stopped on it; see `sameluck admin queue`";
            tracing::error!(game, run, tries, "{message}");
        } else {
            let message = "a verifier has fallen silent, and its run will be tried again";
            tracing::warn!(game, run, tries, "{message}");
        }
        Ok(())
    }

    fn report(&self, queue: &[QueuedRun], set_aside: i64, watch: &mut Watch) {
        *self.pending.lock().unwrap_or_else(PoisonError::into_inner) =
            queue.iter().map(|queued| (queued.player, queued.challenge)).collect();
        let oldest = queue.iter().map(|queued| queued.accepted_at).min();
        let length = queue.len();
        let oldest_seconds =
            oldest.map_or(0, |oldest| self.now().duration_since(oldest).as_secs().max(0));
        self.metrics.queue_length.set(length as i64);
        self.metrics.queue_oldest_seconds.set(oldest_seconds);
        self.metrics.runs_set_aside.set(set_aside);
        if length > 0 && watch.logged_at.is_none_or(|moment| moment.elapsed() >= LOG_TIME) {
            watch.logged_at = Some(Instant::now());
            tracing::info!(length, oldest_seconds, set_aside, "runs wait in the queue");
        }
    }
}
