//! When periods turn.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};

use super::PeriodName;
use crate::Error;

/// Shorter than any day.
const MAX_GRACE: Duration = Duration::from_hours(12);

/// The zones in which a date begins first and ends last.
const EARLIEST: Offset = Offset::constant(14);
const LATEST: Offset = Offset::constant(-12);
/// When a board closes that lasts as long as its version: the start of the year 9000.
pub(crate) const NEVER: Timestamp = Timestamp::constant(221_845_392_000, 0);

pub(crate) struct Calendar {
    zone: TimeZone,
    pub grace: Duration,
}

impl Calendar {
    pub fn new(zone_name: &str, grace: Duration) -> Result<Self, Error> {
        let zone = if zone_name.eq_ignore_ascii_case("UTC") {
            Some(TimeZone::UTC)
        } else {
            TimeZone::get(zone_name).ok().filter(|zone| !zone.is_unknown())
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

    /// When the next period starts, which is at 01:00 where the clocks skip midnight, and when the
    /// grace period ends.
    pub fn closing_times(
        &self,
        period: PeriodName,
        is_local: bool,
    ) -> Option<(Timestamp, Timestamp)> {
        if period.first_day().is_none() {
            return Some((NEVER, NEVER));
        }
        let turn = self.start_of(period.next()?, is_local.then_some(LATEST))?;
        Some((turn, turn.checked_add(self.grace).ok()?))
    }

    /// Whether the period has begun, by the clock alone.
    pub fn has_begun(&self, period: PeriodName, is_local: bool, now: Timestamp) -> bool {
        period.first_day().is_none()
            || self.start_of(period, is_local.then_some(EARLIEST)).is_some_and(|start| start <= now)
    }

    fn start_of(&self, period: PeriodName, offset: Option<Offset>) -> Option<Timestamp> {
        offset
            .map_or_else(|| self.zone.clone(), TimeZone::fixed)
            .to_timestamp(period.first_day()?.into())
            .ok()
    }
}
