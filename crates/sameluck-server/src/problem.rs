//! Errors as `application/problem+json` (RFC 9457).

use std::fmt;

use axum::body::to_bytes;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use sameluck::Reason;
use serde_json::json;

const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug)]
pub(crate) struct Problem {
    status: StatusCode,
    detail: String,
    reason: Option<Reason>,
    step: Option<u64>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), reason: None, step: None }
    }

    /// The cause goes to the log, and not to the client.
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log has the cause")
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}

impl From<sameluck::Error> for Problem {
    fn from(error: sameluck::Error) -> Self {
        match error.reason {
            Reason::OutOfTime => Self::new(StatusCode::SERVICE_UNAVAILABLE, error.message),
            reason => Self {
                reason: Some(reason),
                step: error.step,
                ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, error.message)
            },
        }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        Self::internal(crate::Error::from(error))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut body = json!({"title": self.status.canonical_reason(), "status": self.status.as_u16(), "detail": self.detail});
        if let Some(reason) = self.reason {
            body["reason"] = reason.name().into();
        }
        if let Some(step) = self.step {
            body["step"] = step.into();
        }
        let mut response =
            (self.status, [(header::CONTENT_TYPE, MEDIA_TYPE)], body.to_string()).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Gives axum's own refusals, such as a wrong method or a bad query, the same form as ours.
pub(crate) async fn as_problem(response: Response) -> Response {
    let is_problem =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|value| value == MEDIA_TYPE);
    if is_problem || !response.status().is_client_error() {
        return response;
    }
    let status = response.status();
    let text = to_bytes(response.into_body(), 4096).await.unwrap_or_default();
    let detail = match status {
        StatusCode::METHOD_NOT_ALLOWED => "this route does not take this method".into(),
        _ => String::from_utf8_lossy(&text),
    };
    Problem::new(status, detail).into_response()
}
