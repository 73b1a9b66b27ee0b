//! When the day turns.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::Error;

/// Shorter than any day, so that at most two boards of a game are open.
const MAX_GRACE: Duration = Duration::from_hours(12);

pub(crate) struct Calendar {
    zone: TimeZone,
    grace: Duration,
}

impl Calendar {
    pub fn new(zone_name: &str, grace: Duration) -> Result<Self, Error> {
        let zone = match zone_name.eq_ignore_ascii_case("UTC") {
            true => Some(TimeZone::UTC),
            false => TimeZone::get(zone_name).ok().filter(|zone| !zone.is_unknown()),
        };
        let zone = zone.ok_or_else(|| {
            Error::Refused(format!(
                "there is no time zone {zone_name:?}: expected UTC, or a name in the system's \
                 time zone database (the tzdata package) such as Europe/Berlin"
            ))
        })?;
        if grace > MAX_GRACE {
            return Err(Error::Refused("the grace period can be at most 12 hours".to_owned()));
        }
        Ok(Self { zone, grace })
    }

    pub fn date_at(&self, moment: Timestamp) -> Date {
        self.zone.to_datetime(moment).date()
    }

    /// When the next day starts, which is at 01:00 where the clocks skip midnight, and when the
    /// grace period ends.
    pub fn closing_times(&self, date: Date) -> Result<(Timestamp, Timestamp), jiff::Error> {
        let turn = self.zone.to_timestamp(date.tomorrow()?.into())?;
        Ok((turn, turn.checked_add(self.grace)?))
    }

    /// Today, and in the grace period yesterday too.
    pub fn open_dates(&self, now: Timestamp) -> [Date; 2] {
        [self.date_at(now), self.date_at(now - self.grace)]
    }
}

/// Reads a date in the one form that routes and boards have.
pub(crate) fn parse_date(text: &str) -> Result<Date, &'static str> {
    let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text);
    date.ok_or("the date must be a real day, written like 2026-10-23")
}
