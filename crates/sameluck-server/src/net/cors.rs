use std::time::Duration;

use axum::http::{HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

use crate::Error;

/// Lets pages of `origins` use the server. Tokens travel in a header, so cookies stay forbidden.
pub(crate) fn cors(origins: &[String]) -> Result<Option<CorsLayer>, Error> {
    if origins.is_empty() {
        return Ok(None);
    }
    let listed =
        origins.iter().filter(|&origin| origin != "*").map(|origin| as_browsers_send(origin));
    let listed: Vec<_> = listed.collect::<Result<_, _>>()?;
    let allowed =
        if listed.len() < origins.len() { AllowOrigin::any() } else { AllowOrigin::list(listed) };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_hours(2));
    Ok(Some(layer))
}

/// In lower case, with no final slash and no default port.
fn as_browsers_send(origin: &str) -> Result<HeaderValue, Error> {
    let normal = || {
        let uri: Uri = origin.trim().to_ascii_lowercase().parse().ok()?;
        let (scheme, host) = (uri.scheme_str()?, uri.authority()?.as_str());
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
