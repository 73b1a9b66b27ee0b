//! The arguments that `serve`, `worker` and `admin` share.

use std::io;
use std::time::Duration;

use clap::{Arg, ArgAction};
use sameluck_server::Config;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::games::seconds;

pub const DEFAULT_DATABASE: &str = "sqlite:sameluck.db";

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// How many runs are judged at a time; with 0, `serve` leaves all to workers [default: one a core]
    #[arg(long, value_name = "N")]
    verifiers: Option<u16>,
    /// How long after this process falls silent others take over its runs [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    lease: Option<Duration>,
}

impl Judging {
    pub fn apply(&self, config: Config) -> Config {
        let config = self.verifiers.map(usize::from).into_iter().fold(config, Config::verifiers);
        self.lease.into_iter().fold(config, Config::lease)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The log, on standard error")]
pub struct Log {
    /// [default: text on a terminal or with --dev, otherwise json]
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    log_format: Option<String>,
    /// off, error, warn, info, debug (adds every request) or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
}

/// `--rate-limit` is also `SAMELUCK_RATE_LIMIT`. The help hides the values, which may be passwords.
pub fn also_from_environment(flag: Arg) -> Arg {
    let Some(long) = flag.get_long() else { return flag };
    let variable = format!("SAMELUCK_{}", long.to_uppercase().replace('-', "_"));
    let is_list = matches!(flag.get_action(), ArgAction::Append);
    match std::env::var_os(&variable) {
        // Deployment files often leave a variable empty to mean that it is not set.
        Some(value) if value.is_empty() => flag,
        Some(_) if is_list => flag.value_delimiter(',').env(variable).hide_env_values(true),
        _ => flag.env(variable).hide_env_values(true),
    }
}

impl Log {
    pub fn start(&self, is_for_people: bool) {
        // The libraries' own chatter can hold statements and addresses.
        let filter = Targets::new()
            .with_target("sameluck", self.log_level)
            .with_default(self.log_level.min(LevelFilter::ERROR));
        let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        let log = tracing_subscriber::registry().with(filter);
        if self.log_format.as_ref().map_or(is_for_people, |format| format == "text") {
            log.with(lines).init();
        } else {
            log.with(lines.json().flatten_event(true)).init();
        }
    }
}
