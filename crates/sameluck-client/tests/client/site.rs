//! A real server, behind a network that a test can make fail.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use sameluck_client::{Client, Entry};
use sameluck_games::snake::Snake;
use sameluck_server::Config;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::walk::Walk;

/// Far more than any wait should take, on however busy a machine.
pub const PATIENCE: Duration = Duration::from_mins(1);

#[derive(Clone, Copy)]
pub enum Network {
    Working,
    Silent,
    /// Answers with this status and this header in place of the server.
    Page(u16, (&'static str, &'static str)),
    /// The server gets each request, and its answer is lost.
    LosesAnswers,
}

pub struct Site {
    _runtime: Runtime,
    network: Arc<Mutex<Network>>,
    pub client: Client,
    pub token: String,
    pub folder: TempDir,
}

impl Site {
    pub fn start() -> Self {
        let (runtime, folder) = (Runtime::new().unwrap(), tempfile::tempdir().unwrap());
        let database = format!("sqlite:{}", folder.path().join("scores.db").display());
        let config = Config::new(&database)
            .game(sameluck::rules::<Walk>())
            .game(sameluck::rules::<Snake>())
            .rate_limit(0);
        let routes = runtime.block_on(config.open()).unwrap().router();
        let network = Arc::new(Mutex::new(Network::Working));
        let shared = network.clone();
        let routes = routes.layer(from_fn(move |request: Request, server: Next| {
            let network = *shared.lock().unwrap();
            async move {
                match network {
                    Network::Working => server.run(request).await,
                    Network::Silent => std::future::pending().await,
                    Network::Page(status, header) => {
                        let status = StatusCode::from_u16(status).unwrap();
                        (status, [header], "<h1>Welcome</h1>").into_response()
                    }
                    Network::LosesAnswers => {
                        server.run(request).await;
                        StatusCode::BAD_GATEWAY.into_response()
                    }
                }
            }
        }));
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let client = Client::new(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
        runtime.spawn(axum::serve(listener, routes).into_future());
        let token = client.create_player("Ada").unwrap();
        Self { _runtime: runtime, network, client, token, folder }
    }

    pub fn set(&self, network: Network) {
        *self.network.lock().unwrap() = network;
    }

    pub fn enter(&self, board: &str) -> Entry {
        self.client.enter::<Walk>(&self.token, board).unwrap()
    }
}
