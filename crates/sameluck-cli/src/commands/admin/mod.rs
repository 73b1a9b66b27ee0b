mod rechecks;
mod tables;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use sameluck_server::{Config, Console};
use tokio::net::TcpListener;

use crate::games::GameFiles;
use crate::operating::DEFAULT_DATABASE;
use crate::status::Status;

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
    /// Serve a page for finding, watching and removing runs and players, and print its address
    Console {
        /// An address on loopback; port 0 takes any free one
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
        listen: String,
    },
    /// List every game's boards and periods
    Boards,
    /// List a board, with the ids of its runs and players
    Board {
        #[command(flatten)]
        board: Day,
        /// List only the first rows
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// Print a run's replay, whether or not it is public
    Export {
        /// The run's id
        run: i64,
    },
    /// Remove one run; its player's next best takes its row
    RemoveScore {
        /// The run's id
        run: i64,
        #[command(flatten)]
        caution: Caution,
    },
    /// Remove a player's name, token and runs from every board
    RemovePlayer {
        /// The player's id
        player: i64,
        #[command(flatten)]
        caution: Caution,
    },
    /// Remove a player, and refuse their token or account until restore-player
    Ban {
        /// The player's id
        player: i64,
    },
    /// Give a player another name
    Rename {
        /// The player's id
        player: i64,
        /// The new name
        name: String,
    },
    /// Refuse new names that hold any of these words, and list all that are refused
    RefuseNames {
        /// Case, accents, spaces and punctuation make no difference
        words: Vec<String>,
        /// Allow them again instead
        #[arg(long)]
        undo: bool,
    },
    /// List the runs that have been removed and can be restored
    Removed,
    /// Put a removed run back
    RestoreScore {
        /// The run's id
        run: i64,
    },
    /// Put a removed or banned player back, with their runs
    RestorePlayer {
        /// The player's id
        player: i64,
    },
    /// Erase all that has been removed, for good
    Purge {
        #[command(flatten)]
        caution: Caution,
    },
    /// List the runs that wait for a verdict or have been set aside
    Queue {
        /// Also write their replays into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Try a run that was set aside again
    Retry {
        /// The run's id; without it, all of them
        run: Option<i64>,
    },
    /// Reject a run of the queue for good, even while it is being judged
    Drop {
        /// The run's id
        #[arg(required_unless_present = "all")]
        run: Option<i64>,
        /// Drop every run that was set aside
        #[arg(long, conflicts_with = "run")]
        all: bool,
    },
    /// List the latest rejected runs
    Rejected {
        /// Also write their replays into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Verify every run of a board again, by the stored rules or by --game
    VerifyBoard {
        #[command(flatten)]
        board: Day,
        /// Remove the runs that fail
        #[arg(long)]
        remove: bool,
        #[command(flatten)]
        caution: Caution,
        #[command(flatten)]
        games: GameFiles,
    },
    /// Move an open board to the game's new version now; its old ranking stays
    MoveBoard {
        /// The game's id
        game: String,
        /// The board's name
        #[arg(default_value = "daily")]
        board: String,
    },
    /// Continue an all-time board in the game's new version, with its runs scored again
    CarryOver {
        /// The game's id
        game: String,
        /// The board's name, or one version of it, such as cliff/v1
        board: String,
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
    /// The day, such as 2026-10-23, or a board and its period, such as weekly/2026-W43
    date: String,
}

#[derive(clap::Args)]
struct Caution {
    /// Say what would be removed, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Admin {
    #[tokio::main]
    pub async fn run(self) -> Result<Status> {
        let mut config = Config::new(&self.db);
        if let Task::VerifyBoard { games, .. } | Task::CarryOver { games, .. } = &self.task {
            config = config.budget(games.budget()).engine(games.engine());
            config = games.sources()?.into_iter().fold(config, Config::source);
        }
        let admin = config.admin().await?;
        let status = self.task.run(&admin).await;
        admin.close().await;
        status
    }
}

async fn serve_console(admin: &sameluck_server::Admin, address: &str) -> Result<()> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
    let console = Console::open(admin.clone(), listener).await?;
    let url = console.url().to_owned();
    let serving = console.serve();
    writeln!(io::stdout(), "{url}")?;
    if io::stderr().is_terminal() {
        writeln!(
            io::stderr(),
            "Open this address, and keep it to yourself. Ctrl-C stops the console."
        )?;
    }
    Ok(serving.await?)
}

impl Task {
    async fn run(self, admin: &sameluck_server::Admin) -> Result<Status> {
        let mut output = io::stdout();
        match self {
            Self::Console { listen } => serve_console(admin, &listen).await?,
            Self::Boards => tables::boards(admin).await?,
            Self::Board { board: Day { game, date }, limit } => {
                tables::board(admin, &game, &date, limit).await?
            }
            Self::Export { run } => {
                output.write_all(admin.replay(run).await?.trim_ascii_end())?;
                writeln!(output)?;
            }
            Self::RemoveScore { run, caution: Caution { dry_run: true } } => {
                tables::runs("would remove", &[admin.run(run).await?])?
            }
            Self::RemoveScore { run, .. } => {
                admin.remove_run(run).await?;
                writeln!(output, "removed run {run}")?;
            }
            Self::RemovePlayer { player, caution: Caution { dry_run: true } } => {
                let runs = admin.runs_of(player).await?;
                tables::runs(&format!("would remove player {player} and"), &runs)?;
            }
            Self::RemovePlayer { player, .. } => {
                admin.remove_player(player).await?;
                writeln!(output, "removed player {player}")?;
            }
            Self::Ban { player } => {
                admin.ban_player(player).await?;
                writeln!(output, "banned player {player}")?;
            }
            Self::Rename { player, name } => {
                admin.rename_player(player, &name).await?;
                writeln!(output, "renamed player {player}")?;
            }
            Self::RefuseNames { words, undo } => {
                for word in words {
                    admin.set_name_refused(&word, !undo).await?;
                }
                tables::refused_names(admin).await?;
            }
            Self::Removed => tables::runs("can restore", &admin.removed_runs().await?)?,
            Self::RestoreScore { run } => {
                admin.restore_run(run).await?;
                writeln!(output, "restored run {run}")?;
            }
            Self::RestorePlayer { player } => {
                admin.restore_player(player).await?;
                writeln!(output, "restored player {player}")?;
            }
            Self::Purge { caution: Caution { dry_run: true } } => {
                tables::runs("would erase the removed players and", &admin.removed_runs().await?)?
            }
            Self::Purge { .. } => {
                admin.purge().await?;
                writeln!(output, "erased all that had been removed")?;
            }
            Self::Queue { out } => tables::queue(admin, out.as_deref()).await?,
            Self::Retry { run } => {
                writeln!(output, "{} run(s) will be tried again", admin.retry(run).await?)?
            }
            Self::Drop { run, .. } => {
                writeln!(output, "dropped {} run(s)", admin.drop_set_aside(run).await?)?
            }
            Self::Rejected { out } => tables::rejected(admin, out.as_deref()).await?,
            Self::VerifyBoard { board: Day { game, date }, remove, caution, .. } => {
                return rechecks::verify_board(admin, &game, &date, remove, caution.dry_run).await;
            }
            Self::MoveBoard { game, board } => {
                for name in admin.move_board(&game, &board).await? {
                    writeln!(output, "moved {board}; its old ranking stays as {name}")?;
                }
            }
            Self::CarryOver { game, board, .. } => {
                return rechecks::carry_over(admin, &game, &board).await;
            }
            Self::Backup { file } => {
                admin.back_up(&file).await?;
                writeln!(output, "wrote {}", file.display())?;
            }
        }
        Ok(Status::Fine)
    }
}
