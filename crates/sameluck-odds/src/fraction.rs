//! Exact numbers, and shortcuts for their arithmetic.

use std::fmt;

use dashu_base::BitTest;
use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

/// An exact number in lowest terms. Its text, also in JSON, is like `-7/495` or `3`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) RBig);

impl Fraction {
    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// A percentage with six decimals, such as `1.414141%`.
    pub fn percent(&self) -> String {
        format!("{:.6}%", self.to_f64() * 100.0)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(crate) fn ratio(times: u64, out_of: u64) -> RBig {
    RBig::from_parts(times.into(), out_of.into())
}

/// Skips the search for common factors where one side is certain, as most steps are.
#[inline]
pub(crate) fn product(a: &RBig, b: &RBig) -> RBig {
    match (a.is_one(), b.is_one()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a * b,
    }
}

/// Skips the search for common factors where the sum is still 0.
#[inline]
pub(crate) fn add_to(sum: &mut RBig, term: RBig) {
    if sum.is_zero() { *sum = term } else { *sum += term }
}

/// The number that the rules mean by a `chance`.
pub(crate) struct Meant {
    pub fraction: RBig,
    /// Whether no plain fraction lies that near, so that this is only the float's own value.
    pub is_rounded: bool,
}

/// A float counts as a decimal of up to so many digits, or as a fraction whose parts have a product of
/// up to so many bits. At most about one in a thousand other floats lies as near to one of those.
const DECIMAL_DIGITS: usize = 12;
const FRACTION_BITS: usize = 44;
const NEARBY_DENOMINATOR_BITS: usize = 20;
/// What a few operations on numbers below 1 can add, as in `0.006 + 7 * 0.06` or `1 - 0.9999`.
const ROUNDING_ERROR: f64 = 4.0 * f64::EPSILON;

/// Reads `probability`, which is from 0 to 1, as the decimal or the fraction that was written or, but
/// for rounding, computed.
pub(crate) fn meant(probability: f64) -> Meant {
    let exact = |number: f64| RBig::try_from(number).expect("a probability is finite");
    let decimal = |text: String, error: f64| {
        let is_near = text.parse().is_ok_and(|read: f64| (read - probability).abs() <= error);
        is_near.then(|| from_decimal(&text))
    };
    let written_fraction = || {
        let halfway = |neighbour| (exact(probability) + exact(neighbour)) / RBig::from(2);
        let simplest =
            RBig::simplest_in(halfway(probability.next_down()), halfway(probability.next_up()));
        let bits = simplest.numerator().bit_len() + simplest.denominator().bit_len();
        (bits <= FRACTION_BITS).then_some(simplest)
    };
    let nearby_fraction = || {
        let error = exact(ROUNDING_ERROR);
        let simplest = RBig::simplest_in(exact(probability) - &error, exact(probability) + &error);
        (simplest.denominator().bit_len() <= NEARBY_DENOMINATOR_BITS).then_some(simplest)
    };
    let fraction = decimal(format!("{probability:.*e}", DECIMAL_DIGITS - 1), 0.0)
        .or_else(written_fraction)
        .or_else(nearby_fraction)
        .or_else(|| decimal(format!("{probability:.DECIMAL_DIGITS$}e0"), ROUNDING_ERROR))
        // A tiny chance may be meant, and may win a huge prize.
        .filter(|fraction| !fraction.is_zero() || probability == 0.0);
    Meant {
        is_rounded: fraction.is_none(),
        fraction: fraction.unwrap_or_else(|| exact(probability)),
    }
}

/// From a text such as `6.60e-2`, which is at most 1.
fn from_decimal(text: &str) -> RBig {
    let (digits, exponent) = text.split_once('e').expect("it has an exponent");
    let (whole, decimals) = digits.split_once('.').expect("it has a point");
    let zeros = decimals.len() + exponent.parse::<isize>().map_or(0, isize::unsigned_abs);
    format!("{whole}{decimals}/1{}", "0".repeat(zeros)).parse().expect("it is a fraction")
}

/// About how much memory `number` takes.
#[inline]
pub(crate) fn bytes_of(number: &RBig) -> usize {
    let bits = number.numerator().bit_len() + number.denominator().bit_len();
    size_of::<RBig>() + bits / 8
}
