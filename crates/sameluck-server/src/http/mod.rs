//! The service over HTTP.

mod api;
mod files;
mod monitoring;
mod net;
mod problem;

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tower_http::cors::CorsLayer;

pub(crate) use net::{Clients, Rooms, cors, serve};

use crate::service::Service;

/// What every request can reach.
pub(crate) struct App {
    pub service: Arc<Service>,
    pub static_folder: Option<PathBuf>,
    pub cors: Option<CorsLayer>,
    pub clients: Clients,
    pub uploads: Rooms,
    pub downloads: Rooms,
}

pub(crate) fn router(app: &Arc<App>) -> Router {
    let router = files::routes(app).merge(monitoring::routes()).nest("/api", api::routes(app));
    let router = app.cors.clone().into_iter().fold(router, Router::layer);
    router.layer(from_fn_with_state(app.clone(), monitoring::observe)).with_state(app.clone())
}
