//! Limits what one client can add to the database in a day.
//!
//! Each client has a debt of bytes, which shrinks evenly by a day's allowance every day. It may store
//! anything while its debt is below that allowance, so that no run is too large to ever get in.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use crate::boards::Fault;

const BYTES_A_DAY: f64 = (32 << 20) as f64;
const SECONDS_A_DAY: f64 = 86_400.0;
/// About what a guest, an attempt or a run takes in tables and indexes, apart from its replay.
pub(super) const ROW_BYTES: usize = 512;
/// Bounds the table's memory, whatever number of addresses a client has.
const MAX_CLIENTS: usize = 100_000;

pub(crate) struct Allowances {
    /// `None` if there is no limit.
    bytes_a_day: Option<f64>,
    debts: Mutex<HashMap<String, Debt>>,
}

struct Debt {
    bytes: f64,
    as_of: Timestamp,
}

impl Debt {
    /// A clock that is set back adds nothing to it.
    fn shrink(&mut self, bytes_a_day: f64, now: Timestamp) {
        let days = now.duration_since(self.as_of).as_secs_f64().max(0.0) / SECONDS_A_DAY;
        self.bytes = (self.bytes - days * bytes_a_day).max(0.0);
        self.as_of = now;
    }
}

impl Allowances {
    /// An operator raises the rate limit where many players share an address, so the allowance grows
    /// with it. A rate limit of 0 lifts both.
    pub fn new(rate_limit: u32, usual_rate_limit: u32) -> Self {
        let factor = (f64::from(rate_limit) / f64::from(usual_rate_limit)).max(1.0);
        let bytes_a_day = (rate_limit > 0).then_some(factor * BYTES_A_DAY);
        Self { bytes_a_day, debts: Mutex::default() }
    }

    pub(super) fn spend(&self, client: &str, bytes: usize, now: Timestamp) -> Result<(), Fault> {
        let Some(bytes_a_day) = self.bytes_a_day else { return Ok(()) };
        let mut debts = self.debts();
        if debts.len() >= MAX_CLIENTS {
            forgive_the_smaller_half(&mut debts);
        }
        let debt = debts.entry(client.to_owned()).or_insert(Debt { bytes: 0.0, as_of: now });
        debt.shrink(bytes_a_day, now);
        let excess = debt.bytes - bytes_a_day;
        if excess >= 0.0 {
            let wait_seconds = (excess / bytes_a_day * SECONDS_A_DAY) as u64 + 1;
            return Err(Fault::StorageSpent { wait_seconds });
        }
        debt.bytes += bytes as f64;
        Ok(())
    }

    /// For what turned out not to be stored.
    pub(super) fn refund(&self, client: &str, bytes: usize) {
        if let Some(debt) = self.debts().get_mut(client) {
            debt.bytes = (debt.bytes - bytes as f64).max(0.0);
        }
    }

    fn debts(&self) -> MutexGuard<'_, HashMap<String, Debt>> {
        self.debts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn forgive_the_smaller_half(debts: &mut HashMap<String, Debt>) {
    let mut sizes = Vec::from_iter(debts.values().map(|debt| debt.bytes));
    let (_, &mut median, _) = sizes.select_nth_unstable_by(debts.len() / 2, f64::total_cmp);
    debts.retain(|_, debt| debt.bytes > median);
}
