//! The arguments that name replay files and their limits.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use sameluck::{Error, Limits, Replay, ReplayFile, ReplayText};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on a replay")]
pub struct LimitArguments {
    /// Its size
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().bytes)]
    max_bytes: usize,
    /// Its steps
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u32,
    /// How deep its lists and objects nest
    #[arg(long, value_name = "N", default_value_t = Limits::default().nesting as u8,
        value_parser = clap::value_parser!(u8).range(2..=Limits::MAX_NESTING as i64))]
    max_nesting: u8,
    /// The characters of its seed
    #[arg(long, value_name = "N", default_value_t = Limits::default().seed_characters)]
    max_seed_length: usize,
}

impl LimitArguments {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.bytes = self.max_bytes;
        limits.steps = self.max_steps;
        limits.nesting = self.max_nesting.into();
        limits.seed_characters = self.max_seed_length;
        limits
    }
}

/// The replays of a file, or of standard input for `-`.
pub fn open(path: &Path, limits: &Limits) -> Result<impl Iterator<Item = Result<ReplayText>>> {
    let cannot_read = move || format!("cannot read {}", path.display());
    let input: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(cannot_read)?),
    };
    let input = BufReader::with_capacity(1 << 16, input);
    let replays = ReplayFile::new(input, limits).with_context(cannot_read)?;
    Ok(replays.map(move |replay| replay.with_context(cannot_read)))
}

/// The one replay of a file, or why it is rejected.
pub fn read_one(path: &Path, limits: &Limits) -> Result<Result<Replay, Error>> {
    let mut replays = open(path, limits)?;
    let first = replays.next().context("a file always gives a replay")??.parse(limits);
    if first.is_ok() && replays.next().is_some() {
        bail!(
            "{} holds several replays; pass one line of it, as in `sed -n 2p FILE | sameluck show -`",
            path.display()
        );
    }
    Ok(first.map_err(|error| error.within(path.display())))
}
