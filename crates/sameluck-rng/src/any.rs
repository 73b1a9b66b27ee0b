//! Generators that are chosen by data, such as a name in a replay.

use core::fmt;

#[cfg(feature = "chacha20")]
use crate::ChaCha20;
use crate::{
    Arduino, DrawError, Generator, Mulberry32, Seeded, Sfc32, cyrb128, cyrb128_old, fnv1a,
    seed_word,
};

macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident { $($(#[doc = $text:literal])* $(#[cfg($cfg:meta)])? $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type { $($(#[doc = $text])* $(#[cfg($cfg)])? $variant,)* }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$($(#[cfg($cfg)])? Self::$variant,)*];

            /// The name in files and on the command line.
            pub const fn name(self) -> &'static str {
                match self { $($(#[cfg($cfg)])? Self::$variant => $name,)* }
            }

            /// The variant with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }
    };
}

named_enum! {
    /// Which generator.
    Kind {
        /// [`Sfc32`].
        Sfc32 = "sfc32",
        /// [`Mulberry32`].
        Mulberry32 = "mulberry32",
        /// [`Arduino`].
        Arduino = "arduino",
        /// [`ChaCha20`].
        #[cfg(feature = "chacha20")]
        ChaCha20 = "chacha20",
        /// [`Seedrandom`](crate::Seedrandom).
        #[cfg(feature = "seedrandom")]
        Seedrandom = "seedrandom",
        /// [`Alea`](crate::Alea).
        #[cfg(feature = "alea")]
        Alea = "alea",
        /// [`Python`](crate::Python).
        #[cfg(feature = "python")]
        Python = "python",
        /// [`Java`](crate::Java).
        #[cfg(feature = "java")]
        Java = "java",
    }
}

named_enum! {
    /// A way of turning a seed into a state, for games that do not use a generator's usual one.
    Seeding {
        /// mulberry32 and arduino: always the FNV-1a, also of a number.
        Fnv1a = "fnv1a",
        /// mulberry32 and arduino: a decimal number as `n >>> 0`; other text as its FNV-1a.
        Wrapped = "wrapped",
        /// mulberry32 and arduino: a decimal number as `floor(abs(n))`; other text as its FNV-1a.
        Absolute = "absolute",
        /// cyrb128: all four words for sfc32, the first for mulberry32 and arduino.
        Cyrb128 = "cyrb128",
        /// sfc32: cyrb128 with its older ending.
        Cyrb128Old = "cyrb128-old",
        /// sfc32: cyrb128, and the counter rises before it is used.
        Cyrb128CounterFirst = "cyrb128-counter-first",
        /// sfc32: the older cyrb128, and the counter rises before it is used.
        Cyrb128OldCounterFirst = "cyrb128-old-counter-first",
        /// seedrandom: the seed as a number, which that package does not treat as its digits.
        #[cfg(feature = "seedrandom")]
        Number = "number",
        /// python and java: the seed as text, also if it is digits.
        #[cfg(any(feature = "python", feature = "java"))]
        Text = "text",
    }
}

/// How a seed becomes a generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Recipe {
    /// Which generator.
    pub kind: Kind,
    /// `None` for the generator's usual seeding.
    pub seeding: Option<Seeding>,
    /// XORed into the seed's word. Only mulberry32 and arduino take one.
    pub salt: Option<u32>,
}

/// Why a [`Recipe`] makes no generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecipeError {
    /// The generator has no such seeding.
    Seeding(Kind, Seeding),
    /// The generator takes no salt.
    Salt(Kind),
}

impl fmt::Display for RecipeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seeding(kind, seeding) => {
                write!(f, "{} has no seeding \"{}\"", kind.name(), seeding.name())
            }
            Self::Salt(kind) => {
                write!(f, "{} takes no salt; use a named stream instead", kind.name())
            }
        }
    }
}

impl core::error::Error for RecipeError {}

