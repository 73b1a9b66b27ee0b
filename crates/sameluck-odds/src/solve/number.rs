//! The arithmetic that the solver needs, so that one solver serves both fractions and floats.
//!
//! Fractions are exact, but can grow very long. Floats round, so they take nearly equal numbers for a
//! tie. Otherwise rounding alone could make best play switch between two actions for ever.

use dashu_ratio::RBig;

use crate::fraction::{add_to, bytes_of, product};

pub(crate) trait Number: Clone + Default + PartialOrd {
    const IS_EXACT: bool;

    fn of(fraction: &RBig) -> Self;
    fn whole(number: i64) -> Self;
    fn from_float(number: f64) -> Self;
    fn approximate(&self) -> f64;
    /// `None` for a float that has overflowed.
    fn into_fraction(self) -> Option<RBig>;
    fn add(&mut self, term: Self);
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    /// Whether it is greater by more than rounding explains.
    fn exceeds(&self, other: &Self) -> bool;
    fn bytes(&self) -> usize;

    fn is_zero(&self) -> bool {
        *self == Self::default()
    }

    fn sum(terms: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        terms.for_each(|term| sum.add(term));
        sum
    }
}

impl Number for RBig {
    const IS_EXACT: bool = true;

    fn of(fraction: &RBig) -> Self {
        fraction.clone()
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    fn from_float(number: f64) -> Self {
        number.try_into().unwrap_or_default()
    }

    fn approximate(&self) -> f64 {
        self.to_f64_fast()
    }

    fn into_fraction(self) -> Option<RBig> {
        Some(self)
    }

    fn add(&mut self, term: Self) {
        if !RBig::is_zero(&term) {
            add_to(self, term);
        }
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        if RBig::is_zero(other) { RBig::ZERO } else { product(self, other) }
    }

    fn over(&self, other: &Self) -> Self {
        if other.is_one() { self.clone() } else { self / other }
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }

    fn bytes(&self) -> usize {
        bytes_of(self)
    }
}

impl Number for f64 {
    const IS_EXACT: bool = false;

    fn of(fraction: &RBig) -> Self {
        fraction.to_f64().value()
    }

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn from_float(number: f64) -> Self {
        number
    }

    fn approximate(&self) -> f64 {
        *self
    }

    fn into_fraction(self) -> Option<RBig> {
        self.try_into().ok()
    }

    fn add(&mut self, term: Self) {
        *self += term;
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn exceeds(&self, other: &Self) -> bool {
        self - other > 1e-12 * (1.0 + other.abs())
    }

    fn bytes(&self) -> usize {
        size_of::<f64>()
    }
}
