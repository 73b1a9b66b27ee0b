//! Normal and exponential variates. They use only + − × ÷, which every platform rounds alike.

use crate::{DrawError, Generator};

/// √(8/e): the width of the box around Kinderman and Monahan's region.
const BOX_WIDTH: f64 = 1.715_527_769_921_413_5;
/// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
const LN_2_PARTS: (f64, f64) = (0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10);

/// A normal variate, by the ratio of two `next()`, drawn again about one time in four. It keeps
/// nothing for the next call.
pub fn normal(generator: &mut impl Generator, mean: f64, deviation: f64) -> Result<f64, DrawError> {
    if !(mean.is_finite() && deviation.is_finite()) {
        return Err(DrawError::NotFinite);
    }
    if deviation < 0.0 {
        return Err(DrawError::Negative);
    }
    loop {
        let across = generator.next() - 0.5;
        let up = 1.0 - generator.next();
        let z = BOX_WIDTH * across / up;
        if z * z / 4.0 <= minus_log(up) {
            return Ok(mean + z * deviation);
        }
    }
}

/// An exponential variate with the mean `1 / rate`: `-ln(1 - next()) / rate`.
pub fn exponential(generator: &mut impl Generator, rate: f64) -> Result<f64, DrawError> {
    if !rate.is_finite() {
        return Err(DrawError::NotFinite);
    }
    if rate <= 0.0 {
        return Err(DrawError::Negative);
    }
    Ok(minus_log(1.0 - generator.next()) / rate)
}

/// −ln x, for x from 2⁻⁵³ to 1.
fn minus_log(mut x: f64) -> f64 {
    let mut doublings = 0.0;
    while x < 0.7 && doublings < 53.0 {
        (x, doublings) = (x * 2.0, doublings + 1.0);
    }
    // ln(1 + d) = d − s·(d − tail) for s = d / (2 + d) and tail = 2s²/3 + 2s⁴/5 + …
    let d = x - 1.0;
    let s = d / (2.0 + d);
    let tail = (1..=11).rev().fold(0.0, |tail, k| (tail + 2.0 / f64::from(2 * k + 1)) * (s * s));
    doublings * LN_2_PARTS.0 + (s * (d - tail) + doublings * LN_2_PARTS.1 - d)
}
