//! A server in a temporary folder, called without a socket.
#![allow(dead_code, reason = "each test file uses a part")]

mod database;
pub mod openapi;

use std::net::SocketAddr;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::request::Builder;
use axum::http::{HeaderMap, Request};
pub use database::Database;
use sameluck_server::{Admin, Config, Error};
use serde_json::{Value, json};
use tower::ServiceExt;

pub const TODAY: &str = "2026-10-23";
/// Noon of that day in UTC, in seconds since 1970.
pub const NOON: i64 = 1_792_756_800;

/// Noon of the day after, when the boards of `TODAY` have closed.
pub const TOMORROW_NOON: i64 = NOON + 24 * 3600;

#[derive(Clone)]
pub struct Site {
    pub router: Router,
    pub database: Arc<Database>,
    pub openapi: Arc<Value>,
    time: Arc<AtomicI64>,
    /// The headers and body of every response so far.
    transcript: Arc<Mutex<String>>,
}

impl Site {
    pub async fn open(configure: impl FnOnce(Config) -> Config) -> Self {
        Self::on(Database::sqlite(), configure).await
    }

    pub async fn on(database: Database, configure: impl FnOnce(Config) -> Config) -> Self {
        Self::open_in(Arc::new(database), Arc::new(NOON.into()), configure).await.unwrap()
    }

    /// Another server on the same database and clock.
    pub async fn restart(&self, configure: impl FnOnce(Config) -> Config) -> Result<Self, Error> {
        Self::open_in(self.database.clone(), self.time.clone(), configure).await
    }

    async fn open_in(
        database: Arc<Database>,
        time: Arc<AtomicI64>,
        configure: impl FnOnce(Config) -> Config,
    ) -> Result<Self, Error> {
        let router = configure(config_at(&database, &time)).open().await?.router();
        let request = Request::get("/api/openapi.json").body(Body::empty()).unwrap();
        let openapi = Arc::new(call(&router, request).await.2);
        Ok(Self { router, database, openapi, time, transcript: Arc::default() })
    }

    pub async fn admin(&self) -> Admin {
        config_at(&self.database, &self.time).admin().await.unwrap()
    }

    pub fn transcript(&self) -> String {
        self.transcript.lock().unwrap().clone()
    }

    pub fn set_time(&self, seconds: i64) {
        self.time.store(seconds, Ordering::SeqCst);
    }

    pub async fn get(&self, path: &str) -> (u16, Value) {
        self.send(Request::get(path).body(Body::empty()).unwrap()).await
    }

    /// For an answer that is too long to hold against the OpenAPI document.
    pub async fn bytes_of(&self, path: &str) -> Vec<u8> {
        let request = Request::get(path).body(Body::empty()).unwrap();
        let response = self.router.clone().oneshot(request).await.unwrap();
        to_bytes(response.into_body(), usize::MAX).await.unwrap().into()
    }

    pub async fn post(&self, path: &str, token: Option<&str>, body: String) -> (u16, Value) {
        let request = token.into_iter().fold(Request::post(path), |request, token| {
            request.header("authorization", format!("Bearer {token}"))
        });
        self.send(request.body(body.into()).unwrap()).await
    }

    pub async fn get_as(&self, token: &str, path: &str) -> (u16, Value) {
        let request = Request::get(path).header("authorization", format!("Bearer {token}"));
        self.send(request.body(Body::empty()).unwrap()).await
    }

    pub async fn send(&self, request: Request<Body>) -> (u16, Value) {
        let (status, _, body) = self.exchange(request).await;
        (status, body)
    }

    /// Asserts that an answer of the API has the form that the OpenAPI document gives.
    pub async fn exchange(&self, request: Request<Body>) -> (u16, HeaderMap, Value) {
        let method = request.method().as_str().to_lowercase();
        let path = request.uri().path().to_owned();
        let (status, headers, body) = call(&self.router, request).await;
        if path.starts_with("/api/") && method != "options" && status != 204 {
            assert_eq!(headers["content-type"] == "application/problem+json", status >= 400);
            openapi::require_described(&self.openapi, &method, &path, status, &body);
        }
        self.transcript.lock().unwrap().push_str(&format!("{headers:?} {body}\n"));
        (status, headers, body)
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
        let mut rows = Vec::new();
        let mut after = String::new();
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

fn config_at(database: &Database, time: &Arc<AtomicI64>) -> Config {
    let seconds = time.clone();
    Config::new(&database.url)
        .clock(move || UNIX_EPOCH + Duration::from_secs(seconds.load(Ordering::SeqCst) as u64))
}

/// A POST from the client of this number. Its address is only a label on the request.
pub fn post_from(client: u8, path: &str, token: &str) -> Builder {
    Request::post(path)
        .extension(ConnectInfo(SocketAddr::from(([192, 0, 2, client], 1))))
        .header("authorization", format!("Bearer {token}"))
}

async fn call(router: &Router, request: Request<Body>) -> (u16, HeaderMap, Value) {
    let (head, body) = router.clone().oneshot(request).await.unwrap().into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    let body =
        serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into());
    (head.status.as_u16(), head.headers, body)
}
