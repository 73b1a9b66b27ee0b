use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use sameluck_server::Config;

use super::serve::DEFAULT_DATABASE;
use crate::Status;
use crate::games::GameFiles;

/// Inspect, correct and back up a server's database, also while it runs
#[derive(clap::Args)]
pub struct Admin {
    /// The server's database
    #[arg(long, global = true, value_name = "URL", default_value = DEFAULT_DATABASE,
        env = "SAMELUCK_DB", hide_env_values = true)]
    db: String,
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// List a board, with the ids of its runs and players
    Board {
        #[command(flatten)]
        board: Day,
        /// List only the first rows
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// Remove one run; its player's next best takes its row
    RemoveScore {
        /// The run's id
        run: i64,
    },
    /// Remove a player's name, token and runs from every board
    RemovePlayer {
        /// The player's id
        player: i64,
    },
    /// Verify every run of a board again, by the stored rules or by --game
    VerifyBoard {
        #[command(flatten)]
        board: Day,
        /// Remove the runs that fail
        #[arg(long)]
        remove: bool,
        #[command(flatten)]
        games: GameFiles,
    },
    /// Copy an SQLite database to a new file
    Backup {
        /// The copy; serve it with --db sqlite:FILE
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct Day {
    /// The game's id
    game: String,
    /// The day, such as 2026-10-23
    date: String,
}

impl Admin {
    #[tokio::main]
    pub async fn run(self) -> Result<Status> {
        let mut config = Config::new(&self.db);
        if let Task::VerifyBoard { games, .. } = &self.task {
            config = config.budget(games.budget()).engine(games.engine());
            config = games.sources()?.into_iter().fold(config, Config::source);
        }
        let admin = config.admin().await?;
        let status = self.task.run(&admin).await;
        admin.close().await;
        status
    }
}

impl Task {
    async fn run(self, admin: &sameluck_server::Admin) -> Result<Status> {
        let mut output = io::stdout();
        match self {
            Self::Board { board: Day { game, date }, limit } => {
                let mut header = "rank\tscore\trun\tplayer\tname\n";
                let listing = admin.board(&game, &date, limit.unwrap_or(usize::MAX), |row| {
                    let (header, name) = (std::mem::take(&mut header), row.name);
                    writeln!(
                        output,
                        "{header}{}\t{}\t{}\t{}\t{name}",
                        row.rank, row.score, row.run, row.player
                    )
                });
                // Unwrapped, so that a closed pipe is recognised.
                listing.await.map_err(|error| match error {
                    sameluck_server::Error::Io(error) => anyhow::Error::from(error),
                    error => error.into(),
                })?;
            }
            Self::RemoveScore { run } => {
                admin.remove_run(run).await?;
                writeln!(output, "removed run {run}")?;
            }
            Self::RemovePlayer { player } => {
                admin.remove_player(player).await?;
                writeln!(output, "removed player {player}")?;
            }
            Self::VerifyBoard { board, remove, .. } => return verify(admin, &board, remove).await,
            Self::Backup { file } => {
                admin.back_up(&file).await?;
                writeln!(output, "wrote {}", file.display())?;
            }
        }
        Ok(Status::Fine)
    }
}

async fn verify(admin: &sameluck_server::Admin, board: &Day, remove: bool) -> Result<Status> {
    let (mut runs, mut failed) = (0, Vec::new());
    let verifying = admin.verify_board(&board.game, &board.date, |found| {
        runs += 1;
        let Some(fault) = found.fault else { return Ok(()) };
        failed.push(found.run);
        writeln!(
            io::stdout(),
            "run {} (player {}, {:?}): {fault}",
            found.run,
            found.player,
            found.name
        )
    });
    verifying.await?;
    for &run in failed.iter().filter(|_| remove) {
        admin.remove_run(run).await?;
    }
    let fate = if remove { "failed and removed" } else { "failed" };
    writeln!(io::stdout(), "{runs} run(s) verified, {} {fate}", failed.len())?;
    Ok(if failed.is_empty() { Status::Fine } else { Status::FoundFault })
}
