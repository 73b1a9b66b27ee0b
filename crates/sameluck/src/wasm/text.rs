//! Reads and writes the module's messages as text. serde would compile a parser and a printer
//! for each type in them, which would be a third of a small module.

use std::fmt::{Display, Write};

use crate::Json;

/// The text of one value in a request. Hosts send valid JSON, so this only finds where values end.
#[derive(Clone, Copy)]
pub(super) struct Part<'a>(pub &'a str);

impl<'a> Part<'a> {
    /// The value, unless it is `null`.
    pub fn given(self) -> Option<Self> {
        (self.0 != "null").then_some(self)
    }

    pub fn whole(self) -> Option<u32> {
        self.0.parse::<i64>().ok()?.try_into().ok()
    }

    pub fn string(self) -> Option<String> {
        serde_json::from_str(self.0).ok()
    }

    pub fn json(self) -> Option<Json> {
        Json::parse(self.0).ok()
    }

    /// An array's items, or an object's keys and values in turn. Other values have none.
    pub fn items(self) -> Items<'a> {
        Items(match self.0.as_bytes() {
            [b'[' | b'{', inside @ .., _] => {
                self.0.get(1..1 + inside.len()).unwrap_or_default().trim_ascii()
            }
            _ => "",
        })
    }

    pub fn wholes(self) -> Option<Vec<u32>> {
        let mut numbers = Vec::new();
        for item in self.items() {
            numbers.push(item.whole()?);
        }
        Some(numbers)
    }

    /// An object's values for these keys, with `null` for a missing one.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut values = [Self("null"); N];
        self.find_fields(&keys, &mut values);
        values
    }

    fn find_fields(self, keys: &[&str], values: &mut [Self]) {
        let mut items = self.items();
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            let key = key.0.get(1..key.0.len().saturating_sub(1));
            if let Some(index) = keys.iter().position(|&wanted| Some(wanted) == key) {
                values[index] = value;
            }
        }
    }

    /// Calls `read` with each key and value of an object, until one fails.
    pub fn each_entry(self, read: &mut dyn FnMut(&str, Self) -> Option<()>) -> Option<()> {
        let mut items = self.items();
        while let Some(key) = items.next() {
            read(&key.string()?, items.next()?)?;
        }
        Some(())
    }
}

pub(super) struct Items<'a>(&'a str);

impl<'a> Iterator for Items<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        let bytes = self.0.as_bytes();
        let mut end = 0;
        let mut depth = 0;
        let mut in_string = false;
        while let Some(byte) = bytes.get(end) {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => end += 1,
                _ if in_string => {}
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                b',' | b':' if depth == 0 => break,
                _ => {}
            }
            end += 1;
        }
        let item = self.0.get(..end).filter(|item| !item.is_empty())?;
        self.0 = self.0.get(end + 1..).unwrap_or_default();
        Some(Part(item.trim_ascii()))
    }
}

/// An array of items that display as JSON.
pub(super) fn array(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut list = List::default();
    for item in items {
        list.push(&item);
    }
    list.into_array()
}

/// An object of values that display as JSON.
pub(super) fn object<'a>(entries: impl Iterator<Item = (&'a str, impl Display)>) -> String {
    let mut list = List::default();
    for (key, value) in entries {
        list.push_entry(key, &value);
    }
    list.into_object()
}

/// The inside of an array or an object.
#[derive(Default)]
pub(super) struct List(String);

impl List {
    pub fn push(&mut self, item: &dyn Display) {
        let comma = if self.0.is_empty() { "" } else { "," };
        write!(self.0, "{comma}{item}").unwrap_or_default();
    }

    pub fn push_entry(&mut self, key: &str, value: &dyn Display) {
        self.push(&format_args!("{}:{value}", Json::text(key)));
    }

    pub fn into_array(self) -> String {
        format!("[{}]", self.0)
    }

    pub fn into_object(self) -> String {
        format!("{{{}}}", self.0)
    }
}

pub(super) fn or_null(value: &Option<impl Display>) -> &dyn Display {
    value.as_ref().map_or(&"null", |value| value)
}
