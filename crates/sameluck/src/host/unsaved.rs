//! What a live state holds, and its JSON does not.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer, ser};

use crate::Json;

/// A part of the live state that saving and loading would change. A path reads `state.deck[3]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Unsaved {
    /// A value that JSON cannot hold.
    Value {
        /// Where it is.
        path: String,
        /// What it is, such as `NaN` or `a Map`.
        value: String,
    },
    /// One object in two places, which comes back as two objects.
    Shared {
        /// The later place.
        path: String,
        /// The first place.
        other: String,
    },
}

/// The first value in `state` that JSON writes as `null`, although it is something else.
pub(super) fn first_in(state: &impl Serialize) -> Option<Unsaved> {
    let Lost { path, value } = state.serialize(Search::default()).err()?;
    Some(Unsaved::Value { path: format!("state{path}"), value: value? })
}

/// Ends the search. Its path grows on the way out, so a sound state costs no text.
#[derive(Debug)]
struct Lost {
    path: String,
    /// `None` for an error of the type's own, which saving reports.
    value: Option<String>,
}

impl Lost {
    fn value(value: impl fmt::Display) -> Self {
        Self { path: String::new(), value: Some(value.to_string()) }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

impl std::error::Error for Lost {}

impl ser::Error for Lost {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self { path: String::new(), value: None }
    }
}

#[derive(Default)]
struct Search {
    is_in_some: bool,
    variant: Option<&'static str>,
    index: usize,
    key: String,
}

type Searched = Result<(), Lost>;

impl Search {
    fn of_variant(variant: &'static str) -> Result<Self, Lost> {
        Ok(Self { variant: Some(variant), ..Self::default() })
    }

    fn part(&self, value: &(impl Serialize + ?Sized), name: fmt::Arguments) -> Searched {
        value.serialize(Self::default()).map_err(|lost| {
            let variant = self.variant.map(|variant| format!(".{variant}")).unwrap_or_default();
            Lost { path: format!("{variant}{name}{}", lost.path), ..lost }
        })
    }

    fn null(self, name: &str) -> Searched {
        if self.is_in_some { Err(Lost::value(format_args!("Some({name})"))) } else { Ok(()) }
    }
}

macro_rules! always_saved {
    ($($method:ident($($part:ty),*))*) => {
        $(fn $method(self, $(_: $part),*) -> Searched { Ok(()) })*
    };
}

macro_rules! has_parts {
    ($($method:ident($($part:ty),*))*) => {
        $(fn $method(self, $(_: $part),*) -> Result<Self, Lost> { Ok(self) })*
    };
}

type Name = &'static str;

impl Serializer for Search {
    type Ok = ();
    type Error = Lost;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    always_saved! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_unit_variant(Name, u32, Name)
    }

    has_parts! {
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_tuple_struct(Name, usize)
        serialize_map(Option<usize>) serialize_struct(Name, usize)
    }

    fn serialize_f32(self, number: f32) -> Searched {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Searched {
        if number.is_finite() { Ok(()) } else { Err(Lost::value(number)) }
    }

    fn serialize_none(self) -> Searched {
        self.null("None")
    }

    fn serialize_unit(self) -> Searched {
        self.null("()")
    }

    fn serialize_unit_struct(self, name: Name) -> Searched {
        self.null(name)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Searched {
        value.serialize(Self { is_in_some: true, ..self })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Searched {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Searched {
        self.part(value, format_args!(".{variant}"))
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Lost> {
        Self::of_variant(variant)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Lost> {
        Self::of_variant(variant)
    }
}

macro_rules! parts_by_index {
    ($($kind:ident::$method:ident)*) => {$(
        impl ser::$kind for Search {
            type Ok = ();
            type Error = Lost;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Searched {
                self.index += 1;
                self.part(value, format_args!("[{}]", self.index - 1))
            }

            always_saved!(end());
        }
    )*};
}

macro_rules! parts_by_name {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Search {
            type Ok = ();
            type Error = Lost;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Searched {
                self.part(value, format_args!(".{name}"))
            }

            always_saved!(end());
        }
    )*};
}

parts_by_index! {
    SerializeSeq::serialize_element SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field SerializeTupleVariant::serialize_field
}
parts_by_name!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Search {
    type Ok = ();
    type Error = Lost;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Searched {
        self.key = Json::of(key).map(|key| key.brief()).unwrap_or_default();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Searched {
        self.part(value, format_args!("[{}]", self.key))
    }

    always_saved!(end());
}
