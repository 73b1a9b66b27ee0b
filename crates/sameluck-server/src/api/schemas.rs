//! The JSON Schemas of the bodies. The tests hold every response that they get against these.

use serde_json::{Map, Value, json};

pub(super) fn named(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

/// A name that ends in `?` is optional.
fn object(fields: &[(&str, &Value)]) -> Value {
    let properties: Map<_, _> = fields
        .iter()
        .map(|&(name, schema)| (name.trim_end_matches('?').to_owned(), schema.clone()))
        .collect();
    let required: Vec<_> =
        fields.iter().map(|(name, _)| name).filter(|name| !name.ends_with('?')).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn list(items: &Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn all() -> Value {
    let [text, whole, flag, map] =
        &["string", "integer", "boolean", "object"].map(|kind| json!({"type": kind}));
    let any = &json!({});
    let time = &json!({"type": "string", "format": "date-time"});
    let maybe_text = &json!({"type": ["string", "null"]});
    let scores = &json!({"type": ["array", "null"], "items": whole});
    let game = object(&[
        ("id", text),
        ("version", whole),
        ("options", map),
        ("hidden", flag),
        ("ranking", &json!({"enum": ["highest", "lowest"]})),
        ("bots", &list(text)),
        ("sealed?", flag),
    ]);
    let row = object(&[("rank", whole), ("name", text), ("score", whole), ("run", whole)]);
    json!({
        "Games": object(&[("games", &list(&game))]),
        "Replay": object(&[
            ("sameluck", &json!({"enum": [1]})), ("game", text), ("version", whole),
            ("seed", &json!({"type": ["string", "integer"]})), ("options?", map),
            ("generator?", &json!({"type": ["string", "object"]})),
            ("actions", &list(any)), ("repeats?", &list(whole)),
            ("result?", &object(&[("scores", scores)])), ("checkpoints?", &list(&list(any))),
            ("deal?", &object(&[("commitment", text), ("secret", text), ("text?", text)])),
            ("meta?", any),
        ]),
        "Verdict": object(&[
            ("valid", flag), ("finished?", flag), ("scores?", scores), ("steps?", whole),
            ("reason?", text), ("step?", whole), ("message?", text),
        ]),
        "NewPlayer": object(&[("name", text)]),
        "Player": object(&[("token", text)]),
        "Daily": object(&[
            ("date", &json!({"type": "string", "format": "date"})), ("version", whole),
            ("options", map), ("closes_at", time), ("accepts_until", time), ("seed?", text),
            ("dealt?", flag), ("dealing?", &json!({"enum": ["shared", "per-player"]})),
            ("commitment?", maybe_text),
        ]),
        "BoardPage": object(&[("scores", &list(&row)), ("next", maybe_text)]),
        "Accepted": object(&[("score", whole), ("rank", whole), ("best", whole)]),
        "Standing": object(&[("rank", whole), ("best", whole), ("run", whole)]),
        "Joining": object(&[("text?", text)]),
        "Acting": object(&[("step", whole), ("action", any)]),
        "Position": object(&[
            ("step", whole), ("view", any), ("events", &list(any)), ("actions", &list(any)),
            ("scores", scores), ("commitment", text), ("rank?", whole), ("replay?", &named("Replay")),
        ]),
        "Problem": object(&[
            ("title", text), ("status", whole), ("detail", text), ("reason?", text), ("step?", whole),
        ]),
        "OpenApi": map,
    })
}
