//! The crate's tests, in one program so that they link once.

mod bulk;
mod differential;
mod published;
mod ranges;
mod scripts;
mod seeds;
mod statistics;

use serde::de::DeserializeOwned;
use serde_json::Value;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn vectors(name: &str) -> Value {
    let path = format!("{REPOSITORY}/testdata/vectors/{name}.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The items of a list, of which there must be some.
fn items(list: &Value) -> &[Value] {
    let items = list.as_array().unwrap();
    assert!(!items.is_empty());
    items
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}
