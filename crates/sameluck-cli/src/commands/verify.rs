use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use sameluck::{Catalog, Error, Limits, Outcome, ReplayText, Verdict};

use crate::games::GameFiles;
use crate::replays::{self, LimitArguments};
use crate::status::{Status, is_closed_pipe};

/// Replays are verified on every core, a batch at a time, so memory does not grow with the file.
const BATCH_BYTES: usize = 1 << 20;
const BATCH_REPLAYS: usize = 1024;
/// Few, so that no core is left with much when the others have finished a batch.
const REPLAYS_A_JOB: usize = 4;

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
        let mut tally =
            Tally { status: Status::Fine, is_json: self.json, undecided: 0, gaps: Vec::new() };
        match self.files.iter().try_for_each(|path| self.verify_file(path, &catalog, &mut tally)) {
            // Success would vouch for replays that were never read.
            Err(error) if is_closed_pipe(&error) => {
                anyhow::bail!("the output closed before the last verdict")
            }
            Ok(()) if tally.undecided > 0 => {
                anyhow::bail!("{} replay(s) got no verdict", tally.undecided)
            }
            result => result.map(|()| tally.status),
        }
    }

    fn verify_file(&self, path: &Path, catalog: &Catalog, tally: &mut Tally) -> Result<()> {
        let limits = self.limits.limits();
        let mut replays = replays::open(path, &limits)?;
        let name = path.display().to_string();
        let judge = |text: &ReplayText| self.judge(&name, text, catalog, &limits);
        // Within the pool, so that one core prints and reads on while the others verify.
        rayon::scope(|_| {
            let mut batch = next_batch(&mut replays)?;
            let mut judged = Vec::new();
            while !batch.is_empty() {
                let next;
                (next, judged) = rayon::join(
                    || tally.print(judged).map(|()| next_batch(&mut replays)),
                    || batch.par_iter().with_max_len(REPLAYS_A_JOB).map(judge).collect(),
                );
                match next? {
                    Ok(next) => batch = next,
                    Err(unreadable) => return tally.print(judged).and(Err(unreadable)),
                }
            }
            tally.print(judged)
        })
    }

    /// The verdict's line, and whether the replay is valid.
    fn judge(
        &self,
        name: &str,
        text: &ReplayText,
        catalog: &Catalog,
        limits: &Limits,
    ) -> Result<(String, bool)> {
        let location = || format!("{name}:{}", text.line);
        let verdict = Verdict::new(self.verify(text, catalog, limits)).with_context(location)?;
        let line = if self.json {
            serde_json::to_string(&verdict)?
        } else {
            let mut line = String::with_capacity(name.len() + 64);
            write!(line, "{name}:{}: {verdict}", text.line)?;
            line
        };
        Ok((line, matches!(verdict, Verdict::Valid(_))))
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

struct Tally {
    status: Status,
    is_json: bool,
    /// How many replays got no verdict.
    undecided: u64,
    /// Why, for those since the last verdict. A JSON verdict is known only by its line, so each of
    /// these gets a line before the next one does.
    gaps: Vec<String>,
}

impl Tally {
    fn print(&mut self, judged: Vec<Result<(String, bool)>>) -> Result<()> {
        let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        for result in judged {
            let (line, is_valid) = match result {
                Ok(verdict) => verdict,
                Err(error) => {
                    writeln!(io::stderr(), "error: {error:#}")?;
                    self.undecided += 1;
                    self.gaps.extend(self.is_json.then(|| format!("{error:#}")));
                    continue;
                }
            };
            if !is_valid {
                self.status = Status::FoundFault;
            }
            for error in self.gaps.drain(..) {
                writeln!(output, "{}", serde_json::json!({ "error": error }))?;
            }
            writeln!(output, "{line}")?;
        }
        Ok(output.flush()?)
    }
}

fn next_batch(replays: &mut impl Iterator<Item = Result<ReplayText>>) -> Result<Vec<ReplayText>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while bytes < BATCH_BYTES
        && batch.len() < BATCH_REPLAYS
        && let Some(text) = replays.next().transpose()?
    {
        bytes += text.size();
        batch.push(text);
    }
    Ok(batch)
}
