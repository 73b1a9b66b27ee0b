//! The `sameluck` command. It holds arguments and printing; the work is done by the libraries.

mod commands;
mod develop;
mod games;
mod operating;
mod replays;
mod scaffold;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Deterministic games: a game is its seed and its actions.
///
/// Exit status: 0 if all is well, 1 if a replay was rejected or a fault was found, and 2 if the
/// command could not do its work.
#[derive(Parser)]
#[command(name = "sameluck", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command that did its work ends.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Fine,
    FoundFault,
}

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

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
