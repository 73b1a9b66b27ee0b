//! The lists that `admin` prints, with tabs between their columns.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sameluck_server::{Admin, BoardRow, Error, QueuedRun, RejectedRun, RemovedRun};

pub async fn boards(admin: &Admin) -> Result<()> {
    writeln!(io::stdout(), "game\tboard")?;
    for (game, board) in admin.boards().await? {
        writeln!(io::stdout(), "{game}\t{board}")?;
    }
    Ok(())
}

pub async fn board(admin: &Admin, game: &str, date: &str, limit: Option<usize>) -> Result<()> {
    let mut is_first = true;
    let listing = admin.board(game, date, limit.unwrap_or(usize::MAX), |row| {
        let BoardRow { rank, score, run, player, name, tiebreak, .. } = row;
        if std::mem::take(&mut is_first) {
            let last = if tiebreak.is_some() { "\ttiebreak" } else { "" };
            writeln!(io::stdout(), "rank\tscore\trun\tplayer\tname{last}")?;
        }
        let last = tiebreak.map(|tiebreak| format!("\t{tiebreak}")).unwrap_or_default();
        writeln!(io::stdout(), "{rank}\t{score}\t{run}\t{player}\t{}{last}", cell(&name))
    });
    // The error is unwrapped, so that a closed pipe is recognised.
    listing.await.map_err(|error| match error {
        Error::Io(error) => anyhow::Error::from(error),
        error => error.into(),
    })
}

/// The table goes to standard output, and what it means to standard error.
pub fn runs(meaning: &str, runs: &[RemovedRun]) -> Result<()> {
    writeln!(io::stderr(), "{meaning} {} run(s)", runs.len())?;
    writeln!(io::stdout(), "run\tgame\tdate\tscore\tplayer\tname")?;
    for RemovedRun { run, game, date, score, player, name, .. } in runs {
        writeln!(io::stdout(), "{run}\t{game}\t{date}\t{score}\t{player}\t{}", cell(name))?;
    }
    Ok(())
}

pub async fn refused_names(admin: &Admin) -> Result<()> {
    for part in admin.refused_names().await? {
        writeln!(io::stdout(), "{}", cell(&part))?;
    }
    Ok(())
}

pub async fn queue(admin: &Admin, folder: Option<&Path>) -> Result<()> {
    let queue = admin.queue().await?;
    writeln!(io::stdout(), "run\tgame\tdate\tplayer\taccepted\ttries\tstate\ttrouble")?;
    for queued in queue {
        let QueuedRun { run, game, date, player, tries, .. } = &queued;
        let state = if queued.is_set_aside { "set-aside" } else { "pending" };
        let accepted = queued.accepted_at();
        let trouble = cell(queued.trouble.as_deref().unwrap_or_default());
        writeln!(
            io::stdout(),
            "{run}\t{game}\t{date}\t{player}\t{accepted}\t{tries}\t{state}\t{trouble}"
        )?;
        if let Some(folder) = folder
            && let Some(replay) = admin.queued_replay(*run).await?
        {
            save(folder, &format!("{game}-{state}-{run}.json"), &replay)?;
        }
    }
    Ok(())
}

pub async fn rejected(admin: &Admin, folder: Option<&Path>) -> Result<()> {
    let rejected = admin.rejected_runs().await?;
    writeln!(io::stdout(), "id\tgame\tdate\tplayer\tat\treason\tmessage")?;
    for RejectedRun { id, game, date, player, at, reason, message, .. } in rejected {
        let message = cell(&message);
        writeln!(io::stdout(), "{id}\t{game}\t{date}\t{player}\t{at}\t{reason}\t{message}")?;
        if let Some(folder) = folder
            && let Some(replay) = admin.rejected_replay(id).await?
        {
            save(folder, &format!("{game}-{reason}-{id}.json"), &replay)?;
        }
    }
    Ok(())
}

fn save(folder: &Path, name: &str, replay: &[u8]) -> Result<()> {
    let file = folder.join(name);
    let writing = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&file, replay));
    writing.with_context(|| format!("cannot write {}", file.display()))
}

/// Text as a column that a spreadsheet neither runs as a formula nor reads on from.
fn cell(text: &str) -> String {
    let mark = if text.starts_with(['=', '+', '-', '@', '"']) { "'" } else { "" };
    let text = format!("{mark}{}", text.replace(char::is_control, " "));
    // Some spreadsheets split at commas and semicolons as well as at tabs.
    let is_plain = !text.contains(['"', ',', ';']);
    if is_plain { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}
