//! Canonical JSON (RFC 8785), in which equal values have equal text.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use crate::number::{MAX_SAFE_INTEGER, write_number};
use crate::sorted_sets::SortedSets;

/// A JSON value as canonical text: numbers are f64, −0 is 0, and keys are sorted.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Json(String);

impl Json {
    /// Reads JSON text. A repeated key, a lone surrogate or a number beyond f64 is an error.
    pub fn parse(text: &str) -> Result<Self, serde_json::Error> {
        if is_plainly_canonical(text) {
            Ok(Self(text.to_owned()))
        } else {
            serde_json::from_str(text)
        }
    }

    /// The JSON of `value`.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, serde_json::Error> {
        Self::parse(&write(value)?)
    }

    /// The JSON string that holds `text`.
    pub fn text(text: &str) -> Self {
        // serde_json escapes exactly what RFC 8785 does, and cannot fail on a string.
        Self(serde_json::to_string(text).unwrap_or_default())
    }

    /// Reads the value as a Rust type.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        read(&self.0)
    }

    /// The canonical text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text, cut short enough for a message.
    pub fn brief(&self) -> String {
        match self.0.char_indices().nth(80) {
            Some((end, _)) => format!("{}…", &self.0[..end]),
            None => self.0.clone(),
        }
    }

    pub(crate) fn raw(&self) -> Result<&RawValue, serde_json::Error> {
        serde_json::from_str(&self.0)
    }

    pub(crate) fn into_string(self) -> String {
        self.0
    }

    pub(crate) fn null() -> Self {
        Self("null".to_owned())
    }

    pub(crate) fn is_null(&self) -> bool {
        self.0 == "null"
    }

    /// The value, if it is a whole number that JavaScript holds exactly.
    pub(crate) fn whole(&self) -> Option<i64> {
        self.0.parse().ok().filter(|number| (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(number))
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.raw().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut text = String::new();
        CanonicalWriter(&mut text).deserialize(deserializer)?;
        Ok(Self(text))
    }
}

/// Writes while it reads, since a tree of values would take a hundred times the input's memory.
struct CanonicalWriter<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for CanonicalWriter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for CanonicalWriter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.push_str("null");
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.0.push_str(if value { "true" } else { "false" });
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        write_number(self.0, value).map_err(|_| E::custom("number out of range"))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.0.push_str(&Json::text(value).0);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.0.push('[');
        while items.next_element_seed(CanonicalWriter(self.0))?.is_some() {
            self.0.push(',');
        }
        close(self.0, ']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        // A heap, since the slice sorts would add kilobytes to every WebAssembly module.
        let mut entries = BinaryHeap::new();
        while let Some(key) = map.next_key::<String>()? {
            if HAS_TEXT_NUMBERS && key == NUMBER_KEY {
                return self
                    .visit_f64(map.next_value::<String>()?.parse().map_err(de::Error::custom)?);
            }
            entries.push(Entry { key, value: map.next_value()? });
        }
        let entries = entries.into_sorted_vec();
        if let Some(pair) = entries.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(repeated_key(&pair[0].key));
        }
        self.0.push('{');
        for Entry { key, value } in entries {
            self.0.push_str(&Json::text(&key).0);
            self.0.push(':');
            self.0.push_str(&value.0);
            self.0.push(',');
        }
        close(self.0, '}');
        Ok(())
    }
}

/// Whether any crate has turned on serde_json's `arbitrary_precision`, which keeps numbers as text. They
/// then come as maps with this one key.
const HAS_TEXT_NUMBERS: bool = std::mem::needs_drop::<Number>();
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// Writes one of a game's own types. The text is not canonical, so a 64-bit number keeps every digit.
pub(crate) fn write(value: &(impl Serialize + ?Sized)) -> Result<String, serde_json::Error> {
    serde_json::to_string(&SortedSets(value))
}

/// Reads one of a game's own types.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    /// A tagged or flattened type takes such a map for no float. A `Value` gives it one, if serde_json wrote it.
    fn rewrite_floats(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(rewrite_floats),
            Value::Object(fields) => fields.values_mut().for_each(rewrite_floats),
            _ if value.is_f64() => *value = value.as_f64().into(),
            _ => {}
        }
    }
    if !HAS_TEXT_NUMBERS {
        return serde_json::from_str(text);
    }
    let mut value = serde_json::from_str(text)?;
    rewrite_floats(&mut value);
    serde_json::from_value(value)
}

/// An object's entry, ordered by the UTF-16 code units of its key.
#[derive(Eq)]
struct Entry {
    key: String,
    value: Json,
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        // UTF-8 has the same order, except that U+E000 to U+FFFF must follow the surrogate pairs.
        let rank = |byte: u8| if matches!(byte, 0xEE | 0xEF) { byte + 0x10 } else { byte };
        self.key.bytes().map(rank).cmp(other.key.bytes().map(rank))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// More digits than this could pass 2⁵³.
pub(crate) const MOST_DIGITS: usize = 15;

/// Spots the usual actions, a plain string or a small count, which then need no parser.
fn is_plainly_canonical(text: &str) -> bool {
    match text.as_bytes() {
        [b'"', .., b'"'] => is_plain(&text[1..text.len() - 1]),
        [b'0'] => true,
        [b'1'..=b'9', rest @ ..] => {
            text.len() <= MOST_DIGITS && rest.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Whether JSON writes `string` between its quotes with no escape.
pub(crate) fn is_plain(string: &str) -> bool {
    string.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\')
}

pub(crate) fn repeated_key<E: de::Error>(key: &str) -> E {
    E::custom(format_args!("the key {} occurs twice", Json::text(key).brief()))
}

pub(crate) fn close(text: &mut String, bracket: char) {
    if text.ends_with(',') {
        text.pop();
    }
    text.push(bracket);
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_are_sorted_by_utf16_code_units() {
        let sorted = "{\"\":0,\"a\":0,\"\u{d7ff}\":0,\"\u{10000}\":0,\"\u{10ffff}\":0,\"\u{e000}\":0,\"\u{ffff}\":0}";
        let by_code_points: serde_json::Value = serde_json::from_str(sorted).unwrap();
        assert_eq!(super::Json::of(&by_code_points).unwrap().as_str(), sorted);
    }

    #[test]
    fn text_that_skips_the_parser_is_what_the_parser_gives() {
        let numbers =
            ["0", "00", "07", "7", "7.0", "7e0", "-0", "999999999999999", "9007199254740993"];
        let strings = ["\"", "\"\"", "\"é\"", "\"a\"b\"", "\"\\u0041\"", "\"\n\"", ""];
        for text in numbers.into_iter().chain(strings) {
            assert_eq!(super::Json::parse(text).ok(), serde_json::from_str(text).ok(), "{text}");
        }
    }
}
