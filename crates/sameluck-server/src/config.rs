use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sameluck::Limits;
use sameluck::host::Rules;
use sameluck_sandbox::{Budget, Engine, Source};

use crate::boards::Calendar;
use crate::http::{self, App, Clients, MemoryPools, page_games};
use crate::judging::{
    Clock, Games, Judge, JudgingSettings, OfferedGame, Role, Verifiers, versions,
};
use crate::service::{Allowances, Authenticator, Service, start_housekeeping};
use crate::storage::{Batcher, Opening, Store};
use crate::{Accounts, Admin, Dealing, Error, PendingLimits, Server, Worker, engine};

/// What a server serves, and where it keeps its scores.
pub struct Config {
    database: String,
    offers: Vec<OfferedGame>,
    /// The files that each source was read from, where those are known.
    source_files: Vec<(Source, Vec<PathBuf>)>,
    limits: Limits,
    budget: Budget,
    engine: Engine,
    static_folder: Option<PathBuf>,
    #[cfg(feature = "arcade")]
    has_arcade: bool,
    clock: Clock,
    time_zone: String,
    grace: Duration,
    secret_seeds: bool,
    dealing: Dealing,
    cors_origins: Vec<String>,
    rate_limit: u32,
    trusted_proxies: Vec<String>,
    idle_timeout: Duration,
    verifiers: Option<usize>,
    lease: Duration,
    pending_limits: PendingLimits,
    max_lateness: Option<Duration>,
    accounts: Accounts,
    is_development: bool,
}

impl Config {
    /// The default of [`grace`](Self::grace).
    pub const DEFAULT_GRACE: Duration = Duration::from_mins(15);
    /// The default of [`rate_limit`](Self::rate_limit).
    pub const DEFAULT_RATE_LIMIT: u32 = 600;
    /// The default of [`idle_timeout`](Self::idle_timeout).
    pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(75);
    /// The default of [`lease`](Self::lease).
    const DEFAULT_LEASE: Duration = Duration::from_secs(10);

    /// A server with no games. `database` is `sqlite:PATH`, whose file is made if it is missing, or
    /// `postgres://…`, which any number of servers can share.
    pub fn new(database: &str) -> Self {
        Self {
            database: database.to_owned(),
            offers: Vec::new(),
            source_files: Vec::new(),
            limits: Limits::default(),
            budget: Budget::default(),
            engine: Engine::default(),
            static_folder: None,
            #[cfg(feature = "arcade")]
            has_arcade: false,
            clock: Arc::new(SystemTime::now),
            time_zone: "UTC".to_owned(),
            grace: Self::DEFAULT_GRACE,
            secret_seeds: false,
            dealing: Dealing::default(),
            cors_origins: Vec::new(),
            rate_limit: Self::DEFAULT_RATE_LIMIT,
            trusted_proxies: Vec::new(),
            idle_timeout: Self::DEFAULT_IDLE_TIMEOUT,
            verifiers: None,
            lease: Self::DEFAULT_LEASE,
            pending_limits: PendingLimits::default(),
            max_lateness: None,
            accounts: Accounts::default(),
            is_development: false,
        }
    }

    /// Serves the games that come with sameluck, and daily Snake as the home page.
    #[cfg(feature = "arcade")]
    pub fn bundled_games(mut self) -> Self {
        for rules in sameluck_games::catalog().iter() {
            let module =
                sameluck_games::module(&rules.info().id).map(|bytes| Source::wasm(bytes.to_vec()));
            self.offers.push(OfferedGame::Linked(rules.clone(), module));
        }
        Self { has_arcade: true, ..self }
    }

    /// Serves a game that is linked into this program, such as `sameluck::rules::<MyGame>()`.
    ///
    /// Its code cannot be stored, so keep adding its older versions for as long as their replays
    /// are to be verified. New challenges get the highest version.
    pub fn game(mut self, rules: Arc<dyn Rules>) -> Self {
        self.offers.push(OfferedGame::Linked(rules, None));
        self
    }

    /// Serves a JavaScript, TypeScript or WebAssembly game, and keeps this version of its code.
    pub fn source(mut self, source: Source) -> Self {
        self.offers.push(OfferedGame::Sandboxed(source));
        self
    }

