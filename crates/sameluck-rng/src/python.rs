use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use sha2::{Digest, Sha512};

use crate::{DrawError, Generator, Seeded, seed::signed_digits, twister::Twister};

/// CPython 3's `random.Random`.
///
/// [`next`](Generator::next) is `random()`, [`int`](Generator::int) is `randint`,
/// [`pick`](Generator::pick) is `choice`, and `shuffle` and `sample` are Python's.
/// [`from_text`](Seeded::from_text) takes digits as that integer, however long, and other text as a
/// `str`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Python {
    pub(crate) twister: Twister,
}

impl Python {
    /// `Random(seed)` for an integer. Python ignores its sign.
    pub fn new(seed: i128) -> Self {
        Self::from_big_endian(&seed.unsigned_abs().to_be_bytes())
    }

    /// `Random(text)` for a `str`, also one of digits.
    pub fn from_string(text: &str) -> Self {
        Self::from_big_endian(&[text.as_bytes(), &Sha512::digest(text)].concat())
    }

    /// `getrandbits(count)`, for up to 128 bits.
    pub fn getrandbits(&mut self, count: u32) -> Result<u128, DrawError> {
        if count > u128::BITS { Err(DrawError::TooWide) } else { Ok(self.bits(count)) }
    }

    /// `randrange(start, stop, step)`.
    pub fn randrange(&mut self, start: i64, stop: i64, step: i64) -> Result<i64, DrawError> {
        if step == 0 || stop.cmp(&start) != step.cmp(&0) {
            return Err(DrawError::Empty);
        }
        let steps = self.up_to_wide((stop.abs_diff(start) - 1) / step.unsigned_abs())?;
        Ok(start.wrapping_add(step.wrapping_mul(steps as i64)))
    }

    #[inline]
    fn bits(&mut self, count: u32) -> u128 {
        (0..count).step_by(32).fold(0, |bits, done| {
            bits | u128::from(self.word() >> (done + 32).saturating_sub(count)) << done
        })
    }

    fn from_big_endian(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let mut key: Vec<_> = bytes.rchunks(4).map(word).collect();
        while key.len() > 1 && key.last() == Some(&0) {
            key.pop();
        }
        Self { twister: Twister::keyed(&key) }
    }

    /// The places that `sample` picks. Python keeps a pool or a set, whichever it deems smaller.
    fn sample_places(&mut self, length: usize, count: usize) -> Result<Vec<usize>, DrawError> {
        let set_size = if count > 5 { 21 + 4_u64.pow((3 * count as u64).ilog(4) + 1) } else { 21 };
        if length as u64 <= set_size {
            let mut pool = Vec::from_iter(0..length);
            return (0..count).map(|_| Ok(pool.swap_remove(self.below(pool.len())?))).collect();
        }
        let mut places = Vec::new();
        let mut taken = BTreeSet::new();
        while places.len() < count {
            let place = self.below(length)?;
            if taken.insert(place) {
                places.push(place);
            }
        }
        Ok(places)
    }
}

impl Generator for Python {
    #[inline]
    fn word(&mut self) -> u32 {
        self.twister.word()
    }

    #[inline]
    fn next(&mut self) -> f64 {
        let bits = u64::from(self.word() >> 5) << 26 | u64::from(self.word() >> 6);
        bits as f64 / (1_u64 << 53) as f64
    }

    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        Ok(self.up_to_wide(max.into())? as u32)
    }

    #[inline]
    fn up_to_wide(&mut self, max: u64) -> Result<u64, DrawError> {
        let n = u128::from(max) + 1;
        loop {
            let bits = self.bits(n.ilog2() + 1);
            if bits < n {
                return Ok(bits as u64);
            }
        }
    }

    fn sample<'a, T>(
        &mut self,
        items: &'a mut [T],
        count: usize,
    ) -> Result<&'a mut [T], DrawError> {
        if count > items.len() {
            return Err(DrawError::TooFew);
        }
        let places = self.sample_places(items.len(), count)?;
        for (taken, &place) in places.iter().enumerate() {
            // Each earlier pick from behind this item has moved it back by one.
            let moves = places[..taken].iter().filter(|&&earlier| earlier > place).count();
            items[taken..=place + moves].rotate_right(1);
        }
        Ok(&mut items[..count])
    }
}

impl Seeded for Python {
    fn from_parts(parts: &[&str]) -> Self {
        let Some((_, digits)) = signed_digits(parts) else {
            return Self::from_string(&parts.concat());
        };
        let mut key = alloc::vec![0];
        for digit in digits {
            let mut carry = u64::from(digit);
            for word in &mut key {
                let sum = u64::from(*word) * 10 + carry;
                (*word, carry) = (sum as u32, sum >> 32);
            }
            key.extend((carry > 0).then_some(carry as u32));
        }
        Self { twister: Twister::keyed(&key) }
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self { twister: Twister::keyed(&[(); 8].map(|()| word())) }
    }
}
