use core::fmt;

use crate::Whole;

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// JavaScript multiplies in f64, which may round a word times more choices than this.
const EXACT_CHOICES: u32 = 1 << 21;

/// Why a draw was refused. A refused draw uses no word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError {
    /// The list is empty, `n` is below 1, or every weight is 0.
    Empty,
    /// `low` is above `high`.
    Reversed,
    /// An argument is NaN, or a range is not finite.
    NotFinite,
    /// There are more possible results than the generator can choose from: 2³² for most, and
    /// 2³¹ − 1 for arduino and java.
    TooWide,
    /// A sample is larger than its list.
    TooFew,
    /// A weight or a deviation is below 0, or a rate is not above it.
    Negative,
}

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "there is nothing to choose from",
            Self::Reversed => "the low end is above the high end",
            Self::NotFinite => "an argument is NaN or infinite",
            Self::TooWide => "there are more possible results than this draw can choose from",
            Self::TooFew => "the sample is larger than the list",
            Self::Negative => "a weight or deviation is negative, or a rate is not above 0",
        })
    }
}

impl core::error::Error for DrawError {}

/// A source of words, and the draws that are made from them.
///
/// With `k` the next word, `f` is `k / 2³²`. Each draw uses one word unless it says otherwise.
pub trait Generator {
    /// The next raw output.
    fn word(&mut self) -> u32;

    /// `f`: a number from 0 up to, and not including, 1.
    #[inline]
    fn next(&mut self) -> f64 {
        f64::from(self.word()) / TWO_TO_THE_32
    }

