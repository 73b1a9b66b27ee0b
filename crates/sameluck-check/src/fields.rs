//! The parts of an action, at any depth, and how to replace one.

use sameluck::Json;
use serde_json::Value;

use crate::difference;

/// The keys whose text says what sort of action an object is.
const TAGS: [&str; 4] = ["/type", "/kind", "/action", "/op"];
const COORDINATES: [&str; 9] = ["x", "y", "z", "dx", "dy", "dz", "row", "col", "column"];
/// Only this many items of a list are fields of their own.
const FIRST_ITEMS: usize = 8;

/// A place in one sort of action. The `amount` of a purchase is another field than that of a bet.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    sort: String,
    /// A JSON pointer. It is empty for the action as a whole.
    pointer: String,
}

pub fn value_of(action: &Json) -> Value {
    action.to().unwrap_or_default()
}

/// Whole numbers become integers, so that they equal those that were read from JSON.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e18 { (value as i64).into() } else { value.into() }
}

/// Where an action says what sort it is, and what it says.
fn tag(action: &Value) -> Option<(&'static str, &str)> {
    let is_tuple = action.as_array().is_some_and(|items| !items.iter().all(Value::is_string));
    let pointers: &[&str] = if is_tuple { &["/0"] } else { &TAGS };
    pointers.iter().find_map(|&pointer| Some((pointer, action.pointer(pointer)?.as_str()?)))
}

pub fn sort_of(action: &Value) -> &str {
    tag(action).map_or("", |(_, sort)| sort)
}

/// The action itself and all that it holds, each container before its parts.
pub fn parts(action: &Value) -> Vec<(Field, &Value)> {
    let tag = tag(action);
    let mut found =
        vec![(Field { sort: sort_of(action).to_owned(), pointer: String::new() }, action)];
    let mut next = 0;
    while let Some((field, value)) = found.get(next) {
        let inner = field.within(value);
        found.extend(inner);
        next += 1;
    }
    // The tag is one field in all sorts, since its values are the sorts.
    for (field, _) in &mut found {
        if tag.is_some_and(|(pointer, _)| pointer == field.pointer) {
            field.sort.clear();
        }
    }
    found
}

impl Field {
    /// The direct parts of `value`, which is what this field holds.
    pub fn within<'a>(&self, value: &'a Value) -> Vec<(Field, &'a Value)> {
        let inner = |key: &str| Field {
            sort: self.sort.clone(),
            pointer: format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1")),
        };
        match value {
            Value::Object(entries) => {
                entries.iter().map(|(key, part)| (inner(key), part)).collect()
            }
            Value::Array(items) => {
                let items = items.iter().take(FIRST_ITEMS).enumerate();
                items.map(|(index, item)| (inner(&index.to_string()), item)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn read<'a>(&self, action: &'a Value) -> Option<&'a Value> {
        let is_tag = tag(action).is_some_and(|(pointer, _)| pointer == self.pointer);
        action.pointer(&self.pointer).filter(|_| is_tag || sort_of(action) == self.sort)
    }

    /// A copy of `action` that has `value` here.
    pub fn write(&self, action: &Value, value: Value) -> Option<Value> {
        let mut copy = action.clone();
        *copy.pointer_mut(&self.pointer)? = value;
        Some(copy)
    }

    fn key(&self) -> &str {
        self.pointer.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_coordinate(&self) -> bool {
        COORDINATES.contains(&self.key())
    }

    /// What the items of one list, or the coordinates of one point, have in common.
    pub fn family(&self) -> Field {
        let is_member = self.is_coordinate() || self.key().parse::<usize>().is_ok();
        let parent = self.pointer.strip_suffix(self.key()).filter(|_| is_member);
        Field { sort: self.sort.clone(), pointer: parent.unwrap_or(&self.pointer).to_owned() }
    }

    /// Such as `action.items[0].amount`.
    pub fn path(&self) -> String {
        difference::path_of_pointer("action", &self.pointer)
    }
}
