use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use sameluck::HostedSession;

use crate::games::GameFiles;
use crate::replays::{self, LimitArguments};
use crate::status::{Status, reject};

/// Print the state that a replay leads to, as JSON
#[derive(clap::Args)]
pub struct Show {
    /// A file of one replay; `-` is standard input
    file: PathBuf,
    /// Stop before this step, so 0 shows the first state [default: the end]
    #[arg(long, value_name = "STEP")]
    at: Option<u64>,
    /// Print what this seat may see, counted from 0
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    limits: LimitArguments,
}

impl Show {
    pub fn run(self) -> Result<Status> {
        let catalog = self.games.catalog()?;
        let mut replay = match replays::read_one(&self.file, &self.limits.limits())? {
            Ok(replay) => replay,
            Err(error) => return reject(error),
        };
        if let Some(at) = self.at {
            let steps = replay.actions.steps();
            ensure!(at <= steps, "--at {at} is past the end: the replay has {steps} steps");
            replay.actions = replay.actions.first(at);
        }
        let host = catalog.find(&replay.game, replay.version).and_then(|rules| rules.open());
        let session = match host.and_then(|host| HostedSession::from_replay_on(host, &replay)) {
            Ok(session) => session,
            Err(error) => return reject(error),
        };
        let json = match self.seat {
            Some(seat) => session.view(seat)?.to_string(),
            None => session.state_json()?,
        };
        writeln!(io::stdout(), "{json}")?;
        Ok(Status::Fine)
    }
}
