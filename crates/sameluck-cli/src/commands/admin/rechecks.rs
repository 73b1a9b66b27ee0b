//! The commands that play stored runs again, and report those that no longer stand.

use std::io::{self, Write};

use anyhow::{Result, anyhow, ensure};
use sameluck_server::{Admin, Recheck};

use crate::status::Status;

#[derive(Default)]
struct Tally {
    runs: usize,
    failed: Vec<i64>,
    undecided: usize,
}

impl Tally {
    fn report(&mut self, found: Recheck) -> io::Result<()> {
        let Recheck { run, player, name, fault, undecided, .. } = found;
        self.runs += 1;
        self.undecided += usize::from(undecided.is_some());
        if fault.is_some() {
            self.failed.push(run);
        }
        match fault.or(undecided.map(|why| format!("undecided: {why}"))) {
            Some(finding) => {
                writeln!(io::stdout(), "run {run} (player {player}, {name:?}): {finding}")
            }
            None => Ok(()),
        }
    }
}

pub async fn verify_board(
    admin: &Admin,
    game: &str,
    date: &str,
    remove: bool,
    dry_run: bool,
) -> Result<Status> {
    let mut tally = Tally::default();
    if let Err(error) = admin.verify_board(game, date, |found| tally.report(found)).await {
        return Err(if remove { anyhow!("{error}\nNothing was removed.") } else { error.into() });
    }
    let fate = if !remove {
        "failed"
    } else if dry_run {
        "failed and would be removed"
    } else {
        for &run in &tally.failed {
            admin.remove_run(run).await?;
        }
        "failed and removed"
    };
    writeln!(io::stdout(), "{} run(s) verified, {} {fate}", tally.runs, tally.failed.len())?;
    Ok(if tally.failed.is_empty() { Status::Fine } else { Status::FoundFault })
}

/// Runs that are no longer legal are to be expected after a patch, so they are no fault.
pub async fn carry_over(admin: &Admin, game: &str, board: &str) -> Result<Status> {
    let mut tally = Tally::default();
    admin.carry_over(game, board, |found| tally.report(found)).await?;
    let Tally { runs, failed, undecided } = tally;
    let carried = runs - failed.len() - undecided;
    writeln!(io::stdout(), "{carried} run(s) carried over, {} left behind", failed.len())?;
    ensure!(
        undecided == 0,
        "{undecided} run(s) exceeded this command's budget; run it again with a larger one"
    );
    Ok(Status::Fine)
}
