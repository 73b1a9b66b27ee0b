//! Writes any Rust value as JSON that tells it from every other, and notes what plain JSON would lose.

use std::fmt::{Display, Write};

use serde::{Serialize, Serializer, ser};

use super::Unsaved;
use crate::Json;
use crate::json::close;
use crate::number::MAX_SAFE_INTEGER;
use crate::sorted_sets::SortedSets;

type Written = Result<(), serde_json::Error>;
type Name = &'static str;

impl Json {
    /// JSON that tells `value` from any other, where [`of`](Self::of) would fail or round: whole numbers
    /// beyond 2⁵³, floats that are not finite and a map's keys become text. It cannot be read back.
    pub fn portrait(value: &(impl Serialize + ?Sized)) -> Result<Self, serde_json::Error> {
        Self::parse(&text_of(&SortedSets(value))?)
    }
}

/// The first part of `value` that would come back from JSON as another, or else the first that would
/// not load. `root` begins its path.
pub(crate) fn loss_in(root: &str, value: &(impl Serialize + ?Sized)) -> Option<Unsaved> {
    let mut portrait = Portrait::default();
    value.serialize(&mut portrait).ok()?;
    portrait.put_before_path(&root);
    portrait.loss
}

/// Only the value's own `Serialize` can fail.
fn text_of(value: &(impl Serialize + ?Sized)) -> Result<String, serde_json::Error> {
    let mut portrait = Portrait { text: Some(String::new()), ..Portrait::default() };
    value.serialize(&mut portrait).map(|()| portrait.text.unwrap_or_default())
}

/// Exact odds look for a loss in every state, and nearly never find one. So no text is written for
/// that, and a loss gets its path only on the way back out.
#[derive(Default)]
struct Portrait {
    text: Option<String>,
    loss: Option<Unsaved>,
    /// How often `loss` was set, which tells a part whether the loss is inside it.
    losses: u8,
    is_in_some: bool,
}

impl Portrait {
    fn put(&mut self, value: &dyn Display) -> Written {
        if let Some(text) = &mut self.text {
            _ = write!(text, "{value}");
        }
        Ok(())
    }

    fn put_json(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        if let Some(text) = &mut self.text {
            text.push_str(&serde_json::to_string(value)?);
        }
        Ok(())
    }

    fn put_key(&mut self, key: &str) -> Written {
        self.put_json(key)?;
        self.put(&':')
    }

    fn whole(&mut self, digits: &dyn Display, is_safe: bool) -> Written {
        if is_safe { self.put(digits) } else { self.put(&format_args!("\"{digits}\"")) }
    }

    fn not_finite(&mut self, number: f64) -> Written {
        let name = match number {
            f64::INFINITY => "inf",
            f64::NEG_INFINITY => "-inf",
            _ => "NaN",
        };
        if self.is_in_some {
            self.lose(name.to_owned());
        } else if self.loss.is_none() {
            self.set_loss(Unsaved::Unloadable { path: String::new(), number: name.to_owned() });
        }
        self.put_json(name)
    }

    fn null(&mut self, name: &str) -> Written {
        if !self.is_in_some {
            return self.put(&"null");
        }
        self.lose(format!("Some({name})"));
        self.put(&"[null]")
    }

    fn lose(&mut self, value: String) {
        if !matches!(self.loss, Some(Unsaved::Value { .. })) {
            self.set_loss(Unsaved::Value { path: String::new(), value });
        }
    }

    fn set_loss(&mut self, loss: Unsaved) {
        self.loss = Some(loss);
        self.losses += 1;
    }

    fn put_before_path(&mut self, name: &dyn Display) {
        if let Some(Unsaved::Value { path, .. } | Unsaved::Unloadable { path, .. }) = &mut self.loss
        {
            *path = format!("{name}{path}");
        }
    }

    fn open(
        &mut self,
        variant: Option<Name>,
        brackets: &'static str,
    ) -> Result<Parts<'_>, serde_json::Error> {
        if let Some(variant) = variant {
            self.put(&'{')?;
            self.put_key(variant)?;
        }
        self.put(&brackets.get(..1).unwrap_or_default())?;
        Ok(Parts {
            losses_before: self.losses,
            portrait: self,
            closing: brackets.chars().nth(1),
            variant,
            index: 0,
            key: String::new(),
        })
    }
}

struct Parts<'a> {
    portrait: &'a mut Portrait,
    closing: Option<char>,
    variant: Option<Name>,
    losses_before: u8,
    index: usize,
    key: String,
}

impl Parts<'_> {
    fn part(&mut self, value: &(impl Serialize + ?Sized), name: &dyn Display) -> Written {
        let losses_before = self.portrait.losses;
        self.portrait.is_in_some = false;
        value.serialize(&mut *self.portrait)?;
        if self.portrait.losses > losses_before {
            self.portrait.put_before_path(name);
        }
        self.portrait.put(&',')
    }

    fn finish(self) -> Written {
        if let Some(text) = &mut self.portrait.text {
            let brackets = self.closing.into_iter().chain(self.variant.map(|_| '}'));
            brackets.for_each(|bracket| close(text, bracket));
        }
        if let Some(variant) = self.variant.filter(|_| self.portrait.losses > self.losses_before) {
            self.portrait.put_before_path(&format_args!(".{variant}"));
        }
        Ok(())
    }
}

