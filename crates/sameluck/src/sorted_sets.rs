//! Writes each hash set in a value with its items in order.
//!
//! serde shows a set as a list, in an order that changes from run to run. Two equal states would
//! then have different digests, although the rules never saw that order.

use std::collections::BinaryHeap;

use serde::ser::{self, Serialize, Serializer};

/// A value, a serializer or a part of one, which passes on all but the order of sets.
pub(crate) struct SortedSets<T>(pub T);

impl<T: Serialize + ?Sized> Serialize for SortedSets<&T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(SortedSets(serializer))
    }
}

fn is_hash_set(type_name: &str) -> bool {
    type_name.split('<').next().is_some_and(|path| path.ends_with("HashSet"))
}

/// The indices of `texts`, in the order of the texts.
fn order_of(texts: Vec<String>) -> impl Iterator<Item = usize> {
    // A heap, since the slice sorts would add kilobytes to a WebAssembly module.
    let heap = BinaryHeap::from_iter(texts.into_iter().zip(0..));
    heap.into_sorted_vec().into_iter().map(|(_, index)| index)
}

type Name = &'static str;

macro_rules! pass_on_values {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        #[inline]
        fn $method(self, $($argument: $kind),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
}

macro_rules! pass_on_containers {
    ($($method:ident($($argument:ident: $kind:ty),*) -> $parts:ident)*) => {$(
        type $parts = SortedSets<S::$parts>;

        #[inline]
        fn $method(self, $($argument: $kind),*) -> Result<Self::$parts, S::Error> {
            self.0.$method($($argument),*).map(SortedSets)
        }
    )*};
}

impl<S: Serializer> Serializer for SortedSets<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    pass_on_values! {
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32)
        serialize_i64(value: i64) serialize_i128(value: i128)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32)
        serialize_u64(value: u64) serialize_u128(value: u128)
        serialize_f32(value: f32) serialize_f64(value: f64) serialize_bool(value: bool)
        serialize_char(value: char) serialize_str(value: &str) serialize_bytes(value: &[u8])
        serialize_none() serialize_unit() serialize_unit_struct(name: Name)
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }

    pass_on_containers! {
        serialize_seq(length: Option<usize>) -> SerializeSeq
        serialize_tuple(length: usize) -> SerializeTuple
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant
        serialize_map(length: Option<usize>) -> SerializeMap
        serialize_struct(name: Name, length: usize) -> SerializeStruct
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_some(&SortedSets(value))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_struct(name, &SortedSets(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_variant(name, index, variant, &SortedSets(value))
    }

    fn collect_seq<I>(self, items: I) -> Result<S::Ok, S::Error>
    where
        I: IntoIterator<Item: Serialize>,
    {
        use ser::SerializeSeq;

        let mut list = self.serialize_seq(None)?;
        // A slice's iterator is too small to be a set's, so a `Vec` costs no code or time here.
        let may_be_set = const { size_of::<I::IntoIter>() > size_of::<&[u8]>() };
        if may_be_set && is_hash_set(std::any::type_name::<I>()) {
            let items = Vec::from_iter(items);
            let text_of = |item| serde_json::to_string(&SortedSets(item)).unwrap_or_default();
            for index in order_of(items.iter().map(text_of).collect()) {
                list.serialize_element(&items[index])?;
            }
        } else {
            for item in items {
                list.serialize_element(&item)?;
            }
        }
        list.end()
    }
}

macro_rules! pass_on_parts {
    ($($parts:ident { $($method:ident($($name:ident)?))* })*) => {$(
        impl<S: ser::$parts> ser::$parts for SortedSets<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<(), S::Error> {
                    self.0.$method($($name,)? &SortedSets(value))
                }
            )*

            #[inline]
            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

pass_on_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
