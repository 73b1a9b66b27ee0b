use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use sameluck_sandbox::Source;
use sameluck_server::{Accounts, Config, Dealing, PendingLimits};
use tokio::net::TcpListener;

use crate::develop::{ReadGame, develop};
use crate::games::{GameFiles, seconds};
use crate::operating::{DEFAULT_DATABASE, Judging, Log, also_from_environment};
use crate::replays::LimitArguments;
use crate::status::Status;

/// Serve the games' boards, and rank the runs that verify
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
    /// Serve the bundled games too; without --game they are served anyway
    #[arg(long, value_parser = BoolishValueParser::new())]
    arcade: bool,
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
    sign_in: SignIn,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    pending: Pending,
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
    /// Refuse a run on a ticket that comes this much later than it takes to play [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_lateness: Option<Duration>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The game's own accounts")]
struct SignIn {
    /// Take JSON Web Tokens that are signed with this secret; best given as a variable
    #[arg(long, value_name = "SECRET")]
    jwt_secret: Option<String>,
    /// Take those that are signed with a key of this JSON Web Key Set; it needs an issuer or an audience
    #[arg(long, value_name = "URL|FILE")]
    jwks: Option<String>,
    /// The `iss` that they must have
    #[arg(long, value_name = "ISSUER")]
    jwt_issuer: Option<String>,
    /// An `aud` or `client_id` that they may have; repeatable
    #[arg(long, value_name = "AUDIENCE", value_delimiter = ',')]
    jwt_audience: Vec<String>,
    /// The claim that gives a new player's name, such as user_metadata.nickname [default: name]
    #[arg(long, value_name = "CLAIM")]
    jwt_name_claim: Option<String>,
    /// Refuse guests and anonymous sign-ins
    #[arg(long, value_parser = BoolishValueParser::new())]
    accounts_only: bool,
}

impl SignIn {
    fn accounts(&self) -> Accounts {
        let mut accounts = Accounts::default();
        accounts.secret = self.jwt_secret.clone();
        accounts.key_set = self.jwks.clone();
        accounts.issuer = self.jwt_issuer.clone();
        accounts.audiences = self.jwt_audience.iter().map(|name| name.trim().to_owned()).collect();
        accounts.name_claim = self.jwt_name_claim.clone();
        accounts.refuses_guests = self.accounts_only;
        accounts
    }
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
    /// How long a connection may be silent between requests; keep it above a load balancer's [default: 75]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    idle_timeout: Option<Duration>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
struct Pending {
    /// The runs that may wait for their verdict
    #[arg(long, value_name = "N", default_value_t = PendingLimits::default().in_all)]
    max_pending: u32,
    /// The same for one player
    #[arg(long, value_name = "N", default_value_t = PendingLimits::default().per_player)]
    max_pending_per_player: u32,
    /// The same for one client
    #[arg(long, value_name = "N", default_value_t = PendingLimits::default().per_client)]
    max_pending_per_client: u32,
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
            develop(listener, self.games.paths(), &|games| self.config(games), announce).await?;
        } else {
            let games = self.games.paths().iter().map(Source::read_with_files);
            let serving =
                self.config(games.collect::<Result<_, _>>()?).open().await?.serve(listener);
            announce()?;
            serving.await?;
        }
        Ok(Status::Fine)
    }

    fn config(&self, games: Vec<ReadGame>) -> Config {
        let Self { challenges, clients, pending, .. } = self;
        let mut limits = PendingLimits::default();
        limits.in_all = pending.max_pending;
        limits.per_player = pending.max_pending_per_player;
        limits.per_client = pending.max_pending_per_client;
        let mut config = self
            .judging
            .apply(Config::new(&self.db))
            .pending_limits(limits)
            .accounts(self.sign_in.accounts())
            .idle_timeout(clients.idle_timeout.unwrap_or(Config::DEFAULT_IDLE_TIMEOUT))
            .limits(self.limits.limits())
            .budget(self.games.budget())
            .engine(self.games.engine())
            .time_zone(&challenges.time_zone)
            .grace(Duration::from_secs(challenges.grace))
            .secret_seeds(challenges.secret_seeds)
            .dealing(if challenges.deal_per_player { Dealing::PerPlayer } else { Dealing::Shared })
            .rate_limit(clients.rate_limit);
        if self.arcade || games.is_empty() {
            config = config.bundled_games();
        }
        config = challenges.max_lateness.into_iter().fold(config, Config::max_lateness);
        for (source, files) in games {
            config = config.source_with_files(source, files);
        }
        config = self.static_folder.iter().fold(config, Config::static_folder);
        config =
            clients.trusted_proxy.iter().fold(config, |config, proxy| config.trusted_proxy(proxy));
        clients.cors_origin.iter().fold(config, |config, origin| config.cors_origin(origin))
    }
}
