//! Errors as `application/problem+json` (RFC 9457).

use axum::Json;
use axum::body::to_bytes;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::boards::{Fault, Refusal, Rejection};

const MEDIA_TYPE: &str = "application/problem+json";
const BANNED: &str = "banned";

#[derive(Debug)]
pub(crate) struct Problem {
    body: sameluck_wire::Problem,
    retry_after_seconds: u64,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let body = sameluck_wire::Problem {
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            detail: detail.into(),
            reason: None,
            step: None,
        };
        Self { body, retry_after_seconds: 1 }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    pub fn rejection(status: StatusCode, rejection: impl Into<Rejection>) -> Self {
        let Rejection { reason, step, message } = rejection.into();
        let mut problem = Self::new(status, message);
        problem.body.reason = Some(reason);
        problem.body.step = step;
        problem
    }

    pub fn is_ban(&self) -> bool {
        self.body.reason.as_deref() == Some(BANNED)
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after_seconds: seconds, ..self }
    }
}

impl<F: Into<Fault>> From<F> for Problem {
    fn from(fault: F) -> Self {
        match fault.into() {
            Fault::Rejected(error) => Self::rejection(StatusCode::UNPROCESSABLE_ENTITY, error),
            Fault::Refused(Refusal::Banned, message) => {
                let ban = Rejection { reason: BANNED.to_owned(), step: None, message };
                Self::rejection(StatusCode::FORBIDDEN, ban)
            }
            Fault::Refused(refusal, detail) => Self::new(status_of(refusal), detail),
            Fault::StorageSpent { wait_seconds } => {
                let detail = "this client has stored all that it may in a day; try again later";
                Self::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(wait_seconds)
            }
            Fault::Internal => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "the server failed; its log has the cause",
            ),
        }
    }
}

fn status_of(refusal: Refusal) -> StatusCode {
    match refusal {
        Refusal::Malformed => StatusCode::BAD_REQUEST,
        Refusal::UnfitName => StatusCode::UNPROCESSABLE_ENTITY,
        Refusal::NotFound => StatusCode::NOT_FOUND,
        Refusal::Unauthorized => StatusCode::UNAUTHORIZED,
        Refusal::StillPrivate | Refusal::Forbidden | Refusal::Banned => StatusCode::FORBIDDEN,
        Refusal::OutOfTurn => StatusCode::CONFLICT,
        Refusal::TooMany => StatusCode::TOO_MANY_REQUESTS,
        Refusal::Unavailable | Refusal::JustRemoved => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.body.status).expect("it came from one");
        let mut response =
            (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(&self.body)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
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
