//! Stores runs that arrive together in one transaction, so that they share one wait for the disk.
//!
//! One task stores a batch at a time. A batch is whatever has arrived while the last one was stored,
//! so a lone run waits for nothing and batches grow with the load. Each run is answered only after
//! its batch has committed. If one run may have made a batch fail, each is tried again alone.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::sql::{ErrorKind, Result};
use super::submissions::Added;
use super::{Store, Submission};

const MOST_IN_A_BATCH: usize = 64;
/// A larger replay is stored alone, since waiting in a batch takes a copy of it.
const BATCHED_REPLAY_BYTES: usize = 32 << 10;
/// How long a run may wait for the batches ahead of it and for its own.
const BATCH_WAIT: Duration = Duration::from_secs(12);

type Waiting = (Submission, oneshot::Sender<Result<Added>>);

pub(crate) struct Batcher {
    store: Store,
    queue: mpsc::Sender<Waiting>,
}

impl Batcher {
    /// Starts the task that stores the batches. It ends when the result is dropped.
    pub fn start(store: Store) -> Self {
        let (queue, mut receiver) = mpsc::channel::<Waiting>(MOST_IN_A_BATCH);
        let batcher = Self { store: store.clone(), queue };
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, MOST_IN_A_BATCH).await > 0 {
                let (batch, senders): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
                store.health.note_batch(true);
                let answers = store.add_runs(batch).await;
                store.health.note_batch(false);
                for (index, sender) in senders.into_iter().enumerate() {
                    let _ = sender
                        .send(answers.as_ref().map(|all| all[index].clone()).map_err(Clone::clone));
                }
            }
        });
        batcher
    }

    pub async fn add_run(&self, submission: Submission) -> Result<Added> {
        let Self { store, queue } = self;
        if submission.run.replay.bytes() <= BATCHED_REPLAY_BYTES {
            let (sender, receiver) = oneshot::channel();
            let batched = tokio::time::timeout(BATCH_WAIT, async {
                queue.send((submission.clone(), sender)).await.ok()?;
                receiver.await.ok()
            });
            match batched
                .await
                .map_err(|_| ErrorKind::Busy.because("a run has waited too long for its turn"))?
            {
                // It is tried alone, so that one bad run fails no other.
                Some(Err(error)) if matches!(error.kind, ErrorKind::Faulty | ErrorKind::Gone) => {}
                Some(answer) => return store.health.note(answer),
                None => {}
            }
        }
        store
            .health
            .note(store.add_runs(vec![submission]).await.map(|mut answers| answers.remove(0)))
    }
}
