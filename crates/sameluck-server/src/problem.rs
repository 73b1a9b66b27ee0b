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
    retry_after_seconds: u64,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), reason: None, step: None, retry_after_seconds: 1 }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after_seconds: seconds, ..self }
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
            Reason::OutOfTime => Self::unavailable(error.message),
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
        let will_pass = match &error {
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => true,
            // SQLite is busy; PostgreSQL has lost the connection, broken a deadlock, run out of
            // something, or is stopping or starting.
            sqlx::Error::Database(error) => error.code().is_some_and(|code| {
                code == "5" || (code.len() == 5 && matches!(&code[..2], "08" | "40" | "53" | "57"))
            }),
            _ => false,
        };
        if !will_pass {
            return Self::internal(crate::Error::from(error));
        }
        tracing::warn!(%error, "the database is unavailable");
        Self::unavailable("the database is busy or unreachable; try again")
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
        if matches!(self.status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(header::RETRY_AFTER, self.retry_after_seconds.into());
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
