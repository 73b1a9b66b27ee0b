//! Keeps other sites out of the console. The operator's browser visits them too, and it can reach
//! loopback.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// A site can point its own name at 127.0.0.1, so only names that always mean loopback pass. The
/// port may be any, since an SSH tunnel can change it.
pub(super) async fn admit_loopback_host(request: Request, next: Next) -> Response {
    let authority = header_of(&request, "host").and_then(|host| host.parse::<Authority>().ok());
    let is_loopback = authority.is_some_and(|authority| {
        let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        authority.host() == "localhost" || address.is_ok_and(|address| address.is_loopback())
    });
    if !is_loopback {
        return refuse("The console answers only to localhost.\n");
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    // The page's address holds the token, which a `Referer` would give to the frame.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Admits the console's own page, and the operator who follows a link to it.
pub(super) async fn admit_own_page(request: Request, next: Next) -> Response {
    let site = header_of(&request, "sec-fetch-site");
    let is_foreign = matches!(site, Some("cross-site" | "same-site"))
        && header_of(&request, "sec-fetch-dest") != Some("document");
    if is_foreign || !has_own_origin(&request) {
        return refuse(FOREIGN);
    }
    next.run(request).await
}

/// Admits the page and its sandboxed frames, whose origin is `null`.
pub(super) async fn admit_own_frames(request: Request, next: Next) -> Response {
    if header_of(&request, "origin") != Some("null") && !has_own_origin(&request) {
        return refuse(FOREIGN);
    }
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "null")], next.run(request).await).into_response()
}

const FOREIGN: &str = "The console answers only to its own page.\n";

/// Browsers leave `Origin` out of a page's own reading requests.
fn has_own_origin(request: &Request) -> bool {
    let own = format!("http://{}", header_of(request, "host").unwrap_or_default());
    request.headers().get(header::ORIGIN).is_none_or(|origin| *origin == own)
}

fn header_of<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

fn refuse(why: &'static str) -> Response {
    (StatusCode::FORBIDDEN, why).into_response()
}
