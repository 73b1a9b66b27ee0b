use crate::{Generator, Seeded, hash::cyrb128_of_parts};

/// Chris Doty-Humphrey's sfc32, the default generator: four words of state. Not cryptographic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sfc32 {
    pub(crate) words: [u32; 4],
}

impl Sfc32 {
    /// The generator that JavaScript's `sfc32(a, b, c, d)` is.
    pub const fn new(words: [u32; 4]) -> Self {
        Self { words }
    }

    /// Matches the copies of sfc32 that raise the counter `d` before they use it.
    pub const fn counter_first([a, b, c, d]: [u32; 4]) -> Self {
        Self::new([a, b, c, d.wrapping_add(1)])
    }
}

impl Generator for Sfc32 {
    #[inline]
    fn word(&mut self) -> u32 {
        let [a, b, c, d] = self.words;
        let output = a.wrapping_add(b).wrapping_add(d);
        self.words = [
            b ^ (b >> 9),
            c.wrapping_add(c << 3),
            c.rotate_left(21).wrapping_add(output),
            d.wrapping_add(1),
        ];
        output
    }
}

impl Seeded for Sfc32 {
    fn from_parts(parts: &[&str]) -> Self {
        Self::new(cyrb128_of_parts(parts))
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::new([word(), word(), word(), word()])
    }
}
