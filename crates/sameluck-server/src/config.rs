use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use sameluck::Limits;
use sameluck::host::Rules;
use sameluck_sandbox::{Budget, Source};

use crate::app::{App, Clock};
use crate::games::Offer;
use crate::store::Store;
use crate::{Error, Server, versions};

/// What a server serves, and where it keeps its scores.
pub struct Config {
    database: String,
    offers: Vec<Offer>,
    limits: Limits,
    budget: Budget,
    static_folder: Option<PathBuf>,
    clock: Clock,
}

impl Config {
    /// A server with no games. `database` is `sqlite:PATH`; the file is made if it is missing.
    pub fn new(database: &str) -> Self {
        Self {
            database: database.to_owned(),
            offers: Vec::new(),
            limits: Limits::default(),
            budget: Budget::default(),
            static_folder: None,
            clock: Box::new(SystemTime::now),
        }
    }

    /// Serves the games that come with sameluck, and daily Snake as the home page.
    pub fn bundled_games(mut self) -> Self {
        for rules in sameluck_games::catalog().iter() {
            let module =
                sameluck_games::module(&rules.info().id).map(|bytes| Source::wasm(bytes.to_vec()));
            self.offers.push(Offer::Linked(rules.clone(), module));
        }
        self
    }

    /// Serves a game that is linked into this program, such as `sameluck::rules::<MyGame>()`.
    ///
    /// Its code cannot be stored, so keep adding its older versions for as long as their replays
    /// are to be verified. New challenges get the highest version.
    pub fn game(mut self, rules: Arc<dyn Rules>) -> Self {
        self.offers.push(Offer::Linked(rules, None));
        self
    }

    /// Serves a JavaScript, TypeScript or WebAssembly game, and keeps this version of its code.
    pub fn source(mut self, source: Source) -> Self {
        self.offers.push(Offer::Sandboxed(source));
        self
    }

    /// The limits on a submitted replay.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The time and memory that sandboxed rules get for a replay.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Serves the files of `folder` in place of the home page.
    pub fn static_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { static_folder: Some(folder.into()), ..self }
    }

    /// Replaces the clock, for tests that turn the day.
    pub fn clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// Loads the games, opens and migrates the database, and checks that its runs still stand.
    pub async fn open(self) -> Result<Server, Error> {
        if let Some(folder) = self.static_folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::Refused(format!("{} is not a folder", folder.display())));
        }
        let mut games = crate::games::Games::load(self.offers, self.budget)?;
        let store = Store::open(&self.database).await?;
        versions::reconcile(&store, &mut games).await?;
        let app = App::new(store, games, self.limits, self.static_folder, self.clock);
        versions::require_open_challenges(&app).await?;
        Ok(Server(Arc::new(app)))
    }
}
