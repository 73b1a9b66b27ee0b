//! What players and operators can do, apart from how they ask for it.

mod accounts;
mod admin;
mod allowances;
mod challenges;
mod dealt;
mod housekeeping;
mod key_set;
mod patching;
mod players;
mod publishing;
mod replaced;
mod submitting;
mod verifying;

use std::sync::Arc;
use std::time::Duration;

pub use accounts::Accounts;
pub(crate) use accounts::Authenticator;
pub use admin::{Admin, Recheck};
pub(crate) use allowances::Allowances;
pub(crate) use dealt::{AttemptState, Seat};
pub(crate) use housekeeping::start_housekeeping;
pub(crate) use submitting::{SentRun, Submitted};

use crate::boards::{Calendar, Dealing, Fault, derive};
use crate::judging::{JobOwner, Judge, Priority};
use crate::storage::{Batcher, PendingLimits, Store};

pub(crate) struct Service {
    pub store: Store,
    pub batcher: Batcher,
    pub allowances: Allowances,
    pub judge: Arc<Judge>,
    pub calendar: Calendar,
    pub secret: String,
    pub secret_seeds: bool,
    pub dealing: Dealing,
    pub pending_limits: PendingLimits,
    pub max_lateness: Option<Duration>,
    pub authenticator: Authenticator,
}

/// Who a request comes from.
pub(crate) struct Sender {
    pub player: i64,
    /// It tells clients apart, and does not give their addresses away.
    pub client: String,
}

impl Sender {
    fn job_owner(&self, game: &str) -> JobOwner {
        JobOwner::new(Priority::Live, game, &self.client, self.player)
    }
}

impl Service {
    /// Where the address is not known, each player counts as a client.
    pub fn sender(&self, player: i64, address: Option<std::net::IpAddr>) -> Sender {
        let client = address.map_or_else(|| player.to_string(), |address| address.to_string());
        Sender {
            player,
            client: derive(&self.secret, &format!("client {client}"))[..16].to_owned(),
        }
    }

    /// Counts a new guest against what its client may store.
    pub fn charge_for_guest(&self, address: Option<std::net::IpAddr>) -> Result<(), Fault> {
        match address {
            Some(_) => self.charge(&self.sender(0, address), allowances::ROW_BYTES),
            None => Ok(()),
        }
    }

    fn charge(&self, sender: &Sender, bytes: usize) -> Result<(), Fault> {
        self.allowances.spend(&sender.client, bytes, self.judge.now())
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.judge.begin_stopping();
    }
}
