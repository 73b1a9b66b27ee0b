//! Whether scores can be stored, judging by the latest runs and by a small trial write, the probe.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::sql::{DatabaseError, ErrorKind, Pool, Result, values};

/// A probe can succeed on a disk that is too full for a run. So once a run has found no room, the
/// database counts as full for this long, or until another run is stored.
const FULL_FOR: Duration = Duration::from_secs(30);
/// A run that has waited this long for the database shows that it is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Health {
    full_at: Mutex<Option<Instant>>,
    batch_started: Mutex<Option<Instant>>,
    /// When the last probe began, and how it ended.
    probe: tokio::sync::Mutex<Option<(Instant, Result<()>)>>,
}

fn replace(moment: &Mutex<Option<Instant>>, new: Option<Instant>) {
    *moment.lock().unwrap_or_else(PoisonError::into_inner) = new;
}

fn age_of(moment: &Mutex<Option<Instant>>) -> Option<Duration> {
    moment.lock().unwrap_or_else(PoisonError::into_inner).map(|moment| moment.elapsed())
}

impl Health {
    pub fn note_batch(&self, is_under_way: bool) {
        replace(&self.batch_started, is_under_way.then(Instant::now));
    }

    /// Notes whether storing a run found the database full, and passes the result on.
    pub fn note<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Ok(_) => replace(&self.full_at, None),
            Err(DatabaseError { kind: ErrorKind::Full, .. }) => {
                replace(&self.full_at, Some(Instant::now()))
            }
            Err(_) => {}
        }
        result
    }

    /// Fails if a run could not be stored now.
    pub async fn check(&self, writer: &Pool) -> Result<()> {
        if age_of(&self.full_at).is_some_and(|age| age < FULL_FOR) {
            return Err(ErrorKind::Full.because("a run has just found no room"));
        }
        if age_of(&self.batch_started).is_some_and(|age| age > STUCK_AFTER) {
            return Err(ErrorKind::Unreachable.because("runs are waiting for its answer"));
        }
        // Those who ask during one probe share the next, so a flood of them takes one connection.
        let asked = Instant::now();
        let mut last = self.probe.lock().await;
        if let Some((_, result)) = last.as_ref().filter(|(began, _)| *began > asked) {
            return result.clone();
        }
        let began = Instant::now();
        let probing = async {
            writer
                .connection()
                .await?
                .run("UPDATE settings SET probes = probes + 1", values![])
                .await
        };
        last.insert((began, probing.await)).1.clone()
    }
}
