//! Rates, proxies, origins, overload and monitoring. The addresses are only labels on requests.

use std::io::{Read, Write};
use std::net::SocketAddr;
use std::sync::RwLock;

use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::http::Request;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use sameluck::{Actions, Events, Game, Luck, Options, rules};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::task::JoinSet;
use tower::ServiceExt;

use crate::storage::claim;
use crate::support::{Site, TODAY, openapi};

async fn status_from(site: &Site, peer: &str, forwarded: &str, path: &str) -> u16 {
    let peer = ConnectInfo(SocketAddr::new(peer.parse().unwrap(), 1));
    let request = Request::get(path).extension(peer).header("x-forwarded-for", forwarded);
    let (status, headers, _) = site.exchange(request.body(Body::empty()).unwrap()).await;
    if status == 429 {
        assert!((1..=60).contains(&headers["retry-after"].to_str().unwrap().parse().unwrap()));
    }
    status
}

#[tokio::test]
async fn a_forwarded_address_counts_only_behind_a_trusted_proxy() {
    let site = Site::open(|config| claim(config).rate_limit(1).trusted_proxy("10.0.0.0/8")).await;
    for (peer, forwarded, status) in [
        ("192.0.2.1", "", 200),
        ("192.0.2.1", "192.0.2.77", 429),
        ("::ffff:192.0.2.1", "", 429),
        ("10.0.0.1", "192.0.2.1", 429),
        ("10.0.0.1", "192.0.2.2", 200),
        ("10.0.0.1", "192.0.2.78, 192.0.2.2:5000", 429),
        ("10.0.0.1", "192.0.2.79, 192.0.2.2, 10.9.9.9", 429),
        ("10.0.0.1", "192.0.2.77", 200),
        ("10.0.0.1", "unknown", 200),
        ("10.0.0.1", "192.0.2.80, unknown", 429),
        ("2001:db8::1", "", 200),
        ("2001:db8::2", "", 429),
        ("2001:db8:0:1::1", "", 200),
        ("10.0.0.2", "[2001:db8::3]", 429),
        ("10.0.0.2", "[2001:db8::3]:443", 429),
        ("10.0.0.2", "[::1]", 200),
        ("::1", "", 429),
    ] {
        assert_eq!(
            status_from(&site, peer, forwarded, "/api/games").await,
            status,
            "{peer} {forwarded}"
        );
    }
    for path in ["/", "/healthz", "/metrics"] {
        assert_eq!(status_from(&site, "192.0.2.1", "", path).await, 200);
    }
}

#[tokio::test]
async fn a_minutes_requests_may_come_at_once_and_0_is_no_limit() {
    for (limit, allowed) in [(3, 3), (0, 10)] {
        let site = Site::open(|config| config.rate_limit(limit)).await;
        let mut passed = 0;
        for _ in 0..10 {
            passed += u32::from(status_from(&site, "192.0.2.1", "", "/api/games").await == 200);
        }
        assert_eq!(passed, allowed);
    }
}

#[tokio::test]
async fn only_configured_origins_are_allowed() {
    for (configured, origin, allowed) in [
        (None, "https://a.example", None),
        (Some("HTTPS://A.example:443/"), "https://a.example", Some("https://a.example")),
        (Some("https://a.example"), "https://a.example.org", None),
        (Some("*"), "https://b.example", Some("*")),
    ] {
        let site = Site::open(|config| {
            configured.into_iter().fold(config, |config, origin| config.cors_origin(origin))
        })
        .await;
        for method in ["OPTIONS", "POST"] {
            let request =
                Request::builder().method(method).uri("/api/players").header("origin", origin);
            let request = request.header("access-control-request-method", "POST");
            let (_, headers, _) = site.exchange(request.body(Body::empty()).unwrap()).await;
            assert_eq!(
                headers.get("access-control-allow-origin").map(|value| value.to_str().unwrap()),
                allowed
            );
        }
    }
}

#[tokio::test]
async fn pages_allow_no_inline_or_foreign_script_and_no_framing() {
    let site = Site::open(sameluck_server::Config::bundled_games).await;
    let (_, headers, _) = site.exchange(Request::get("/").body(Body::empty()).unwrap()).await;
    let policy = headers["content-security-policy"].to_str().unwrap();
    for part in
        ["default-src 'self'", "object-src 'none'", "base-uri 'none'", "frame-ancestors 'self'"]
    {
        assert!(policy.contains(part), "{policy}");
    }
    assert!(
        !["'unsafe-inline'", "'unsafe-eval'", "*", "http"].iter().any(|part| policy.contains(part))
    );
}

/// Its set-up waits for the gate.
#[derive(Serialize, Deserialize)]
struct Gated;

static GATE: RwLock<()> = RwLock::new(());

impl Game for Gated {
    const ID: &str = "gated";
    const VERSION: u32 = 1;
    type Action = u8;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        drop(GATE.read());
        Self
    }
    fn actions(&self, _: &mut Actions<u8>) {}
    fn step(&mut self, _: &u8, _: &mut Luck, _: &mut Events) {}
    fn scores(&self) -> Option<Vec<i64>> {
        None
    }
}

