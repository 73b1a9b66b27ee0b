//! Weights that may be fractions.

use crate::{DrawError, Generator};

/// An index, each as likely as its weight: the first whose running total exceeds `next() * total`.
pub fn weighted_float(generator: &mut impl Generator, weights: &[f64]) -> Result<usize, DrawError> {
    let total = total_of(weights)?;
    let target = generator.next() * total;
    let (mut index, mut sum) = (0, weights[0]);
    // A tiny total can round the target up to itself.
    while sum <= target && sum < total {
        index += 1;
        sum += weights[index];
    }
    Ok(index)
}

pub(crate) fn total_of(weights: &[f64]) -> Result<f64, DrawError> {
    let total = weights.iter().fold(0.0, |sum, weight| sum + weight);
    match total {
        _ if !total.is_finite() => Err(DrawError::NotFinite),
        _ if weights.iter().any(|&weight| weight < 0.0) => Err(DrawError::Negative),
        0.0 => Err(DrawError::Empty),
        _ => Ok(total),
    }
}
