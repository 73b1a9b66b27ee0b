//! The warm workers of this process.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

use sameluck::{Error, Reason};
use serde::Serialize;

use super::worker::{Answer, Size, Worker};
use crate::budget::{Budget, Stopwatch};

/// Games with less code than this share their workers.
const LEAST_CODE_BYTES: usize = 4 << 20;

/// A tool may hold two hosts on each core, and a server lets a few quick runs pass its slow ones.
static MAX_WORKERS: LazyLock<usize> =
    LazyLock::new(|| 2 * std::thread::available_parallelism().map_or(1, NonZero::get) + 8);

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), leased: 0 });
static RETURNED: Condvar = Condvar::new();

struct Pool {
    /// The longest idle comes first.
    idle: Vec<Worker>,
    leased: usize,
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A game's code, which each worker gets once.
pub(crate) struct Payload {
    id: u64,
    json: String,
}

impl Payload {
    pub fn new(game: &serde_json::Value) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self { id: IDS.fetch_add(1, Ordering::Relaxed), json: game.to_string() }
    }
}

/// Says why Node cannot run rules here, if it cannot. The worker that shows it stays warm.
pub(crate) fn require_installed(budget: &Budget) -> Result<(), Error> {
    let size = Size { memory_bytes: budget.memory_bytes, code_bytes: LEAST_CODE_BYTES };
    let has_worked = {
        let pool = pool();
        pool.leased > 0 || !pool.idle.is_empty()
    };
    if !has_worked {
        Lease::wait(size, None, budget)?.worker(size)?;
    }
    Ok(())
}

/// One host's worker, or its right to start one.
pub(crate) struct Lease(Option<Worker>);

impl Lease {
    /// A worker that is ready to load the game.
    pub fn take(game: &Payload, budget: &Budget) -> Result<Self, Error> {
        let code_bytes = game.json.len().next_power_of_two().max(LEAST_CODE_BYTES);
        let size = Size { memory_bytes: budget.memory_bytes, code_bytes };
        let mut lease = Self::wait(size, Some(game.id), budget)?;
        // A worker that died while idle, or has grown too large, must not fail this replay.
        if lease.0.as_mut().is_some_and(|used| choose(used, game).is_ok_and(|it| it == "ready")) {
            return Ok(lease);
        }
        lease.0 = None;
        choose(lease.worker(size)?, game)?;
        Ok(lease)
    }

    fn wait(size: Size, game: Option<u64>, budget: &Budget) -> Result<Self, Error> {
        let max_wait = budget.time_for(u64::MAX).max(Budget::new().time_cap);
        let waited = RETURNED.wait_timeout_while(pool(), max_wait, |it| it.leased >= *MAX_WORKERS);
        let (mut pool, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            let message = format!("all {} Node workers stay busy", *MAX_WORKERS);
            return Err(Reason::OutOfTime.because(message));
        }
        pool.leased += 1;
        let fitting = pool.idle.iter().enumerate().filter(|(_, worker)| worker.size == size);
        let best =
            fitting.max_by_key(|(_, worker)| worker.games.iter().any(|it| Some(it.0) == game));
        let worker = best.map(|(index, _)| index).map(|index| pool.idle.remove(index));
        if worker.is_none() && pool.leased + pool.idle.len() > *MAX_WORKERS {
            pool.idle.remove(0);
        }
        Ok(Self(worker))
    }

    fn worker(&mut self, size: Size) -> Result<&mut Worker, Error> {
        let worker = self.0.take().map_or_else(|| Worker::start(size), Ok)?;
        Ok(self.0.insert(worker))
    }

    /// Makes a call, which must happen inside [`Stopwatch::time`].
    pub fn ask(
        &mut self,
        call: &impl Serialize,
        stopwatch: &Stopwatch,
        print: &dyn Fn(&str),
    ) -> Answer {
        let worker = self.0.as_mut().expect("`take` gives a lease with a worker");
        worker.ask(serde_json::to_vec(call).expect("a call is always JSON"), stopwatch, print)
    }
}

/// Tells a worker which game comes next, with its code if the worker lacks it.
fn choose(worker: &mut Worker, Payload { id, json }: &Payload) -> Result<String, Error> {
    if worker.games.iter().any(|(known, _)| known == id) {
        return worker.prepare(&format!(r#"{{"game":{id}}}"#));
    }
    let held: usize = worker.games.iter().map(|(_, bytes)| bytes).sum();
    let forget = held + json.len() > worker.size.code_bytes;
    worker.games.retain(|_| !forget);
    let answer = worker.prepare(&format!(r#"{{"game":{id},"forget":{forget},"code":{json}}}"#))?;
    worker.games.push((*id, json.len()));
    Ok(answer)
}

impl Drop for Lease {
    fn drop(&mut self) {
        let worker = self.0.take().filter(|worker| worker.is_alive);
        let mut pool = pool();
        pool.leased -= 1;
        pool.idle.extend(worker);
        RETURNED.notify_one();
    }
}