impl Recipe {
    /// The generator `kind` with its usual seeding and no salt.
    pub const fn new(kind: Kind) -> Self {
        Self { kind, seeding: None, salt: None }
    }

    /// The generator for `seed`.
    pub fn start(self, seed: &str) -> Result<AnyGenerator, RecipeError> {
        let unknown = |seeding| RecipeError::Seeding(self.kind, seeding);
        let salted_word = || {
            let word = match self.seeding {
                None => seed_word(seed),
                Some(Seeding::Fnv1a) => fnv1a(seed),
                Some(Seeding::Wrapped) => truncated(seed).map_or_else(|| fnv1a(seed), |n| n as u32),
                Some(Seeding::Absolute) => {
                    truncated(seed).map_or_else(|| fnv1a(seed), |n| n.unsigned_abs() as u32)
                }
                Some(Seeding::Cyrb128) => cyrb128(seed)[0],
                Some(other) => return Err(unknown(other)),
            };
            Ok(word ^ self.salt.unwrap_or(0))
        };
        Ok(match self.kind {
            Kind::Mulberry32 => AnyGenerator::Mulberry32(Mulberry32::new(salted_word()?)),
            Kind::Arduino => AnyGenerator::Arduino(Arduino::new(salted_word()?)),
            kind if self.salt.is_some() => return Err(RecipeError::Salt(kind)),
            Kind::Sfc32 => AnyGenerator::Sfc32(match self.seeding {
                None | Some(Seeding::Cyrb128) => Sfc32::from_text(seed),
                Some(Seeding::Cyrb128Old) => Sfc32::new(cyrb128_old(seed)),
                Some(Seeding::Cyrb128CounterFirst) => Sfc32::counter_first(cyrb128(seed)),
                Some(Seeding::Cyrb128OldCounterFirst) => Sfc32::counter_first(cyrb128_old(seed)),
                Some(other) => return Err(unknown(other)),
            }),
            #[cfg(feature = "chacha20")]
            Kind::ChaCha20 => match self.seeding {
                None => AnyGenerator::ChaCha20(ChaCha20::from_text(seed)),
                Some(other) => return Err(unknown(other)),
            },
            #[cfg(feature = "seedrandom")]
            Kind::Seedrandom => AnyGenerator::Seedrandom(match self.seeding {
                None => Seeded::from_text(seed),
                Some(Seeding::Number) => crate::Seedrandom::numeric(seed),
                Some(other) => return Err(unknown(other)),
            }),
            #[cfg(feature = "alea")]
            Kind::Alea => match self.seeding {
                None => AnyGenerator::Alea(Seeded::from_text(seed)),
                Some(other) => return Err(unknown(other)),
            },
            #[cfg(feature = "python")]
            Kind::Python => AnyGenerator::Python(match self.seeding {
                None => Seeded::from_text(seed),
                Some(Seeding::Text) => crate::Python::from_string(seed),
                Some(other) => return Err(unknown(other)),
            }),
            #[cfg(feature = "java")]
            Kind::Java => AnyGenerator::Java(match self.seeding {
                None => Seeded::from_text(seed),
                Some(Seeding::Text) => crate::Java::hashed(&[seed]),
                Some(other) => return Err(unknown(other)),
            }),
        })
    }
}

/// The whole part of a number written as `-?\d{1,15}(\.\d+)?`, which an f64 holds exactly.
fn truncated(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(digits) && digits.len() <= 15 && is_digits(fraction)).then(|| whole.parse().ok())?
}

/// Any one of the generators.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "seedrandom must work without an allocator")]
pub enum AnyGenerator {
    Sfc32(Sfc32),
    Mulberry32(Mulberry32),
    Arduino(Arduino),
    #[cfg(feature = "chacha20")]
    ChaCha20(ChaCha20),
    #[cfg(feature = "seedrandom")]
    Seedrandom(crate::Seedrandom),
    #[cfg(feature = "alea")]
    Alea(crate::Alea),
    #[cfg(feature = "python")]
    Python(crate::Python),
    #[cfg(feature = "java")]
    Java(crate::Java),
}

