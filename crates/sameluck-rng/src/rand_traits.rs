//! `rand`'s distributions work on these generators, but their results are `rand`'s to change.

use rand_core::{Infallible, SeedableRng, TryRng, utils};

use crate::{Generator, Seeded};

macro_rules! impl_rand_core {
    ($type:ty, $seed_bytes:literal) => {
        impl TryRng for $type {
            type Error = Infallible;

            #[inline]
            fn try_next_u32(&mut self) -> Result<u32, Infallible> {
                Ok(self.word())
            }

            /// Two words, the low one first.
            #[inline]
            fn try_next_u64(&mut self) -> Result<u64, Infallible> {
                utils::next_u64_via_u32(self)
            }

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
                self.fill_bytes(bytes);
                Ok(())
            }
        }

        impl SeedableRng for $type {
            /// The state's or the key's words, little-endian.
            type Seed = [u8; $seed_bytes];

            fn from_seed(seed: Self::Seed) -> Self {
                let mut words = seed.as_chunks().0.iter().copied().map(u32::from_le_bytes);
                Self::from_words(|| words.next().unwrap_or(0))
            }
        }
    };
}

impl_rand_core!(crate::Mulberry32, 4);
impl_rand_core!(crate::Sfc32, 16);
#[cfg(feature = "chacha20")]
impl_rand_core!(crate::ChaCha20, 32);
#[cfg(feature = "seedrandom")]
impl_rand_core!(crate::Seedrandom, 32);
#[cfg(feature = "alea")]
impl_rand_core!(crate::Alea, 12);
#[cfg(feature = "python")]
impl_rand_core!(crate::Python, 32);
#[cfg(feature = "java")]
impl_rand_core!(crate::Java, 8);

#[cfg(feature = "chacha20")]
impl rand_core::TryCryptoRng for crate::ChaCha20 {}
