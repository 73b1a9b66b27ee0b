//! How many runs got each verdict, by day and version, for the console's chart.
//!
//! The runs themselves cannot tell, since most rejected ones and many ranked ones are not kept.
//! Counts are gathered for a moment and then written together, so that no run waits for them. A
//! crash loses that moment's counts.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::Store;
use super::gathered::Kind;
use super::sql::{Result, values};
use crate::boards::Challenge;

const GATHERING_TIME: Duration = Duration::from_millis(500);

#[derive(Serialize)]
pub(crate) struct VerdictCount {
    day: String,
    game: String,
    version: u32,
    verdict: String,
    runs: i64,
}

impl Store {
    /// `verdict` is `valid`, or the reason for a rejection.
    pub fn count_verdict(&self, challenge: &Challenge, verdict: &'static str, now: Timestamp) {
        let day = TimeZone::UTC.to_datetime(now).date();
        let kind = Kind { day, game: challenge.game.clone(), version: challenge.version, verdict };
        if self.gathered.add(kind) {
            let store = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(GATHERING_TIME).await;
                store.write_verdict_counts().await;
            });
        }
    }

    pub async fn write_verdict_counts(&self) {
        let statement = "INSERT INTO verdict_counts (day, game, version, verdict, runs) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (day, game, version, verdict) DO UPDATE SET runs = verdict_counts.runs + $5";
        for (Kind { day, game, version, verdict }, runs) in self.gathered.take() {
            let columns = values![day.to_string(), game, version, verdict, runs];
            let writing = async { self.writing().await?.run(statement, columns).await };
            if let Err(error) = writing.await {
                tracing::warn!(%error, "cannot count runs for the console's chart");
            }
        }
    }

    /// The counts of the days from `first` to `last`, the latest first.
    pub async fn verdict_counts(&self, first: &str, last: &str) -> Result<Vec<VerdictCount>> {
        let statement = "SELECT day, game, version, verdict, runs FROM verdict_counts
                         WHERE day BETWEEN $1 AND $2 ORDER BY day DESC, game, version DESC, runs DESC";
        let rows = self.reading().await?.all(statement, values![first, last]).await?;
        let read = |(day, game, version, verdict, runs)| VerdictCount {
            day,
            game,
            version,
            verdict,
            runs,
        };
        Ok(rows.into_iter().map(read).collect())
    }
}
