use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use sameluck_server::Config;
use tokio::net::TcpListener;

use crate::Status;
use crate::games::GameFiles;
use crate::replays::LimitArguments;

/// Serve daily challenges, and rank the runs that verify
#[derive(clap::Args)]
pub struct Serve {
    /// The address; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Where scores are kept
    #[arg(long, value_name = "URL", default_value = "sqlite:sameluck.db")]
    db: String,
    /// Serve this folder's files in place of the home page
    #[arg(long = "static", value_name = "DIR")]
    static_folder: Option<PathBuf>,
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    limits: LimitArguments,
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> Result<Status> {
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
        let config = Config::new(&self.db)
            .bundled_games()
            .limits(self.limits.limits())
            .budget(self.games.budget());
        let mut config = self.games.sources()?.into_iter().fold(config, Config::source);
        if let Some(folder) = self.static_folder {
            config = config.static_folder(folder);
        }
        let cannot_listen = || {
            format!("cannot listen on {}; pass another address and port with --listen", self.listen)
        };
        let listener = TcpListener::bind(&self.listen).await.with_context(cannot_listen)?;
        let server = config.open().await?;
        writeln!(io::stdout(), "http://{}", listener.local_addr()?)?;
        if io::stderr().is_terminal() {
            writeln!(io::stderr(), "Open this address in a browser. Ctrl-C stops the server.")?;
        }
        server.serve(listener).await?;
        Ok(Status::Fine)
    }
}
