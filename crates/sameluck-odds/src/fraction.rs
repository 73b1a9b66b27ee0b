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

/// The fraction with the least denominator that rounds to `probability`, which is from 0 to 1.
pub(crate) fn simplest(probability: f64) -> RBig {
    let exact = |number: f64| RBig::try_from(number).expect("a probability is finite");
    if probability == 0.0 || probability == 1.0 {
        return exact(probability);
    }
    let halfway = |neighbour| (exact(probability) + exact(neighbour)) / RBig::from(2);
    RBig::simplest_in(halfway(probability.next_down()), halfway(probability.next_up()))
}

/// About how much memory `number` takes.
#[inline]
pub(crate) fn bytes_of(number: &RBig) -> usize {
    let bits = number.numerator().bit_len() + number.denominator().bit_len();
    size_of::<RBig>() + bits / 8
}
