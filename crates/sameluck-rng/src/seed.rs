use crate::{Generator, hash::fnv1a_of_parts};

/// A generator that starts from a text seed, and can start others.
pub trait Seeded: Generator + Sized {
    /// The generator for the seed that `parts` spell when joined.
    fn from_parts(parts: &[&str]) -> Self;

    /// A generator whose state is the words that `word` gives.
    ///
    /// **Unstable.** It is for this crate's own generators, and any release may change it.
    fn from_words(word: impl FnMut() -> u32) -> Self;

    /// The generator for `seed`.
    fn from_text(seed: &str) -> Self {
        Self::from_parts(&[seed])
    }

    /// The generator for the seed that is `number` in decimal, for programs with no formatting.
    fn from_number(mut number: u32) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let mut parts = [""; 10];
        for part in parts.iter_mut().rev() {
            *part = DIGITS[(number % 10) as usize];
            number /= 10;
            if number == 0 {
                break;
            }
        }
        Self::from_parts(&parts)
    }

    /// A child that draws independently. Each word of its state is one of the parent's next
    /// words, mixed so that the child does not just continue the parent's sequence.
    fn fork(&mut self) -> Self {
        Self::from_words(|| mix(self.word()))
    }

    /// The stream `name` of `seed`: the first fork of the seed, U+0000 and the name.
    /// seedrandom and java, which confuse many texts, start from the words of sfc32's stream.
    fn stream(seed: &str, name: &str) -> Self {
        Self::from_parts(&[seed, "\0", name]).fork()
    }
}

/// MurmurHash3's finaliser, after adding the golden ratio so that 0 does not stay 0.
fn mix(word: u32) -> u32 {
    let word = word.wrapping_add(0x9E37_79B9);
    let word = (word ^ (word >> 16)).wrapping_mul(0x85EB_CA6B);
    let word = (word ^ (word >> 13)).wrapping_mul(0xC2B2_AE35);
    word ^ (word >> 16)
}

/// The word that seeds mulberry32 or arduino: a plain decimal number from 0 to 4294967295 is
/// that number, and any other text is its FNV-1a.
pub fn seed_word(seed: &str) -> u32 {
    seed_word_of_parts(&[seed])
}

/// The word of JavaScript games that seed with `n >>> 0` or `n | 0`.
pub fn wrapped_seed(n: f64) -> u32 {
    if n.is_sign_negative() { absolute_seed(n).wrapping_neg() } else { absolute_seed(n) }
}

/// The word of JavaScript games that seed with `Math.floor(Math.abs(n))`.
pub fn absolute_seed(n: f64) -> u32 {
    // Reading the bits spares a microcontroller the 14 KB of a floating-point remainder.
    let significand = n.to_bits() & ((1 << 52) - 1) | 1 << 52;
    match (n.abs().to_bits() >> 52) as i16 - 1075 {
        exponent @ -52..0 => (significand >> -exponent) as u32,
        exponent @ 0..32 => (significand as u32) << exponent,
        _ => 0,
    }
}

pub(crate) fn seed_word_of_parts(parts: &[&str]) -> u32 {
    plain_decimal(parts).unwrap_or_else(|| fnv1a_of_parts(parts))
}

fn plain_decimal(parts: &[&str]) -> Option<u32> {
    let mut digits =
        parts.iter().flat_map(|part| part.bytes()).map(|byte| char::from(byte).to_digit(10));
    let first = digits.next()??;
    digits.try_fold(first, |number, digit| match number {
        0 => None,
        _ => number.checked_mul(10)?.checked_add(digit?),
    })
}

/// Whether it is negative, and its digits, for a seed that is written as `-?[0-9]+`.
#[cfg(any(feature = "python", feature = "java"))]
pub(crate) fn signed_digits(parts: &[&str]) -> Option<(bool, impl Iterator<Item = u8>)> {
    let mut bytes = parts.iter().flat_map(|part| part.bytes()).peekable();
    let is_negative = bytes.next_if_eq(&b'-').is_some();
    let is_number = bytes.peek().is_some() && bytes.clone().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (is_negative, bytes.map(|byte| byte - b'0')))
}
