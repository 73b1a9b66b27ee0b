//! A route with its description, and the OpenAPI document of a list of them.

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{self, MethodFilter, MethodRouter};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::http::App;

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub(super) enum Token {
    Unused,
    Optional,
    Required,
}

pub(super) struct Operation {
    pub path: String,
    pub handler: MethodRouter<Arc<App>>,
    name: String,
    method: String,
    body: Option<SchemaOf>,
    token: Token,
    query: &'static [&'static str],
    headers: &'static [&'static str],
    /// Each status, with its schema and meaning.
    answers: Vec<(u16, SchemaOf, &'static str)>,
}

impl Operation {
    pub fn new<T: 'static>(
        method: Method,
        path: &str,
        name: &str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).expect("it is a usual method");
        Self {
            path: path.to_owned(),
            handler: routing::on(filter, handler),
            name: name.to_owned(),
            method: method.as_str().to_lowercase(),
            body: None,
            token: Token::Unused,
            query: &[],
            headers: &[],
            answers: Vec::new(),
        }
    }

    pub fn get<T: 'static>(path: &str, name: &str, handler: impl Handler<T, Arc<App>>) -> Self {
        Self::new(Method::GET, path, name, handler)
    }

    pub fn post<T: 'static>(path: &str, name: &str, handler: impl Handler<T, Arc<App>>) -> Self {
        Self::new(Method::POST, path, name, handler)
    }

    pub fn headers(self, headers: &'static [&'static str]) -> Self {
        Self { headers, ..self }
    }

    pub fn token(self, token: Token) -> Self {
        Self { token, ..self }
    }

    pub fn query(self, query: &'static [&'static str]) -> Self {
        Self { query, ..self }
    }

    pub fn takes<Body: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<Body>), ..self }
    }

    pub fn answers<Body: JsonSchema>(mut self, status: u16, meaning: &'static str) -> Self {
        self.answers.push((status, SchemaGenerator::subschema_for::<Body>, meaning));
        self
    }

    fn describe(&self, schemas: &mut SchemaGenerator) -> Value {
        let parameter = |name: &str, location: &str| {
            let kind = if matches!(name, "run" | "limit") { "integer" } else { "string" };
            json!({"name": name, "in": location, "required": location == "path", "schema": {"type": kind}})
        };
        let in_path =
            self.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<_> = in_path
            .map(|name| parameter(name, "path"))
            .chain(self.query.iter().map(|name| parameter(name, "query")))
            .chain(self.headers.iter().map(|name| parameter(name, "header")))
            .collect();
        let mut operation = json!({
            "operationId": self.name,
            "summary": self.answers[0].2,
            "parameters": parameters,
            "security": match self.token {
                Token::Unused => json!([]),
                Token::Optional => json!([{}, {"token": []}]),
                Token::Required => json!([{"token": []}]),
            },
            "responses": {"default": {
                "description": "A refusal. 429 and 503 carry Retry-After",
                "content": {"application/problem+json": {"schema": schemas.subschema_for::<sameluck_wire::Problem>()}},
            }},
        });
        let mut content =
            |schema: SchemaOf| json!({"application/json": {"schema": schema(schemas)}});
        for &(status, schema, meaning) in &self.answers {
            operation["responses"][status.to_string()] = match status {
                204 => json!({"description": meaning}),
                _ => json!({"description": meaning, "content": content(schema)}),
            };
        }
        if let Some(schema) = self.body {
            operation["requestBody"] = json!({"required": true, "content": content(schema)});
        }
        operation
    }
}

pub(super) fn document(operations: &[Operation]) -> Value {
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {"title": "sameluck", "version": env!("CARGO_PKG_VERSION")},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    });
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut schemas =
        settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    for operation in operations {
        document["paths"][format!("/api{}", operation.path)][&operation.method] =
            operation.describe(&mut schemas);
    }
    document["components"]["schemas"] = schemas.take_definitions(true).into();
    document
}
