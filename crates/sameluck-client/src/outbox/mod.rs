//! Keeps finished runs on disk, and sends each until it has a verdict.
//!
//! A run is written to a file before it is first sent, and the file waits there until the server has
//! given its verdict. After a crash, the next outbox finds the file and sends it again. That is
//! safe, since the server counts the same run only once.
//!
//! One thread writes and another sends, so neither a frame nor a run's way to the disk waits for
//! the network.

mod files;
mod update;
mod uploader;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

pub use update::{RunId, Status, Update};

use crate::guest::Guest;
use crate::journal::Journal;
use crate::{Client, Run};
use files::RunFile;
use uploader::{Command, Player, Uploader};

/// How long a dropped outbox waits for the disk.
const CLOSING_TIME: Duration = Duration::from_secs(10);

enum Task {
    /// The journal that held the run until now is removed once the run is stored.
    Store(RunId, RunFile, Option<Journal>),
    /// Answers once all that came before is done.
    Confirm(Sender<()>),
}

/// Runs on their way to a server. Only [`open`](Self::open), [`wait`](Self::wait) and dropping it
/// can block. Dropping it stops the sending, and waits up to 10 seconds until every run is on disk.
#[derive(Debug)]
pub struct Outbox {
    tasks: Sender<Task>,
    commands: Sender<Command>,
    /// The lock makes an outbox `Sync`, which game engines ask of what they hold.
    updates: Mutex<Receiver<Update>>,
    next_id: AtomicU64,
}

impl Outbox {
    /// Starts to send what earlier outboxes have left in `folder`, which is made if need be. Give
    /// each server and each player a folder of their own. Without a token, runs wait for one.
    pub fn open(client: Client, folder: impl AsRef<Path>, token: Option<&str>) -> io::Result<Self> {
        let player = token.map_or(Player::Unknown, |token| Player::Token(token.to_owned()));
        Self::start(client, folder.as_ref(), player)
    }

    pub(crate) fn of_guest(client: Client, folder: &Path, guest: Guest) -> io::Result<Self> {
        Self::start(client, folder, Player::Guest(guest))
    }

    fn start(client: Client, folder: &Path, player: Player) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        let left = files::list(&folder)?;
        let next_id = AtomicU64::new(left.len() as u64);
        let (tasks, to_do) = mpsc::channel();
        let (commands, inbox) = mpsc::channel();
        let (updates, received) = mpsc::channel();
        let uploader = Uploader::new(client, folder.clone(), player, updates.clone());
        let writer = Writer { folder, commands: commands.clone(), updates };
        let named = |name: &str| thread::Builder::new().name(format!("sameluck-{name}"));
        named("storing").spawn(move || writer.work(left, to_do))?;
        named("sending").spawn(move || uploader.work(inbox))?;
        Ok(Self { tasks, commands, updates: Mutex::new(received), next_id })
    }

    /// Takes a finished run, and returns at once. [`Status::Stored`] says when it is on disk.
    pub fn add(&self, run: Run) -> RunId {
        self.add_in_place_of(run, None)
    }

    pub(crate) fn add_in_place_of(&self, run: Run, journal: Option<Journal>) -> RunId {
        let id = RunId(self.next_id.fetch_add(1, Ordering::Relaxed));
        _ = self.tasks.send(Task::Store(id, RunFile::new(run), journal));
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
        _ = self.commands.send(Command::UseToken(token.to_owned()));
        self.flush();
    }

    /// Tries now, as far as the server's `Retry-After` allows.
    pub fn flush(&self) {
        _ = self.commands.send(Command::TryNow);
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        let (confirm, confirmed) = mpsc::channel();
        _ = self.commands.send(Command::Stop);
        _ = self.tasks.send(Task::Confirm(confirm));
        _ = confirmed.recv_timeout(CLOSING_TIME);
    }
}

/// The thread that stores runs, and hands them to the uploader.
struct Writer {
    folder: PathBuf,
    commands: Sender<Command>,
    updates: Sender<Update>,
}

impl Writer {
    fn work(self, left: Vec<PathBuf>, tasks: Receiver<Task>) {
        for (id, file) in (0..).map(RunId).zip(left) {
            match RunFile::read(&file) {
                Ok(run_file) => self.hand_over(id, run_file, Status::Stored),
                // A second copy of the game has sent it meanwhile.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    let status = Status::Unreadable(format!("{}: {error}", file.display()));
                    _ = self.updates.send(Update { id, run: None, status });
                }
            }
        }
        for task in tasks {
            match task {
                Task::Store(id, mut run_file, journal) => {
                    let status = run_file.store(&self.folder, id);
                    if let Some(journal) = journal.filter(|_| run_file.is_stored()) {
                        journal.remove();
                    }
                    self.hand_over(id, run_file, status);
                }
                Task::Confirm(done) => _ = done.send(()),
            }
        }
    }

    fn hand_over(&self, id: RunId, run_file: RunFile, status: Status) {
        _ = self.updates.send(Update { id, run: Some(run_file.run.clone()), status });
        _ = self.commands.send(Command::Upload(id, run_file));
    }
}
