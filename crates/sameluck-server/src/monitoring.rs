//! The health and Prometheus endpoints, and the log of requests.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use crate::app::App;
use crate::problem::Problem;

const HEALTH_TIME: Duration = Duration::from_secs(2);
const BUCKET_SECONDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, f64::INFINITY];

#[derive(Default)]
pub(crate) struct Metrics(Mutex<Counts>);

/// No label holds a client's text, so their number is bounded and they need no escapes.
#[derive(Default)]
struct Counts {
    /// By method, route and status.
    requests: BTreeMap<(&'static str, String, u16), u64>,
    buckets: [u64; BUCKET_SECONDS.len()],
    seconds: f64,
    runs: BTreeMap<String, u64>,
    connections: usize,
}

impl Metrics {
    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count_run(&self, game: &str) {
        *self.counts().runs.entry(game.to_owned()).or_default() += 1;
    }

    pub fn set_connections(&self, connections: usize) {
        self.counts().connections = connections;
    }
}

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

/// Counts and logs a request by its route's pattern: no path, header, body or address is kept.
pub(crate) async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let method = match *request.method() {
        Method::GET => "GET",
        Method::POST => "POST",
        _ => "other",
    };
    let route = request.extensions().get().map_or("other", MatchedPath::as_str).to_owned();
    let started = Instant::now();
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    tracing::debug!(method, route, status, seconds, "request");
    let mut counts = app.metrics.counts();
    *counts.requests.entry((method, route, status)).or_default() += 1;
    counts.seconds += seconds;
    for (count, bound) in counts.buckets.iter_mut().zip(BUCKET_SECONDS) {
        *count += u64::from(seconds <= bound);
    }
    response
}

async fn health(State(app): State<Arc<App>>) -> Result<impl IntoResponse, Problem> {
    match tokio::time::timeout(HEALTH_TIME, app.store.ping()).await {
        Ok(Ok(())) => Ok(([(header::CACHE_CONTROL, "no-store")], Json(json!({"status": "ok"})))),
        _ => Err(Problem::unavailable("the database does not answer")),
    }
}

async fn metrics(State(app): State<Arc<App>>) -> Result<impl IntoResponse, Problem> {
    let text = exposition(&app.metrics.counts(), app.workers.waiting());
    let media_type = "text/plain; version=0.0.4; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, media_type)], text.map_err(Problem::internal)?))
}

fn exposition(counts: &Counts, waiting: usize) -> Result<String, fmt::Error> {
    let mut text = String::new();
    let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
        writeln!(text, "# HELP sameluck_{name} {help}\n# TYPE sameluck_{name} {kind}")?;
        samples.iter().try_for_each(|sample| writeln!(text, "sameluck_{name}{sample}"))
    };
    let requests = counts.requests.iter().map(|((method, route, status), count)| {
        format!(r#"{{method="{method}",route="{route}",status="{status}"}} {count}"#)
    });
    family("requests_total", "counter", "Requests answered.", requests.collect())?;
    let buckets = BUCKET_SECONDS.iter().zip(counts.buckets).map(|(bound, count)| {
        format!(r#"_bucket{{le="{}"}} {count}"#, bound.to_string().replace("inf", "+Inf"))
    });
    let [.., all] = counts.buckets;
    let times = buckets.chain([format!("_sum {}", counts.seconds), format!("_count {all}")]);
    family("request_duration_seconds", "histogram", "Time to answer.", times.collect())?;
    let runs = counts.runs.iter().map(|(game, count)| format!(r#"{{game="{game}"}} {count}"#));
    family("runs_total", "counter", "New runs stored.", runs.collect())?;
    family("queued_jobs", "gauge", "Jobs that wait for a verifier.", vec![format!(" {waiting}")])?;
    family("connections", "gauge", "Open connections.", vec![format!(" {}", counts.connections)])?;
    Ok(text)
}
