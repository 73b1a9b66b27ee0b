//! Daily challenges whose scores are verified by replay.
//!
//! The `sameluck serve` command is this library. To link your own game into it:
//!
//! ```no_run
//! # use sameluck_games::snake::Snake as MyGame;
//! #[tokio::main]
//! async fn main() -> Result<(), sameluck_server::Error> {
//!     let server = sameluck_server::Config::new("sqlite:scores.db").game(sameluck::rules::<MyGame>()).open().await?;
//!     server.serve(tokio::net::TcpListener::bind("127.0.0.1:8080").await?).await
//! }
//! ```

mod api;
mod app;
mod challenge;
mod config;
mod error;
mod fairness;
mod games;
mod pages;
mod players;
mod problem;
mod store;
mod versions;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;

pub use config::Config;
pub use error::Error;

use app::App;

/// How long requests that are under way get to finish once the server is told to stop.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

/// A server whose database is open and whose games are loaded. [`Config::open`] makes one.
pub struct Server(Arc<App>);

impl Server {
    /// Every route, for an `axum` application of your own.
    pub fn router(&self) -> Router {
        pages::routes(&self.0).nest("/api", api::routes(&self.0)).with_state(self.0.clone())
    }

    /// Answers requests until Ctrl-C or SIGTERM.
    pub async fn serve(self, listener: TcpListener) -> Result<(), Error> {
        let serving = axum::serve(listener, self.router()).with_graceful_shutdown(stop_signal());
        let impatience = async {
            stop_signal().await;
            tokio::time::sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            result = serving => result?,
            () = impatience => {}
        }
        self.close().await;
        Ok(())
    }

    /// Closes the database.
    pub async fn close(self) {
        self.0.store.close().await;
    }
}

async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        tokio::select! {
            _ = terminate.recv() => return,
            Ok(()) = tokio::signal::ctrl_c() => return,
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
