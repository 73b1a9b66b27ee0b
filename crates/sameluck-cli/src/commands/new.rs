use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::scaffold::{self, Kind, Language};
use crate::status::Status;

/// Make a small working game: rules, a bot, a page or a program, tests and golden replays
#[derive(clap::Args)]
pub struct New {
    /// A new or empty folder; the game's id is made from its name
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language of the rules
    #[arg(long)]
    lang: Language,
    /// Make a native Rust program that sends its runs, in place of a page
    #[arg(long)]
    native: bool,
    /// Where the project gets sameluck: a git checkout, the folder that `scripts/pack` made or, for Rust, a git URL
    /// [default: where this command came from]
    #[arg(long, value_name = "DIR|URL")]
    from: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<Status> {
        let kind = match self.lang {
            Language::Ts if self.native => bail!("--native needs --lang rust"),
            Language::Ts => Kind::TsPage,
            Language::Rust if self.native => Kind::Native,
            Language::Rust => Kind::RustPage,
        };
        let project = scaffold::create(&self.folder, kind, self.from.as_deref())?;
        let mut output = io::stdout();
        writeln!(
            output,
            "Made the game {} in {}. To play it, run this there:\n",
            project.id,
            self.folder.display()
        )?;
        for command in kind.first_commands(&project.id) {
            writeln!(output, "  {command}")?;
        }
        if !project.has_hook {
            writeln!(output, "\nIts pre-commit lint is not turned on; its README says how.")?;
        }
        Ok(Status::Fine)
    }
}
