//! What players and operators can do, apart from how they ask for it.

mod admin;
mod challenges;
mod dealt;
mod submitting;

use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use sameluck::Limits;

pub use admin::{Admin, Recheck};
pub(crate) use dealt::{Seat, Standpoint};

use crate::boards::{Calendar, Dealing, Fault};
use crate::judging::{Games, Verifiers};
use crate::metrics::Metrics;
use crate::storage::Store;

pub(crate) type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;

pub(crate) struct Service {
    pub store: Store,
    pub games: Games,
    pub limits: Limits,
    pub clock: Clock,
    pub calendar: Calendar,
    pub secret: String,
    pub secret_seeds: bool,
    pub dealing: Dealing,
    pub verifiers: Verifiers,
    pub metrics: Metrics,
    pub logs_rejections: bool,
}

impl Service {
    pub fn now(&self) -> Timestamp {
        (self.clock)().try_into().unwrap_or_default()
    }

    /// Runs rules, or parses a replay of `bytes`, off the request threads.
    async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        bytes: usize,
        job: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let service = self.clone();
        self.verifiers.run(bytes, move || job(&service)).await
    }
}
