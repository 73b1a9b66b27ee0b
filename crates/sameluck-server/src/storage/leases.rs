//! Who is judging a queued run.
//!
//! A verifier takes a run's lease with one conditional `UPDATE`, so only one can win it. While it
//! works, it keeps raising the run's count of beats. Any server or worker that sees the count stand
//! still for the lease's length, by its own timer, ends the lease, and the run is tried again. No
//! time of day is stored or compared, so clocks that jump or disagree do no harm.
//!
//! A lease carries the number of its try, so a verifier that wakes up late cannot renew or end the
//! next one's. At worst a run is judged twice, and only the first verdict is stored.

use jiff::Timestamp;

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

    /// Gives whether the run is still in the queue, under this lease or any other.
    pub async fn renew_lease(&self, Lease { run, tries }: Lease) -> Result<bool> {
        let statement =
            "UPDATE queue SET beats = beats + CASE WHEN tries = $2 AND lease > 0 THEN 1 ELSE 0 END
                         WHERE run = $1 RETURNING run";
        Ok(self.writing().await?.first::<i64>(statement, values![run, tries]).await?.is_some())
    }

    /// For a verifier that gives a run up through no fault of the run. The try does not count.
    pub async fn return_lease(&self, Lease { run, tries }: Lease) -> Result<()> {
        let statement = "UPDATE queue SET lease = 0, tries = tries - 1 WHERE run = $1 AND tries = $2 AND lease > 0";
        self.writing().await?.run(statement, values![run, tries]).await
    }

    /// Ends a try that gave no verdict. A run that is set aside is tried again at `retry_at`, if at
    /// all. Gives whether the lease still stood.
    pub async fn fail_lease(
        &self,
        Lease { run, tries }: Lease,
        trouble: &str,
        sets_aside: bool,
        retry_at: Option<Timestamp>,
    ) -> Result<bool> {
        let statement = "UPDATE queue SET lease = 0, trouble = $3, is_set_aside = $4, retry_at = $5
                         WHERE run = $1 AND tries = $2 AND lease > 0 RETURNING run";
        let retry_at = retry_at.map(Timestamp::as_second);
        let columns = values![run, tries, trouble.replace('\0', ""), sets_aside, retry_at];
        Ok(self.writing().await?.first::<i64>(statement, columns).await?.is_some())
    }

    /// Ends a lease unless it has had a beat since `seen` was read. Gives whether it did.
    pub async fn expire_lease(&self, seen: &QueuedRun, sets_aside: bool) -> Result<bool> {
        let statement = "UPDATE queue SET lease = 0, is_set_aside = $3, retry_at = NULL,
            trouble = CASE WHEN $3 = 1 THEN 'its verifier stopped or fell silent each time' END
            WHERE run = $1 AND beats = $2 AND lease > 0 RETURNING run";
        Ok(self
            .writing()
            .await?
            .first::<i64>(statement, values![seen.run, seen.beats, sets_aside])
            .await?
            .is_some())
    }

    /// How many runs are set aside, and whether the time has come to try any of them again.
    pub async fn survey_set_aside(&self, now: Timestamp) -> Result<(i64, bool)> {
        let statement = "SELECT COUNT(*), COUNT(*) FILTER (WHERE retry_at <= $1) FROM queue WHERE is_set_aside = 1";
        self.reading().await?.one(statement, values![now.as_second()]).await
    }

    /// Gives one more try to each run that was set aside until `now`.
    pub async fn retry_due(&self, now: Timestamp) -> Result<()> {
        let statement =
            "UPDATE queue SET is_set_aside = 0 WHERE is_set_aside = 1 AND retry_at <= $1";
        self.writing().await?.run(statement, values![now.as_second()]).await
    }

    /// Gives one run that was set aside, or all, a fresh set of tries. Gives how many.
    pub async fn retry(&self, run: Option<i64>) -> Result<usize> {
        let statement = "UPDATE queue SET is_set_aside = 0, tries = 0, trouble = NULL
                         WHERE is_set_aside = 1 AND run = COALESCE($1, run) RETURNING run";
        Ok(self.writing().await?.all::<i64>(statement, values![run]).await?.len())
    }
}
