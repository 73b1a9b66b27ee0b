//! The command line, and the list of subcommands.

mod admin;
mod balance;
mod build;
mod check;
mod completions;
mod diff;
mod draw;
mod lint;
mod new;
mod odds;
mod run;
mod search;
mod seeds;
mod serve;
mod show;
mod verify;
mod worker;

use clap::{CommandFactory, Parser};

use crate::status::Status;

/// Deterministic games: a game is its seed and its actions.
///
/// Exit status: 0 if all is well, 1 if a replay was rejected or a fault was found, and 2 if the
/// command could not do its work.
#[derive(Parser)]
#[command(name = "sameluck", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    Serve(serve::Serve),
    New(new::New),
    Build(build::Build),
    Admin(admin::Admin),
    Worker(worker::Worker),
    Run(run::Run),
    Verify(verify::Verify),
    Show(show::Show),
    Diff(diff::Diff),
    Draw(draw::Draw),
    Search(search::Search),
    Check(check::Check),
    Lint(lint::Lint),
    Odds(odds::Odds),
    Balance(balance::Balance),
    Seeds(seeds::Seeds),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Serve(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Build(command) => command.run(),
            Self::Admin(command) => command.run(),
            Self::Worker(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Draw(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::Odds(command) => command.run(),
            Self::Balance(command) => command.run(),
            Self::Seeds(command) => command.run(),
            Self::Completions(command) => command.run(Arguments::command()),
        }
    }
}
