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
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::problem::Problem;
use crate::boards::Fault;
use crate::judging::Judge;

const DATABASE_TIME: Duration = Duration::from_secs(2);
/// Node may have to start, on a machine that is busy judging.
const ENGINE_TIME: Duration = Duration::from_secs(10);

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
    let (storing, running) = tokio::join!(check_database(&judge), check_engine(&judge));
    for (result, fault) in
        [(storing, "the database cannot store scores"), (running, "the rules cannot be run")]
    {
        if let Err(cause) = result {
            tracing::warn!(cause, "{fault}");
            return Err(Problem::unavailable(format!("{fault}; the log has the cause")));
        }
    }
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(json!({"status": "ok"}))))
}

async fn check_database(judge: &Judge) -> Result<(), String> {
    match timeout(DATABASE_TIME, judge.store.require_healthy()).await {
        Ok(result) => result.map_err(|error| error.message),
        Err(_) => Err("it does not answer".to_owned()),
    }
}

async fn check_engine(judge: &Judge) -> Result<(), String> {
    /// A probe may start a process, so a flood of requests must take turns.
    static PROBING: Semaphore = Semaphore::const_new(1);

    let engine = judge.games.engine;
    let budget = judge.games.budget;
    let probing = async {
        let turn = PROBING.acquire().await;
        spawn_blocking(move || {
            let _turn = turn;
            engine.probe(&budget)
        })
        .await
    };
    match timeout(ENGINE_TIME, probing).await {
        Ok(Ok(result)) => result.map_err(|error| error.message),
        _ => Err("the engine does not answer".to_owned()),
    }
}

async fn metrics(State(judge): State<Arc<Judge>>) -> Result<impl IntoResponse, Problem> {
    let metrics = &judge.metrics;
    metrics.queued_jobs.set(judge.verifiers.waiting() as i64);
    let media_type = "text/plain; version=0.0.4; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, media_type)], metrics.to_text().map_err(Fault::internal)?))
}
