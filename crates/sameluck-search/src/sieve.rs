//! The inner loop, which tests a block of seeds at a time.
//!
//! Both generators can compute any word of any seed directly, without the words before it. So each
//! condition is a little arithmetic with no branch, which the compiler turns into vector instructions.
//! A block is dropped as soon as none of its seeds is left, often after the first test. The tests are
//! exact, except for `ArduinoTest::EXCEPTIONS`, which the caller tries on the real generator.

use std::ops::RangeInclusive;

use sameluck_rng::{Generator, Mulberry32, unstable::vectorised};

const BLOCK: usize = 128;

/// What one word must give: `below(choices)` is `result`.
#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub choices: u64,
    pub result: u32,
}

/// A condition on one word of a seed's sequence.
pub trait Test {
    fn passes(&self, seed: u32) -> bool;
}

/// The seeds that pass every test.
pub fn sieve(tests: &[impl Test], seeds: RangeInclusive<u32>) -> Vec<u32> {
    vectorised(
        #[inline(always)]
        || {
            let mut found = Vec::new();
            for first in seeds.clone().step_by(BLOCK) {
                sieve_block(tests, first, *seeds.end(), &mut found);
            }
            found
        },
    )
}

#[inline(always)]
fn sieve_block(tests: &[impl Test], first: u32, last: u32, found: &mut Vec<u32>) {
    let mut alive = [1_u32; BLOCK];
    for test in tests {
        let mut any = 0;
        for (lane, alive) in alive.iter_mut().enumerate() {
            *alive &= u32::from(test.passes(first.wrapping_add(lane as u32)));
            any |= *alive;
        }
        if any == 0 {
            return;
        }
    }
    found.extend((first..=last).zip(alive).filter(|&(_, alive)| alive != 0).map(|(seed, _)| seed));
}

/// `below` rises with the word, so the words that give one result are a range.
#[derive(Debug)]
pub struct MulberryTest {
    position: u32,
    lowest: u32,
    spread: u32,
}

struct OneWord(u32);

impl Generator for OneWord {
    fn word(&mut self) -> u32 {
        self.0
    }
}

impl MulberryTest {
    pub fn new((position, Condition { choices, result }): (u32, Condition)) -> Self {
        let first_word_giving = |result: u64| {
            let exact = (u128::from(result) << 32).div_ceil(choices.into()) as u64;
            // `below` multiplies in f64, which can round the word before up to this result.
            let is_rounded_up =
                exact > 0 && OneWord((exact - 1) as u32).below(choices) == Ok(result);
            exact - u64::from(is_rounded_up)
        };
        let lowest = first_word_giving(result.into());
        let spread = first_word_giving(u64::from(result) + 1) - 1 - lowest;
        Self { position, lowest: lowest as u32, spread: spread as u32 }
    }
}

impl Test for MulberryTest {
    #[inline(always)]
    fn passes(&self, seed: u32) -> bool {
        let mut generator = Mulberry32::new(seed);
        generator.jump(self.position.into());
        generator.word().wrapping_sub(self.lowest) <= self.spread
    }
}

const MODULUS: u32 = i32::MAX as u32;

/// Word `i` is `seed · 16807^(i + 1)` modulo 2³¹ − 1, and `below` is a remainder of it.
#[derive(Debug)]
pub struct ArduinoTest {
    multiplier: u32,
    result: u32,
    /// The inverse, modulo 2³², of the odd part of the number of choices.
    inverse: u32,
    /// How often 2 divides the number of choices.
    twos: u32,
    largest_quotient: u32,
}

#[inline(always)]
fn multiply_modulo(a: u32, b: u32) -> u32 {
    let product = u64::from(a) * u64::from(b);
    let folded = (product as u32 & MODULUS).wrapping_add((product >> 31) as u32);
    folded.min(folded.wrapping_sub(MODULUS))
}

fn power(base: u32, exponent: u32, multiply: fn(u32, u32) -> u32) -> u32 {
    (0..u32::BITS).rev().fold(1, |power, bit| {
        multiply(multiply(power, power), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

impl ArduinoTest {
    /// The seeds that this test gets wrong: the multiples of the modulus, and −2³¹.
    pub const EXCEPTIONS: [u32; 4] = [0, MODULUS, 1 << 31, MODULUS.wrapping_neg()];

    pub fn new((position, Condition { choices, result }): (u32, Condition)) -> Self {
        let choices = choices as u32;
        let twos = choices.trailing_zeros();
        Self {
            multiplier: power(16807, position + 1, multiply_modulo),
            result,
            // Modulo 2³², an odd number to the power 2³² is 1, so one power less is its inverse.
            inverse: power(choices >> twos, u32::MAX, u32::wrapping_mul),
            twos,
            largest_quotient: (u32::MAX - result) / choices,
        }
    }
}

impl Test for ArduinoTest {
    #[inline(always)]
    fn passes(&self, seed: u32) -> bool {
        // The seed is signed, so a negative one is raised by the modulus.
        let word = multiply_modulo(seed.min(seed.wrapping_add(MODULUS)), self.multiplier);
        // Granlund and Montgomery's test for a multiple needs no division.
        let scaled = word.wrapping_sub(self.result).wrapping_mul(self.inverse);
        scaled.rotate_right(self.twos) <= self.largest_quotient
    }
}
