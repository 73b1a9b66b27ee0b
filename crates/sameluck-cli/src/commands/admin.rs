use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sameluck_server::{BoardRow, Config, RemovedRun};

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
    /// Reject a run that was set aside, for good
    Drop {
        /// The run's id
        #[arg(required_unless_present = "all")]
        run: Option<i64>,
        /// Drop every such run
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
                let mut is_first = true;
                let listing = admin.board(&game, &date, limit.unwrap_or(usize::MAX), |row| {
                    let (heading, tiebreak) = row
                        .tiebreak
                        .map(|it| ("\ttiebreak", format!("\t{it}")))
                        .unwrap_or_default();
                    if std::mem::take(&mut is_first) {
                        writeln!(output, "rank\tscore\trun\tplayer\tname{heading}")?;
                    }
                    let BoardRow { rank, score, run, player, name, .. } = row;
                    writeln!(output, "{rank}\t{score}\t{run}\t{player}\t{}{tiebreak}", cell(&name))
                });
                // Unwrapped, so that a closed pipe is recognised.
                listing.await.map_err(|error| match error {
                    sameluck_server::Error::Io(error) => anyhow::Error::from(error),
                    error => error.into(),
                })?;
            }
            Self::RemoveScore { run, caution: Caution { dry_run: true } } => {
                list("would remove", &[admin.run(run).await?])?
            }
            Self::RemoveScore { run, .. } => {
                admin.remove_run(run).await?;
                writeln!(output, "removed run {run}")?;
            }
            Self::RemovePlayer { player, caution: Caution { dry_run: true } } => {
                list(&format!("would remove player {player} and"), &admin.runs_of(player).await?)?;
            }
            Self::RemovePlayer { player, .. } => {
                admin.remove_player(player).await?;
                writeln!(output, "removed player {player}")?;
            }
            Self::Boards => {
                writeln!(output, "game\tboard")?;
                admin
                    .boards()
                    .await?
                    .iter()
                    .try_for_each(|(game, board)| writeln!(output, "{game}\t{board}"))?;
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
                admin
                    .refused_names()
                    .await?
                    .iter()
                    .try_for_each(|part| writeln!(output, "{}", cell(part)))?;
            }
            Self::Removed => list("can restore", &admin.removed_runs().await?)?,
            Self::RestoreScore { run } => {
                admin.restore_run(run).await?;
                writeln!(output, "restored run {run}")?;
            }
            Self::RestorePlayer { player } => {
                admin.restore_player(player).await?;
                writeln!(output, "restored player {player}")?;
            }
            Self::Purge { caution: Caution { dry_run: true } } => {
                list("would erase the removed players and", &admin.removed_runs().await?)?
            }
            Self::Purge { .. } => {
                admin.purge().await?;
                writeln!(output, "erased all that had been removed")?;
            }
            Self::Queue { out } => list_queue(admin, out.as_deref()).await?,
            Self::Retry { run } => {
                writeln!(output, "{} run(s) will be tried again", admin.retry(run).await?)?
            }
            Self::Drop { run, .. } => {
                writeln!(output, "dropped {} run(s)", admin.drop_set_aside(run).await?)?
            }
            Self::Rejected { out } => list_rejected(admin, out.as_deref()).await?,
            Self::VerifyBoard { board, remove, caution, .. } => {
                return verify(admin, &board, remove, caution).await;
            }
            Self::Backup { file } => {
                admin.back_up(&file).await?;
                writeln!(output, "wrote {}", file.display())?;
            }
        }
        Ok(Status::Fine)
    }
}

