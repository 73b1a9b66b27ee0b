use crate::{DrawError, Generator};

const MAX_SAFE: i64 = (1 << 53) - 1;
const BLOCK: i64 = 1 << 27;

/// A whole number from `low` to `high`, both included, with no bias. The ends may be any that
/// JavaScript holds exactly: up to 2⁵³ − 1 either side of 0.
pub fn wide_int(generator: &mut impl Generator, low: i64, high: i64) -> Result<i64, DrawError> {
    if low > high {
        return Err(DrawError::Reversed);
    }
    if low < -MAX_SAFE || high > MAX_SAFE {
        return Err(DrawError::TooWide);
    }
    if high - low < 8 * BLOCK {
        return Ok(low + generator.below_unbiased(high - low + 1)?);
    }
    let first = low.div_euclid(BLOCK);
    let last = high.div_euclid(BLOCK);
    loop {
        let block = first + generator.below_unbiased(last - first + 1)?;
        let value = block * BLOCK + generator.below_unbiased(BLOCK)?;
        if (low..=high).contains(&value) {
            return Ok(value);
        }
    }
}
