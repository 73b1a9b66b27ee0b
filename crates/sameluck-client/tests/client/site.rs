//! A real server, behind a network that a test can make fail.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use sameluck::rules;
use sameluck_client::{Client, Entry};
use sameluck_games::guess::Guess;
use sameluck_games::snake::Snake;
use sameluck_server::{Config, Server};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tower_service::Service;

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
    /// Answers as the server would, with this status and JSON, and asks for a second's pause.
    Answer(u16, &'static str),
}

pub struct Site {
    pub runtime: Runtime,
    pub address: SocketAddr,
    server: Option<Server>,
    routes: Arc<Mutex<Router>>,
    network: Arc<Mutex<Network>>,
    pub client: Client,
    pub token: String,
    pub folder: TempDir,
}

impl Site {
    pub fn start() -> Self {
        let runtime = Runtime::new().unwrap();
        let routes = Arc::new(Mutex::new(Router::new()));
        let network = Arc::new(Mutex::new(Network::Working));
        let front = Router::new().fallback({
            let routes = routes.clone();
            let network = network.clone();
            move |request| {
                pass_on(request, routes.lock().unwrap().clone(), *network.lock().unwrap())
            }
        });
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let client = Client::new(&format!("http://{address}/")).unwrap();
        runtime.spawn(axum::serve(listener, front).into_future());
        let folder = tempfile::tempdir().unwrap();
        let token = String::new();
        let mut site =
            Self { runtime, address, server: None, routes, network, client, token, folder };
        site.restart(|config| {
            config.game(rules::<Walk>()).game(rules::<Snake>()).game(rules::<Guess>())
        });
        site.token = site.client.create_player("Ada").unwrap();
        site
    }

    /// The settings of a server on this site's database, with no games yet.
    pub fn config(&self) -> Config {
        let database = format!("sqlite:{}", self.folder.path().join("scores.db").display());
        Config::new(&database).rate_limit(0)
    }

    /// Puts another server behind the same address.
    pub fn restart(&mut self, configure: impl FnOnce(Config) -> Config) {
        if let Some(server) = self.server.take() {
            self.runtime.block_on(server.close());
        }
        let server = self.runtime.block_on(configure(self.config()).open()).unwrap();
        *self.routes.lock().unwrap() = server.router();
        self.server = Some(server);
    }

    pub fn set(&self, network: Network) {
        *self.network.lock().unwrap() = network;
    }

    pub fn enter(&self, board: &str) -> Entry {
        self.client.enter::<Walk>(&self.token, board).unwrap()
    }
}

async fn pass_on(request: Request, mut server: Router, network: Network) -> Response {
    match network {
        Network::Working => server.call(request).await.unwrap(),
        Network::Silent => std::future::pending().await,
        Network::Page(status, header) => {
            let status = StatusCode::from_u16(status).unwrap();
            (status, [header], "<h1>Welcome</h1>").into_response()
        }
        Network::LosesAnswers => {
            server.call(request).await.unwrap();
            StatusCode::BAD_GATEWAY.into_response()
        }
        Network::Answer(status, json) => {
            (StatusCode::from_u16(status).unwrap(), [("retry-after", "1")], json).into_response()
        }
    }
}
