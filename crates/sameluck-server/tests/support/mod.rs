//! A server in a temporary folder, called without a socket.
#![allow(dead_code, reason = "each test file uses a part")]

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use axum::body::{Body, to_bytes};
use axum::http::Request;
use sameluck_server::{Config, Error, Server};
use serde_json::{Value, json};
use tempfile::TempDir;
use tower::ServiceExt;

pub const TODAY: &str = "2026-10-23";
/// Noon of that day in UTC, in seconds since 1970.
pub const NOON: i64 = 1_792_756_800;

pub struct Site {
    server: Server,
    folder: Arc<TempDir>,
    time: Arc<AtomicI64>,
}

impl Site {
    pub async fn open(configure: impl FnOnce(Config) -> Config) -> Self {
        Self::open_in(Arc::new(tempfile::tempdir().unwrap()), Arc::new(NOON.into()), configure)
            .await
            .unwrap()
    }

    /// Another server on the same database and clock.
    pub async fn restart(&self, configure: impl FnOnce(Config) -> Config) -> Result<Self, Error> {
        Self::open_in(self.folder.clone(), self.time.clone(), configure).await
    }

    async fn open_in(
        folder: Arc<TempDir>,
        time: Arc<AtomicI64>,
        configure: impl FnOnce(Config) -> Config,
    ) -> Result<Self, Error> {
        let seconds = time.clone();
        let config = Config::new(&format!("sqlite:{}", folder.path().join("scores.db").display()))
            .clock(move || UNIX_EPOCH + Duration::from_secs(seconds.load(Ordering::SeqCst) as u64));
        Ok(Self { server: configure(config).open().await?, folder, time })
    }

    pub fn set_time(&self, seconds: i64) {
        self.time.store(seconds, Ordering::SeqCst);
    }

    pub async fn get(&self, path: &str) -> (u16, Value) {
        self.send(Request::get(path).body(Body::empty()).unwrap()).await
    }

    pub async fn post(&self, path: &str, token: Option<&str>, body: String) -> (u16, Value) {
        let request = token.into_iter().fold(Request::post(path), |request, token| {
            request.header("authorization", format!("Bearer {token}"))
        });
        self.send(request.body(body.into()).unwrap()).await
    }

    async fn send(&self, request: Request<Body>) -> (u16, Value) {
        let is_api = request.uri().path().starts_with("/api");
        let response = self.server.router().oneshot(request).await.unwrap();
        let status = response.status().as_u16();
        if is_api && status >= 400 {
            assert_eq!(response.headers()["content-type"], "application/problem+json");
        }
        let body = to_bytes(response.into_body(), usize::MAX).await.unwrap();
        (
            status,
            serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into()),
        )
    }

    pub async fn player(&self, name: &str) -> String {
        let (status, body) =
            self.post("/api/players", None, json!({"name": name}).to_string()).await;
        assert_eq!(status, 201, "{body}");
        body["token"].as_str().unwrap().to_owned()
    }

    /// Sends a run to the Snake board of `TODAY`.
    pub async fn submit(&self, token: &str, replay: &Value) -> (u16, Value) {
        self.post(
            &format!("/api/games/snake/daily/{TODAY}/scores"),
            Some(token),
            replay.to_string(),
        )
        .await
    }

    /// Every page of the board of `TODAY`, as rank, name and score.
    pub async fn board(&self, game: &str, rows_per_page: u32) -> Vec<(i64, String, i64)> {
        let (mut rows, mut after) = (Vec::new(), String::new());
        loop {
            let (_, page) = self
                .get(&format!(
                    "/api/games/{game}/daily/{TODAY}/scores?limit={rows_per_page}{after}"
                ))
                .await;
            rows.extend(page["scores"].as_array().unwrap().iter().map(|row| {
                (
                    row["rank"].as_i64().unwrap(),
                    row["name"].as_str().unwrap().to_owned(),
                    row["score"].as_i64().unwrap(),
                )
            }));
            match page["next"].as_str() {
                Some(next) => after = format!("&after={next}"),
                None => return rows,
            }
        }
    }
}
