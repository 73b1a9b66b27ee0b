//! Keeps finished runs on disk, and sends each until it has a verdict.
//!
//! One thread stores and another sends, so neither a frame nor a run's way to the disk waits for
//! the network.

mod courier;
mod files;
mod update;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

pub use update::{RunId, Status, Update};

use crate::{Client, Run};
use courier::{Courier, Order};
use files::Kept;

/// How long a dropped outbox waits for the disk.
const CLOSING_TIME: Duration = Duration::from_secs(10);

enum Task {
    Store(RunId, Kept),
    /// Answers once all that came before is done.
    Confirm(Sender<()>),
}

/// Runs on their way to a server. Only [`open`](Self::open), [`wait`](Self::wait) and dropping it
/// can block. Dropping it stops the sending, and waits up to 10 seconds until every run is on disk.
#[derive(Debug)]
pub struct Outbox {
    tasks: Sender<Task>,
    orders: Sender<Order>,
    /// The lock makes an outbox `Sync`, which game engines ask of what they hold.
    updates: Mutex<Receiver<Update>>,
    next_id: AtomicU64,
}

impl Outbox {
    /// Starts to send what earlier outboxes have left in `folder`, which is made if need be. Give
    /// each server and each player a folder of their own. Without a token, runs wait for one.
    pub fn open(client: Client, folder: impl AsRef<Path>, token: Option<&str>) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        let left = files::list(&folder)?;
        let next_id = AtomicU64::new(left.len() as u64);
        let ((tasks, to_do), (orders, ordered)) = (mpsc::channel(), mpsc::channel());
        let (news, updates) = mpsc::channel();
        let courier = Courier::new(client, folder.clone(), token.map(str::to_owned), news.clone());
        let clerk = Clerk { folder, orders: orders.clone(), news };
        let named = |name: &str| thread::Builder::new().name(format!("sameluck-{name}"));
        named("storing").spawn(move || clerk.work(left, to_do))?;
        named("sending").spawn(move || courier.work(ordered))?;
        Ok(Self { tasks, orders, updates: Mutex::new(updates), next_id })
    }

    /// Takes a finished run, and returns at once. [`Status::Stored`] says when it is on disk.
    pub fn add(&self, run: Run) -> RunId {
        let id = RunId(self.next_id.fetch_add(1, Ordering::Relaxed));
        _ = self.tasks.send(Task::Store(id, Kept::new(run)));
        id
    }

    /// The next update, if there is one. Call it in each frame.
    pub fn poll(&self) -> Option<Update> {
        self.updates.try_lock().ok()?.try_recv().ok()
    }

    /// Like [`poll`](Self::poll), but waits up to `limit` for an update.
    pub fn wait(&self, limit: Duration) -> Option<Update> {
        self.updates.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(limit).ok()
    }

    /// Sends with this token from now on, and tries at once.
    pub fn set_token(&self, token: &str) {
        _ = self.orders.send(Order::UseToken(token.to_owned()));
        self.flush();
    }

    /// Tries now, as far as the server's `Retry-After` allows.
    pub fn flush(&self) {
        _ = self.orders.send(Order::TryNow);
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        let (confirm, confirmed) = mpsc::channel();
        _ = self.orders.send(Order::Stop);
        _ = self.tasks.send(Task::Confirm(confirm));
        _ = confirmed.recv_timeout(CLOSING_TIME);
    }
}

/// The thread that stores runs, and hands them to the courier.
struct Clerk {
    folder: PathBuf,
    orders: Sender<Order>,
    news: Sender<Update>,
}

impl Clerk {
    fn work(self, left: Vec<PathBuf>, tasks: Receiver<Task>) {
        for (id, file) in (0..).map(RunId).zip(left) {
            match Kept::read(&file) {
                Ok(kept) => self.hand_over(id, kept, Status::Stored),
                // A second copy of the game has sent it meanwhile.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    let status = Status::Unreadable(format!("{}: {error}", file.display()));
                    _ = self.news.send(Update { id, run: None, status });
                }
            }
        }
        for task in tasks {
            match task {
                Task::Store(id, mut kept) => {
                    let status = kept.store(&self.folder, id);
                    self.hand_over(id, kept, status);
                }
                Task::Confirm(done) => _ = done.send(()),
            }
        }
    }

    fn hand_over(&self, id: RunId, kept: Kept, status: Status) {
        _ = self.news.send(Update { id, run: Some(kept.run.clone()), status });
        _ = self.orders.send(Order::Deliver(id, kept));
    }
}
