//! Writes any Rust value as JSON that tells it from every other, and notes what plain JSON would lose.

use std::fmt::{Display, Write};

use serde::{Serialize, Serializer, ser};

use super::Unsaved;
use crate::Json;
use crate::json::close;
use crate::number::MAX_SAFE_INTEGER;

type Written = Result<(), serde_json::Error>;
type Name = &'static str;

impl Json {
    /// JSON that tells `value` from any other, where [`of`](Self::of) would fail or round: whole numbers
    /// beyond 2⁵³, floats that are not finite and a map's keys become text. It cannot be read back.
    pub fn portrait(value: &(impl Serialize + ?Sized)) -> Result<Self, serde_json::Error> {
        Self::parse(&Portrait::of("", value)?.text)
    }
}

#[derive(Default)]
pub(crate) struct Portrait {
    pub text: String,
    /// The first value that would come back as another, or else the first that would not load.
    pub loss: Option<Unsaved>,
    /// Of the value that is being written.
    path: String,
    is_in_some: bool,
}

impl Portrait {
    /// `root` begins the path of a loss. Only the value's own `Serialize` can fail.
    pub fn of(root: &str, value: &(impl Serialize + ?Sized)) -> Result<Self, serde_json::Error> {
        let mut portrait = Self { path: root.to_owned(), ..Self::default() };
        value.serialize(&mut portrait).map(|()| portrait)
    }

    fn put(&mut self, value: &dyn Display) -> Written {
        _ = write!(self.text, "{value}");
        Ok(())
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
        }
        self.loss.get_or_insert(Unsaved::Unloadable {
            path: self.path.clone(),
            number: name.to_owned(),
        });
        self.put(&Json::text(name))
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
            self.loss = Some(Unsaved::Value { path: self.path.clone(), value });
        }
    }

    fn open(
        &mut self,
        variant: Option<Name>,
        brackets: &'static str,
    ) -> Result<Parts<'_>, serde_json::Error> {
        let outer_path = self.path.len();
        if let Some(variant) = variant {
            _ = write!(self.text, "{{{}:", Json::text(variant));
            _ = write!(self.path, ".{variant}");
        }
        self.text.push_str(brackets.get(..1).unwrap_or_default());
        let (is_variant, key) = (variant.is_some(), String::new());
        Ok(Parts {
            portrait: self,
            closing: brackets.chars().nth(1),
            is_variant,
            outer_path,
            index: 0,
            key,
        })
    }
}

pub(crate) struct Parts<'a> {
    portrait: &'a mut Portrait,
    closing: Option<char>,
    is_variant: bool,
    outer_path: usize,
    index: usize,
    key: String,
}

impl Parts<'_> {
    fn part(&mut self, value: &(impl Serialize + ?Sized), name: &dyn Display) -> Written {
        let length = self.portrait.path.len();
        _ = write!(self.portrait.path, "{name}");
        self.portrait.is_in_some = false;
        value.serialize(&mut *self.portrait)?;
        self.portrait.path.truncate(length);
        self.portrait.put(&',')
    }

    fn finish(self) -> Written {
        for bracket in self.closing.into_iter().chain(self.is_variant.then_some('}')) {
            close(&mut self.portrait.text, bracket);
        }
        self.portrait.path.truncate(self.outer_path);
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
            if value.is_finite() { self.put(&serde_json::to_string(&value)?) } else { self.not_finite(value.into()) }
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
        self.put(&Json::text(text))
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
            self.portrait.put(&format_args!("{}:", Json::text(name)))?;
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
            self.key = Portrait::of("", key)?.text;
            if self.key.starts_with(['[', '{', 'n']) {
                self.portrait.lose(format!("a map with the key {} (in JSON a key must be a string)", self.key));
            }
            match self.key.starts_with('"') {
                true => self.portrait.put(&format_args!("{}:", self.key)),
                false => self.portrait.put(&format_args!("{}:", Json::text(&self.key))),
            }
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
            let key = std::mem::take(&mut self.key);
            self.part(value, &format_args!("[{key}]"))
        }
    }
}
