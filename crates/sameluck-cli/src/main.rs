//! The `sameluck` command. It holds arguments and printing; the work is done by the libraries.
//!
//! - `commands/` has a file for each subcommand: a struct of its arguments, whose doc comments are
//!   its help, and a `run` method. To add one, list it in `commands/mod.rs`.
//! - `games`, `replays` and `operating` hold the arguments that several subcommands share.
//! - `develop` restarts the server for `serve --dev`.
//! - `scaffold/` writes the project for `new`, from the crate's `templates` folder.
//! - `status` says how a subcommand has ended, which `main` turns into the exit status.

mod commands;
mod develop;
mod games;
mod operating;
mod replays;
mod scaffold;
mod status;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use commands::Arguments;
use status::{Status, is_closed_pipe};

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::FoundFault) => ExitCode::from(1),
        // The reader has all that it wants, as after `| head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}
