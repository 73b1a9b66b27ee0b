use crate::{DrawError, Generator, Seeded, seed::seed_word_of_parts};

const MODULUS: i32 = i32::MAX;

/// avr-libc's `random`, as the Arduino core uses it. Its words have 31 bits, so `f` is `k / 2³¹`
/// and `below(n)` is `k % n`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arduino {
    pub(crate) x: i32,
}

impl Arduino {
    /// The generator of a board that has called `randomSeed(seed)` after booting.
    pub const fn new(seed: u32) -> Self {
        // A board boots with 1, and `randomSeed(0)` changes nothing.
        Self { x: if seed == 0 { 1 } else { seed as i32 } }
    }

    /// Arduino's `randomSeed(seed)`, which ignores 0.
    pub const fn random_seed(&mut self, seed: u32) {
        if seed != 0 {
            self.x = seed as i32;
        }
    }

    /// Arduino's `random(high)`. For 0 it gives 0 and uses no word. Plain `random()` is
    /// [`word`](Generator::word).
    #[inline]
    pub fn random(&mut self, high: i32) -> i32 {
        if high == 0 { 0 } else { self.word() as i32 % high }
    }

    /// Arduino's `random(low, high)`, which excludes `high` and wraps as the board does. For
    /// `low >= high` it gives `low` and uses no word.
    #[inline]
    pub fn random_between(&mut self, low: i32, high: i32) -> i32 {
        if low >= high { low } else { low.wrapping_add(self.random(high.wrapping_sub(low))) }
    }
}

impl Generator for Arduino {
    #[inline]
    fn word(&mut self) -> u32 {
        let x = if self.x == 0 { 123_459_876 } else { self.x };
        // Schrage's method keeps 16807·x mod (2³¹ − 1) within 32 bits.
        let x = 16807 * (x % 127_773) - 2836 * (x / 127_773);
        self.x = if x < 0 { x + MODULUS } else { x };
        self.x as u32
    }

    #[inline]
    fn next(&mut self) -> f64 {
        f64::from(self.word()) / 2_147_483_648.0
    }

    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        if max >= MODULUS as u32 {
            return Err(DrawError::TooWide);
        }
        Ok(self.word() % (max + 1))
    }

    fn up_to_unbiased(&mut self, max: u32) -> Result<u32, DrawError> {
        // Words run from 1 to 2³¹ − 2.
        const WORDS: u32 = MODULUS as u32 - 1;
        if max >= WORDS {
            return Err(DrawError::TooWide);
        }
        let n = max + 1;
        loop {
            let word = self.word();
            if (1..=WORDS - WORDS % n).contains(&word) {
                return Ok(word % n);
            }
        }
    }
}

impl Seeded for Arduino {
    fn from_parts(parts: &[&str]) -> Self {
        Self::new(seed_word_of_parts(parts))
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::new(word())
    }
}
