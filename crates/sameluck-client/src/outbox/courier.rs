//! The thread that sends an outbox's runs. They take turns, so one that fails or waits for its
//! verdict holds up no other.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::files::Kept;
use super::{RunId, Status, Update};
use crate::client::{Progress, RECEIPT_PAUSE};
use crate::{Client, Error};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// A board that the server does not know may be in the middle of an update.
const UNKNOWN_BOARD_TIME: SignedDuration = SignedDuration::from_hours(1);

pub(super) enum Order {
    Deliver(RunId, Kept),
    UseToken(String),
    TryNow,
    Stop,
}

struct Parcel {
    id: RunId,
    kept: Kept,
    due: Instant,
    failures: u32,
    /// While the run is in the server's queue.
    receipt: Option<String>,
}

pub(super) struct Courier {
    client: Client,
    folder: PathBuf,
    token: Option<String>,
    news: Sender<Update>,
    parcels: Vec<Parcel>,
    /// No request leaves before this.
    quiet_until: Instant,
}

impl Courier {
    pub fn new(
        client: Client,
        folder: PathBuf,
        token: Option<String>,
        news: Sender<Update>,
    ) -> Self {
        Self { client, folder, token, news, parcels: Vec::new(), quiet_until: Instant::now() }
    }

    pub fn work(mut self, orders: Receiver<Order>) {
        loop {
            let soonest = self.parcels.iter().enumerate().min_by_key(|(_, it)| (it.due, it.id));
            let next = soonest.zip(self.token.clone());
            let pause = next.as_ref().map_or(LONGEST_PAUSE, |((_, parcel), _)| {
                parcel.due.max(self.quiet_until).saturating_duration_since(Instant::now())
            });
            let next = next.map(|((index, _), token)| (index, token));
            let order = orders.recv_timeout(pause);
            let now = Instant::now();
            match order {
                Ok(Order::Deliver(id, kept)) => {
                    self.parcels.push(Parcel { id, kept, due: now, failures: 0, receipt: None });
                }
                Ok(Order::UseToken(token)) => self.token = Some(token),
                Ok(Order::TryNow) => self.parcels.iter_mut().for_each(|parcel| parcel.due = now),
                Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    if let Some((index, token)) = next {
                        let parcel = self.parcels.swap_remove(index);
                        self.try_once(parcel, &token);
                    }
                }
            }
        }
    }

    fn try_once(&mut self, mut parcel: Parcel, token: &str) {
        if !parcel.kept.is_stored() && parcel.kept.store(&self.folder, parcel.id) == Status::Stored
        {
            self.tell(&parcel, Status::Stored);
        }
        // If a receipt cannot be read, the run is offered again.
        let receipt = parcel.receipt.take();
        let progress = match &receipt {
            Some(receipt) => self.client.progress(receipt),
            None => self.client.offer(token, &parcel.kept.run),
        };
        let was_queued = receipt.is_some();
        let pause = match progress {
            Ok(Progress::Ranked(accepted)) => {
                parcel.kept.remove();
                return self.tell(&parcel, Status::Ranked(accepted));
            }
            Ok(Progress::Queued { receipt }) => {
                parcel.receipt = Some(receipt);
                if !was_queued {
                    self.tell(&parcel, Status::Queued);
                }
                // The more runs wait, the less often each is asked about.
                RECEIPT_PAUSE.saturating_mul(self.parcels.len() as u32 + 1).min(LONGEST_PAUSE)
            }
            Err(error) if is_final(&error, was_queued, parcel.kept.added_at) => {
                parcel.kept.mark_rejected();
                return self.tell(&parcel, Status::Rejected(error));
            }
            Err(error) => {
                self.quiet_until = Instant::now() + error.retry_after();
                self.tell(&parcel, Status::Retrying(error));
                parcel.failures += 1;
                back_off(parcel.failures)
            }
        };
        self.parcels.push(Parcel { due: Instant::now() + pause, ..parcel });
    }

    fn tell(&self, parcel: &Parcel, status: Status) {
        _ = self.news.send(Update { id: parcel.id, run: Some(parcel.kept.run.clone()), status });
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
