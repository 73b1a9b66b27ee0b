//! A game's challenge for one day, and what a run must be to count for it.

use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use sameluck::host::Rules;
use sameluck::{Error, Json, Options, Reason, Replay};
use serde::Serialize;

use crate::app::App;
use crate::problem::Problem;

/// A run that began before midnight may be sent for this long after it.
const GRACE: SignedDuration = SignedDuration::from_mins(15);

/// Fixed when it is first asked for, so that a new version of the rules waits for the next day.
#[derive(Clone)]
pub(crate) struct Challenge {
    pub id: i64,
    pub game: String,
    pub version: u32,
    pub seed: String,
    pub options: Options,
}

pub(crate) fn date_at(moment: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(moment).date()
}

pub(crate) fn closing_time(date: Date) -> Result<Timestamp, jiff::Error> {
    TimeZone::UTC.to_timestamp(date.tomorrow()?.into())
}

/// The days whose boards take runs: today, and just after midnight yesterday too.
pub(crate) fn open_dates(now: Timestamp) -> [Date; 2] {
    [date_at(now), date_at(now - GRACE)]
}

impl Challenge {
    /// The challenge of `date`, opened with the `current` rules if it is new.
    pub async fn open(
        app: &Arc<App>,
        current: &Arc<dyn Rules>,
        date: Date,
    ) -> Result<Self, Problem> {
        let info = current.info();
        if let Some(challenge) = app.store.challenge(&info.id, date).await? {
            return Ok(challenge);
        }
        let (rules, seed) = (current.clone(), date.to_string());
        let daily = app
            .work(move |_| rules.open()?.daily(&date.to_string())?.resolve(&rules.info().options))
            .await?;
        let options = daily
            .map_err(|error| Problem::internal(error.within(format!("daily of {}", info.id))))?;
        Ok(app.store.open_challenge(&info.id, date, info.version, &seed, &options).await?)
    }

    /// Verifies a run. Gives the first seat's score, and the replay as it is to be stored.
    pub fn judge(&self, rules: &dyn Rules, run: &Replay) -> Result<(i64, Replay), Error> {
        if rules.info().hidden {
            let message =
                format!("{} has no board: its seed would give away its secrets", self.game);
            return Err(Reason::WrongChallenge.because(message));
        }
        require_same("game", &run.game, &self.game)?;
        require_same("version", &run.version, &self.version)?;
        require_same("seed", &run.seed, &self.seed)?;
        let options =
            run.options.resolve(&rules.info().options).unwrap_or_else(|_| run.options.clone());
        require_same("options", &options, &self.options)?;
        if let Some(generator) = &run.generator {
            require_same("generator", generator, &rules.open()?.table(&options)?.generator)?;
        }
        let outcome = sameluck::verify(rules, run)?;
        let Some(scores @ [score, ..]) = outcome.scores.as_deref() else {
            return Err(Reason::Unfinished
                .because(format!("the game has not ended after {} steps", outcome.steps)));
        };
        // Only what was verified is kept, with its runs merged so that one run has one form.
        let mut verified = Replay::new(&self.game, self.version, &self.seed);
        verified.options = options;
        verified.actions = run.actions.first(outcome.steps);
        verified.claim = Some(Some(scores.to_vec()));
        Ok((*score, verified))
    }
}

fn require_same<T: PartialEq + Serialize>(part: &str, played: &T, wanted: &T) -> Result<(), Error> {
    if played == wanted {
        return Ok(());
    }
    let [played, wanted] =
        [played, wanted].map(|value| Json::of(value).map(|json| json.brief()).unwrap_or_default());
    Err(Reason::WrongChallenge
        .because(format!("the replay has the {part} {played}, and the challenge has {wanted}")))
}
