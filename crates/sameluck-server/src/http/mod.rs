//! The service over HTTP.

mod api;
mod app;
pub(crate) mod assets;
mod files;
mod monitoring;
mod net;
pub(crate) mod page_games;
mod problem;
mod site;

use std::sync::Arc;

use axum::Router;
use axum::body::HttpBody;
use axum::http::Response;
use axum::middleware::from_fn_with_state;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};

pub(crate) use app::App;
pub(crate) use monitoring::routes as monitoring;
pub(crate) use net::{Clients, MemoryPools, cors, serve};
pub(crate) use site::secret_files;

/// The fastest gzip leaves a script much larger than the best, which only a small file can afford.
#[derive(Clone)]
struct IsSmall;

impl Predicate for IsSmall {
    fn should_compress<B: HttpBody>(&self, response: &Response<B>) -> bool {
        response.body().size_hint().exact().is_some_and(|bytes| bytes <= 192 << 10)
    }
}

pub(crate) fn router(app: &Arc<App>) -> Router {
    let judge = &app.service.judge;
    let is_worth_it = DefaultPredicate::new().and(SizeAbove::new(1024));
    let best_gzip = CompressionLayer::new()
        .quality(CompressionLevel::Best)
        .compress_when(is_worth_it.clone().and(IsSmall));
    let gzip =
        CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(is_worth_it);
    let files = files::routes(app).layer(best_gzip);
    let router = files.nest("/api", api::routes(app)).with_state(app.clone());
    let router = app.cors.clone().into_iter().fold(router.merge(monitoring(judge)), Router::layer);
    router.layer(gzip).layer(from_fn_with_state(judge.clone(), monitoring::observe))
}
