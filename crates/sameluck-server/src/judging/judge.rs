//! What servers and workers share in order to judge runs, and how they account for verdicts.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use sameluck::{Error, Rules};
use tokio::sync::{Notify, Semaphore, watch};
use tokio::time::timeout;

use super::rules_cache::{CachedRules, RulesCache};
use super::{Games, JudgingSettings, Verifiers};
use crate::boards::{Challenge, SentBody};
use crate::metrics::Metrics;
use crate::storage::{DatabaseError, Store};

/// For giving leases back on the way out.
const STOPPING_TIME: Duration = Duration::from_secs(2);
/// So many rejected runs are stored at a time, so that a flood of them leaves room for scores.
const REJECTIONS_AT_ONCE: usize = 2;

pub(crate) type Clock = Arc<dyn Fn() -> SystemTime + Send + Sync>;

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
    pub settings: JudgingSettings,
    pub verifiers: Verifiers,
    pub metrics: Metrics,
    pub lease_time: Duration,
    /// Tells the dispatcher that the queue has grown.
    pub arrival: Notify,
    /// Each player and challenge with a run in the queue, as last seen.
    pub pending: Mutex<HashSet<(i64, i64)>>,
    /// The queued runs that have given way here, and wait for a seat among the long ones.
    pub(super) long_runs: Mutex<HashSet<i64>>,
    rules_cache: RulesCache,
    clock: Clock,
    pub(super) stopping: watch::Sender<bool>,
    rejection_turns: Semaphore,
}

impl Judge {
    pub fn new(
        role: Role,
        store: Store,
        games: Games,
        settings: JudgingSettings,
        verifiers: Verifiers,
        lease_time: Duration,
        clock: Clock,
    ) -> Self {
        Self {
            role,
            store,
            games,
            settings,
            verifiers,
            metrics: Metrics::new(),
            lease_time,
            arrival: Notify::new(),
            pending: Mutex::default(),
            long_runs: Mutex::default(),
            rules_cache: RulesCache::default(),
            clock,
            stopping: watch::Sender::default(),
            rejection_turns: Semaphore::new(REJECTIONS_AT_ONCE),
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

    /// The rules that this process has loaded for a challenge, unless another server has since
    /// stored other code for its version.
    pub fn own_rules(&self, challenge: &Challenge) -> Option<Arc<dyn Rules>> {
        let Challenge { game, version, fingerprint, .. } = challenge;
        let own = self.games.fingerprints.get(&(game.clone(), *version));
        if fingerprint.is_some() && fingerprint.as_ref() != own {
            return None;
        }
        self.games.catalog.find(game, *version).ok().cloned()
    }

    /// The rules that count for a version. `None` if they were linked into another program.
    pub async fn stored_rules(
        &self,
        game: &str,
        version: u32,
    ) -> Result<Option<Arc<CachedRules>>, DatabaseError> {
        self.rules_cache.find(game, version, &self.store, &self.games).await
    }

    pub(super) fn count_verdict(&self, game: &str, reason: &str) {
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

    /// The `body` is kept for the developer, if there is one.
    pub async fn note_rejected(
        &self,
        challenge: &Challenge,
        player: i64,
        error: &Error,
        body: Option<SentBody>,
    ) {
        let game = &challenge.game;
        let reason = error.reason.name();
        self.count_verdict(game, reason);
        self.store.count_verdict(challenge, reason, self.now());
        match self.role {
            Role::DevServer => self.tell_developer(error),
            _ => tracing::info!(game, reason, step = error.step, "a run was rejected"),
        }
        if let Some(body) = body
            && let Ok(_turn) = self.rejection_turns.try_acquire()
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
