//! Opens each day's challenge, and says which are open.
//!
//! Clocks are set back and time zones are changed, so the stored challenges have the last word: a
//! day is over when its own challenge says so, and one that has been closed stays closed.

use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use sameluck::Reason;
use sameluck::host::Rules;

use super::Service;
use crate::boards::{Challenge, Fault, Refusal, derive};
use crate::judging::{Claim, Urgency};

impl Service {
    /// The first day, from the clock's on, that has not turned. A day has turned too if the next
    /// has begun.
    async fn today(&self, game: &str) -> Result<(Date, Option<Challenge>), Fault> {
        let now = self.judge.now();
        let by_the_clock = self.calendar.date_at(now);
        let known = self.store.challenges_from(game, by_the_clock).await?;
        let on = |date: Date| known.iter().find(|challenge| challenge.date == date);
        let next = |date: Date| date.saturating_add(1.day());
        let mut today = by_the_clock;
        while on(today)
            .is_some_and(|it| it.is_closed || now >= it.closes_at || on(next(today)).is_some())
            && today < Date::MAX
        {
            today = next(today);
        }
        Ok((today, on(today).cloned()))
    }

    pub async fn todays_challenge(&self, current: &Arc<dyn Rules>) -> Result<Challenge, Fault> {
        match self.today(&current.info().id).await? {
            (_, Some(challenge)) => Ok(challenge),
            (date, None) => self.open(current, date).await,
        }
    }

    /// The challenge of `date`. If it is new and that day is open, it gets the `current` rules.
    pub async fn challenge(
        &self,
        current: &Arc<dyn Rules>,
        date: Date,
    ) -> Result<Challenge, Fault> {
        let game = &current.info().id;
        if let Some(challenge) = self.store.challenge(game, date).await? {
            return Ok(challenge);
        }
        if !self.calendar.open_dates(self.judge.now()).contains(&date)
            && date != self.today(game).await?.0
        {
            return Err(self.not_open(game, date).await);
        }
        self.open(current, date).await
    }

    async fn open(&self, current: &Arc<dyn Rules>, date: Date) -> Result<Challenge, Fault> {
        let (info, rules) = (current.info(), current.clone());
        let daily =
            self.judge.verifiers.run(Claim::new(Urgency::Live, &info.id, "", 0), move || {
                rules.open()?.daily(&date.to_string())?.resolve(&rules.info().options)
            });
        let options = daily
            .await?
            .map_err(|error| Fault::internal(error.within(format!("daily of {}", info.id))))?;
        let dealing = info.hidden.then_some(self.dealing);
        let seed = match dealing {
            Some(dealing) => {
                derive(&self.secret, &format!("{} {} {date}", dealing.name(), info.id))
            }
            None if self.secret_seeds => derive(&self.secret, &format!("seed {} {date}", info.id)),
            None => date.to_string(),
        };
        let (closes_at, accepts_until) =
            self.calendar.closing_times(date).map_err(Fault::internal)?;
        let (game, version) = (info.id.clone(), info.version);
        let new = Challenge {
            id: 0,
            game,
            date,
            version,
            seed,
            options,
            dealing,
            closes_at,
            accepts_until,
            is_closed: false,
        };
        Ok(self.store.open_challenge(&new).await?)
    }

    fn is_over(&self, challenge: &Challenge) -> bool {
        challenge.is_closed || self.judge.now() >= challenge.accepts_until
    }

    /// Whether the day's secrets may be shown: its grace period is over, and no run of it waits.
    pub async fn is_final(&self, challenge: &Challenge) -> Result<bool, Fault> {
        Ok(challenge.is_closed
            || (self.is_over(challenge) && self.store.close_challenge(challenge.id).await?))
    }

    pub(super) async fn require_open(&self, challenge: &Challenge) -> Result<(), Fault> {
        let Challenge { game, date, .. } = challenge;
        let is_early =
            *date > self.calendar.date_at(self.judge.now()) && *date > self.today(game).await?.0;
        match is_early || self.is_over(challenge) {
            true => Err(self.not_open(game, *date).await),
            false => Ok(()),
        }
    }

    pub async fn require_public(&self, challenge: &Challenge) -> Result<(), Fault> {
        if self.is_final(challenge).await? {
            return Ok(());
        }
        let until = match self.is_over(challenge) {
            true => "its last runs have been judged".to_owned(),
            false => challenge.accepts_until.to_string(),
        };
        Err(Refusal::StillPrivate
            .because(format!("the replays of {} are private until {until}", challenge.date)))
    }

    pub(super) async fn not_open(&self, game: &str, date: Date) -> Fault {
        match self.today(game).await {
            Ok((today, _)) => Reason::WrongChallenge
                .because(format!("the board of {date} is not open; today is {today}"))
                .into(),
            Err(fault) => fault,
        }
    }

    /// During an update, another server on the same database may have opened it with newer rules.
    pub(super) fn rules_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<Arc<dyn Rules>, Fault> {
        let rules = self.judge.games.catalog.find(game, *version).cloned();
        rules.map_err(|_| {
            Refusal::Unavailable.because(format!("this server lacks version {version} of {game}"))
        })
    }
}
