//! Runs on disk. Each has a file of its own, so two copies of a game never overwrite each other.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use sameluck::{Limits, Replay};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{RunId, Status};
use crate::{BoardPeriod, Run, disk};

const WAITING: &str = "run";
const REJECTED: &str = "rejected";

#[derive(Serialize, Deserialize)]
struct Contents {
    game: String,
    board: String,
    period: String,
    ticket: Option<String>,
    added_at: Timestamp,
    replay: Box<RawValue>,
}

/// A run in the outbox, and its file once that is written.
pub(super) struct RunFile {
    pub run: Arc<Run>,
    pub added_at: Timestamp,
    file: Option<PathBuf>,
}

/// The files of the runs that wait in `folder`, the oldest first.
pub(super) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    let files = entries.and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = files.map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot open the outbox {}: {error}", folder.display()),
        )
    })?;
    files.retain(|file| file.extension() == Some(WAITING.as_ref()));
    files.sort();
    Ok(files)
}

impl RunFile {
    pub fn new(run: Run) -> Self {
        Self { run: Arc::new(run), added_at: Timestamp::now(), file: None }
    }

    pub fn read(file: &Path) -> io::Result<Self> {
        let Contents { game, board, period, ticket, added_at, replay } =
            serde_json::from_slice(&fs::read(file)?)?;
        let replay =
            Replay::parse_within(replay.get(), &Limits::WIDEST).map_err(io::Error::other)?;
        let run =
            Arc::new(Run { board_period: BoardPeriod { game, board, period }, replay, ticket });
        Ok(Self { run, added_at, file: Some(file.to_owned()) })
    }

    pub fn is_stored(&self) -> bool {
        self.file.is_some()
    }

    pub fn store(&mut self, folder: &Path, id: RunId) -> Status {
        match self.write(folder, id) {
            Ok(file) => {
                self.file = Some(file);
                Status::Stored
            }
            Err(error) => {
                Status::NotStored(format!("cannot write to {}: {error}", folder.display()))
            }
        }
    }

    /// A file that stays is sent once more by the next outbox, which does no harm.
    pub fn remove(&self) {
        _ = self.file.as_ref().map(fs::remove_file);
    }

    pub fn mark_rejected(&self) {
        _ = self.file.as_ref().map(|file| fs::rename(file, file.with_extension(REJECTED)));
    }

    /// The file gets its ending only when it is whole, so a crash leaves no half of a run.
    fn write(&self, folder: &Path, RunId(number): RunId) -> io::Result<PathBuf> {
        let BoardPeriod { game, board, period } = self.run.board_period.clone();
        let added_at = self.added_at;
        let replay = RawValue::from_string(self.run.replay.to_string())?;
        let contents =
            Contents { game, board, period, ticket: self.run.ticket.clone(), added_at, replay };
        // The number orders the runs of one microsecond.
        let prefix = format!("{}-{number:06}-", added_at.as_microsecond());
        let draft = disk::draft(folder, &prefix, &serde_json::to_vec(&contents)?)?;
        let file = draft.path().with_extension(WAITING);
        disk::keep(draft, &file)?;
        Ok(file)
    }
}
