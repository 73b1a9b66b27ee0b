//! Answers with the files that are in memory: the npm package's modules, and a game's rules.

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sameluck_sandbox::Source;
use sha2::{Digest, Sha256};

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// The file at `path` in the package's `src`, if it is a part of the library or of the arcade's games.
pub(crate) fn package_file(path: &str) -> Response {
    let found = sameluck_js::file(path);
    #[cfg(feature = "arcade")]
    let found = found.or_else(|| sameluck_js_arcade::file(path));
    let Some(text) = found else { return not_found() };
    let media_type = media_type_of(path);
    if media_type == JAVASCRIPT {
        return file(media_type, without_comments(text));
    }
    // The package's pages are frames in which a run is played. Opened by itself, such a page must
    // still not share this origin's storage.
    let policy = [(header::CONTENT_SECURITY_POLICY, "sandbox allow-scripts")];
    (policy, file(media_type, text)).into_response()
}

/// The media type of a file that we wrote ourselves.
pub(crate) fn media_type_of(path: &str) -> &'static str {
    match path.rsplit_once('.') {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => JAVASCRIPT,
    }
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

/// The file at `path` under `/games/ID/VERSION/`.
pub(crate) fn rules_file(source: &Source, path: &str) -> Response {
    match source.browser_file(path) {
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

pub(crate) fn file(media_type: &str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, body.into()).into_response()
}

pub(crate) fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page.\n").into_response()
}

/// An `ETag`, by which a browser that has a file need not fetch it again.
#[derive(Clone)]
pub(crate) struct Tag(String);

impl Tag {
    pub fn of_hash(sha256: &[u8]) -> Self {
        Self(format!("\"{}\"", hex::encode(&sha256[..12])))
    }

    /// It is weak, since the same tag goes with the gzipped form.
    pub fn header(&self) -> HeaderValue {
        format!("W/{}", self.0).parse().expect("it is ASCII")
    }

    pub fn is_among(&self, if_none_match: Option<&HeaderValue>) -> bool {
        if_none_match.is_some_and(|tags| tags.to_str().is_ok_and(|tags| tags.contains(&self.0)))
    }
}

/// Tags a file that is in memory, and answers 304 to a browser that has it.
pub(super) async fn with_tag(request: Request, next: Next) -> Response {
    let known = request.headers().get(header::IF_NONE_MATCH).cloned();
    let response = next.run(request).await;
    if response.status() != StatusCode::OK || response.headers().contains_key(header::ETAG) {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.expect("it is in memory");
    let tag = Tag::of_hash(&Sha256::digest(&bytes));
    head.headers.insert(header::ETAG, tag.header());
    if tag.is_among(known.as_ref()) {
        head.status = StatusCode::NOT_MODIFIED;
        return Response::from_parts(head, Body::empty());
    }
    Response::from_parts(head, bytes.into())
}
