//! `serve --dev`: a server that starts afresh whenever the rules are saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use sameluck_sandbox::Source;
use sameluck_server::{Config, DevServer};
use tokio::net::TcpListener;
use tokio::task::block_in_place;
use tokio::time::sleep;

const WATCH_EVERY: Duration = Duration::from_millis(50);
/// What mends broken rules, such as a new file or package, may be nothing that is watched.
const RETRY_EVERY: Duration = Duration::from_secs(1);

/// A game's code, and the files that it was read from.
pub type ReadGame = (Source, Vec<PathBuf>);

/// The rules' files, and how each was when it was read.
#[derive(Default)]
struct Watched(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Watched {
    fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
        path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
    }

    fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| Self::stamp(path) != *stamp)
    }

    fn read(&mut self, games: &[PathBuf]) -> Result<Vec<ReadGame>> {
        // Before reading, so that a save during the build is not missed.
        self.0.iter_mut().for_each(|(path, stamp)| *stamp = Self::stamp(path));
        let mut sources = Vec::new();
        for game in games {
            let (source, files) = Source::read_with_files(game)?;
            sources.push((source, files.clone()));
            for path in files {
                if self.0.iter().all(|(known, _)| *known != path) {
                    let stamp = Self::stamp(&path);
                    self.0.push((path, stamp));
                }
            }
        }
        Ok(sources)
    }
}

pub async fn develop(
    listener: TcpListener,
    games: &[PathBuf],
    config: &dyn Fn(Vec<ReadGame>) -> Config,
    announce: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut watched = Watched::default();
    let mut sources = watched.read(games)?;
    let server = DevServer::open(config(sources.clone())).await?;
    let serving = server.serve(listener);
    announce()?;
    let reloading = async {
        let mut fault = None;
        loop {
            sleep(if fault.is_some() { RETRY_EVERY } else { WATCH_EVERY }).await;
            if fault.is_none() && !watched.has_changed() {
                continue;
            }
            let reloaded = server.reload(async {
                let read =
                    block_in_place(|| watched.read(games)).map_err(|it| format!("{it:#}"))?;
                Ok((read != sources || fault.is_some())
                    .then(|| config(read.clone()))
                    .inspect(|_| sources = read))
            });
            match reloaded.await {
                Err(error) if fault.as_ref() == Some(&error) => {}
                Err(error) => {
                    tracing::error!("{}; the rules stay as they were", fault.insert(error))
                }
                Ok(()) => fault = None,
            }
        }
    };
    tokio::select! {
        served = serving => Ok(served?),
        never = reloading => never,
    }
}
