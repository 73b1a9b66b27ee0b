//! A generator is serialised as its [`State`], and a kind or a seeding as its name.

use core::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{AnyGenerator, Kind, Seeding, State, state::MAX_WORDS};

#[derive(Serialize, Deserialize)]
#[serde(rename = "State", deny_unknown_fields, expecting = "a generator's state")]
struct Fields<W> {
    generator: Kind,
    state: W,
}

/// Has room for one word too many, so that the error can name what the generator expects.
struct Words {
    words: [u32; MAX_WORDS + 1],
    length: usize,
}

impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of 32-bit words")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(word) = list.next_element()? {
            if let Some(slot) = self.words.get_mut(self.length) {
                *slot = word;
                self.length += 1;
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self { words: [0; MAX_WORDS + 1], length: 0 })
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Fields { generator: self.kind(), state: self.words() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(AnyGenerator::deserialize(deserializer)?.state())
    }
}

macro_rules! impl_as_state {
    ($type:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.state().serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let Fields { generator, state } = Fields::<Words>::deserialize(deserializer)?;
                let any = AnyGenerator::from_state(generator, &state.words[..state.length]);
                Self::try_from(any.map_err(Error::custom)?).map_err(Error::custom)
            }
        }
    };
}

impl_as_state!(AnyGenerator);
impl_as_state!(crate::Sfc32);
impl_as_state!(crate::Mulberry32);
impl_as_state!(crate::Arduino);
#[cfg(feature = "chacha20")]
impl_as_state!(crate::ChaCha20);
#[cfg(feature = "seedrandom")]
impl_as_state!(crate::Seedrandom);
#[cfg(feature = "alea")]
impl_as_state!(crate::Alea);
#[cfg(feature = "python")]
impl_as_state!(crate::Python);
#[cfg(feature = "java")]
impl_as_state!(crate::Java);

struct ByName<T: 'static> {
    all: &'static [T],
    name: fn(T) -> &'static str,
}

impl<T: Copy> Visitor<'_> for ByName<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.iter().enumerate().try_for_each(|(index, &variant)| {
            write!(f, "{}{}", if index == 0 { "one of " } else { ", " }, (self.name)(variant))
        })
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        let found = self.all.iter().copied().find(|&variant| (self.name)(variant) == name);
        found.ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(name), &self))
    }
}

macro_rules! impl_as_name {
    ($type:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(ByName { all: Self::ALL, name: Self::name })
            }
        }
    };
}

impl_as_name!(Kind);
impl_as_name!(Seeding);
