//! Files for browsers: the operator's site or the arcade, the npm package's modules, and each game's rules.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use sha2::{Digest, Sha256};
use tower_http::services::ServeDir;

use crate::http::{App, private};

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

pub(crate) fn routes(app: &App) -> Router<Arc<App>> {
    let router = Router::new()
        .route("/sameluck/{*path}", get(package_file))
        .route("/games/{id}/{version}/{*path}", get(rules_file));
    #[cfg(feature = "arcade")]
    let router = router.merge(sameluck_arcade::modules());
    match app.static_folder.clone() {
        Some(folder) => router.layer(from_fn(validate)).fallback(
            async move |State(app): State<Arc<App>>, request: Request| {
                static_file(&app, &folder, request).await
            },
        ),
        #[cfg(feature = "arcade")]
        None => router.merge(sameluck_arcade::router()).layer(from_fn(validate)),
        #[cfg(not(feature = "arcade"))]
        None => router.layer(from_fn(validate)).fallback(async || not_found()),
    }
}

/// Gives a file that is in memory an `ETag`, so that a browser which has it need not fetch it again.
async fn validate(request: Request, next: Next) -> Response {
    let known = request.headers().get(header::IF_NONE_MATCH).cloned();
    let response = next.run(request).await;
    if response.status() != StatusCode::OK {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.expect("it is in memory");
    let tag = format!("\"{}\"", hex::encode(&Sha256::digest(&bytes)[..12]));
    // Weak, since the same tag goes with the gzipped form.
    head.headers.insert(header::ETAG, format!("W/{tag}").parse().expect("it is ASCII"));
    if known.is_some_and(|known| known.to_str().is_ok_and(|tags| tags.contains(&tag))) {
        head.status = StatusCode::NOT_MODIFIED;
        return Response::from_parts(head, Body::empty());
    }
    Response::from_parts(head, bytes.into())
}

/// Pages on any origin may embed the elements.
async fn package_file(Path(path): Path<String>) -> Response {
    let code = sameluck_js::file(&path).map(without_comments);
    let found = code.map_or_else(not_found, |code| file(JAVASCRIPT, code));
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], found).into_response()
}

/// Comments that begin a line are a third of the package's scripts. The lines keep their numbers.
fn without_comments(code: &str) -> String {
    let mut is_inside = false;
    let lines = code.lines().map(|line| {
        let text = line.trim_start();
        if !is_inside && !text.starts_with("/**") {
            return if text.starts_with("//") { "" } else { line };
        }
        let rest = text.split_once("*/").map(|(_, rest)| rest);
        is_inside = rest.is_none();
        rest.unwrap_or_default()
    });
    Vec::from_iter(lines).join("\n")
}

async fn rules_file(
    State(app): State<Arc<App>>,
    Path((id, version, path)): Path<(String, u32, String)>,
) -> Response {
    let source = app.service.judge.games.sources.get(&(id, version));
    match source.and_then(|source| source.browser_file(&path)) {
        None => not_found(),
        // The entry imports nothing of the package, and a sealed one must keep its bytes.
        Some((media_type, bytes)) if path.starts_with("rules.") => file(media_type, bytes),
        Some((media_type, code)) => file(media_type, relative(&String::from_utf8_lossy(&code))),
    }
}

/// Rules with relative imports of the package, so that a proxy can put the server under any path.
fn relative(code: &str) -> String {
    ["from ", "from", "import ", "import"].iter().fold(code.to_owned(), |code, word| {
        code.replace(&format!("{word}\"/sameluck/"), &format!("{word}\"../../../sameluck/"))
    })
}

async fn static_file(app: &App, folder: &FilePath, request: Request) -> Response {
    let (root, path, secret) =
        (folder.to_owned(), request.uri().path().to_owned(), app.service.secret.clone());
    if !matches!(
        tokio::task::spawn_blocking(move || private::is_private(&root, &path, &secret)).await,
        Ok(false)
    ) {
        return not_found();
    }
    match ServeDir::new(folder).try_call(request).await {
        Ok(mut response) => {
            response
                .headers_mut()
                .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
            response.into_response()
        }
        Err(_) => not_found(),
    }
}

fn file(media_type: &str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, body.into()).into_response()
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page.\n").into_response()
}
