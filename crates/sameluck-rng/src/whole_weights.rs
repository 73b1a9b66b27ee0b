//! Reads weights such as 0.1 as the fractions that were meant, so that their odds are exact.

use alloc::vec::Vec;

use crate::{DrawError, weights::total_of};

const MAX_SAFE: u64 = (1 << 53) - 1;

/// Whole numbers in the proportions of `weights`. Where the fractions have no common denominator
/// that is small enough, each share is rounded up to a multiple of 2⁻⁵².
pub fn whole_weights(weights: &[f64]) -> Result<Vec<u64>, DrawError> {
    let total = total_of(weights)?;
    let rounded = |weight: &f64| {
        let share = weight / total * (1_u64 << 52) as f64;
        share as u64 + u64::from((share as u64 as f64) < share)
    };
    Ok(over_common_denominator(weights).unwrap_or_else(|| weights.iter().map(rounded).collect()))
}

fn over_common_denominator(weights: &[f64]) -> Option<Vec<u64>> {
    let safe = |number: Option<u64>| number.filter(|&number| number <= MAX_SAFE);
    let fractions: Vec<_> = weights.iter().copied().map(fraction).collect::<Option<_>>()?;
    let common = fractions.iter().try_fold(1_u64, |common, &(_, below)| {
        safe(common.checked_mul(below / greatest_divisor(common, below)))
    })?;
    let wholes = fractions.iter().map(|(above, below)| above.checked_mul(common / below));
    let wholes: Vec<_> = wholes.collect::<Option<_>>()?;
    wholes.iter().try_fold(0_u64, |sum, &whole| safe(sum.checked_add(whole)))?;
    Some(wholes)
}

/// The first convergent of its continued fraction that rounds to `weight`.
fn fraction(weight: f64) -> Option<(u64, u64)> {
    let (mut before, mut last, mut rest) = ((0.0, 1.0), (1.0, 0.0), weight);
    loop {
        let whole = rest as u64 as f64;
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        if last.0.max(last.1) > MAX_SAFE as f64 {
            return None;
        }
        if last.0 / last.1 == weight {
            return Some((last.0 as u64, last.1 as u64));
        }
        rest = 1.0 / (rest - whole);
    }
}

fn greatest_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
