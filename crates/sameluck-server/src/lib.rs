//! Daily challenges whose scores are verified by replay.
//!
//! The `sameluck serve` command is this library. To link your own game into it:
//!
//! ```
//! # use sameluck_games::snake::Snake as MyGame;
//! # #[tokio::main]
//! # async fn main() -> Result<(), sameluck_server::Error> {
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let config = sameluck_server::Config::new("sqlite:scores.db").game(sameluck::rules::<MyGame>());
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
//! // `serve` would go on until Ctrl-C.
//! config.open().await?.serve_until(listener, async {}).await
//! # }
//! ```

mod admin;
mod api;
mod app;
mod calendar;
mod challenge;
mod config;
mod dealer;
mod development;
mod error;
mod fairness;
mod games;
mod judges;
mod monitoring;
mod net;
mod pages;
mod players;
mod problem;
mod store;
mod versions;
mod workers;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tokio::net::TcpListener;

pub use admin::{Admin, Recheck};
pub use challenge::Dealing;
pub use config::Config;
pub use development::DevServer;
pub use error::Error;
pub use store::BoardRow;

use app::App;

/// A server whose database is open and whose games are loaded. [`Config::open`] makes one.
pub struct Server(Arc<App>);

impl Server {
    /// Every route, for an `axum` application of your own. Limits on connections are then yours
    /// to set, and the rate limit needs `ConnectInfo<SocketAddr>`.
    pub fn router(&self) -> Router {
        let app = &self.0;
        let router = pages::routes(app).merge(monitoring::routes()).nest("/api", api::routes(app));
        let router = app.cors.clone().into_iter().fold(router, Router::layer);
        router.layer(from_fn_with_state(app.clone(), monitoring::observe)).with_state(app.clone())
    }

    /// Answers requests until Ctrl-C or SIGTERM, and lets those that are under way finish.
    pub fn serve(self, listener: TcpListener) -> impl Future<Output = Result<(), Error>> {
        self.serve_until(listener, stop_signal())
    }

    /// Like [`serve`](Self::serve), until `stop` completes.
    pub async fn serve_until(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        let address = listener.local_addr()?;
        tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");
        net::serve(&self.0, self.router(), listener, stop).await;
        self.close().await;
        Ok(())
    }

    /// Closes the database.
    pub async fn close(self) {
        self.0.store.close().await;
    }
}

/// On Unix it listens from the call on, so a signal that comes before the first poll is not fatal.
fn stop_signal() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok().zip(signal(SignalKind::interrupt()).ok())
    };
    async move {
        #[cfg(unix)]
        if let Some((mut terminate, mut interrupt)) = signals {
            tokio::select! {
                _ = terminate.recv() => return,
                _ = interrupt.recv() => return,
            }
        }
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
