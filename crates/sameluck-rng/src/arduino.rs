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
}

impl Seeded for Arduino {
    fn from_parts(parts: &[&str]) -> Self {
        Self::new(seed_word_of_parts(parts))
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::new(word())
    }
}
