//! A route with its description, and the OpenAPI document of a list of them.

use std::sync::Arc;

use axum::handler::Handler;
use axum::routing::{self, MethodRouter};
use serde_json::{Value, json};

use super::schemas::{self, named};
use crate::app::App;

pub(super) enum Token {
    Unused,
    Optional,
    Required,
}

pub(super) struct Operation {
    pub path: &'static str,
    pub handler: MethodRouter<Arc<App>>,
    name: &'static str,
    /// The schema of a POST's body.
    body: Option<&'static str>,
    token: Token,
    query: &'static [&'static str],
    /// Each status, with its schema and meaning.
    answers: Vec<(u16, &'static str, &'static str)>,
}

impl Operation {
    pub fn get<T: 'static>(
        path: &'static str,
        name: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        Self::new(path, name, None, routing::get(handler))
    }

    pub fn post<T: 'static>(
        path: &'static str,
        name: &'static str,
        body: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        Self::new(path, name, Some(body), routing::post(handler))
    }

    fn new(
        path: &'static str,
        name: &'static str,
        body: Option<&'static str>,
        handler: MethodRouter<Arc<App>>,
    ) -> Self {
        Self { path, handler, name, body, token: Token::Unused, query: &[], answers: Vec::new() }
    }

    pub fn token(self, token: Token) -> Self {
        Self { token, ..self }
    }

    pub fn query(self, query: &'static [&'static str]) -> Self {
        Self { query, ..self }
    }

    pub fn answers(mut self, status: u16, schema: &'static str, meaning: &'static str) -> Self {
        self.answers.push((status, schema, meaning));
        self
    }

    fn describe(&self) -> Value {
        let parameter = |name: &str, place: &str| {
            let kind = if matches!(name, "run" | "limit") { "integer" } else { "string" };
            json!({"name": name, "in": place, "required": place == "path", "schema": {"type": kind}})
        };
        let in_path =
            self.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<_> = in_path
            .map(|name| parameter(name, "path"))
            .chain(self.query.iter().map(|name| parameter(name, "query")))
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
                "content": {"application/problem+json": {"schema": named("Problem")}},
            }},
        });
        let content = |schema| json!({"application/json": {"schema": named(schema)}});
        for &(status, schema, meaning) in &self.answers {
            operation["responses"][status.to_string()] =
                json!({"description": meaning, "content": content(schema)});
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
        "components": {
            "schemas": schemas::all(),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    });
    for operation in operations {
        let method = if operation.body.is_some() { "post" } else { "get" };
        document["paths"][format!("/api{}", operation.path)][method] = operation.describe();
    }
    document
}
