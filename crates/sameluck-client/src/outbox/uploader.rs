//! The thread that sends an outbox's runs. They take turns, so one that fails or waits for its
//! verdict holds up no other.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::files::RunFile;
use super::{RunId, Status, Update};
use crate::client::Progress;
use crate::guest::Guest;
use crate::{Client, Error, Run};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// A board that the server does not know may be in the middle of an update.
const UNKNOWN_BOARD_TIME: SignedDuration = SignedDuration::from_hours(1);

pub(super) enum Command {
    Upload(RunId, RunFile),
    UseToken(String),
    TryNow,
    Stop,
}

/// Whose runs they are.
pub(super) enum Player {
    Unknown,
    Token(String),
    Guest(Guest),
}

impl Player {
    fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Token(_) => true,
            Self::Guest(guest) => guest.name().is_some(),
        }
    }

    fn offer(&self, client: &Client, run: &Run) -> Result<Progress, Error> {
        match self {
            Self::Unknown => Err(Error::NotSignedIn),
            Self::Token(token) => client.offer(token, run),
            Self::Guest(guest) => guest.with_token(|token| client.offer(token, run)),
        }
    }
}

struct Upload {
    id: RunId,
    run_file: RunFile,
    due: Instant,
    failures: u32,
    /// While the run is in the server's queue.
    receipt: Option<String>,
}

pub(super) struct Uploader {
    client: Client,
    folder: PathBuf,
    player: Player,
    updates: Sender<Update>,
    uploads: Vec<Upload>,
    /// No request leaves before this.
    quiet_until: Instant,
}

impl Uploader {
    pub fn new(client: Client, folder: PathBuf, player: Player, updates: Sender<Update>) -> Self {
        Self { client, folder, player, updates, uploads: Vec::new(), quiet_until: Instant::now() }
    }

    pub fn work(mut self, commands: Receiver<Command>) {
        loop {
            let soonest = self.uploads.iter().enumerate().min_by_key(|(_, it)| (it.due, it.id));
            let next = soonest.map(|(index, _)| index).filter(|_| self.player.is_known());
            let pause = next.map_or(LONGEST_PAUSE, |index| {
                let due = self.uploads[index].due.max(self.quiet_until);
                due.saturating_duration_since(Instant::now())
            });
            let command = commands.recv_timeout(pause);
            let now = Instant::now();
            match command {
                Ok(Command::Upload(id, run_file)) => {
                    self.uploads.push(Upload {
                        id,
                        run_file,
                        due: now,
                        failures: 0,
                        receipt: None,
                    });
                }
                Ok(Command::UseToken(token)) => self.player = Player::Token(token),
                Ok(Command::TryNow) => self.uploads.iter_mut().for_each(|upload| upload.due = now),
                Ok(Command::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(index) = next {
                        let upload = self.uploads.swap_remove(index);
                        self.try_once(upload);
                    }
                }
            }
        }
    }

    fn try_once(&mut self, mut upload: Upload) {
        if !upload.run_file.is_stored()
            && upload.run_file.store(&self.folder, upload.id) == Status::Stored
        {
            self.report(&upload, Status::Stored);
        }
        // If a receipt cannot be read, the run is offered again.
        let receipt = upload.receipt.take();
        let progress = match &receipt {
            Some(receipt) => self.client.progress(receipt),
            None => self.player.offer(&self.client, &upload.run_file.run),
        };
        let was_queued = receipt.is_some();
        let pause = match progress {
            Ok(Progress::Ranked(accepted)) => {
                upload.run_file.remove();
                return self.report(&upload, Status::Ranked(accepted));
            }
            Ok(Progress::Queued { receipt, pause }) => {
                upload.receipt = Some(receipt);
                if !was_queued {
                    self.report(&upload, Status::Queued);
                }
                // The more runs wait, the less often each is asked about.
                pause.saturating_mul(self.uploads.len() as u32 + 1).min(LONGEST_PAUSE).max(pause)
            }
            Err(error) if is_final(&error, was_queued, upload.run_file.added_at) => {
                upload.run_file.mark_rejected();
                return self.report(&upload, Status::Rejected(error));
            }
            Err(error) => {
                self.quiet_until = Instant::now() + error.retry_after();
                self.report(&upload, Status::Retrying(error));
                upload.failures += 1;
                back_off(upload.failures)
            }
        };
        self.uploads.push(Upload { due: Instant::now() + pause, ..upload });
    }

    fn report(&self, upload: &Upload, status: Status) {
        _ = self.updates.send(Update {
            id: upload.id,
            run: Some(upload.run_file.run.clone()),
            status,
        });
    }
}

/// Only the server's own word on the run ends it; what a proxy or a hotel's network says never does.
fn is_final(error: &Error, is_about_receipt: bool, added_at: Timestamp) -> bool {
    match error.status().filter(|_| !is_about_receipt) {
        Some(400 | 404) => Timestamp::now().duration_since(added_at) > UNKNOWN_BOARD_TIME,
        Some(403 | 413 | 422) => true,
        _ => matches!(error, Error::Rejected { .. }),
    }
}

/// Spread out, so that a server which comes back does not get everyone at once.
fn back_off(failures: u32) -> Duration {
    let longest = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures - 1)).min(LONGEST_PAUSE);
    let chance = RandomState::new().hash_one(()) as f64 / u64::MAX as f64;
    longest.mul_f64(0.5 + chance / 2.0)
}