macro_rules! dispatch {
    ($any:expr, $generator:ident => $body:expr) => {
        match $any {
            AnyGenerator::Sfc32($generator) => $body,
            AnyGenerator::Mulberry32($generator) => $body,
            AnyGenerator::Arduino($generator) => $body,
            #[cfg(feature = "chacha20")]
            AnyGenerator::ChaCha20($generator) => $body,
            #[cfg(feature = "seedrandom")]
            AnyGenerator::Seedrandom($generator) => $body,
            #[cfg(feature = "alea")]
            AnyGenerator::Alea($generator) => $body,
            #[cfg(feature = "python")]
            AnyGenerator::Python($generator) => $body,
            #[cfg(feature = "java")]
            AnyGenerator::Java($generator) => $body,
        }
    };
}

impl AnyGenerator {
    /// [`Seeded::stream`] for the generator `kind`.
    pub fn stream(kind: Kind, seed: &str, name: &str) -> Self {
        match kind {
            Kind::Sfc32 => Self::Sfc32(Seeded::stream(seed, name)),
            Kind::Mulberry32 => Self::Mulberry32(Seeded::stream(seed, name)),
            Kind::Arduino => Self::Arduino(Seeded::stream(seed, name)),
            #[cfg(feature = "chacha20")]
            Kind::ChaCha20 => Self::ChaCha20(Seeded::stream(seed, name)),
            #[cfg(feature = "seedrandom")]
            Kind::Seedrandom => Self::Seedrandom(Seeded::stream(seed, name)),
            #[cfg(feature = "alea")]
            Kind::Alea => Self::Alea(Seeded::stream(seed, name)),
            #[cfg(feature = "python")]
            Kind::Python => Self::Python(Seeded::stream(seed, name)),
            #[cfg(feature = "java")]
            Kind::Java => Self::Java(Seeded::stream(seed, name)),
        }
    }

    /// [`Seeded::fork`].
    pub fn fork(&mut self) -> Self {
        dispatch!(self, generator => generator.fork().into())
    }

    /// Out of line, so that a draw from the default generator is small enough to be inlined.
    #[inline(never)]
    fn up_to_by_dispatch(&mut self, max: u32) -> Result<u32, DrawError> {
        dispatch!(self, generator => generator.up_to(max))
    }
}

impl Generator for AnyGenerator {
    #[inline]
    fn word(&mut self) -> u32 {
        dispatch!(self, generator => generator.word())
    }

    #[inline]
    fn next(&mut self) -> f64 {
        dispatch!(self, generator => generator.next())
    }

    #[inline]
    fn up_to(&mut self, max: u32) -> Result<u32, DrawError> {
        match self {
            Self::Sfc32(generator) => generator.up_to(max),
            _ => self.up_to_by_dispatch(max),
        }
    }

    #[inline]
    fn up_to_unbiased(&mut self, max: u32) -> Result<u32, DrawError> {
        dispatch!(self, generator => generator.up_to_unbiased(max))
    }

    #[cold]
    fn up_to_wide(&mut self, max: u64) -> Result<u64, DrawError> {
        dispatch!(self, generator => generator.up_to_wide(max))
    }

    fn fill_words(&mut self, words: &mut [u32]) {
        dispatch!(self, generator => generator.fill_words(words))
    }

    #[inline]
    fn shuffle<T>(&mut self, items: &mut [T]) -> Result<(), DrawError> {
        dispatch!(self, generator => generator.shuffle(items))
    }

    // Only Python has a way of its own, and without it one copy of the code serves all.
    #[cfg(feature = "python")]
    fn sample<'a, T>(
        &mut self,
        items: &'a mut [T],
        count: usize,
    ) -> Result<&'a mut [T], DrawError> {
        dispatch!(self, generator => generator.sample(items, count))
    }
}
