//! Files for browsers: the operator's site or the arcade, the npm package's modules, and each game's rules.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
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
        Some(folder) => {
            router.fallback(async move |State(app): State<Arc<App>>, request: Request| {
                static_file(&app, &folder, request).await
            })
        }
        #[cfg(feature = "arcade")]
        None => router.merge(sameluck_arcade::router()),
        #[cfg(not(feature = "arcade"))]
        None => router.fallback(async || not_found()),
    }
}

/// Pages on any origin may embed the elements.
async fn package_file(Path(path): Path<String>) -> Response {
    let found = sameluck_js::file(&path).map_or_else(not_found, |text| file(JAVASCRIPT, text));
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], found).into_response()
}

async fn rules_file(
    State(app): State<Arc<App>>,
    Path((id, version, path)): Path<(String, u32, String)>,
) -> Response {
    let found = app
        .service
        .judge
        .games
        .sources
        .get(&(id, version))
        .and_then(|source| source.browser_file(&path));
    found.map_or_else(not_found, |(media_type, bytes)| file(media_type, bytes.to_vec()))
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
