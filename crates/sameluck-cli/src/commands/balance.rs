use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use crate::games::{GameArgument, OptionArguments};
use crate::status::Status;

/// The results are kept in memory.
pub const MOST_GAMES: i64 = 1_000_000;
pub const USUAL_STEPS: u64 = 100_000;

/// Compare bots, seats and options on the same seeds; --option takes a list, as in goal=50,100
#[derive(clap::Args)]
pub struct Balance {
    #[command(flatten)]
    game: GameArgument,
    /// The bots; each game has random, search and search:PLAYOUTS [default: the game's own]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    bots: Vec<String>,
    #[command(flatten)]
    options: OptionArguments,
    /// How many seeds each bot plays in each seat
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(..=MOST_GAMES))]
    games: u32,
    /// The games get the seeds SEED:0, SEED:1 and so on
    #[arg(long, default_value = "balance", allow_hyphen_values = true)]
    seed: String,
    /// Count this score or a better one as a win [default: the best of several seats]
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    win: Option<i64>,
    /// Give up on a game of more steps
    #[arg(long, value_name = "N", default_value_t = USUAL_STEPS)]
    max_steps: u64,
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    /// Also draw a chart into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Balance {
    pub fn run(self) -> Result<Status> {
        let rules = self.game.load()?;
        let names = if self.bots.is_empty() { &rules.info().bots } else { &self.bots };
        let bots = Vec::from_iter(names.iter().map(|name| name.trim()));
        ensure!(bots.len() <= 100, "give at most 100 bots");
        let seeds = Vec::from_iter((0..self.games).map(|number| format!("{}:{number}", self.seed)));
        let variants = self.options.combinations(rules.info())?;
        let bar = ProgressBar::no_length();
        let balance = sameluck_odds::Balance::measure(
            &*rules,
            &bots,
            &variants,
            &seeds,
            (self.win, self.max_steps),
            |games| {
                bar.set_length(games as u64);
                bar.inc(1);
            },
        );
        bar.finish_and_clear();
        let balance = balance?;
        match (self.json, self.csv) {
            (true, _) => writeln!(io::stdout(), "{}", serde_json::to_string(&balance)?)?,
            (_, true) => write!(io::stdout(), "{}", balance.to_csv())?,
            _ => write!(io::stdout(), "{balance}")?,
        }
        if let Some(file) = &self.chart {
            std::fs::write(file, balance.to_chart())
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(Status::Fine)
    }
}
