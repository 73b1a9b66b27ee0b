//! The threads that run rules and parse replays, behind bounded queues.

use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use crate::boards::{Fault, Refusal};

/// Parsing can take ten times a replay's size, so larger ones than this take turns on one thread,
/// where they also hold up nobody's ordinary game.
pub(crate) const LARGE_BYTES: usize = 256 << 10;
const QUEUE_JOBS: usize = 256;
/// A job that has waited longer is refused, so that slow rules cannot build up a long delay.
const QUEUE_WAIT: Duration = Duration::from_secs(10);
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Verifiers {
    ordinary: SyncSender<Job>,
    large: SyncSender<Job>,
    waiting: Arc<AtomicUsize>,
}

impl Verifiers {
    pub fn start() -> io::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self {
            ordinary: start_threads(cores)?,
            large: start_threads(1)?,
            waiting: Arc::default(),
        })
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    pub async fn run<T: Send + 'static>(
        &self,
        bytes: usize,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let busy = || Refusal::Unavailable.because("the server has too much to verify; try again");
        let ((sender, receiver), queued_at) = (oneshot::channel(), Instant::now());
        let waiting = self.waiting.clone();
        let job = Box::new(move || {
            waiting.fetch_sub(1, Ordering::Relaxed);
            let is_wanted = !sender.is_closed() && queued_at.elapsed() < QUEUE_WAIT;
            let _ = sender.send(is_wanted.then(job));
        });
        let queue = if bytes > LARGE_BYTES { &self.large } else { &self.ordinary };
        self.waiting.fetch_add(1, Ordering::Relaxed);
        if queue.try_send(job).is_err() {
            self.waiting.fetch_sub(1, Ordering::Relaxed);
            return Err(busy());
        }
        receiver.await.map_err(|_| Fault::internal("a verifier panicked"))?.ok_or_else(busy)
    }
}

/// The threads end when the sender is dropped.
fn start_threads(count: usize) -> io::Result<SyncSender<Job>> {
    let (sender, receiver) = sync_channel::<Job>(QUEUE_JOBS);
    let receiver = Arc::new(Mutex::new(receiver));
    for _ in 0..count {
        let receiver = receiver.clone();
        let next = move || receiver.lock().ok()?.recv().ok();
        std::thread::Builder::new().name("verifier".into()).stack_size(STACK_BYTES).spawn(
            move || {
                while let Some(job) = next() {
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            },
        )?;
    }
    Ok(sender)
}
