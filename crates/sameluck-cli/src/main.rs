//! The `sameluck` command. It holds arguments and printing; the work is done by the libraries.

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
