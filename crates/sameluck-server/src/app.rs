use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::Date;
use sameluck::Limits;
use sameluck::host::Rules;
use tower_http::cors::CorsLayer;

use crate::calendar::Calendar;
use crate::challenge::{Challenge, Dealing};
use crate::games::Games;
use crate::monitoring::Metrics;
use crate::net::{Clients, Rooms};
use crate::problem::Problem;
use crate::store::Store;
use crate::workers::Workers;

pub(crate) type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;

/// What every request can reach.
pub(crate) struct App {
    pub store: Store,
    pub games: Games,
    pub limits: Limits,
    pub static_folder: Option<PathBuf>,
    pub clock: Clock,
    pub calendar: Calendar,
    pub secret: String,
    pub secret_seeds: bool,
    pub dealing: Dealing,
    pub cors: Option<CorsLayer>,
    pub clients: Clients,
    pub uploads: Rooms,
    pub downloads: Rooms,
    pub workers: Workers,
    pub metrics: Metrics,
    pub logs_rejections: bool,
}

impl App {
    pub fn now(&self) -> Timestamp {
        (self.clock)().try_into().unwrap_or_default()
    }

    pub fn today(&self) -> Date {
        self.calendar.date_at(self.now())
    }

    /// During an update, another server on the same database may have opened it with newer rules.
    pub fn rules_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<Arc<dyn Rules>, Problem> {
        let rules = self.games.catalog.find(game, *version).cloned();
        rules.map_err(|_| {
            Problem::unavailable(format!("this server lacks version {version} of {game}"))
        })
    }

    /// Gives `error` back, once a developer has been told.
    pub fn note_rejection(&self, error: sameluck::Error) -> sameluck::Error {
        if self.logs_rejections {
            // A player's text must not steer the terminal.
            let message = error.message.replace(char::is_control, " ");
            tracing::warn!("a run was rejected ({}): {message}", error.reason.name());
        }
        error
    }

    /// Runs rules, or parses a replay of `bytes`, off the request threads.
    pub async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        bytes: usize,
        job: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let app = self.clone();
        self.workers.run(bytes, move || job(&app)).await
    }
}
