use core::fmt;

use jiff::{Timestamp, tz::TimeZone};

use crate::SeedText;

/// Why there is no day's seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DaySeedError {
    /// The system's time zone database has no such name.
    UnknownTimeZone,
    /// The moment is not in the years 2 to 9998.
    OutOfRange,
}

impl fmt::Display for DaySeedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownTimeZone => {
                "unknown time zone: expected UTC, or a name in the system's time zone database \
                 such as Europe/Berlin"
            }
            Self::OutOfRange => "the moment is not in the years 2 to 9998",
        })
    }
}

impl core::error::Error for DaySeedError {}

/// A day's seed: the date in `time_zone` at a `SystemTime` or a `jiff::Timestamp`.
///
/// ```
/// use std::time::{Duration, UNIX_EPOCH};
///
/// let at = UNIX_EPOCH + Duration::from_secs(1_792_796_400);
/// assert_eq!(&*sameluck_rng::day_seed("UTC", at)?, "2026-10-23");
/// assert_eq!(&*sameluck_rng::day_seed("Europe/Berlin", at)?, "2026-10-24");
/// # Ok::<(), sameluck_rng::DaySeedError>(())
/// ```
pub fn day_seed(time_zone: &str, at: impl TryInto<Timestamp>) -> Result<SeedText, DaySeedError> {
    let zone = if time_zone.eq_ignore_ascii_case("UTC") {
        TimeZone::UTC
    } else {
        let known = TimeZone::get(time_zone).ok().filter(|zone| !zone.is_unknown());
        known.ok_or(DaySeedError::UnknownTimeZone)?
    };
    let at = at.try_into().map_err(|_| DaySeedError::OutOfRange)?;
    if !(2..=9998).contains(&TimeZone::UTC.to_datetime(at).year()) {
        return Err(DaySeedError::OutOfRange);
    }
    Ok(SeedText::format(format_args!("{}", zone.to_datetime(at).date())))
}
