//! A run in progress on disk: a line with its challenge and a save, then a line for each later action.
//!
//! So a step costs one short write, however long the game is. The program that plays a run holds
//! its file's lock, which keeps a second copy of the game from resuming it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sameluck::{Game, Json, Session};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::run::Assignment;
use crate::{Error, disk};

const IN_PROGRESS: &str = "journal";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct FirstLine {
    sameluck_journal: u32,
    assignment: Assignment,
    save: Box<RawValue>,
}

#[derive(Debug)]
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
}

/// What a journal holds.
pub(crate) struct SavedRun {
    pub assignment: Assignment,
    save: Box<RawValue>,
    later_actions: Vec<Json>,
}

impl Journal {
    /// A new journal, which begins with what [`Session::save`] gave.
    pub fn create(folder: &Path, assignment: &Assignment, save: String) -> io::Result<Self> {
        let save = RawValue::from_string(save)?;
        let first = FirstLine { sameluck_journal: FORMAT, assignment: assignment.clone(), save };
        let line = format!("{}\n", serde_json::to_string(&first)?);
        let prefix = format!("{}-", Timestamp::now().as_microsecond());
        let draft = disk::draft(folder, &prefix, line.as_bytes())?;
        draft.as_file().lock()?;
        let path = draft.path().with_extension(IN_PROGRESS);
        Ok(Self { file: disk::keep(draft, &path)?, path })
    }

    /// The journals in `folder` that no program is playing, the newest first.
    pub fn unclaimed(folder: &Path) -> impl Iterator<Item = Self> + use<> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
        paths.retain(|path| path.extension() == Some(IN_PROGRESS.as_ref()));
        paths.sort();
        paths.into_iter().rev().filter_map(Self::claim)
    }

    fn claim(path: PathBuf) -> Option<Self> {
        let file = File::options().read(true).write(true).open(&path).ok()?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        // Its last owner may have finished it between the opening and the locking.
        (!is_taken && path.exists()).then_some(Self { path, file })
    }

    pub fn read(&mut self) -> Result<SavedRun, Error> {
        self.parse().map_err(|cause| disk::failure("read", &self.path, cause))
    }

    fn parse(&mut self) -> io::Result<SavedRun> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        // A crash may have cut the last line short.
        let mut lines =
            bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let FirstLine { sameluck_journal, assignment, save } =
            serde_json::from_slice(lines.next().unwrap_or_default())?;
        if sameluck_journal != FORMAT {
            return Err(io::Error::other("a later release of the game wrote it"));
        }
        let later_actions = lines.map(serde_json::from_slice).collect::<Result<_, _>>()?;
        Ok(SavedRun { assignment, save, later_actions })
    }

    /// The system has the action when this returns, so it outlives the program.
    pub fn append(&mut self, action: &Json) -> io::Result<()> {
        self.file.write_all(format!("{action}\n").as_bytes())
    }

    pub fn remove(self) {
        _ = fs::remove_file(&self.path);
    }

    /// Keeps the file out of later searches. Each board keeps its latest such file.
    pub fn set_aside(self) {
        _ = fs::rename(&self.path, self.path.with_file_name("unresumed"));
    }
}

impl SavedRun {
    pub fn play<G: Game>(&self) -> Result<Session<G>, sameluck::Error> {
        let mut session = Session::resume(self.save.get())?;
        for action in &self.later_actions {
            session.act_json(action)?;
        }
        Ok(session)
    }
}
