//! The commands that play stored runs again, and report those that no longer stand.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use sameluck_server::{Admin, Recheck};

use crate::status::Status;

#[derive(Default)]
struct Tally {
    runs: usize,
    failed: Vec<i64>,
}

impl Tally {
    fn report(&mut self, found: Recheck) -> io::Result<()> {
        let Recheck { run, player, name, fault, undecided, .. } = found;
        self.runs += 1;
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
