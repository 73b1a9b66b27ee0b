//! Who is judging a queued run.
//!
//! A verifier takes a run's lease with one conditional `UPDATE`, so only one can win it. While it
//! works, it keeps raising the run's count of beats. Any server or worker that sees the count stand
//! still for the lease's length, by its own timer, ends the lease, and the run is tried again. No
//! time of day is stored or compared, so clocks that jump or disagree do no harm.
//!
//! A lease carries the number of its try, so a verifier that wakes up late cannot renew or end the
//! next one's. At worst a run is judged twice, and only the first verdict is stored.

use super::sql::{Result, values};
use super::{QueuedRun, Store};

/// One try at a run.
#[derive(Clone, Copy)]
pub(crate) struct Lease {
    pub run: i64,
    pub tries: i64,
}

impl Store {
    /// `None` if another verifier has the run, or has had it.
    pub async fn take_lease(&self, run: i64, milliseconds: i64) -> Result<Option<Lease>> {
        let statement = "UPDATE queue SET lease = $2, tries = tries + 1, beats = beats + 1
                         WHERE run = $1 AND lease = 0 AND is_set_aside = 0 RETURNING tries";
        let tries = self.writing().await?.first(statement, values![run, milliseconds]).await?;
        Ok(tries.map(|tries| Lease { run, tries }))
    }

    pub async fn renew_lease(&self, Lease { run, tries }: Lease) -> Result<()> {
        let statement =
            "UPDATE queue SET beats = beats + 1 WHERE run = $1 AND tries = $2 AND lease > 0";
        self.writing().await?.run(statement, values![run, tries]).await
    }

    /// For a verifier that is told to stop. The try does not count.
    pub async fn return_lease(&self, Lease { run, tries }: Lease) -> Result<()> {
        let statement = "UPDATE queue SET lease = 0, tries = tries - 1 WHERE run = $1 AND tries = $2 AND lease > 0";
        self.writing().await?.run(statement, values![run, tries]).await
    }

    /// Ends a try that gave no verdict. Gives whether the lease still stood.
    pub async fn fail_lease(
        &self,
        Lease { run, tries }: Lease,
        trouble: &str,
        sets_aside: bool,
    ) -> Result<bool> {
        let statement = "UPDATE queue SET lease = 0, trouble = $3, is_set_aside = $4
                         WHERE run = $1 AND tries = $2 AND lease > 0 RETURNING run";
        let columns = values![run, tries, trouble.replace('\0', ""), sets_aside];
        Ok(self.writing().await?.first::<i64>(statement, columns).await?.is_some())
    }

    /// Ends a lease unless it has had a beat since `seen` was read. Gives whether it did.
    pub async fn expire_lease(&self, seen: &QueuedRun, sets_aside: bool) -> Result<bool> {
        let statement = "UPDATE queue SET lease = 0, is_set_aside = $3,
            trouble = CASE WHEN $3 = 1 THEN 'its verifier stopped or fell silent each time' END
            WHERE run = $1 AND beats = $2 AND lease > 0 RETURNING run";
        Ok(self
            .writing()
            .await?
            .first::<i64>(statement, values![seen.run, seen.beats, sets_aside])
            .await?
            .is_some())
    }

    /// Gives one run that was set aside, or all, a fresh set of tries. Gives how many.
    pub async fn retry(&self, run: Option<i64>) -> Result<usize> {
        let statement = "UPDATE queue SET is_set_aside = 0, tries = 0, trouble = NULL
                         WHERE is_set_aside = 1 AND run = COALESCE($1, run) RETURNING run";
        Ok(self.writing().await?.all::<i64>(statement, values![run]).await?.len())
    }
}
