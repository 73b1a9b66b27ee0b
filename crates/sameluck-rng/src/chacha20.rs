use ::chacha20::cipher::StreamCipherCore;
use ::chacha20::{ChaChaCore, KeyIvInit, R20, variants::Ietf};
use sha2::{Digest, Sha256};

use crate::{Generator, Seeded};

pub(crate) const BLOCK_WORDS: usize = 16;

/// The RFC 8439 keystream, for games where a player must not be able to predict a draw.
///
/// The key is the SHA-256 of the seed, and the nonce is zero. The period is 2³⁶ words.
#[derive(Clone, PartialEq, Eq)]
pub struct ChaCha20 {
    pub(crate) key: [u32; 8],
    pub(crate) block_number: u32,
    pub(crate) words_used: usize,
    block: [u32; BLOCK_WORDS],
}

impl ChaCha20 {
    pub(crate) fn at(key: [u32; 8], block_number: u32, words_used: usize) -> Self {
        let key_bytes: [u8; 32] = core::array::from_fn(|i| key[i / 4].to_le_bytes()[i % 4]);
        let mut cipher = ChaChaCore::<R20, Ietf>::new(&key_bytes.into(), &[0; 12].into());
        cipher.set_block_pos(block_number);
        let mut block = Default::default();
        cipher.write_keystream_block(&mut block);
        Self { key, block_number, words_used, block: little_endian_words(&block) }
    }
}

fn little_endian_words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let (words, _) = bytes.as_chunks();
    core::array::from_fn(|i| u32::from_le_bytes(words[i]))
}

impl Generator for ChaCha20 {
    #[inline]
    fn word(&mut self) -> u32 {
        let word = self.block[self.words_used];
        self.words_used += 1;
        if self.words_used == BLOCK_WORDS {
            *self = Self::at(self.key, self.block_number.wrapping_add(1), 0);
        }
        word
    }
}

impl Seeded for ChaCha20 {
    fn from_parts(parts: &[&str]) -> Self {
        let hash =
            parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part)).finalize();
        Self::at(little_endian_words(&hash), 0, 0)
    }

    fn from_words(mut word: impl FnMut() -> u32) -> Self {
        Self::at(core::array::from_fn(|_| word()), 0, 0)
    }
}

/// Keeps the key out of logs.
impl core::fmt::Debug for ChaCha20 {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("ChaCha20").finish_non_exhaustive()
    }
}
