//! Splits a replay's JSON into its fields. The two long lists get readers of their own.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::actions::{ActionLog, FEW_ACTIONS, Run, push_run};
use crate::Json;
use crate::json::repeated_key;

#[derive(Default)]
pub(super) struct Fields {
    pub actions: Option<ActionLog>,
    pub repeats: Option<Vec<Count>>,
    pub others: BTreeMap<String, Json>,
}

/// serde_json's message, with its two names for a lone surrogate replaced by a plain one.
pub(super) fn describe(error: &serde_json::Error) -> String {
    ["lone leading surrogate in hex escape", "unexpected end of hex escape"]
        .iter()
        .fold(error.to_string(), |message, name| message.replace(name, "a lone surrogate"))
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a replay, which is an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut repeats = None;
        while let Some(key) = map.next_key::<String>()? {
            let is_repeated = match key.as_str() {
                "actions" => self.actions.replace(map.next_value::<ActionList>()?.0).is_some(),
                "repeats" => repeats.replace(map.next_value::<Option<Counts>>()?).is_some(),
                _ => self.others.insert(key.clone(), map.next_value()?).is_some(),
            };
            if is_repeated {
                return Err(repeated_key(&key));
            }
        }
        self.repeats = repeats.flatten().map(|counts| counts.0);
        Ok(self)
    }
}

#[derive(Default)]
struct ActionList(ActionLog);

impl<'de> Deserialize<'de> for ActionList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for ActionList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list as \"actions\"")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        let ActionLog { table, runs } = &mut self.0;
        let mut first_few = Vec::new();
        let mut others = HashMap::new();
        while let Some(text) = items.next_element::<&RawValue>()?.map(RawValue::get) {
            let known = first_few
                .iter()
                .position(|&known| known == text)
                .or_else(|| others.get(text).copied());
            let index = known.unwrap_or(table.len());
            if known.is_none() {
                table.push(Json::parse(text).map_err(|error| {
                    let message = describe(&error);
                    let fault = message.split(" at line ").next().unwrap_or_default();
                    de::Error::custom(format_args!("{fault} in actions[{}]", runs.len()))
                })?);
                if index < FEW_ACTIONS {
                    first_few.push(text);
                } else {
                    others.insert(text, index);
                }
            }
            push_run(runs, Run { action: index as u32, count: 1 });
        }
        Ok(self)
    }
}

#[derive(Default)]
struct Counts(Vec<Count>);

impl<'de> Deserialize<'de> for Counts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Counts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list as \"repeats\"")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(count) = items.next_element()? {
            self.0.push(count);
        }
        Ok(self)
    }
}

/// An entry of `repeats`. A huge one saturates, and is then over the limit on steps.
pub(super) struct Count(pub u64);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Count(0))
    }
}

impl Visitor<'_> for Count {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number of at least 1 in \"repeats\"")
    }

    fn visit_u64<E: de::Error>(self, count: u64) -> Result<Self, E> {
        if count == 0 {
            Err(E::invalid_value(de::Unexpected::Unsigned(0), &self))
        } else {
            Ok(Self(count))
        }
    }

    fn visit_f64<E: de::Error>(self, count: f64) -> Result<Self, E> {
        if count >= 1.0 && count.fract() == 0.0 {
            Ok(Self(count as u64))
        } else {
            Err(E::invalid_value(de::Unexpected::Float(count), &self))
        }
    }
}
