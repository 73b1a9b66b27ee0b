//! A server of daily challenges and leaderboards, whose scores are verified by replay.
//!
//! The `sameluck serve` command is this library. Use it directly to link a Rust game into the
//! server, or to add its routes to an application of your own.
//!
//! ```no_run
//! # use sameluck_games::snake::Snake as MyGame;
//! use sameluck_server::{Config, Error};
//! use tokio::net::TcpListener;
//!
//! #[tokio::main]
//! async fn main() -> Result<(), Error> {
//!     let config = Config::new("sqlite:scores.db").game(sameluck::rules::<MyGame>());
//!     let listener = TcpListener::bind("127.0.0.1:8080").await?;
//!     config.open().await?.serve(listener).await
//! }
//! ```
//!
//! Everything starts from a [`Config`], which names the database and the games:
//!
//! - [`Config::open`] gives a [`Server`]. Let it [`serve`](Server::serve), or take its
//!   [`router`](Server::router).
//! - [`Config::worker`] gives a [`Worker`], which judges the runs that servers have queued.
//! - [`Config::admin`] gives an [`Admin`], which reads boards, removes runs and makes backups.
//! - [`Console::open`] gives the page from which an operator does the same.
//! - [`DevServer::open`] gives a server that keeps nothing and can reload its rules.
//!
//! The default feature `arcade` adds `Config::bundled_games`, which serves the bundled games and
//! their site. A server of your own games can leave it out.

// Each of these folders uses only those before it: boards, storage, judging, service, http, console.
mod boards;
mod config;
mod console;
mod development;
mod engine;
mod error;
mod http;
mod judging;
mod metrics;
mod service;
mod storage;
mod worker;

use std::sync::Arc;

use axum::Router;
use tokio::net::TcpListener;

pub use boards::Dealing;
pub use config::Config;
pub use console::Console;
pub use development::DevServer;
pub use error::Error;
pub use sameluck_wire::BoardRow;
pub use service::{Accounts, Admin, Recheck};
pub use storage::{PendingLimits, QueuedRun, RejectedRun, RemovedRun};
pub use worker::Worker;

use http::App;

/// A server whose database is open and whose games are loaded. [`Config::open`] makes one.
pub struct Server(Arc<App>);

impl Server {
    /// Every route, for an `axum` application of your own. Limits on connections are then yours
    /// to set, and the rate limit needs `ConnectInfo<SocketAddr>`.
    pub fn router(&self) -> Router {
        http::router(&self.0)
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
        http::serve(&self.0.clients, &self.0.service.judge.metrics, self.router(), listener, stop)
            .await;
        self.close().await;
        Ok(())
    }

    /// Hands back the runs that it is judging, and closes the database.
    pub async fn close(self) {
        self.0.service.judge.stop().await;
    }
}

/// It listens from the call on, so a signal that comes before the first poll is not fatal.
fn stop_signal() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt()), signal(SignalKind::terminate()))
    };
    #[cfg(windows)]
    let signals = (tokio::signal::windows::ctrl_c(), tokio::signal::windows::ctrl_break());
    async move {
        let (Ok(mut first), Ok(mut second)) = signals else { return std::future::pending().await };
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    }
}
