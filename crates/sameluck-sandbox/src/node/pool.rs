//! The warm workers of this process.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use sameluck::Error;
use serde_json::value::{RawValue, to_raw_value};

use super::protocol::{Call, Request, Size};
use super::worker::{Answer, Stopped, Worker};
use crate::budget::{Budget, Shortage};
use crate::stopwatch::Stopwatch;

/// Games with less code than this share their workers.
const LEAST_CODE_BYTES: usize = 4 << 20;

/// A tool may hold two hosts on each core, and a server lets a few quick runs pass its slow ones.
static MOST_IDLE_WORKERS: LazyLock<usize> =
    LazyLock::new(|| 2 * std::thread::available_parallelism().map_or(1, NonZero::get) + 8);

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), version: None });

struct Pool {
    /// The longest idle comes first.
    idle: Vec<Worker>,
    /// Node's, unless the last start of a worker has failed.
    version: Option<String>,
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A game's code, which each worker gets once.
pub(crate) struct Payload {
    id: u64,
    code: Box<RawValue>,
}

impl Payload {
    pub fn new(code: &serde_json::Value) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        let code = to_raw_value(code).expect("a value is always JSON");
        Self { id: IDS.fetch_add(1, Ordering::Relaxed), code }
    }
}

/// Node's version, or why it cannot run rules. A worker that is started to find out stays warm.
pub(crate) fn version(budget: &Budget) -> Result<String, Error> {
    let known = pool().version.clone();
    known.map_or_else(|| Lease::start(size_for(0, budget)).map(|(_, version)| version), Ok)
}

/// Shows that a worker answers now, or says why none does.
pub(crate) fn probe(budget: &Budget) -> Result<(), Error> {
    version(budget)?;
    let size = size_for(0, budget);
    while let Some(mut lease) = Lease::of_idle(size, None) {
        if lease.worker().prepare(&Request::Calls { calls: &[] }).is_ok() {
            return Ok(());
        }
    }
    Lease::start(size).map(drop)
}

fn size_for(code_bytes: usize, budget: &Budget) -> Size {
    let code_bytes = code_bytes.next_power_of_two().max(LEAST_CODE_BYTES);
    Size { memory_bytes: budget.memory_bytes, code_bytes }
}

/// One host's worker, which goes back to the pool when this is dropped.
pub(crate) struct Lease(Option<Worker>);

impl Lease {
    /// A worker that has loaded the game, in the time of `stopwatch`.
    pub fn open(
        game: &Payload,
        console_room: usize,
        stopwatch: &Stopwatch,
        print: &dyn Fn(&str),
    ) -> Result<Self, Stopped> {
        let size = size_for(game.code.get().len(), &stopwatch.budget);
        let load = |mut lease: Self| {
            lease.send_code(game).map_err(Stopped::Worker)?;
            let request = Request::Open { open: game.id, console_room };
            lease.worker().ask(&request, stopwatch, print).result?;
            Ok(lease)
        };
        match Self::of_idle(size, Some(game.id)).map(load) {
            // A worker that died while it was idle must not fail this replay.
            Some(Err(Stopped::Worker(error)))
                if Shortage::of(&error) == Some(Shortage::Machine) => {}
            Some(loaded) => return loaded,
            None => {}
        }
        load(Self::start(size).map_err(Stopped::Worker)?.0)
    }

    /// Makes the calls in order, which must happen inside [`Stopwatch::time`].
    pub fn ask(&mut self, calls: &[Call], stopwatch: &Stopwatch, print: &dyn Fn(&str)) -> Answer {
        self.worker().ask(&Request::Calls { calls }, stopwatch, print)
    }

    /// It prefers a worker that has the game's code, and then the one that was used last.
    fn of_idle(size: Size, game: Option<u64>) -> Option<Self> {
        let idle = &mut pool().idle;
        let fitting = (0..idle.len()).filter(|&index| idle[index].size == size);
        let has_game = |index: &usize| idle[*index].games.iter().any(|(id, _)| Some(*id) == game);
        let best = fitting.max_by_key(has_game)?;
        Some(Self(Some(idle.remove(best))))
    }

    fn start(size: Size) -> Result<(Self, String), Error> {
        let started = Worker::start(size);
        pool().version = started.as_ref().ok().map(|(_, version)| version.clone());
        started.map(|(worker, version)| (Self(Some(worker)), version))
    }

    fn worker(&mut self) -> &mut Worker {
        self.0.as_mut().expect("only `drop` takes the worker")
    }

    fn send_code(&mut self, Payload { id, code }: &Payload) -> Result<(), Error> {
        let worker = self.worker();
        if worker.games.iter().any(|(known, _)| known == id) {
            return Ok(());
        }
        let held: usize = worker.games.iter().map(|(_, bytes)| bytes).sum();
        let forget = held + code.get().len() > worker.size.code_bytes;
        if forget {
            worker.games.clear();
        }
        worker.prepare(&Request::Compile { compile: *id, forget, code })?;
        worker.games.push((*id, code.get().len()));
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let worker = self.0.take().filter(|worker| worker.is_alive && !worker.is_bloated);
        let mut pool = pool();
        pool.idle.extend(worker);
        let surplus = (pool.idle.len() > *MOST_IDLE_WORKERS).then(|| pool.idle.remove(0));
        // Ending a process takes a moment, in which others may use the pool.
        drop(pool);
        drop(surplus);
    }
}
