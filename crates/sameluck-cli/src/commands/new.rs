use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::scaffold::{self, Language};
use crate::status::Status;

/// Make a small working game: rules, a bot, a page, tests and golden replays
#[derive(clap::Args)]
pub struct New {
    /// A new or empty folder; the game's id is made from its name
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language of the rules
    #[arg(long)]
    lang: Language,
    /// Where the project gets sameluck: a git checkout, or the folder that `scripts/pack` made
    /// [default: where this command came from]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<Status> {
        let project = scaffold::create(&self.folder, self.lang, self.from)?;
        let mut output = io::stdout();
        writeln!(
            output,
            "Made the game {} in {}. To play it, run this there:\n",
            project.id,
            self.folder.display()
        )?;
        for command in self.lang.first_commands() {
            writeln!(output, "  {command}")?;
        }
        if !project.has_hook {
            writeln!(output, "\nIts pre-commit lint is not turned on; its README says how.")?;
        }
        Ok(Status::Fine)
    }
}