    /// Like [`source`](Self::source), with the files that it was read from. If the game is `hidden`
    /// and has no `publicRules`, the [static folder](Self::static_folder) does not give those out.
    pub fn source_with_files(mut self, source: Source, files: Vec<PathBuf>) -> Self {
        self.source_files.push((source.clone(), files));
        self.source(source)
    }

    /// The limits on a submitted replay.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The time and memory that sandboxed rules get for a replay.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// What runs sandboxed rules. By default that is Node, where it is installed. Without it, sealed
    /// rules are served only if QuickJS is asked for here.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Serves the files of `folder` in place of the home page.
    pub fn static_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { static_folder: Some(folder.into()), ..self }
    }

    /// Where the day turns at midnight: `UTC`, the default, or a name such as `Europe/Berlin`.
    pub fn time_zone(self, name: &str) -> Self {
        Self { time_zone: name.to_owned(), ..self }
    }

    /// How long after the turn of the day its board still takes runs; at most 12 hours.
    pub fn grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// Derives each day's seed from the server's secret, so that nobody can practise tomorrow's
    /// game. By default the seed is the date.
    pub fn secret_seeds(self, secret_seeds: bool) -> Self {
        Self { secret_seeds, ..self }
    }

    /// Who gets which deal of a hidden game.
    pub fn dealing(self, dealing: Dealing) -> Self {
        Self { dealing, ..self }
    }

    /// Lets pages of `origin`, such as `https://example.com` or `*` for all, use the server.
    pub fn cors_origin(mut self, origin: &str) -> Self {
        self.cors_origins.push(origin.to_owned());
        self
    }

    /// How many API requests a client may make in a minute; 0 for no limit.
    pub fn rate_limit(self, requests_a_minute: u32) -> Self {
        Self { rate_limit: requests_a_minute, ..self }
    }

    /// Believes the `X-Forwarded-For` of a proxy: an address, or a range such as `10.0.0.0/8`.
    pub fn trusted_proxy(mut self, addresses: &str) -> Self {
        self.trusted_proxies.push(addresses.to_owned());
        self
    }

    /// How long a connection may be silent between requests. Keep it above a load balancer's.
    pub fn idle_timeout(self, idle_timeout: Duration) -> Self {
        Self { idle_timeout, ..self }
    }

    /// How many runs are judged at a time; by default, one for each core. With 0 a server queues
    /// every run, and leaves it to [workers](Self::worker).
    pub fn verifiers(self, verifiers: usize) -> Self {
        Self { verifiers: Some(verifiers), ..self }
    }

    /// How long after this process falls silent others take over the runs that it was judging.
    pub fn lease(self, lease: Duration) -> Self {
        Self { lease, ..self }
    }

    /// How many runs may wait for their verdict.
    pub fn pending_limits(self, pending_limits: PendingLimits) -> Self {
        Self { pending_limits, ..self }
    }

    /// Refuses a run on a ticket that comes this much later than it takes to play. It stops slow
    /// motion, and also honest runs that were paused or came over a bad network.
    pub fn max_lateness(self, lateness: Duration) -> Self {
        Self { max_lateness: Some(lateness), ..self }
    }

    /// Takes the JSON Web Tokens of the game's own sign-in as bearer tokens.
    pub fn accounts(self, accounts: Accounts) -> Self {
        Self { accounts, ..self }
    }

    /// Replaces the clock, for tests that turn the day.
    pub fn clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// `database` must be one that nobody will miss, since opening empties its boards.
    pub(crate) fn for_development(self, database: String) -> Self {
        Self { database, is_development: true, ..self }
    }

    /// Loads the games, opens and migrates the database, and checks that its runs still stand.
    pub async fn open(self) -> Result<Server, Error> {
        if let Some(folder) = self.static_folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::Refused(format!("{} is not a folder", folder.display())));
        }
        let calendar = Calendar::new(&self.time_zone, self.grace)?;
        let cors = http::cors(&self.cors_origins, self.is_development)?;
        let clients = Clients::new(self.rate_limit, &self.trusted_proxies, self.idle_timeout)?;
        self.require_sound_times()?;
        let authenticator = Authenticator::new(self.accounts).await?;
        let engine = engine::for_server(self.engine, &self.budget, &self.offers)?;
        let mut games = Games::load(self.offers, engine, self.budget)?;
        let secret_files = http::secret_files(&games, self.source_files);
        let store = Store::open(&self.database, Opening::CreateOrMigrate).await?;
        if self.is_development {
            store.forget_all_but_players().await?;
        }
        page_games::keep_files(&store, &games).await?;
        versions::load_earlier(&store, &mut games).await?;
        games.require_fair_boards()?;
        // Otherwise a replay of many tiny values could take thirty times its size in memory.
        let mut limits = self.limits;
        limits.values = limits.values.min(limits.bytes.max(Limits::default().bytes) / 128);
        let settings = JudgingSettings { limits, budget: self.budget };
        let role = match self.verifiers {
            _ if self.is_development => Role::DevServer,
            Some(0) => Role::QueueOnly,
            _ => Role::Server,
        };
        let verifiers = Verifiers::new(self.verifiers.and_then(NonZero::new));
        let judge = Arc::new(Judge::new(
            role,
            store.clone(),
            games,
            settings,
            verifiers,
            self.lease,
            self.clock,
        ));
        versions::take_over(&judge, calendar.grace).await?;
        let half = || sameluck_rng::fresh_seed().map_err(std::io::Error::other);
        let fresh_secret = format!("{}{}", half()?, half()?);
        let secret = store.secret(&fresh_secret).await?;
        // A development server makes a database at every start, which is no news.
        if !self.is_development {
            start_housekeeping(&judge, secret == fresh_secret).await?;
        }
        let service = Service {
            secret,
            allowances: Allowances::new(self.rate_limit, Self::DEFAULT_RATE_LIMIT),
            batcher: Batcher::start(store.clone()),
            store,
            judge,
            calendar,
            secret_seeds: self.secret_seeds,
            dealing: self.dealing,
            pending_limits: self.pending_limits,
            max_lateness: self.max_lateness,
            authenticator,
        };
        service.judge.start();
        let app = App {
            service: Arc::new(service),
            static_folder: self.static_folder,
            secret_files,
            #[cfg(feature = "arcade")]
            has_arcade: self.has_arcade,
            cors,
            clients: Arc::new(clients),
            uploads: MemoryPools::new(&limits),
            spare_uploads: MemoryPools::new(&limits),
            downloads: MemoryPools::new(&limits),
        };
        Ok(Server(Arc::new(app)))
    }

    /// Opens a database in order to judge its queued runs. The rules, limits and budget come from
    /// the database, so only games that are linked into the servers need to be given.
    pub async fn worker(self) -> Result<Worker, Error> {
        self.require_sound_times()?;
        if self.verifiers == Some(0) {
            return Err(Error::Refused("a worker needs at least one verifier".to_owned()));
        }
        let clients = Clients::new(0, &[], self.idle_timeout)?;
        let store = Store::open(&self.database, Opening::Migrate).await?;
        let engine = engine::for_worker(self.engine, &self.budget, &store).await?;
        let games = Games::load(self.offers, engine, self.budget)?;
        let verifiers = Verifiers::new(self.verifiers.and_then(NonZero::new));
        let judge = Judge::new(
            Role::Worker,
            store,
            games,
            JudgingSettings::default(),
            verifiers,
            self.lease,
            self.clock,
        );
        Ok(Worker { judge: Arc::new(judge), clients })
    }

    fn require_sound_times(&self) -> Result<(), Error> {
        let sound = Duration::from_millis(100)..=Duration::from_hours(24);
        for (name, time) in [("lease", self.lease), ("idle timeout", self.idle_timeout)] {
            if !sound.contains(&time) {
                return Err(Error::Refused(format!(
                    "the {name} must be from 0.1 seconds to a day"
                )));
            }
        }
        Ok(())
    }

    /// Opens a database that a server has set up, for an operator's work on it.
    pub async fn admin(self) -> Result<Admin, Error> {
        let games = Arc::new(Games::load(self.offers, self.engine, self.budget)?);
        let store = Store::open(&self.database, Opening::AsItIs).await?;
        Ok(Admin { store, games, clock: self.clock })
    }
}
