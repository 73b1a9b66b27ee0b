//! The threads that run rules and parse replays, each job in its turn.

use std::cell::Cell;
use std::num::NonZero;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use sameluck::{Error, Limits, Reason, Replay};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::shares::{JobOwner, LONG_AFTER, Priority, Review, Shares};
use crate::boards::{Fault, Pace, Refusal, SentBody};

pub(crate) const LARGE_BYTES: usize = 256 << 10;
const WAITING_SPARE_JOBS: usize = 256;
const REQUEST_WAIT: Duration = Duration::from_secs(10);
const STACK_BYTES: usize = 8 << 20;

/// A run can pause or stop only between slices, so each is made to take about this long.
const SLICE_TIME: Duration = Duration::from_millis(100);
const FIRST_SLICE_STEPS: u64 = 256;
const LARGEST_SLICE_STEPS: u64 = 4096;
/// How often a paused job asks whether its turn has come.
const PAUSE_TIME: Duration = Duration::from_millis(20);

/// A runtime of its own, since the caller's could not shut down until the longest run had ended.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| threads(512));

fn threads(most: usize) -> Runtime {
    let mut runtime = Builder::new_current_thread();
    runtime.thread_name("verifier").thread_stack_size(STACK_BYTES).max_blocking_threads(most);
    runtime.build().expect("a runtime with no drivers takes nothing from the system")
}

/// Parsing can take ten times a replay's size in memory, which the allocator then keeps for that
/// thread. So large replays take turns on one.
pub(crate) fn parse(body: SentBody, limits: Limits) -> Result<Replay, Error> {
    static LARGE: LazyLock<Runtime> = LazyLock::new(|| threads(1));
    let is_large = body.text_bytes() > LARGE_BYTES;
    let read = move || {
        let damaged = |error| Reason::Malformed.because(format!("the gzip is damaged: {error}"));
        Replay::from_bytes(&body.text().map_err(damaged)?, &limits)
    };
    if !is_large {
        return read();
    }
    LARGE
        .handle()
        .block_on(StartedJob { task: LARGE.spawn_blocking(read), signals: Arc::default() })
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
        job: impl FnOnce(Pace) -> T + Send + 'static,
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
        turn.run(move |pace| Ok(job(pace))).await.map_err(Fault::internal)
    }

    fn hand_out(&self) {
        let starting: Vec<_> = {
            let mut shares = self.shares();
            let now = Instant::now();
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
    /// The job stops at its next slice once the result is dropped.
    pub fn run<T: Send + 'static>(
        self,
        job: impl FnOnce(Pace) -> Result<T, Error> + Send + 'static,
    ) -> StartedJob<T> {
        let signals = Arc::<Signals>::default();
        let its_signals = signals.clone();
        let task = THREADS.spawn_blocking(move || {
            let pacer = Pacer {
                turn: self,
                signals: its_signals,
                began: Instant::now(),
                slice: Cell::new(None),
            };
            job(&|| pacer.next_slice())
        });
        StartedJob { task, signals }
    }
}

/// What a job's thread and its owner tell each other.
#[derive(Default)]
struct Signals {
    is_unwanted: AtomicBool,
    has_given_way: AtomicBool,
}

/// Sizes a job's slices, and holds it between them while others have their turn.
struct Pacer {
    turn: Turn,
    signals: Arc<Signals>,
    began: Instant,
    /// The last slice's steps, and when it began.
    slice: Cell<Option<(u64, Instant)>>,
}

impl Pacer {
    fn next_slice(&self) -> Result<u64, Error> {
        let steps = match self.slice.get() {
            Some((steps, began)) => {
                let fitting = steps as f64 * SLICE_TIME.div_duration_f64(began.elapsed());
                (fitting as u64).clamp(1, LARGEST_SLICE_STEPS)
            }
            None => FIRST_SLICE_STEPS,
        };
        self.await_turn()?;
        self.slice.set(Some((steps, Instant::now())));
        Ok(steps)
    }

    fn await_turn(&self) -> Result<(), Error> {
        let Signals { is_unwanted, has_given_way } = &*self.signals;
        let Turn { verifiers, number } = &self.turn;
        while !is_unwanted.load(Ordering::Relaxed) && !has_given_way.load(Ordering::Relaxed) {
            if self.began.elapsed() < LONG_AFTER {
                return Ok(());
            }
            let review = verifiers.shares().review(*number, Instant::now());
            match review {
                Review::GoOn => return Ok(()),
                Review::FreedItsSlot => verifiers.hand_out(),
                Review::Pause => std::thread::sleep(PAUSE_TIME),
                Review::GiveWay => has_given_way.store(true, Ordering::Relaxed),
            }
        }
        Err(Reason::OutOfTime.because("the server has too much to verify; try again"))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.verifiers.shares().finish(self.number, Instant::now());
        self.verifiers.hand_out();
    }
}

pub(crate) struct StartedJob<T> {
    task: JoinHandle<Result<T, Error>>,
    signals: Arc<Signals>,
}

impl<T> StartedJob<T> {
    /// Whether the job was stopped because it ran long and found no seat.
    pub fn has_given_way(&self) -> bool {
        self.signals.has_given_way.load(Ordering::Relaxed)
    }
}

impl<T> Drop for StartedJob<T> {
    fn drop(&mut self) {
        self.signals.is_unwanted.store(true, Ordering::Relaxed);
    }
}

impl<T> Future for StartedJob<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // A panic says nothing about the run, so it is no verdict.
        let panicked = |_| Reason::OutOfTime.because("its verifier panicked");
        Pin::new(&mut self.task).poll(context).map(|joined| joined.map_err(panicked).flatten())
    }
}
