use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use sameluck::{Catalog, Error, Limits, Outcome, ReplayText, Verdict};

use crate::games::GameFiles;
use crate::replays::{self, LimitArguments};
use crate::{Status, is_closed_pipe};

/// Replays are verified on every core, a batch at a time, so memory does not grow with the file.
const BATCH_BYTES: usize = 1 << 20;
const BATCH_REPLAYS: usize = 1024;

/// Play replays again, and print a verdict for each
#[derive(clap::Args)]
pub struct Verify {
    /// Files of one replay, or of one a line; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also reject a replay whose checkpoints do not match
    #[arg(long)]
    strict: bool,
    /// Also reject a replay that was not dealt under this commitment, as published before play
    #[arg(long, value_name = "HEX")]
    commitment: Option<String>,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    limits: LimitArguments,
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        let catalog = self.games.catalog()?;
        let mut status = Status::Fine;
        match self.files.iter().try_for_each(|path| self.verify_file(path, &catalog, &mut status)) {
            // Success would vouch for replays that were never read.
            Err(error) if is_closed_pipe(&error) => {
                anyhow::bail!("the output closed before the last verdict")
            }
            result => result.map(|()| status),
        }
    }

    fn verify_file(&self, path: &Path, catalog: &Catalog, status: &mut Status) -> Result<()> {
        let limits = self.limits.limits();
        let mut replays = replays::open(path, &limits)?;
        let mut output = BufWriter::new(io::stdout().lock());
        loop {
            let batch = next_batch(&mut replays)?;
            if batch.is_empty() {
                return Ok(());
            }
            let results: Vec<_> =
                batch.par_iter().map(|text| self.verify(text, catalog, &limits)).collect();
            for (text, result) in batch.iter().zip(results) {
                let place = || format!("{}:{}", path.display(), text.line);
                let verdict = Verdict::new(result).with_context(place)?;
                if matches!(verdict, Verdict::Rejected(_)) {
                    *status = Status::FoundFault;
                }
                match self.json {
                    true => writeln!(output, "{}", serde_json::to_string(&verdict)?)?,
                    false => writeln!(output, "{}: {verdict}", place())?,
                }
            }
            output.flush()?;
        }
    }

    fn verify(
        &self,
        text: &ReplayText,
        catalog: &Catalog,
        limits: &Limits,
    ) -> Result<Outcome, Error> {
        let replay = text.parse(limits)?;
        if let Some(commitment) = &self.commitment {
            replay.require_commitment(commitment)?;
        }
        let verify = if self.strict { sameluck::verify_strictly } else { sameluck::verify };
        verify(catalog.find(&replay.game, replay.version)?.as_ref(), &replay)
    }
}

fn next_batch(replays: &mut impl Iterator<Item = Result<ReplayText>>) -> Result<Vec<ReplayText>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && batch.len() < BATCH_REPLAYS
        && let Some(text) = replays.next().transpose()?
    {
        bytes += text.size();
        batch.push(text);
    }
    Ok(batch)
}
