//! Files for browsers: the site, the npm package's modules, and each game's rules.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use tower_http::services::ServeDir;

use crate::app::App;

static SITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

const HEAD: &str = include_str!("head.html");
const MASTHEAD: &str = include_str!("masthead.html");

const HTML: &str = "text/html; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// A name on a board could not run as script even if a page did treat it as markup.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; \
     form-action 'self'; frame-ancestors 'self'";

pub(crate) fn routes(app: &App) -> Router<Arc<App>> {
    let router = Router::new()
        .route("/sameluck/{*path}", get(package_file))
        .route("/games/{id}/{version}/{*path}", get(rules_file));
    match app.static_folder.clone() {
        Some(folder) => {
            router.fallback(async move |request: Request| static_file(&folder, request).await)
        }
        None => router.merge(crate::fairness::routes()).fallback(get(site_file)),
    }
}

async fn site_file(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let media_type = match path.rsplit_once('.') {
        None => return site_page(uri.path()),
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        Some((_, "js")) => JAVASCRIPT,
        Some(_) => return not_found(),
    };
    SITE.get_file(path).map_or_else(not_found, |found| file(media_type, found.contents()))
}

fn site_page(path: &str) -> Response {
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index");
    let html = SITE.get_file(format!("{name}.html")).and_then(|found| found.contents_utf8());
    html.map_or_else(not_found, |html| file(HTML, with_shared_parts(path, html)))
}

/// The page at `path`, with `<!-- head -->` and `<!-- masthead -->` filled in.
pub(crate) fn with_shared_parts(path: &str, html: &str) -> String {
    let link = format!(r#"<a href="{path}""#);
    let masthead = MASTHEAD.replace(&link, &format!(r#"{link} aria-current="page""#));
    html.replace("<!-- head -->", HEAD).replace("<!-- masthead -->", &masthead)
}

/// Pages on any origin may embed the elements, which load their modules from beside them.
async fn package_file(Path(path): Path<String>) -> Response {
    let module = path.strip_prefix("elements/modules/").and_then(|name| name.strip_suffix(".wasm"));
    let found = match module {
        Some(id) => sameluck_games::module(id).map(|bytes| file("application/wasm", bytes)),
        None => sameluck_js::file(&path).map(|text| file(JAVASCRIPT, text)),
    };
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], found.unwrap_or_else(not_found)).into_response()
}

async fn rules_file(
    State(app): State<Arc<App>>,
    Path((id, version, path)): Path<(String, u32, String)>,
) -> Response {
    let found = app.games.sources.get(&(id, version)).and_then(|source| source.browser_file(&path));
    found.map_or_else(not_found, |(media_type, bytes)| file(media_type, bytes.to_vec()))
}

async fn static_file(folder: &FilePath, request: Request) -> Response {
    if is_private(request.uri().path()) {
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

/// People pass their project's folder, where `.git`, `.env` and the scores' database lie too.
fn is_private(path: &str) -> bool {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy().to_ascii_lowercase();
    path.split(['/', '\\']).any(|name| {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_database = matches!(extension.split('-').next(), Some("db" | "sqlite" | "sqlite3"));
        is_database || (name.starts_with('.') && name != ".well-known")
    })
}

pub(crate) fn file(media_type: &str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, body.into()).into_response()
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page.\n").into_response()
}
