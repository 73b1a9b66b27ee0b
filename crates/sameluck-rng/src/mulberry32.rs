use crate::{DrawError, Generator, Seeded, seed::seed_word_of_parts, vectors::vectorised};

const INCREMENT: u32 = 0x6D2B_79F5;

/// Tommy Ettinger's mulberry32: one word of state, and a period of 2³².
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mulberry32 {
    pub(crate) counter: u32,
}

impl Mulberry32 {
    /// The generator that JavaScript's `mulberry32(seed)` is. For a salt, pass `seed ^ salt`.
    pub const fn new(seed: u32) -> Self {
        Self { counter: seed }
    }

    /// Skips `count` words at once, backwards if it is negative.
    #[inline]
    pub const fn jump(&mut self, count: i64) {
        self.counter = self.counter.wrapping_add(INCREMENT.wrapping_mul(count as u32));
    }

    /// Fills `slots` with the next words, on the widest vectors that the processor has.
    #[inline]
    pub(crate) fn fill_as<T>(&mut self, slots: &mut [T], convert: impl Fn(u32) -> T) {
        let mut copy = self.clone();
        self.jump(slots.len() as i64);
        vectorised(
            #[inline(always)]
            move || {
                for slot in slots {
                    *slot = convert(copy.word());
                }
            },
        );
    }
}

impl Generator for Mulberry32 {
    #[inline]
    fn word(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(INCREMENT);
        let t = self.counter;
        let t = (t ^ (t >> 15)).wrapping_mul(t | 1);
        let t = t ^ t.wrapping_add((t ^ (t >> 7)).wrapping_mul(t | 61));
        t ^ (t >> 14)
    }

    fn fill_words(&mut self, words: &mut [u32]) {
        self.fill_as(words, |word| word);
    }

    #[inline]
    fn shuffle<T>(&mut self, items: &mut [T]) -> Result<(), DrawError> {
        vectorised(
            #[inline(always)]
            || {
                let mut copy = self.clone();
                let outcome = crate::generator::shuffle(&mut copy, items);
                *self = copy;
                outcome
            },
        )
    }
}

impl Seeded for Mulberry32 {
    fn from_parts(parts: &[&str]) -> Self {
        Self::new(seed_word_of_parts(parts))
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::new(word())
    }
}
