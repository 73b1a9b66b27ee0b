//! What a program may rely on, from rustdoc's JSON. A line that goes or changes is a break.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use public_api::tokens::Token;
use serde_json::{Map, Value};

/// An item or a module that has this in its documentation promises nothing.
const UNSTABLE: &str = "**Unstable.**";

/// Nobody can name these on stable Rust.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

pub fn of(files: &[&str]) -> Result<BTreeSet<String>> {
    let mut promises = BTreeSet::new();
    for file in files {
        let mut json: Value = serde_json::from_slice(&std::fs::read(file)?)?;
        let index = json["index"].as_object_mut().context("rustdoc's JSON has no index")?;
        remove_unstable(index);
        let stable = tempfile::NamedTempFile::new()?;
        std::fs::write(&stable, json.to_string())?;
        let api =
            public_api::Builder::from_rustdoc_json(stable.path()).omit_blanket_impls(true).build();
        let api = api.context("this Rust's rustdoc needs another version of `public-api`")?;
        for item in api.items() {
            let signature = without_private_paths(&Vec::from_iter(item.tokens()));
            // Nobody can rely on a struct being a tuple while its only field is private.
            let signature = match signature.contains("pub struct ") {
                true => signature.replace("(_)", ""),
                false => signature,
            };
            let words = || signature.split([' ', ':']);
            let is_promise =
                !signature.contains(" !") && !words().any(|it| UNSTABLE_TRAITS.contains(&it));
            if is_promise {
                let limits = limits_of(&json["index"], item.id().0);
                promises.extend(limits.iter().map(|limit| format!("{signature} {limit}")));
                promises.insert(signature);
            }
        }
    }
    Ok(promises)
}

/// Removes the marked items, their re-exports, and each `impl` of a marked method, which has its name
/// and no documentation of its own.
fn remove_unstable(index: &mut Map<String, Value>) {
    let is_marked = |item: &Value| item["docs"].as_str().is_some_and(|it| it.contains(UNSTABLE));
    let marked = index.values().filter(|item| is_marked(item));
    let (ids, names): (Vec<_>, Vec<_>) =
        marked.map(|it| (it["id"].clone(), it["name"].clone())).unzip();
    index.retain(|_, item| {
        let is_impl = item["docs"].is_null() && item["inner"]["function"].is_object();
        let is_export = ids.contains(&item["inner"]["use"]["id"]);
        !(is_marked(item) || is_export || is_impl && names.contains(&item["name"]))
    });
}

/// An item's own path is the one that users write. Any other is where its type is defined, which
/// may move, so only the crate stays of it.
fn without_private_paths(tokens: &[&Token]) -> String {
    let is_impl = tokens.iter().find(|it| it.text() == "pub" || it.text() == "impl");
    let mut is_own_path = is_impl.is_some_and(|it| it.text() == "pub");
    let (mut text, mut at) = (String::new(), 0);
    while let Some(token) = tokens.get(at) {
        let follows_colons = text.ends_with("::");
        let precedes_colons = tokens.get(at + 1).is_some_and(|it| it.text() == "::");
        is_own_path &= !text.contains("::") || follows_colons || token.text() == "::";
        match token {
            Token::Identifier(_) if follows_colons && precedes_colons && !is_own_path => at += 1,
            Token::Identifier(name) if name == "core" || name == "alloc" => text += "std",
            _ => text += token.text(),
        }
        at += 1;
    }
    text
}

/// Where an addition would be a break: a match or a literal names all the parts, and an `impl` all
/// that are required.
fn limits_of(index: &Value, id: u32) -> Vec<String> {
    let item = &index[id.to_string()];
    let names = |ids: &Value, counts: fn(&Value) -> bool| {
        let parts = ids.as_array().into_iter().flatten().map(|id| &index[id.to_string()]);
        let names = parts.filter(|it| counts(&it["inner"])).filter_map(|it| it["name"].as_str());
        Vec::from_iter(BTreeSet::from_iter(names)).join(", ")
    };
    let inner = &item["inner"];
    if let Some(it) = inner.get("trait") {
        let mut limits = vec![format!("requires only {{{}}}", names(&it["items"], is_required))];
        limits.extend((it["is_dyn_compatible"] == true).then(|| "is dyn compatible".to_owned()));
        return limits;
    }
    let (fields, variant) =
        (&inner["struct"]["kind"]["plain"], &inner["variant"]["kind"]["struct"]);
    let is_exhaustive = !item["attrs"].to_string().contains("non_exhaustive");
    [(&inner["enum"], "variants"), (fields, "fields"), (variant, "fields")]
        .into_iter()
        .filter(|(it, parts)| is_exhaustive && it[format!("has_stripped_{parts}")] == false)
        .map(|(it, parts)| format!("has only {{{}}}", names(&it[parts], |_| true)))
        .collect()
}

fn is_required(inner: &Value) -> bool {
    inner["function"]["has_body"] == false
        || inner.get("assoc_const").is_some_and(|it| it["value"].is_null())
        || inner.get("assoc_type").is_some_and(|it| it["type"].is_null())
}
