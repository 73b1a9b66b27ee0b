use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use sameluck::Limits;
use tokio::sync::Semaphore;

use crate::games::Games;
use crate::problem::Problem;
use crate::store::Store;

pub(crate) type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;

/// What every request can reach.
pub(crate) struct App {
    pub store: Store,
    pub games: Games,
    pub limits: Limits,
    pub static_folder: Option<PathBuf>,
    clock: Clock,
    workers: Arc<Semaphore>,
}

impl App {
    pub fn new(
        store: Store,
        games: Games,
        limits: Limits,
        static_folder: Option<PathBuf>,
        clock: Clock,
    ) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            store,
            games,
            limits,
            static_folder,
            clock,
            workers: Arc::new(Semaphore::new(cores)),
        }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)().try_into().unwrap_or_default()
    }

    /// Runs rules or parses a replay off the request threads, on as many threads as there are cores.
    pub async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let permit = self.workers.clone().acquire_owned().await.map_err(Problem::internal)?;
        let app = self.clone();
        let working = tokio::task::spawn_blocking(move || {
            // Held here, since the job goes on when its client hangs up.
            let _permit = permit;
            job(&app)
        });
        working.await.map_err(Problem::internal)
    }
}