    /// `below(max + 1)`, which every whole-number draw is made from.
    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        let product = u64::from(self.word()) * (u64::from(max) + 1);
        if max < EXACT_CHOICES {
            return Ok((product >> 32) as u32);
        }
        core::hint::cold_path();
        Ok((product as f64 / TWO_TO_THE_32) as u32)
    }

    /// `below_unbiased(max + 1)`, by Lemire's method.
    #[inline]
    fn up_to_unbiased(&mut self, max: u32) -> Result<u32, DrawError> {
        let Some(n) = max.checked_add(1) else { return Ok(self.word()) };
        loop {
            let product = u64::from(self.word()) * u64::from(n);
            // The first comparison nearly always spares the division.
            if product as u32 >= n || product as u32 >= n.wrapping_neg() % n {
                return Ok((product >> 32) as u32);
            }
        }
    }

    /// `below(max + 1)` beyond a word, for the generators whose libraries go that far.
    ///
    /// **Unstable.** It is for this crate's own generators, and any release may change it.
    #[inline]
    fn up_to_wide(&mut self, _max: u64) -> Result<u64, DrawError> {
        Err(DrawError::TooWide)
    }

    /// Fills `words` with the next raw outputs.
    #[inline]
    fn fill_words(&mut self, words: &mut [u32]) {
        words.fill_with(|| self.word());
    }

    /// `⌊f·n⌋`: a whole number from 0 to `n - 1`, each with a probability within 2⁻³² of `1/n`.
    #[inline]
    fn below<T: Whole>(&mut self, n: T) -> Result<T, DrawError> {
        if n <= T::ZERO {
            return Err(DrawError::Empty);
        }
        self.int(T::ZERO, n.minus_one())
    }

    /// Like [`below`](Self::below), but draws again where a word would favour some results.
    #[inline]
    fn below_unbiased<T: Whole>(&mut self, n: T) -> Result<T, DrawError> {
        if n <= T::ZERO {
            return Err(DrawError::Empty);
        }
        let max = T::ZERO.distance_to(n.minus_one()).try_into().map_err(|_| DrawError::TooWide)?;
        Ok(T::ZERO.plus(self.up_to_unbiased(max)?.into()))
    }

    /// A whole number from `low` to `high`, both included.
    #[inline]
    fn int<T: Whole>(&mut self, low: T, high: T) -> Result<T, DrawError> {
        if low > high {
            return Err(DrawError::Reversed);
        }
        let distance = low.distance_to(high);
        Ok(low.plus(match u32::try_from(distance) {
            Ok(max) => self.up_to(max)?.into(),
            Err(_) => self.up_to_wide(distance)?,
        }))
    }

    /// A number from `low` up to, and not including, `high`. Equal ends give `low`.
    #[inline]
    fn float(&mut self, low: f64, high: f64) -> Result<f64, DrawError> {
        if !(high - low).is_finite() {
            return Err(DrawError::NotFinite);
        }
        if low > high {
            return Err(DrawError::Reversed);
        }
        let value = low + self.next() * (high - low);
        Ok(if value >= high && low < high { high.next_down() } else { value })
    }

    /// `f < probability`.
    #[inline]
    fn chance(&mut self, probability: f64) -> Result<bool, DrawError> {
        if probability.is_nan() {
            return Err(DrawError::NotFinite);
        }
        Ok(self.next() < probability)
    }

    /// True `times` in `out_of`: `below(out_of) < times`.
    #[inline]
    fn ratio<T: Whole>(&mut self, times: T, out_of: T) -> Result<bool, DrawError> {
        Ok(self.below(out_of)? < times)
    }

    /// The item at `below(items.len())`.
    #[inline]
    fn pick<'a, T>(&mut self, items: &'a [T]) -> Result<&'a T, DrawError> {
        Ok(&items[self.below(items.len())?])
    }

    /// An index, each as likely as its weight. The weights add up to at most 2³².
    fn weighted(&mut self, weights: &[u32]) -> Result<usize, DrawError> {
        let total = weights.iter().fold(0, |sum: u64, &weight| sum.saturating_add(weight.into()));
        let mut rest = self.below(total)?;
        let mut index = 0;
        while rest >= u64::from(weights[index]) {
            rest -= u64::from(weights[index]);
            index += 1;
        }
        Ok(index)
    }

    /// Fisher–Yates from the last item down. Uses `items.len() - 1` words.
    #[inline]
    fn shuffle<T>(&mut self, items: &mut [T]) -> Result<(), DrawError> {
        shuffle(self, items)
    }

    /// Picks `count` items without replacement, moves them to the front and returns them.
    ///
    /// The others keep their order, as with `splice` in JavaScript. Uses `count` words.
    fn sample<'a, T>(
        &mut self,
        items: &'a mut [T],
        count: usize,
    ) -> Result<&'a mut [T], DrawError> {
        if count > items.len() {
            return Err(DrawError::TooFew);
        }
        for taken in 0..count {
            let chosen = taken + self.below(items.len() - taken)?;
            items[taken..=chosen].rotate_right(1);
        }
        Ok(&mut items[..count])
    }
}

/// JavaScript's `Math.floor(rng() * (max + 1))`.
#[cfg(any(feature = "seedrandom", feature = "alea"))]
#[inline]
pub(crate) fn scaled(generator: &mut impl Generator, max: u64) -> Result<u64, DrawError> {
    if max >= 1 << 53 {
        return Err(DrawError::TooWide);
    }
    Ok((generator.next() * (max + 1) as f64) as u64)
}

#[inline(always)]
pub(crate) fn shuffle<G: Generator + ?Sized, T>(
    rng: &mut G,
    items: &mut [T],
) -> Result<(), DrawError> {
    let mut length = items.len();
    // A swap waits until the earlier ones' places are known, so drawing several places ahead is
    // faster. A 16-bit microcontroller gains nothing, and is short of memory.
    while usize::BITS > 16 && length > 8 && length as u64 <= u64::from(EXACT_CHOICES) {
        let mut places = [0; 64];
        let places = &mut places[..(length - 1).min(64) / 8 * 8];
        for (place, back) in places.iter_mut().zip(1..) {
            // The remainder changes nothing, but shows the compiler that the draw is not wide.
            *place = rng.up_to((length as u32 - back) % EXACT_CHOICES)?;
        }
        for &place in &*places {
            length -= 1;
            items.swap(length, place as usize);
        }
    }
    for last in (1..length).rev() {
        items.swap(last, rng.int(0, last)?);
    }
    Ok(())
}
