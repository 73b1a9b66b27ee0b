use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{HumanCount, ProgressBar};
use sameluck_odds::{Limits, Policy, Progress, Question, Report};

use crate::games::{GameArgument, OptionArguments};
use crate::status::Status;

/// Compute a game's exact odds by running its rules on every branch of their draws
#[derive(clap::Args)]
pub struct Odds {
    #[command(flatten)]
    game: GameArgument,
    #[command(flatten)]
    options: OptionArguments,
    /// Who plays: best, random or a bot's name [default: best for one seat, random for several]
    #[arg(long, value_name = "POLICY")]
    policy: Option<String>,
    /// Also print the best action for each view; with --csv, only that
    #[arg(long, conflicts_with = "simulate")]
    strategy: bool,
    /// Sum in floating point, where fractions grow too long or states have no end
    #[arg(long, conflicts_with = "simulate")]
    float: bool,
    /// Play N games and print an estimate instead
    #[arg(long, value_name = "N")]
    simulate: Option<u64>,
    /// The simulated games get the seeds SEED:0, SEED:1 and so on
    #[arg(long, requires = "simulate", default_value = "odds", allow_hyphen_values = true)]
    seed: String,
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    /// Also write a page for players into this folder, with its CSV and JSON
    #[arg(long, value_name = "DIR")]
    page: Option<PathBuf>,
    /// Give up after this many different states
    #[arg(long, value_name = "N", default_value_t = Limits::default().states,
        value_parser = value_parser!(u32).range(1..=2_000_000_000))]
    max_states: u32,
    /// Give up when the states and fractions take this many MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory_bytes >> 20,
        value_parser = value_parser!(u64).range(1..=1 << 20))]
    max_memory: u64,
    /// Give up on a step whose draws can fall in more ways than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().outcomes,
        value_parser = value_parser!(u64).range(1..))]
    max_outcomes: u64,
    /// Give up on a game of more steps [default: 10000, and 1000000 for a simulated one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_steps: Option<u32>,
}

impl Odds {
    pub fn run(self) -> Result<Status> {
        let rules = self.game.load()?;
        let (options, policy) = (self.options.resolve(rules.info())?, self.policy.as_deref());
        ensure!(
            !self.strategy || policy.is_none_or(|policy| policy == "best"),
            "--strategy prints best play, so it goes with no other --policy"
        );
        let spinner = ProgressBar::new_spinner();
        let mut question = (Question::new(rules.clone()).options(options).limits(self.limits()))
            .on_progress(show_progress(spinner.clone(), self.float));
        if let Some(policy) = policy.or(self.strategy.then_some("best")) {
            question = question.policy(policy);
        }
        if self.float {
            question = question.in_floats();
        }
        if !self.strategy {
            question = question.without_strategy();
        }
        let answer = match self.simulate {
            Some(games) => question.simulate(games, &self.seed),
            None => question.solve(),
        };
        spinner.finish_and_clear();
        let report = answer?;
        if policy.is_none() && report.seats.len() == 1 && report.policy == Policy::Random {
            let bots = rules.info().bots.join(", ");
            writeln!(
                io::stderr(),
                "best play needs exact odds, so random has played instead. Give --policy best \
                 to get it or learn what stops it, or --policy with one of: {bots}"
            )?;
        }
        if self.strategy && report.strategy.is_empty() {
            writeln!(io::stderr(), "there is no strategy, since the game never offers a choice")?;
        }
        self.print(&report)?;
        if let Some(folder) = &self.page {
            write_page(folder, &report)
                .with_context(|| format!("cannot write into {}", folder.display()))?;
        }
        Ok(Status::Fine)
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.states, limits.outcomes) = (self.max_states, self.max_outcomes);
        limits.memory_bytes = self.max_memory << 20;
        if let Some(steps) = self.max_steps {
            (limits.steps, limits.simulated_steps) = (steps, steps);
        }
        limits
    }

    fn print(&self, report: &Report) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        match (self.json, self.csv) {
            (true, _) => writeln!(out, "{}", serde_json::to_string(report)?)?,
            (_, true) if self.strategy => write!(out, "{}", report.strategy_csv())?,
            (_, true) => write!(out, "{}{}", Report::CSV_HEADER, report.csv_rows())?,
            _ => write!(out, "{report}")?,
        }
        Ok(out.flush()?)
    }
}

fn write_page(folder: &Path, report: &Report) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("odds.html"), report.to_html())?;
    std::fs::write(folder.join("odds.csv"), Report::CSV_HEADER.to_owned() + &report.csv_rows())?;
    Ok(std::fs::write(folder.join("odds.json"), serde_json::to_string(report)? + "\n")?)
}

/// A terminal gets a spinner, and a log a line every few seconds.
fn show_progress(spinner: ProgressBar, in_floats: bool) -> impl Fn(Progress) {
    let pause = Duration::from_millis(if spinner.is_hidden() { 5000 } else { 100 });
    let last_shown = Mutex::new(Instant::now());
    move |Progress { stage, done, total, .. }| {
        let Ok(mut last_shown) = last_shown.lock() else { return };
        if last_shown.elapsed() < pause {
            return;
        }
        *last_shown = Instant::now();
        let things = if stage == "simulating" { "games" } else { "states" };
        let is_slow_in_fractions = !in_floats && matches!(stage, "solving" | "summing");
        let hint = if is_slow_in_fractions { "; --float is quicker" } else { "" };
        let line = format!("{stage}: {} of {} {things}{hint}", HumanCount(done), HumanCount(total));
        if spinner.is_hidden() {
            let _ = writeln!(io::stderr(), "{line}");
        } else {
            spinner.set_message(line);
            spinner.tick();
        }
    }
}
