//! The routes of files for browsers: the npm package, each game's rules, and a site or the arcade.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Uri, header};
use axum::middleware::from_fn;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::App;
use super::assets::{self, not_found, with_tag};
use super::page_games;
use super::site::Site;
use crate::judging::Role;

pub(crate) fn routes(app: &App) -> Router<Arc<App>> {
    let router = Router::new()
        .route("/sameluck/{*path}", get(package_file))
        .route("/games/{id}/{version}/{*path}", get(rules_file))
        .fallback(no_site);
    let router = with_arcade(router, app).layer(from_fn(with_tag));
    let Some(folder) = app.static_folder.clone() else { return router };
    let site = Site::new(folder, app.service.secret.clone(), app.secret_files.clone());
    router.fallback(async move |request: Request| site.answer(request).await)
}

/// Adds what the arcade's crate has: the bundled games' files, and the odds of the operator's own.
#[cfg(feature = "arcade")]
fn with_arcade(mut router: Router<Arc<App>>, app: &App) -> Router<Arc<App>> {
    let has_site = app.has_arcade && app.static_folder.is_none();
    if app.has_arcade {
        router = router.merge(sameluck_arcade::modules());
    }
    if has_site {
        router = router.reset_fallback().merge(sameluck_arcade::router());
    }
    let games = &app.service.judge.games;
    let own_games: Vec<_> = games
        .current()
        .into_iter()
        .filter(|(id, rules)| !games.is_linked(rules) || sameluck_games::module(id).is_none())
        .map(|(_, rules)| rules.clone())
        .collect();
    if own_games.is_empty() {
        return router;
    }
    router.merge(sameluck_arcade::fairness(own_games, has_site))
}

#[cfg(not(feature = "arcade"))]
fn with_arcade(router: Router<Arc<App>>, _: &App) -> Router<Arc<App>> {
    router
}

/// Whoever opens the address that `serve` prints gets a page game, or learns why there is nothing to play.
async fn no_site(State(app): State<Arc<App>>, uri: Uri) -> Response {
    if uri.path() != "/" {
        return not_found();
    }
    if let Some(site) = page_games::site(&app.service.judge.games) {
        return site;
    }
    let advice = "This sameluck server has no site. /api/games lists its games.\n\
                  Pass --static DIR to serve your pages here, or --arcade for the bundled games.\n";
    assets::file("text/plain; charset=utf-8", advice)
}

/// Pages on any origin may embed the elements.
async fn package_file(Path(path): Path<String>) -> Response {
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], assets::package_file(&path)).into_response()
}

/// A run is played in a frame that has no origin of its own, so any origin may read the rules.
async fn rules_file(
    State(app): State<Arc<App>>,
    Path((id, version, path)): Path<(String, u32, String)>,
    headers: HeaderMap,
) -> Response {
    let source = match app.service.source_for_pages(&id, version).await {
        Ok(source) => source,
        Err(fault) => return super::problem::Problem::from(fault).into_response(),
    };
    let service = &app.service;
    let is_development = service.judge.role == Role::DevServer;
    let found = match source {
        Some(source) => {
            page_games::game_file(&service.store, &source, &path, &headers, is_development).await
        }
        None => not_found(),
    };
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], found).into_response()
}
