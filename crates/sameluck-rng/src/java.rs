use crate::{DrawError, Generator, Seeded, Sfc32, seed::signed_digits};

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const HALF: u32 = 1 << 24;

/// `java.util.Random`.
///
/// [`next`](Generator::next) is `nextDouble()`, `below(n)` is `nextInt(n)`, and
/// [`shuffle`](Generator::shuffle) is `Collections.shuffle`. [`from_text`](Seeded::from_text) takes
/// digits as that number, and other text by its `hashCode()`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Java {
    /// Below 2⁴⁸.
    state: u64,
}

impl Java {
    /// `new Random(seed)`.
    pub const fn new(seed: i64) -> Self {
        Self { state: (seed as u64 ^ MULTIPLIER) % (1 << 48) }
    }

    /// `nextInt()`.
    #[inline]
    pub fn next_int(&mut self) -> i32 {
        self.word() as i32
    }

    /// `nextLong()`.
    #[inline]
    pub fn next_long(&mut self) -> i64 {
        (i64::from(self.next_int()) << 32).wrapping_add(self.next_int().into())
    }

    /// `nextBoolean()`.
    #[inline]
    pub fn next_boolean(&mut self) -> bool {
        self.next_int() < 0
    }

    /// `new Random(text.hashCode())`.
    pub(crate) fn hashed(parts: &[&str]) -> Self {
        let units = parts.iter().flat_map(|part| part.encode_utf16());
        let hash = units.fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        Self::new(hash.into())
    }

    pub(crate) fn saved(&self) -> [u32; 2] {
        [(self.state >> 24) as u32, self.state as u32 % HALF]
    }

    pub(crate) fn restored(words: &[u32]) -> Option<Self> {
        let &[high @ 0..HALF, low @ 0..HALF] = words else { return None };
        Some(Self { state: u64::from(high) << 24 | u64::from(low) })
    }
}

impl Generator for Java {
    #[inline]
    fn word(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(MULTIPLIER).wrapping_add(11) % (1 << 48);
        (self.state >> 16) as u32
    }

    #[inline]
    fn next(&mut self) -> f64 {
        let bits = u64::from(self.word() >> 6) << 27 | u64::from(self.word() >> 5);
        bits as f64 / (1_u64 << 53) as f64
    }

    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        if max >= i32::MAX as u32 {
            return Err(DrawError::TooWide);
        }
        let n = max + 1;
        loop {
            let bits = self.word() >> 1;
            if n.is_power_of_two() {
                return Ok(bits >> (31 - n.ilog2()));
            }
            // The last run of `n` values is incomplete, and would favour the low results.
            if bits - bits % n + max < 1 << 31 {
                return Ok(bits % n);
            }
        }
    }

    fn up_to_unbiased(&mut self, max: u32) -> Result<u32, DrawError> {
        self.up_to(max)
    }
}

impl Seeded for Java {
    fn from_parts(parts: &[&str]) -> Self {
        let Some((is_negative, digits)) = signed_digits(parts) else { return Self::hashed(parts) };
        let size = digits.fold(0_i64, |sum, digit| sum.wrapping_mul(10).wrapping_add(digit.into()));
        Self::new(if is_negative { size.wrapping_neg() } else { size })
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self { state: u64::from(word() % HALF) << 24 | u64::from(word() % HALF) }
    }

    // By `hashCode`, names such as "Aa" and "BB" would share a stream.
    fn stream(seed: &str, name: &str) -> Self {
        let mut source = Sfc32::stream(seed, name);
        Self::from_words(|| source.word())
    }
}
