//! The names of a board's periods.

use std::fmt;

use jiff::ToSpan;
use jiff::civil::{Date, ISOWeekDate, Weekday};
use sameluck::Period;

use super::DAILY;

/// One period. A week and a month are known by their first day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum PeriodName {
    Day(Date),
    Week(Date),
    Month(Date),
    Version(u32),
}

impl PeriodName {
    /// The period that `date` lies in, for rules of `version`.
    pub fn of(period: Period, date: Date, version: u32) -> Self {
        match period {
            Period::Week => {
                Self::Week(date.saturating_sub(date.weekday().to_monday_zero_offset().days()))
            }
            Period::Month => Self::Month(date.first_of_month()),
            Period::Forever => Self::Version(version),
            _ => Self::Day(date),
        }
    }

    /// Reads a name in the one form that routes and boards have.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let read = || match (text.strip_prefix('v'), text.split_once("-W")) {
            (Some(version), _) => version.parse().ok().map(Self::Version),
            (_, Some((year, week))) => Some(Self::Week(
                ISOWeekDate::new(year.parse().ok()?, week.parse().ok()?, Weekday::Monday)
                    .ok()?
                    .date(),
            )),
            _ => text
                .parse()
                .map(Self::Day)
                .or_else(|_| format!("{text}-01").parse().map(Self::Month))
                .ok(),
        };
        let name = read().filter(|name| name.to_string() == text);
        name.ok_or("the period must be a real day such as 2026-10-23, a week such as 2026-W43, a month such as 2026-10, or a version such as v1")
    }

    pub fn first_day(self) -> Option<Date> {
        match self {
            Self::Day(date) | Self::Week(date) | Self::Month(date) => Some(date),
            Self::Version(_) => None,
        }
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Day(date) => date.tomorrow().ok().map(Self::Day),
            Self::Week(date) => date.checked_add(1.week()).ok().map(Self::Week),
            Self::Month(date) => date.checked_add(1.month()).ok().map(Self::Month),
            Self::Version(_) => None,
        }
    }
}

impl fmt::Display for PeriodName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Day(date) => date.fmt(formatter),
            Self::Week(date) => date.strftime("%G-W%V").fmt(formatter),
            Self::Month(date) => date.strftime("%Y-%m").fmt(formatter),
            Self::Version(version) => write!(formatter, "v{version}"),
        }
    }
}

/// Tells a challenge that has been replaced from the one that took over its period. It is written
/// `v1`, or `v1-17` with the challenge's id where the version would not tell them apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Edition {
    pub version: u32,
    pub id: Option<i64>,
}

impl Edition {
    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.strip_prefix('v')?.split('-');
        let version = numbers.next()?.parse().ok()?;
        let id = numbers.next().map(str::parse).transpose().ok()?;
        Some(Self { version, id }).filter(|edition| edition.to_string() == text)
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.id {
            Some(id) => write!(formatter, "v{}-{id}", self.version),
            None => write!(formatter, "v{}", self.version),
        }
    }
}

/// Which of a game's challenges is meant. It is written `weekly/2026-W43`, and for the daily board
/// as the date alone. An edition follows after a dot, as in `2026-10-23.v1`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct BoardPeriod {
    pub board: String,
    pub period: PeriodName,
    pub edition: Option<Edition>,
}

impl BoardPeriod {
    pub fn new(board: &str, period: PeriodName) -> Self {
        Self { board: board.to_owned(), period, edition: None }
    }

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const EDITIONS: &str = "only a version can follow the period, as in 2026-10-23.v1";
        let (board, rest) = text.split_once('/').unwrap_or((DAILY, text));
        let (period, edition) = match rest.split_once('.') {
            Some((period, edition)) => (period, Some(Edition::parse(edition).ok_or(EDITIONS))),
            None => (rest, None),
        };
        let period = match (board, PeriodName::parse(period)) {
            (DAILY, Ok(day @ PeriodName::Day(_))) => day,
            (DAILY, _) => return Err("the date must be a real day, written like 2026-10-23"),
            (_, period) => period?,
        };
        Ok(Self { edition: edition.transpose()?, ..Self::new(board, period) })
    }

    pub fn without_edition(&self) -> Self {
        Self::new(&self.board, self.period)
    }

    /// The part after the board's name.
    pub fn period_text(&self) -> String {
        match self.edition {
            Some(edition) => format!("{}.{edition}", self.period),
            None => self.period.to_string(),
        }
    }
}

impl fmt::Display for BoardPeriod {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &*self.board {
            DAILY => self.period_text().fmt(formatter),
            board => write!(formatter, "{board}/{}", self.period_text()),
        }
    }
}
