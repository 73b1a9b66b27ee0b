//! The state that the routes share.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;
use tower_http::cors::CorsLayer;

use super::net::{Clients, MemoryPools};
use crate::service::Service;

pub(super) type AppState = State<Arc<App>>;

/// What every request can reach.
pub(crate) struct App {
    pub service: Arc<Service>,
    pub static_folder: Option<PathBuf>,
    /// The canonical paths of hidden games' code, which may lie in the static folder.
    pub secret_files: Vec<PathBuf>,
    /// Whether the bundled games are served, and so their pages and modules.
    #[cfg(feature = "arcade")]
    pub has_arcade: bool,
    pub cors: Option<CorsLayer>,
    pub clients: Arc<Clients>,
    pub uploads: MemoryPools,
    /// For `/api/verify` alone, so that its replays cannot take the memory that runs need.
    pub spare_uploads: MemoryPools,
    pub downloads: MemoryPools,
}
