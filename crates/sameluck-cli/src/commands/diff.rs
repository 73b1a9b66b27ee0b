use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use sameluck::{Catalog, Replay};

use crate::games::GameFiles;
use crate::replays::{self, LimitArguments};
use crate::status::Status;

/// Print where two replays first part; the exit status is 1 if they do
#[derive(clap::Args)]
pub struct Diff {
    /// A file of one replay; `-` is standard input
    first: PathBuf,
    /// The other replay
    second: PathBuf,
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    limits: LimitArguments,
}

impl Diff {
    pub fn run(self) -> Result<Status> {
        let catalog = self.games.catalog()?;
        let first = self.read(&self.first, &catalog)?;
        let second = self.read(&self.second, &catalog)?;
        let Some(difference) = first.first_difference(&second) else {
            writeln!(
                io::stdout(),
                "the replays are the same game, in {} steps",
                first.actions.steps()
            )?;
            return Ok(Status::Fine);
        };
        let mut output = io::stdout();
        writeln!(output, "the replays part at {}", difference.place)?;
        writeln!(output, "  {}: {}", self.first.display(), difference.first)?;
        writeln!(output, "  {}: {}", self.second.display(), difference.second)?;
        Ok(Status::FoundFault)
    }

    /// Where the game is known, an option that is left out equals its default.
    fn read(&self, path: &Path, catalog: &Catalog) -> Result<Replay> {
        let mut replay = replays::read_one(path, &self.limits.limits())??;
        let rules = catalog.find(&replay.game, replay.version);
        if let Ok(options) = rules.and_then(|rules| replay.options.resolve(&rules.info().options)) {
            replay.options = options;
        }
        Ok(replay)
    }
}
