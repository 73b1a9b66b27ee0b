//! Raw bytes. Arduino has none, since the top bit of its words is always 0.

use crate::{Generator, Mulberry32, Sfc32};

fn fill_in_turn(generator: &mut impl Generator, words: &mut [[u8; 4]]) {
    words.fill_with(|| generator.word().to_le_bytes());
}

macro_rules! impl_fill_bytes {
    ($type:ty, $fill:expr) => {
        impl $type {
            /// Fills `bytes` with the next words, little-endian. A partial word at the end is used up.
            pub fn fill_bytes(&mut self, bytes: &mut [u8]) {
                let (words, rest) = bytes.as_chunks_mut::<4>();
                $fill(self, words);
                if !rest.is_empty() {
                    rest.copy_from_slice(&self.word().to_le_bytes()[..rest.len()]);
                }
            }
        }
    };
}

impl_fill_bytes!(Mulberry32, |rng: &mut Mulberry32, words| rng.fill_as(words, u32::to_le_bytes));
impl_fill_bytes!(Sfc32, fill_in_turn);
#[cfg(feature = "chacha20")]
impl_fill_bytes!(crate::ChaCha20, fill_in_turn);
#[cfg(feature = "seedrandom")]
impl_fill_bytes!(crate::Seedrandom, fill_in_turn);
#[cfg(feature = "alea")]
impl_fill_bytes!(crate::Alea, fill_in_turn);
#[cfg(feature = "python")]
impl_fill_bytes!(crate::Python, fill_in_turn);
#[cfg(feature = "java")]
impl_fill_bytes!(crate::Java, fill_in_turn);
