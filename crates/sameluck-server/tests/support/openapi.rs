//! Holds responses against the server's own OpenAPI document.

use serde_json::Value;

/// Panics unless the document describes this answer, down to its last key.
pub fn require_described(document: &Value, method: &str, path: &str, status: u16, body: &Value) {
    let matches = |pattern: &str| {
        let wanted = pattern.split('/');
        let given = path.split('/');
        wanted.clone().count() == given.clone().count()
            && wanted.zip(given).all(|(wanted, given)| wanted == given || wanted.starts_with('{'))
    };
    let schema = if status >= 400 {
        &document["components"]["schemas"]["Problem"]
    } else {
        let mut paths = document["paths"].as_object().unwrap().iter();
        let (_, item) = paths.find(|(pattern, _)| matches(pattern)).expect(path);
        &item[method]["responses"][status.to_string()]["content"]["application/json"]["schema"]
    };
    assert!(fits(document, schema, body), "{method} {path} {status}: {body} does not fit {schema}");
}

pub fn fits(document: &Value, schema: &Value, value: &Value) -> bool {
    if let Some(reference) = schema["$ref"].as_str() {
        return fits(document, document.pointer(&reference[1..]).unwrap(), value);
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return choices.iter().any(|choice| fits(document, choice, value));
    }
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_i64() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let kind = if kind == "integer" && schema["type"].to_string().contains("number") {
        "number"
    } else {
        kind
    };
    let offers = |key: &str, wanted: &Value| match &schema[key] {
        Value::Array(offered) => offered.contains(wanted),
        offered => offered.is_null() || offered == wanted,
    };
    let has_fitting_parts = match (value, schema.get("items"), schema.get("properties")) {
        (Value::Array(items), Some(each), _) => items.iter().all(|item| fits(document, each, item)),
        (Value::Object(fields), _, Some(properties)) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            required.all(|key| fields.contains_key(key.as_str().unwrap()))
                && fields.iter().all(|(key, field)| fits(document, &properties[key], field))
        }
        _ => true,
    };
    (schema.is_object() || schema == true)
        && offers("type", &kind.into())
        && offers("enum", value)
        && offers("const", value)
        && has_fitting_parts
}