/// Text as a column that a spreadsheet neither runs as a formula nor reads on from.
fn cell(text: &str) -> String {
    let mark = if text.starts_with(['=', '+', '-', '@', '"']) { "'" } else { "" };
    let text = format!("{mark}{}", text.replace(char::is_control, " "));
    // Some spreadsheets split at commas and semicolons as well as at tabs.
    let is_plain = !text.contains(['"', ',', ';']);
    if is_plain { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

/// The table goes to standard output, and what it means to standard error.
fn list(meaning: &str, runs: &[RemovedRun]) -> io::Result<()> {
    writeln!(io::stderr(), "{meaning} {} run(s)", runs.len())?;
    writeln!(io::stdout(), "run\tgame\tdate\tscore\tplayer\tname")?;
    runs.iter().try_for_each(|RemovedRun { run, game, date, score, player, name, .. }| {
        writeln!(io::stdout(), "{run}\t{game}\t{date}\t{score}\t{player}\t{}", cell(name))
    })
}

async fn list_queue(admin: &sameluck_server::Admin, folder: Option<&Path>) -> Result<()> {
    let queue = admin.queue().await?;
    writeln!(io::stdout(), "run\tgame\tdate\tplayer\taccepted\ttries\tstate\ttrouble")?;
    for it in queue {
        let state = if it.is_set_aside { "set-aside" } else { "pending" };
        let (accepted, trouble) =
            (it.accepted_at(), cell(it.trouble.as_deref().unwrap_or_default()));
        writeln!(
            io::stdout(),
            "{}\t{}\t{}\t{}\t{accepted}\t{}\t{state}\t{trouble}",
            it.run,
            it.game,
            it.date,
            it.player,
            it.tries
        )?;
        if let Some(folder) = folder {
            export(
                folder,
                &format!("{}-{state}-{}", it.game, it.run),
                admin.queued_replay(it.run).await?,
            )?;
        }
    }
    Ok(())
}

async fn list_rejected(admin: &sameluck_server::Admin, folder: Option<&Path>) -> Result<()> {
    let rejected = admin.rejected_runs().await?;
    writeln!(io::stdout(), "id\tgame\tdate\tplayer\tat\treason\tmessage")?;
    for it in rejected {
        writeln!(
            io::stdout(),
            "{}\t{}\t{}\t{}\t{}\t{}\t{}",
            it.id,
            it.game,
            it.date,
            it.player,
            it.at,
            it.reason,
            cell(&it.message)
        )?;
        if let Some(folder) = folder {
            export(
                folder,
                &format!("{}-{}-{}", it.game, it.reason, it.id),
                admin.rejected_replay(it.id).await?,
            )?;
        }
    }
    Ok(())
}

fn export(folder: &Path, name: &str, replay: Option<Vec<u8>>) -> Result<()> {
    let (Some(replay), file) = (replay, folder.join(format!("{name}.json"))) else { return Ok(()) };
    let writing = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&file, replay));
    writing.with_context(|| format!("cannot write {}", file.display()))
}

async fn verify(
    admin: &sameluck_server::Admin,
    board: &Day,
    remove: bool,
    Caution { dry_run }: Caution,
) -> Result<Status> {
    let (mut runs, mut failed) = (0, Vec::new());
    let verifying = admin.verify_board(&board.game, &board.date, |found| {
        runs += 1;
        failed.extend(found.fault.is_some().then_some(found.run));
        let undecided = found.undecided.map(|why| format!("undecided: {why}"));
        let Some(finding) = found.fault.or(undecided) else { return Ok(()) };
        writeln!(
            io::stdout(),
            "run {} (player {}, {:?}): {finding}",
            found.run,
            found.player,
            found.name
        )
    });
    verifying.await.map_err(|error| match remove {
        true => anyhow::anyhow!("{error}\nNothing was removed."),
        false => error.into(),
    })?;
    for &run in failed.iter().filter(|_| remove && !dry_run) {
        admin.remove_run(run).await?;
    }
    let fate = match (remove, dry_run) {
        (true, true) => "failed and would be removed",
        (true, false) => "failed and removed",
        (false, _) => "failed",
    };
    writeln!(io::stdout(), "{runs} run(s) verified, {} {fate}", failed.len())?;
    Ok(if failed.is_empty() { Status::Fine } else { Status::FoundFault })
}
