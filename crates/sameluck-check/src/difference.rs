//! Finds the first field in which two JSON values differ.

use std::collections::BTreeSet;

use sameluck::Json;
use serde::Serialize;
use serde_json::Value;

const VALUE_CHARACTERS: usize = 80;

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: String,
    pub values: [String; 2],
}

/// Compares JSON texts, in which keys may come in any order.
pub fn in_texts(root: &str, first: &str, second: &str) -> Option<Difference> {
    if first == second {
        return None;
    }
    match (serde_json::from_str(first), serde_json::from_str(second)) {
        (Ok(first), Ok(second)) => in_values(root.to_owned(), Some(&first), Some(&second)),
        _ => Some(Difference { path: root.to_owned(), values: [brief(first), brief(second)] }),
    }
}

pub fn between<T: Serialize + PartialEq + ?Sized>(
    root: &str,
    first: &T,
    second: &T,
) -> Option<Difference> {
    let text = |value| serde_json::to_string(value).unwrap_or_default();
    if first == second { None } else { in_texts(root, &text(first), &text(second)) }
}

fn in_values(path: String, first: Option<&Value>, second: Option<&Value>) -> Option<Difference> {
    match (first, second) {
        _ if first == second => None,
        (Some(Value::Object(first)), Some(Value::Object(second))) => {
            let keys: BTreeSet<_> = first.keys().chain(second.keys()).collect();
            keys.into_iter()
                .find_map(|key| in_values(field(&path, key), first.get(key), second.get(key)))
        }
        (Some(Value::Array(first)), Some(Value::Array(second))) => {
            (0..first.len().max(second.len())).find_map(|index| {
                in_values(format!("{path}[{index}]"), first.get(index), second.get(index))
            })
        }
        // 1 and 1.0, or 0 and −0. Two whole numbers are compared with every digit.
        (Some(Value::Number(first)), Some(Value::Number(second)))
            if (first.is_f64() || second.is_f64()) && first.as_f64() == second.as_f64() =>
        {
            None
        }
        _ => {
            let describe = |value: Option<&Value>| {
                value.map_or("absent".to_owned(), |value| brief(&value.to_string()))
            };
            Some(Difference { path, values: [describe(first), describe(second)] })
        }
    }
}

/// The path of a field, as JavaScript would write it.
pub fn field(parent: &str, key: &str) -> String {
    let is_name = key.starts_with(|first: char| !first.is_ascii_digit())
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$".contains(letter));
    // A portrait keeps a Map's entries under the calls that reach them.
    let is_call = ["get(", "keys()", "values()"].iter().any(|call| key.starts_with(call));
    if is_name || is_call {
        format!("{parent}.{key}")
    } else {
        format!("{parent}[{}]", Json::text(key))
    }
}

/// The path that a JSON pointer stands for, below `root`.
pub fn path_of_pointer(root: &str, pointer: &str) -> String {
    pointer.split('/').skip(1).fold(root.to_owned(), |path, key| {
        if key.parse::<usize>().is_ok() {
            format!("{path}[{key}]")
        } else {
            field(&path, &key.replace("~1", "/").replace("~0", "~"))
        }
    })
}

/// Calls `visit` with each value that has no parts, and its path. Lists' indices are left out, so
/// that the cards of a hand are one field.
pub fn for_each_leaf(path: &str, value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| for_each_leaf(&field(path, key), value, visit))
        }
        Value::Array(items) => {
            let path = format!("{path}[]");
            items.iter().for_each(|item| for_each_leaf(&path, item, visit))
        }
        _ => visit(path, value),
    }
}

pub fn brief(text: &str) -> String {
    match text.char_indices().nth(VALUE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(first: &str, second: &str) -> Option<String> {
        in_texts("state", first, second)
            .map(|Difference { path, values: [a, b] }| format!("{path} {a} {b}"))
    }

    #[test]
    fn names_the_field_and_both_values() {
        assert_eq!(
            describe(r#"{"a":[1,{"b":2}]}"#, r#"{"a":[1,{"b":3}]}"#).unwrap(),
            "state.a[1].b 2 3"
        );
        assert_eq!(
            describe(r#"{"a b":[]}"#, r#"{"a b":[null]}"#).unwrap(),
            r#"state["a b"][0] absent null"#
        );
        assert_eq!(
            describe("18446744073709551615", "18446744073709551614").unwrap(),
            "state 18446744073709551615 18446744073709551614"
        );
    }

    #[test]
    fn ignores_the_order_of_keys_and_the_spelling_of_numbers() {
        assert_eq!(describe(r#"{"a":1.0,"b":-0.0}"#, r#"{"b":0,"a":1}"#), None);
    }
}
