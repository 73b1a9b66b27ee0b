//! The health and Prometheus endpoints, and the log of requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use super::problem::Problem;
use crate::boards::Fault;
use crate::judging::Judge;

const HEALTH_TIME: Duration = Duration::from_secs(2);

pub(crate) fn routes(judge: &Arc<Judge>) -> Router {
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(judge.clone())
}

/// Counts and logs a request by its route's pattern: no path, header, body or address is kept.
pub(crate) async fn observe(
    State(judge): State<Arc<Judge>>,
    request: Request,
    next: Next,
) -> Response {
    let method = match *request.method() {
        Method::GET => "GET",
        Method::POST => "POST",
        Method::PATCH => "PATCH",
        Method::DELETE => "DELETE",
        _ => "other",
    };
    let route = request.extensions().get().map_or("other", MatchedPath::as_str).to_owned();
    let started = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_u16();
    let seconds = started.elapsed().as_secs_f64();
    tracing::debug!(method, route, status, seconds, "request");
    let metrics = &judge.metrics;
    metrics.requests.with_label_values(&[method, &route, response.status().as_str()]).inc();
    metrics.request_seconds.observe(seconds);
    response
}

async fn health(State(judge): State<Arc<Judge>>) -> Result<impl IntoResponse, Problem> {
    let cause = match tokio::time::timeout(HEALTH_TIME, judge.store.require_healthy()).await {
        Ok(Ok(())) => {
            return Ok(([(header::CACHE_CONTROL, "no-store")], Json(json!({"status": "ok"}))));
        }
        Ok(Err(error)) => error.message,
        Err(_) => "it does not answer".to_owned(),
    };
    tracing::warn!(cause, "the database cannot store scores");
    Err(Problem::unavailable("the database cannot store scores; the log has the cause"))
}

async fn metrics(State(judge): State<Arc<Judge>>) -> Result<impl IntoResponse, Problem> {
    let metrics = &judge.metrics;
    metrics.queued_jobs.set(judge.verifiers.waiting() as i64);
    let media_type = "text/plain; version=0.0.4; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, media_type)], metrics.to_text().map_err(Fault::internal)?))
}
