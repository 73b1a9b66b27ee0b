//! Opens each day's challenge, and says which are open.

use std::sync::Arc;

use jiff::civil::Date;
use sameluck::Reason;
use sameluck::host::Rules;

use super::Service;
use crate::Error;
use crate::boards::{Challenge, Fault, Refusal, derive};

impl Service {
    pub fn today(&self) -> Date {
        self.calendar.date_at(self.now())
    }

    /// The challenge of `date`. If it is new and that day is open, it gets the `current` rules.
    pub async fn challenge(
        self: &Arc<Self>,
        current: &Arc<dyn Rules>,
        date: Date,
    ) -> Result<Challenge, Fault> {
        let (info, rules) = (current.info(), current.clone());
        if let Some(challenge) = self.store.challenge(&info.id, date).await? {
            return Ok(challenge);
        }
        if !self.calendar.open_dates(self.now()).contains(&date) {
            return Err(self.not_open(date));
        }
        let daily = self.work(0, move |_| {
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
        };
        Ok(self.store.open_challenge(&new).await?)
    }

    /// Whether the grace period is over, so that the day's secrets may be shown.
    pub fn has_closed(&self, challenge: &Challenge) -> bool {
        self.now() >= challenge.accepts_until
    }

    pub(super) fn require_open(&self, challenge: &Challenge) -> Result<(), Fault> {
        match challenge.date > self.today() || self.has_closed(challenge) {
            true => Err(self.not_open(challenge.date)),
            false => Ok(()),
        }
    }

    pub fn require_public(&self, challenge: &Challenge) -> Result<(), Fault> {
        let Challenge { date, accepts_until, .. } = challenge;
        let detail = || format!("the replays of {date} are private until {accepts_until}");
        self.has_closed(challenge)
            .then_some(())
            .ok_or_else(|| Refusal::StillPrivate.because(detail()))
    }

    pub(super) fn not_open(&self, date: Date) -> Fault {
        let message = format!("the board of {date} is not open; today is {}", self.today());
        Reason::WrongChallenge.because(message).into()
    }

    /// During an update, another server on the same database may have opened it with newer rules.
    pub(super) fn rules_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<Arc<dyn Rules>, Fault> {
        let rules = self.games.catalog.find(game, *version).cloned();
        rules.map_err(|_| {
            Refusal::Unavailable.because(format!("this server lacks version {version} of {game}"))
        })
    }

    /// A challenge that players may be in the middle of keeps its version, so that must be at hand.
    pub async fn require_open_challenges(&self) -> Result<(), Error> {
        for game in self.games.current().into_keys() {
            for date in self.calendar.open_dates(self.now()) {
                let Some(challenge) = self.store.challenge(game, date).await? else { continue };
                let version = challenge.version;
                if self.games.catalog.find(game, version).is_err()
                    && !self.store.forget_if_unplayed(&challenge).await?
                {
                    return Err(Error::Refused(format!(
                        "the {game} challenge of {date} opened with version {version}, whose code was linked in and \
                         could not be stored. Serve version {version} too until that day has closed."
                    )));
                }
            }
        }
        Ok(())
    }
}
