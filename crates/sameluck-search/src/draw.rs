//! Draws as people type them, and their outcomes as JSON.

use std::{fmt, str::FromStr};

use sameluck_rng::Generator;

use crate::Error;

/// The longest list that `shuffle:N` takes.
pub const MAX_SHUFFLE: u32 = 10_000_000;

/// Beyond this, JavaScript and most readers of JSON round whole numbers.
const MAX_EXACT: i64 = (1 << 53) - 1;

/// A draw as people type it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Draw {
    /// `u32`: a raw word.
    Word,
    /// `next`: a number from 0 up to 1.
    Next,
    /// `int:LO:HI`: a whole number, both ends included.
    Int(i64, i64),
    /// `shuffle:N`: the numbers from 0 to N − 1, shuffled.
    Shuffle(u32),
}

/// What a [`Draw`] gave. It displays as JSON, as JavaScript would write it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Of `u32` or `int`.
    Whole(i64),
    /// Of `next`.
    Fraction(f64),
    /// Of `shuffle`.
    Order(Vec<u32>),
}

impl Draw {
    /// Makes the draw.
    pub fn make(self, generator: &mut impl Generator) -> Result<Outcome, Error> {
        match self {
            Self::Word => Ok(Outcome::Whole(generator.word().into())),
            Self::Next => Ok(Outcome::Fraction(generator.next())),
            Self::Int(low, high) => generator.int(low, high).map(Outcome::Whole),
            Self::Shuffle(length) => {
                let mut order = Vec::from_iter(0..length);
                generator.shuffle(&mut order).map(|()| Outcome::Order(order))
            }
        }
        .map_err(|cause| Error(format!("{self}: {cause}")))
    }
}

impl FromStr for Draw {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let whole = |part: &str, min: i64, max: i64| {
            let number = part.parse().ok().filter(|number| (min..=max).contains(number));
            number
                .ok_or_else(|| Error(format!("{part:?} is not a whole number from {min} to {max}")))
        };
        let end = |part| whole(part, -MAX_EXACT, MAX_EXACT);
        match Vec::from_iter(text.split(':'))[..] {
            ["u32"] => Ok(Self::Word),
            ["next"] => Ok(Self::Next),
            ["int", low, high] => Ok(Self::Int(end(low)?, end(high)?)),
            ["shuffle", length] => Ok(Self::Shuffle(whole(length, 0, MAX_SHUFFLE.into())? as u32)),
            _ => Err(Error(format!("{text:?} is not u32, next, int:LO:HI or shuffle:N"))),
        }
    }
}

impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word => f.write_str("u32"),
            Self::Next => f.write_str("next"),
            Self::Int(low, high) => write!(f, "int:{low}:{high}"),
            Self::Shuffle(length) => write!(f, "shuffle:{length}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => write!(f, "{number}"),
            Self::Fraction(number) if 0.0 < *number && *number < 1e-6 => write!(f, "{number:e}"),
            Self::Fraction(number) => write!(f, "{number}"),
            Self::Order(order) => {
                f.write_str("[")?;
                for (index, item) in order.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
                }
                f.write_str("]")
            }
        }
    }
}
