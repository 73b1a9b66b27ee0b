//! Lets `rand`'s distributions, and crates that take its traits, draw from [`Luck`].
//!
//! The words are the same in every release. What `rand` makes of them is `rand`'s to change.

use crate::Luck;

fn fill(luck: &mut Luck, bytes: &mut [u8]) {
    for chunk in bytes.chunks_mut(4) {
        chunk.copy_from_slice(&luck.word().to_le_bytes()[..chunk.len()]);
    }
}

#[cfg(feature = "rand_09")]
impl rand_core_09::RngCore for Luck<'_> {
    fn next_u32(&mut self) -> u32 {
        self.word()
    }

    fn next_u64(&mut self) -> u64 {
        self.u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        fill(self, bytes);
    }
}

#[cfg(feature = "rand_010")]
impl rand_core_010::TryRng for Luck<'_> {
    type Error = rand_core_010::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(self.word())
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(self.u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        fill(self, bytes);
        Ok(())
    }
}
