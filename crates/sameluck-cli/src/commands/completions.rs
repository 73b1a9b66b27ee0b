use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

use crate::status::Status;

/// Print a shell's completions for this command
///
/// For bash, add `source <(sameluck completions bash)` to ~/.bashrc.
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut sameluck: clap::Command) -> Result<Status> {
        // Given the output itself, `generate` would panic at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut sameluck, "sameluck", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Fine)
    }
}