#[tokio::test]
#[allow(clippy::await_holding_lock, reason = "only the verifiers' threads wait for it")]
async fn overload_gets_503_while_the_rest_of_the_server_answers() {
    let site = Site::open(|config| config.game(rules::<Gated>())).await;
    let cores = std::thread::available_parallelism().unwrap().get();
    // More jobs than the queue holds, and then more bytes than there is room for.
    for (count, padding) in [(cores + 257, 0), (3, 33 << 20)] {
        let replay =
            json!({"sameluck": 1, "game": "gated", "version": 1, "seed": "", "actions": []});
        #[expect(clippy::readonly_write_lock, reason = "holding it keeps the verifiers waiting")]
        let gate = GATE.write().unwrap();
        let mut requests = JoinSet::new();
        for _ in 0..count {
            let request = Request::post("/api/verify")
                .body(format!("{replay}{}", " ".repeat(padding)).into());
            let site = site.clone();
            requests.spawn(async move { site.exchange(request.unwrap()).await });
        }
        let (status, headers, _) = requests.join_next().await.unwrap().unwrap();
        assert_eq!((status, headers["retry-after"].to_str().unwrap()), (503, "1"));
        assert_eq!(site.get("/healthz").await, (200, json!({"status": "ok"})));
        site.player("a").await;
        drop(gate);
        assert!(requests.join_all().await.iter().any(|(status, ..)| *status == 200));
    }
}

#[tokio::test]
async fn a_replay_of_too_many_values_is_refused_before_it_is_parsed() {
    let mut limits = sameluck::Limits::default();
    limits.values = 20;
    let site = Site::open(|config| claim(config).limits(limits)).await;
    let many: Vec<_> = (1..40).collect();
    let keys: serde_json::Map<_, _> = many.iter().map(|n| (n.to_string(), json!(0))).collect();
    for (actions, key, value, is_over) in [
        (json!(vec![json!({"x": [1, 2], "y": "],"}); 39]), "repeats", json!(many), false),
        (json!([many]), "meta", json!(r#"\",,,,,,,,,,,,,,,,,,,,,,,,,\"#), false),
        (json!(many), "meta", json!(null), true),
        (json!([keys]), "meta", json!(null), true),
        (json!([]), "meta", json!({"actions": vec![0; 39]}), true),
        (json!([]), "result", json!({"scores": vec![0; 39]}), true),
    ] {
        let replay = json!({"sameluck": 1, "game": "claim", "version": 1, "seed": "", "actions": actions, key: value});
        let (_, verdict) = site.post("/api/verify", None, format!("{replay:#}")).await;
        assert_eq!(verdict["reason"] == "over-limit", is_over, "{replay}: {verdict}");
    }
}

#[tokio::test]
async fn metrics_count_by_route_and_hold_no_clients_text() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    for score in [1, 1, 2] {
        site.claim(&token, TODAY, score).await;
    }
    site.get("/api/games/private/daily").await;
    site.get("/private").await;
    let (_, metrics) = site.get("/metrics").await;
    let metrics = metrics.as_str().unwrap();
    for line in [
        r#"sameluck_requests_total{method="POST",route="/api/games/{id}/daily/{date}/scores",status="201"} 2"#,
        r#"sameluck_request_duration_seconds_bucket{le="+Inf"} 7"#,
        r#"sameluck_runs_total{game="claim"} 2"#,
        "sameluck_queued_jobs 0",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
    assert!(!metrics.contains("private"));
}

/// `Site` holds every answer of every test against the document.
#[tokio::test]
async fn an_answer_that_departs_from_the_openapi_document_would_be_noticed() {
    let document = Site::open(claim).await.openapi;
    let fits =
        |value| openapi::fits(&document, &document["components"]["schemas"]["Player"], &value);
    assert!(fits(json!({"token": "t"})));
    assert!(
        ![json!({}), json!({"token": 1}), json!({"token": "t", "seed": "s"})].into_iter().any(fits)
    );
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn bodies_may_be_gzipped_and_their_limit_counts_the_unpacked_bytes() {
    let mut limits = sameluck::Limits::default();
    limits.bytes = 1000;
    let site = Site::open(|config| claim(config).limits(limits)).await;
    let replay = json!({"sameluck": 1, "game": "claim", "version": 1, "seed": "", "actions": [7]})
        .to_string();
    let padded = |bytes: usize| gzip(format!("{replay:bytes$}").as_bytes());
    for (path, encoding, body, status) in [
        ("verify", "gzip", padded(1000), 200),
        ("verify", "gzip", padded(1001), 413),
        ("verify", "gzip", padded(1000)[..40].to_vec(), 400),
        ("verify", "gzip", replay.clone().into(), 400),
        ("verify", "br", padded(1000), 415),
        ("verify", "identity", replay.clone().into(), 200),
        ("players", "gzip", gzip(br#"{"name": "a"}"#), 201),
        ("players", "gzip", padded(5000), 413),
    ] {
        let request = Request::post(format!("/api/{path}")).header("content-encoding", encoding);
        let (answer, _, body) = site.exchange(request.body(body.into()).unwrap()).await;
        assert_eq!(answer, status, "{path} {encoding} {body}");
        assert!(status != 200 || body["scores"] == json!([7]), "{body}");
    }
    let request = Request::get("/api/openapi.json").header("accept-encoding", "gzip, br");
    let response = site.router.clone().oneshot(request.body(Body::empty()).unwrap()).await.unwrap();
    assert_eq!(response.headers()["content-encoding"], "gzip");
    let packed = axum::body::to_bytes(response.into_body(), 1 << 20).await.unwrap();
    let mut text = String::new();
    GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, site.openapi.to_string());
}

#[tokio::test]
async fn a_name_must_show_something() {
    let site = Site::open(claim).await;
    for (name, status) in [
        ("\u{61C}", 422),
        ("\u{34F}\u{34F}", 422),
        ("\u{E0041}\u{E0100}", 422),
        ("\u{180E}\u{17B4} \u{3164}", 422),
        ("\u{1D159}\u{2800}", 422),
        ("\u{FFF9}", 422),
        ("e\u{301}", 201),
        ("\u{2764}\u{FE0F}", 201),
        ("\u{61C}\u{639}", 201),
    ] {
        assert_eq!(
            site.post("/api/players", None, json!({"name": name}).to_string()).await.0,
            status,
            "{name:?}"
        );
    }
}
