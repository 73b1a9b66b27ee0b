//! Reads weights such as 0.1 as the fractions that were meant, so that their odds are exact.

use alloc::vec::Vec;

use crate::{DrawError, Generator};

/// Every generator can choose from this many.
const MAX_TOTAL: u64 = (1 << 31) - 1;
const ROUNDED_TOTAL: f64 = (1_u32 << 30) as f64;

/// An index, each as likely as its weight, which may be a fraction.
pub fn weighted_float(generator: &mut impl Generator, weights: &[f64]) -> Result<usize, DrawError> {
    generator.weighted(&whole_weights(weights)?)
}

/// Whole numbers in the proportions of `weights`. Where the fractions have no common denominator
/// that is small enough, each share is rounded up to a multiple of 2⁻³⁰.
pub(crate) fn whole_weights(weights: &[f64]) -> Result<Vec<u32>, DrawError> {
    let total = weights.iter().fold(0.0, |sum, weight| sum + weight);
    let rounded = |weight: &f64| {
        let share = weight / total * ROUNDED_TOTAL;
        share as u32 + u32::from(f64::from(share as u32) < share)
    };
    match total {
        _ if !total.is_finite() => Err(DrawError::NotFinite),
        _ if weights.iter().any(|&weight| weight < 0.0) => Err(DrawError::Negative),
        0.0 => Err(DrawError::Empty),
        _ => Ok(over_common_denominator(weights)
            .unwrap_or_else(|| weights.iter().map(rounded).collect())),
    }
}

fn over_common_denominator(weights: &[f64]) -> Option<Vec<u32>> {
    let common = weights.iter().try_fold(1, |common, &weight| {
        let below = denominator(weight)?;
        Some(common * (below / greatest_divisor(common, below))).filter(|&it| it <= MAX_TOTAL)
    })?;
    // A cast that saturates makes the total too large.
    let wholes = Vec::from_iter(weights.iter().map(|weight| (weight * common as f64 + 0.5) as u32));
    (wholes.iter().copied().map(u64::from).sum::<u64>() <= MAX_TOTAL).then_some(wholes)
}

/// The denominator of the first convergent of its continued fraction that rounds to `weight`.
fn denominator(weight: f64) -> Option<u64> {
    let mut before = (0.0, 1.0);
    let mut last = (1.0, 0.0);
    let mut rest = weight;
    loop {
        let whole = rest as u64 as f64;
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        if last.0.max(last.1) > MAX_TOTAL as f64 {
            return None;
        }
        if last.0 / last.1 == weight {
            return Some(last.1 as u64);
        }
        rest = 1.0 / (rest - whole);
    }
}

fn greatest_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
