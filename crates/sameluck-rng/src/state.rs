use core::fmt;

use crate::{AnyGenerator, Arduino, Kind, Mulberry32, Sfc32};

pub(crate) const MAX_WORDS: usize = if cfg!(feature = "python") {
    625
} else if cfg!(feature = "seedrandom") {
    258
} else {
    10
};

/// A generator's position. As JSON it is `{"generator": "sfc32", "state": [a, b, c, d]}`.
///
/// mulberry32 and arduino have one word. chacha20 has its key's eight little-endian words, the
/// block's number and how many of that block's 16 words are used. The manual lists the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State {
    kind: Kind,
    words: [u32; MAX_WORDS],
    length: usize,
}

/// Why a state makes no generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateError {
    /// No generator of this kind has these words.
    Damaged(Kind),
    /// The state is another generator's.
    WrongKind {
        /// The generator that was asked for.
        expected: Kind,
        /// The generator that the state belongs to.
        found: Kind,
    },
}

impl fmt::Display for StateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match *self {
            Self::Damaged(kind) => kind,
            Self::WrongKind { expected, found } => {
                return write!(
                    f,
                    "expected a state of {}, not of {}",
                    expected.name(),
                    found.name()
                );
            }
        };
        let expected = match kind {
            Kind::Sfc32 => "4 words",
            Kind::Mulberry32 | Kind::Arduino => "1 word",
            #[cfg(feature = "chacha20")]
            Kind::ChaCha20 => "10 words, the last below 16",
            #[cfg(feature = "seedrandom")]
            Kind::Seedrandom => "0 to 255 in any order, and 2 more bytes",
            #[cfg(feature = "alea")]
            Kind::Alea => "4 words that are not stuck, the last below 2091639",
            #[cfg(feature = "python")]
            Kind::Python => "624 words that are not all 0, and one up to 624",
            #[cfg(feature = "java")]
            Kind::Java => "2 words of 24 bits",
        };
        write!(f, "damaged {} state: expected {expected}", kind.name())
    }
}

impl core::error::Error for StateError {}

impl State {
    fn new(kind: Kind, source: impl IntoIterator<Item = u32>) -> Self {
        let mut words = [0; MAX_WORDS];
        let length = words.iter_mut().zip(source).map(|(slot, word)| *slot = word).count();
        Self { kind, words, length }
    }

    /// Which generator.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The words of the state.
    pub fn words(&self) -> &[u32] {
        &self.words[..self.length]
    }
}

/// Keeps a key out of logs.
impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("kind", &self.kind).finish_non_exhaustive()
    }
}

impl AnyGenerator {
    /// The position, to be saved.
    pub fn state(&self) -> State {
        match self {
            Self::Sfc32(sfc32) => State::new(Kind::Sfc32, sfc32.words),
            Self::Mulberry32(mulberry32) => State::new(Kind::Mulberry32, [mulberry32.counter]),
            Self::Arduino(arduino) => State::new(Kind::Arduino, [arduino.x as u32]),
            #[cfg(feature = "chacha20")]
            Self::ChaCha20(chacha) => State::new(
                Kind::ChaCha20,
                chacha.key.into_iter().chain([chacha.block_number, chacha.words_used as u32]),
            ),
            #[cfg(feature = "seedrandom")]
            Self::Seedrandom(seedrandom) => State::new(Kind::Seedrandom, seedrandom.saved()),
            #[cfg(feature = "alea")]
            Self::Alea(alea) => State::new(Kind::Alea, alea.saved()),
            #[cfg(feature = "python")]
            Self::Python(python) => State::new(Kind::Python, python.twister.saved()),
            #[cfg(feature = "java")]
            Self::Java(java) => State::new(Kind::Java, java.saved()),
        }
    }

    /// The generator at a saved position.
    pub fn from_state(kind: Kind, words: &[u32]) -> Result<Self, StateError> {
        let damaged = StateError::Damaged(kind);
        Ok(match (kind, words) {
            (Kind::Sfc32, &[a, b, c, d]) => Self::Sfc32(Sfc32::new([a, b, c, d])),
            (Kind::Mulberry32, &[counter]) => Self::Mulberry32(Mulberry32::new(counter)),
            (Kind::Arduino, &[x]) => Self::Arduino(Arduino { x: x as i32 }),
            #[cfg(feature = "chacha20")]
            (Kind::ChaCha20, &[a, b, c, d, e, f, g, h, block_number, used @ 0..16]) => {
                Self::ChaCha20(crate::ChaCha20::at(
                    [a, b, c, d, e, f, g, h],
                    block_number,
                    used as usize,
                ))
            }
            #[cfg(feature = "seedrandom")]
            (Kind::Seedrandom, _) => {
                Self::Seedrandom(crate::Seedrandom::restored(words).ok_or(damaged)?)
            }
            #[cfg(feature = "alea")]
            (Kind::Alea, _) => Self::Alea(crate::Alea::restored(words).ok_or(damaged)?),
            #[cfg(feature = "python")]
            (Kind::Python, _) => Self::Python(crate::Python {
                twister: crate::twister::Twister::restored(words).ok_or(damaged)?,
            }),
            #[cfg(feature = "java")]
            (Kind::Java, _) => Self::Java(crate::Java::restored(words).ok_or(damaged)?),
            _ => return Err(damaged),
        })
    }
}

macro_rules! impl_state {
    ($type:ident) => {
        impl crate::$type {
            /// The position, to be saved.
            pub fn state(&self) -> State {
                AnyGenerator::from(self.clone()).state()
            }

            /// The generator at a saved position, given the [`State::words`].
            pub fn from_state(words: &[u32]) -> Result<Self, StateError> {
                AnyGenerator::from_state(Kind::$type, words)?.try_into()
            }
        }

        impl From<crate::$type> for AnyGenerator {
            fn from(generator: crate::$type) -> Self {
                Self::$type(generator)
            }
        }

        impl TryFrom<AnyGenerator> for crate::$type {
            type Error = StateError;

            fn try_from(any: AnyGenerator) -> Result<Self, StateError> {
                match any {
                    AnyGenerator::$type(generator) => Ok(generator),
                    other => Err(StateError::WrongKind {
                        expected: Kind::$type,
                        found: other.state().kind,
                    }),
                }
            }
        }
    };
}

impl_state!(Sfc32);
impl_state!(Mulberry32);
impl_state!(Arduino);
#[cfg(feature = "chacha20")]
impl_state!(ChaCha20);
#[cfg(feature = "seedrandom")]
impl_state!(Seedrandom);
#[cfg(feature = "alea")]
impl_state!(Alea);
#[cfg(feature = "python")]
impl_state!(Python);
#[cfg(feature = "java")]
impl_state!(Java);
