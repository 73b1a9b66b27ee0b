//! A server for the game's developer, whose rules change while it runs.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::sync::RwLock;
use tower::ServiceExt;

use crate::{Config, Error, Server, http, stop_signal};

/// A server that keeps nothing, lets pages of the local network use its API, and logs why a run
/// was rejected. It never opens the database that its [`Config`] names.
pub struct DevServer {
    current: Arc<RwLock<(Server, Router)>>,
    folder: TempDir,
}

impl DevServer {
    /// Loads the games, with a database in a temporary folder.
    pub async fn open(config: Config) -> Result<Self, Error> {
        let folder = tempfile::tempdir()?;
        Ok(Self { current: Arc::new(RwLock::new(open_in(&folder, config).await?)), folder })
    }

    /// Answers requests until Ctrl-C or SIGTERM.
    pub fn serve(&self, listener: TcpListener) -> impl Future<Output = Result<(), Error>> {
        let stop = stop_signal();
        let current = self.current.clone();
        let router = Router::new().fallback(async move |request: Request| {
            let router = current.read().await.1.clone();
            router.oneshot(request).await
        });
        async move {
            let app = self.current.read().await.0.0.clone();
            http::serve(&app.clients, &app.service.judge.metrics, router, listener, stop).await;
            Ok(())
        }
    }

    /// Serves what `next` gives, if anything, with empty boards and the same players. Requests wait
    /// meanwhile, so a page that has reloaded never meets the old rules. An error changes nothing.
    pub async fn reload(
        &self,
        next: impl Future<Output = Result<Option<Config>, String>>,
    ) -> Result<(), String> {
        let mut current = self.current.write().await;
        if let Some(config) = next.await? {
            let next = open_in(&self.folder, config).await.map_err(|error| error.to_string())?;
            std::mem::replace(&mut *current, next).0.close().await;
            tracing::info!("the rules have been reloaded, and the boards emptied");
        }
        Ok(())
    }
}

async fn open_in(folder: &TempDir, config: Config) -> Result<(Server, Router), Error> {
    let database = format!("sqlite:{}", folder.path().join("scores.db").display());
    let server = config.for_development(database).open().await?;
    let router = server.router();
    Ok((server, router))
}
