use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use sameluck_sandbox::Engine;
use sameluck_server::Config;
use tokio::net::TcpListener;

use crate::operating::{DEFAULT_DATABASE, Judging, Log, also_from_environment};
use crate::status::Status;

/// Judge the runs that servers have queued, by the rules in their database
#[derive(clap::Args)]
#[command(mut_args(also_from_environment))]
pub struct Worker {
    /// The servers' database, such as postgres://…
    #[arg(long, value_name = "URL", default_value = DEFAULT_DATABASE)]
    db: String,
    /// Answer /healthz and /metrics at this address
    #[arg(long, value_name = "ADDR")]
    metrics_listen: Option<String>,
    /// What runs the rules: node, quickjs, or auto for Node where it is installed
    #[arg(long, value_name = "ENGINE", default_value = "auto")]
    engine: Engine,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    log: Log,
}

impl Worker {
    #[tokio::main]
    pub async fn run(self) -> Result<Status> {
        self.log.start(io::stderr().is_terminal());
        let listener = match &self.metrics_listen {
            Some(address) => Some(
                TcpListener::bind(address)
                    .await
                    .with_context(|| format!("cannot listen on {address}"))?,
            ),
            None => None,
        };
        let address = listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let config = self.judging.apply(Config::new(&self.db).bundled_games().engine(self.engine));
        let working = config.worker().await?.run(listener);
        if let Some(address) = address {
            writeln!(io::stdout(), "http://{address}")?;
        }
        working.await;
        Ok(Status::Fine)
    }
}
