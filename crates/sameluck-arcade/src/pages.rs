//! The site's files, which are compiled in.

use axum::body::Body;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static SITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

const HEAD: &str = include_str!("head.html");
const MASTHEAD: &str = include_str!("masthead.html");

const HTML: &str = "text/html; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// A name on a board could not run as script even if a page did treat it as markup.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; \
     form-action 'self'; frame-ancestors 'self'";

pub(crate) async fn site_file(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let media_type = match path.rsplit_once('.') {
        None => return site_page(uri.path()),
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        Some((_, "js")) => return script(path),
        Some(_) => return not_found(),
    };
    SITE.get_file(path).map_or_else(not_found, |found| file(media_type, found.contents()))
}

/// Its imports of the npm package become relative, so that a proxy can put the site under any path.
fn script(path: &str) -> Response {
    let package = format!("\"./{}sameluck/", "../".repeat(path.matches('/').count()));
    let code = SITE.get_file(path).and_then(|found| found.contents_utf8());
    code.map_or_else(not_found, |code| file(JAVASCRIPT, code.replace("\"/sameluck/", &package)))
}

fn site_page(path: &str) -> Response {
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index");
    let html = SITE.get_file(format!("{name}.html")).and_then(|found| found.contents_utf8());
    html.map_or_else(not_found, |html| file(HTML, with_shared_parts(path, html)))
}

/// The page at `path`, with `<!-- head -->` and `<!-- masthead -->` filled in.
pub(crate) fn with_shared_parts(path: &str, html: &str) -> String {
    let link = format!(r#"<a href="{}""#, if path == "/" { "./" } else { &path[1..] });
    let masthead = MASTHEAD.replace(&link, &format!(r#"{link} aria-current="page""#));
    html.replace("<!-- head -->", HEAD).replace("<!-- masthead -->", &masthead)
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

pub(crate) fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page.\n").into_response()
}