macro_rules! numbers {
    (small: $($small:ident($small_type:ty))*; wide: $($wide:ident($wide_type:ty))*; floats: $($float:ident($float_type:ty))*) => {
        $(fn $small(self, value: $small_type) -> Written { self.put(&value) })*
        $(fn $wide(self, value: $wide_type) -> Written {
            self.whole(&value, value.abs_diff(0) <= MAX_SAFE_INTEGER as _)
        })*
        $(fn $float(self, value: $float_type) -> Written {
            if value.is_finite() { self.put_json(&value) } else { self.not_finite(value.into()) }
        })*
    };
}

macro_rules! has_parts {
    ($($method:ident($($part:ty),*) $brackets:literal)*) => {
        $(fn $method(self, $(_: $part),*) -> Result<Parts<'a>, Self::Error> { self.open(None, $brackets) })*
    };
}

impl<'a> Serializer for &'a mut Portrait {
    type Ok = ();
    type Error = serde_json::Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    numbers! {
        small: serialize_bool(bool) serialize_i8(i8) serialize_i16(i16) serialize_i32(i32)
            serialize_u8(u8) serialize_u16(u16) serialize_u32(u32);
        wide: serialize_i64(i64) serialize_u64(u64) serialize_i128(i128) serialize_u128(u128);
        floats: serialize_f32(f32) serialize_f64(f64)
    }

    has_parts! {
        serialize_seq(Option<usize>) "[]" serialize_tuple(usize) "[]" serialize_tuple_struct(Name, usize) "[]"
        serialize_map(Option<usize>) "{}" serialize_struct(Name, usize) "{}"
    }

    fn serialize_char(self, letter: char) -> Written {
        self.serialize_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Written {
        self.put_json(text)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Written {
        self.null("None")
    }

    fn serialize_unit(self) -> Written {
        self.null("()")
    }

    fn serialize_unit_struct(self, name: Name) -> Written {
        self.null(name)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.is_in_some = true;
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Written {
        let mut parts = self.open(Some(variant), "")?;
        parts.part(value, &"")?;
        parts.finish()
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Parts<'a>, Self::Error> {
        self.open(Some(variant), "[]")
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Parts<'a>, Self::Error> {
        self.open(Some(variant), "{}")
    }
}

macro_rules! parts {
    ($($kind:ident $methods:tt)*) => {$(parts!(@one $kind $methods);)*};
    (@one $kind:ident { $($method:tt)* }) => {
        impl ser::$kind for Parts<'_> {
            type Ok = ();
            type Error = serde_json::Error;

            $($method)*

            fn end(self) -> Written {
                self.finish()
            }
        }
    };
}

macro_rules! by_index {
    ($method:ident) => {
        fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
            self.index += 1;
            self.part(value, &format_args!("[{}]", self.index - 1))
        }
    };
}

macro_rules! by_name {
    () => {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Written {
            self.portrait.put_key(name)?;
            self.part(value, &format_args!(".{name}"))
        }
    };
}

parts! {
    SerializeSeq { by_index!(serialize_element); }
    SerializeTuple { by_index!(serialize_element); }
    SerializeTupleStruct { by_index!(serialize_field); }
    SerializeTupleVariant { by_index!(serialize_field); }
    SerializeStruct { by_name!(); }
    SerializeStructVariant { by_name!(); }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
            self.key = text_of(key)?;
            if self.key.starts_with(['[', '{', 'n']) {
                self.portrait.lose(format!("a map with the key {} (in JSON a key must be a string)", self.key));
            }
            if self.key.starts_with('"') {
                self.portrait.put(&format_args!("{}:", self.key))
            } else {
                self.portrait.put_key(&self.key)
            }
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
            let key = std::mem::take(&mut self.key);
            self.part(value, &format_args!("[{key}]"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    enum Shape {
        Dot(f64),
        Line(f64, Option<f64>),
        Ring { radius: Option<f64> },
        Grid(std::collections::BTreeMap<(u8, u8), u8>),
    }

    #[test]
    fn a_loss_has_its_own_path_whatever_comes_before_and_after() {
        use Shape::*;
        let nan = f64::NAN;
        let grid = || Grid([((1, 2), 3)].into());
        for (shapes, expected) in [
            ([Dot(1.0), Dot(nan), Line(nan, None)], "state[1].Dot"),
            ([Dot(nan), Line(nan, Some(nan)), Dot(1.0)], "state[1].Line[1]"),
            ([Dot(1.0), Ring { radius: Some(nan) }, grid()], "state[1].Ring.radius"),
            ([Dot(nan), Dot(1.0), grid()], "state[2].Grid"),
        ] {
            let Some(Unsaved::Value { path, .. } | Unsaved::Unloadable { path, .. }) =
                loss_in("state", &shapes)
            else {
                panic!("no loss at {expected}")
            };
            assert_eq!(path, expected);
        }
        assert!(loss_in("state", &[Line(1.0, None), Ring { radius: Some(2.0) }]).is_none());
    }

    #[test]
    fn a_portrait_spells_out_what_json_would_lose() {
        let shapes =
            (Shape::Line(f64::NAN, Some(0.5)), Shape::Grid([((1, 2), 3)].into()), u64::MAX);
        assert_eq!(
            Json::portrait(&shapes).unwrap().as_str(),
            r#"[{"Line":["NaN",0.5]},{"Grid":{"[1,2]":3}},"18446744073709551615"]"#
        );
    }
}
