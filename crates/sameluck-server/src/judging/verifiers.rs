//! The threads that run rules and parse replays, each job in its turn.

use std::num::NonZero;
use std::pin::Pin;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::Bytes;
use sameluck::{Error, Limits, Reason, Replay};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::shares::{JobOwner, Priority, Shares};
use crate::boards::{Fault, Refusal};

pub(crate) const LARGE_BYTES: usize = 256 << 10;
const WAITING_SPARE_JOBS: usize = 256;
const REQUEST_WAIT: Duration = Duration::from_secs(10);
const STACK_BYTES: usize = 8 << 20;

/// A runtime of its own, since the caller's could not shut down until the longest run had ended.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| threads(512));

fn threads(most: usize) -> Runtime {
    let mut runtime = Builder::new_current_thread();
    runtime.thread_name("verifier").thread_stack_size(STACK_BYTES).max_blocking_threads(most);
    runtime.build().expect("a runtime with no drivers takes nothing from the system")
}

/// Parsing can take ten times a replay's size in memory, which the allocator then keeps for that
/// thread. So large replays take turns on one.
pub(crate) fn parse(body: Bytes, limits: Limits) -> Result<Replay, Error> {
    static LARGE: LazyLock<Runtime> = LazyLock::new(|| threads(1));
    if body.len() <= LARGE_BYTES {
        return Replay::from_bytes(&body, &limits);
    }
    LARGE
        .handle()
        .block_on(Running(LARGE.spawn_blocking(move || Replay::from_bytes(&body, &limits))))
}

#[derive(Clone)]
pub(crate) struct Verifiers {
    pub slots: usize,
    shares: Arc<Mutex<Shares<oneshot::Sender<Turn>>>>,
}

impl Verifiers {
    /// By default there is a slot for each core.
    pub fn new(slots: Option<NonZero<usize>>) -> Self {
        let slots = slots.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        Self { slots, shares: Arc::new(Mutex::new(Shares::new(slots))) }
    }

    pub fn waiting(&self) -> usize {
        self.shares().waiting.iter().filter(|(_, sender)| !sender.is_closed()).count()
    }

    /// Waits for as long as it takes.
    pub async fn turn(&self, owner: JobOwner) -> Turn {
        let (sender, receiver) = oneshot::channel();
        self.shares().waiting.push((owner, sender));
        self.hand_out();
        receiver.await.expect("a sender waits until it is used")
    }

    /// For a job that a request waits for, and that has no queue to fall back on.
    pub async fn run<T: Send + 'static>(
        &self,
        owner: JobOwner,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let busy = || Refusal::Unavailable.because("the server has too much to verify; try again");
        let is_spare = |(owner, _): &&(JobOwner, _)| owner.priority == Priority::Spare;
        if owner.priority == Priority::Spare
            && self.shares().waiting.iter().filter(is_spare).count() >= WAITING_SPARE_JOBS
        {
            return Err(busy());
        }
        let turn =
            tokio::time::timeout(REQUEST_WAIT, self.turn(owner)).await.map_err(|_| busy())?;
        turn.run(move || Ok(job())).await.map_err(Fault::internal)
    }

    fn hand_out(&self) {
        let starting: Vec<_> = {
            let (mut shares, now) = (self.shares(), Instant::now());
            shares.waiting.retain(|(_, sender)| !sender.is_closed());
            std::iter::from_fn(|| shares.start_next(now)).collect()
        };
        // Outside the lock, since a turn that nobody takes is dropped, and so handed on.
        for (number, sender) in starting {
            let _ = sender.send(Turn { verifiers: self.clone(), number });
        }
    }

    fn shares(&self) -> MutexGuard<'_, Shares<oneshot::Sender<Turn>>> {
        self.shares.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to run one job. Its time counts until it is dropped.
pub(crate) struct Turn {
    verifiers: Verifiers,
    number: u64,
}

impl Turn {
    /// The job goes on to its end, whether or not anyone waits for it.
    pub fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Running<T> {
        Running(THREADS.spawn_blocking(move || {
            let _turn = self;
            job()
        }))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.verifiers.shares().finish(self.number, Instant::now());
        self.verifiers.hand_out();
    }
}

pub(crate) struct Running<T>(JoinHandle<Result<T, Error>>);

impl<T> Future for Running<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // A panic says nothing about the run, so it is no verdict.
        let panicked = |_| Reason::OutOfTime.because("its verifier panicked");
        Pin::new(&mut self.0).poll(context).map(|joined| joined.map_err(panicked).flatten())
    }
}
