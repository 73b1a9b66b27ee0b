use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction};
use sameluck_sandbox::Source;
use sameluck_server::{Config, Dealing};
use tokio::net::TcpListener;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::Status;
use crate::develop::develop;
use crate::games::GameFiles;
use crate::replays::LimitArguments;

pub const DEFAULT_DATABASE: &str = "sqlite:sameluck.db";

/// Serve daily challenges, and rank the runs that verify
#[derive(clap::Args)]
#[command(mut_args(also_from_environment))]
pub struct Serve {
    /// The address; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Where scores are kept: sqlite:PATH or postgres://…
    #[arg(long, value_name = "URL", default_value = DEFAULT_DATABASE)]
    db: String,
    /// Serve this folder's files in place of the home page
    #[arg(long = "static", value_name = "DIR")]
    static_folder: Option<PathBuf>,
    /// For your own machine: reload the rules on save, keep nothing, let local pages use the API,
    /// and print why a run was rejected
    #[arg(long, value_parser = BoolishValueParser::new())]
    dev: bool,
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    challenges: Challenges,
    #[command(flatten)]
    clients: Clients,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    limits: LimitArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Challenges")]
struct Challenges {
    /// Where the day turns at midnight, such as Europe/Berlin
    #[arg(long, alias = "timezone", value_name = "ZONE", default_value = "UTC")]
    time_zone: String,
    /// How long after the turn a day's board still takes runs
    #[arg(long, value_name = "SECONDS", default_value_t = Config::DEFAULT_GRACE.as_secs())]
    grace: u64,
    /// Derive each day's seed from the server's secret, instead of using the date
    #[arg(long, value_parser = BoolishValueParser::new())]
    secret_seeds: bool,
    /// Give each player a deal of their own in hidden games
    #[arg(long, value_parser = BoolishValueParser::new())]
    deal_per_player: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clients")]
struct Clients {
    /// The API requests that a client may make in a minute; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT_RATE_LIMIT)]
    rate_limit: u32,
    /// Believe X-Forwarded-For from this address or range, such as 10.0.0.0/8; repeatable
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    trusted_proxy: Vec<String>,
    /// Let pages of this origin use the API, such as https://example.com, or *; repeatable
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',')]
    cors_origin: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The log, on standard error")]
struct Log {
    /// [default: text on a terminal or with --dev, otherwise json]
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    log_format: Option<String>,
    /// off, error, warn, info, debug (adds every request) or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
}

/// `--rate-limit` is also `SAMELUCK_RATE_LIMIT`. The help hides the values, which may be passwords.
fn also_from_environment(flag: Arg) -> Arg {
    let Some(long) = flag.get_long() else { return flag };
    let variable = format!("SAMELUCK_{}", long.to_uppercase().replace('-', "_"));
    let is_list = matches!(flag.get_action(), ArgAction::Append);
    match std::env::var_os(&variable) {
        // Deployment files often leave a variable empty to mean that it is not set.
        Some(value) if value.is_empty() => flag,
        Some(_) if is_list => flag.value_delimiter(',').env(variable).hide_env_values(true),
        _ => flag.env(variable).hide_env_values(true),
    }
}

impl Log {
    fn start(&self, is_for_people: bool) {
        // The libraries' own chatter can hold statements and addresses.
        let filter = Targets::new()
            .with_target("sameluck", self.log_level)
            .with_default(self.log_level.min(LevelFilter::ERROR));
        let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        let log = tracing_subscriber::registry().with(filter);
        match self.log_format.as_ref().map_or(is_for_people, |format| format == "text") {
            true => log.with(lines).init(),
            false => log.with(lines.json().flatten_event(true)).init(),
        }
    }
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> Result<Status> {
        self.log.start(self.dev || io::stderr().is_terminal());
        let cannot_listen = || {
            format!("cannot listen on {}; pass another address and port with --listen", self.listen)
        };
        let listener = TcpListener::bind(&self.listen).await.with_context(cannot_listen)?;
        let address = listener.local_addr()?;
        let announce = || {
            writeln!(io::stdout(), "http://{address}")?;
            if io::stderr().is_terminal() {
                writeln!(io::stderr(), "Open this address in a browser. Ctrl-C stops the server.")?;
            }
            Ok(())
        };
        if self.dev {
            develop(listener, self.games.paths(), &|sources| self.config(sources), announce)
                .await?;
        } else {
            let serving = self.config(self.games.sources()?).open().await?.serve(listener);
            announce()?;
            serving.await?;
        }
        Ok(Status::Fine)
    }

    fn config(&self, sources: Vec<Source>) -> Config {
        let Self { challenges, clients, .. } = self;
        let mut config = Config::new(&self.db)
            .bundled_games()
            .limits(self.limits.limits())
            .budget(self.games.budget())
            .engine(self.games.engine())
            .time_zone(&challenges.time_zone)
            .grace(Duration::from_secs(challenges.grace))
            .secret_seeds(challenges.secret_seeds)
            .dealing(if challenges.deal_per_player { Dealing::PerPlayer } else { Dealing::Shared })
            .rate_limit(clients.rate_limit);
        config = sources.into_iter().fold(config, Config::source);
        config = self.static_folder.iter().fold(config, Config::static_folder);
        config =
            clients.trusted_proxy.iter().fold(config, |config, proxy| config.trusted_proxy(proxy));
        clients.cors_origin.iter().fold(config, |config, origin| config.cors_origin(origin))
    }
}
