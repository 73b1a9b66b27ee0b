use std::time::Duration;

use axum::http::{HeaderName, HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::clients::is_nearby;
use crate::Error;

/// Lets pages of `origins` use the server. Tokens travel in a header, so cookies stay forbidden.
pub(crate) fn cors(origins: &[String], allows_local: bool) -> Result<Option<CorsLayer>, Error> {
    if origins.is_empty() && !allows_local {
        return Ok(None);
    }
    let listed =
        origins.iter().filter(|&origin| origin != "*").map(|origin| as_browsers_send(origin));
    let listed: Vec<_> = listed.collect::<Result<_, _>>()?;
    let allowed = if origins.iter().any(|origin| origin == "*") {
        AllowOrigin::any()
    } else {
        AllowOrigin::predicate(move |origin, _| {
            listed.contains(origin) || (allows_local && is_local(origin) == Some(true))
        })
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_ENCODING,
            header::CONTENT_TYPE,
            HeaderName::from_static("prefer"),
            HeaderName::from_static("sameluck-ticket"),
        ])
        .expose_headers([header::LOCATION, header::RETRY_AFTER])
        .max_age(Duration::from_hours(2));
    Ok(Some(layer))
}

/// Whether a page comes from this machine, or from the network of a home or an office.
fn is_local(origin: &HeaderValue) -> Option<bool> {
    let uri: Uri = origin.to_str().ok()?.parse().ok()?;
    Some(match uri.host()?.trim_matches(['[', ']']).parse() {
        Ok(address) => is_nearby(address),
        Err(_) => matches!(uri.host()?.rsplit('.').next()?, "localhost" | "local"),
    })
}

/// In lower case, with no final slash and no default port.
fn as_browsers_send(origin: &str) -> Result<HeaderValue, Error> {
    let normal = || {
        let uri: Uri = origin.trim().to_ascii_lowercase().parse().ok()?;
        let scheme = uri.scheme_str()?;
        let host = uri.authority()?.as_str();
        let host =
            host.strip_suffix(if scheme == "https" { ":443" } else { ":80" }).unwrap_or(host);
        let is_origin = uri.path_and_query()? == "/" && !host.contains(['*', '@']);
        format!("{scheme}://{host}").parse().ok().filter(|_| is_origin)
    };
    normal().ok_or_else(|| {
        Error::Refused(format!(
            "{origin:?} is no origin: give a scheme and a host, such as https://example.com, or *"
        ))
    })
}
