use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{HumanCount, ProgressBar};
use sameluck::{GameInfo, Json, Options, Rules};
use sameluck_odds::{Limits, Policy, Progress, Question, Report, Table, every_choice};

use crate::games::{GameArgument, OptionArguments, seconds};
use crate::status::Status;

const MAX_ROWS: usize = 10_000;

/// Compute a game's exact odds by running its rules on every branch of their draws
///
/// For a table of bets, give an option several values, as in `--option bet=red,black`, or all its
/// choices, as in `--option bet=all`.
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
    /// Give up on a solve that is going to take longer [default: 1800]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_time: Option<Duration>,
}

impl Odds {
    pub fn run(self) -> Result<Status> {
        let rules = self.game.load()?;
        ensure!(
            !self.strategy || self.policy.as_ref().is_none_or(|policy| policy == "best"),
            "--strategy prints best play, so it goes with no other --policy"
        );
        // A text or a choice may have a comma of its own, so one value goes before a list.
        match self.options.resolve(rules.info()) {
            Ok(options) => self.run_one(&rules, options)?,
            Err(error) => {
                let rows = self.rows(rules.info())?;
                if rows.len() < 2 {
                    return Err(error);
                }
                self.run_table(&rules, rows)?;
            }
        }
        Ok(Status::Fine)
    }

    fn run_one(&self, rules: &Arc<dyn Rules>, options: Options) -> Result<()> {
        let report = self.answer(rules, options)?;
        if self.strategy && report.strategy.is_empty() {
            writeln!(io::stderr(), "there is no strategy, since the game never offers a choice")?;
        }
        let json = || serde_json::to_string(&report).map(|json| json + "\n");
        let csv = || Report::CSV_HEADER.to_owned() + &report.csv_rows();
        print(&if self.json {
            json()?
        } else if self.csv && self.strategy {
            report.strategy_csv()
        } else if self.csv {
            csv()
        } else {
            report.to_string()
        })?;
        self.write_page(|| Ok([report.to_html(), csv(), json()?]))
    }

    fn run_table(&self, rules: &Arc<dyn Rules>, rows: Vec<Options>) -> Result<()> {
        ensure!(
            !self.strategy,
            "--strategy prints one bet's best play, so give each option one value"
        );
        let game = rules.info();
        let rows =
            rows.iter().map(|row| row.resolve(&game.options)).collect::<Result<Vec<_>, _>>()?;
        let answer = |options: Options| {
            let name = serde_json::to_string(&options)?;
            self.answer(rules, options).with_context(|| format!("with the options {name}"))
        };
        let table: Table = rows.into_iter().map(answer).collect::<Result<_>>()?;
        let json = || serde_json::to_string(&table).map(|json| json + "\n");
        print(&if self.json {
            json()?
        } else if self.csv {
            table.to_csv()
        } else {
            table.to_string()
        })?;
        let title = format!("The odds of {}", game.id);
        self.write_page(|| Ok([table.to_html(&title, "odds"), table.to_csv(), json()?]))
    }

    /// Every combination of the values that were listed, where `all` stands for an option's choices.
    fn rows(&self, game: &GameInfo) -> Result<Vec<Options>> {
        let all = Json::text("all");
        let mut rows = self.options.combinations(game)?;
        for (name, spec) in &game.options {
            if spec.choices.iter().flatten().any(|choice| *choice == all) {
                continue;
            }
            let expand = |row: Options| {
                let asks_for_all = row.iter().any(|option| option == (name, &all));
                asks_for_all.then(|| every_choice(game, &row, name)).flatten().unwrap_or(vec![row])
            };
            rows = rows.into_iter().flat_map(expand).collect();
            ensure!(rows.len() <= MAX_ROWS, "the options make more than {MAX_ROWS} combinations");
        }
        Ok(rows)
    }

    fn answer(&self, rules: &Arc<dyn Rules>, options: Options) -> Result<Report> {
        let spinner = ProgressBar::new_spinner();
        let mut question = Question::new(rules.clone())
            .options(options)
            .limits(self.limits())
            .on_progress(show_progress(spinner.clone(), self.float || self.simulate.is_some()));
        if let Some(policy) = self.policy.as_deref().or(self.strategy.then_some("best")) {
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
        if self.policy.is_none() && report.seats.len() == 1 && report.policy == Policy::Random {
            let bots = rules.info().bots.join(", ");
            writeln!(
                io::stderr(),
                "best play needs exact odds, so random has played instead. Give --policy best \
                 to get it or learn what stops it, or --policy with one of: {bots}"
            )?;
        }
        Ok(report)
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.states = self.max_states;
        limits.outcomes = self.max_outcomes;
        limits.memory_bytes = self.max_memory << 20;
        limits.time = self.max_time.unwrap_or(limits.time);
        if let Some(steps) = self.max_steps {
            limits.steps = steps;
            limits.simulated_steps = steps;
        }
        limits
    }

    /// `texts` gives the page, the CSV and the JSON.
    fn write_page(&self, texts: impl FnOnce() -> Result<[String; 3]>) -> Result<()> {
        let Some(folder) = &self.page else { return Ok(()) };
        let write = |texts: [String; 3]| {
            std::fs::create_dir_all(folder)?;
            let mut files = ["odds.html", "odds.csv", "odds.json"].into_iter().zip(texts);
            files.try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
        };
        write(texts()?).with_context(|| format!("cannot write into {}", folder.display()))
    }
}

fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// A terminal gets a spinner, and a log a line every few seconds.
fn show_progress(spinner: ProgressBar, in_floats: bool) -> impl Fn(Progress) {
    let pause = Duration::from_millis(if spinner.is_hidden() { 5000 } else { 100 });
    let last_shown = Mutex::new(Instant::now());
    move |progress @ Progress { stage, done, total, .. }| {
        let Ok(mut last_shown) = last_shown.lock() else { return };
        if last_shown.elapsed() < pause {
            return;
        }
        *last_shown = Instant::now();
        let things = match stage {
            "simulating" => "games",
            "testing" => "runs",
            _ => "states",
        };
        let mut line = format!("{stage}: {} of {} {things}", HumanCount(done), HumanCount(total));
        line.extend(progress.time_left_text().map(|time| format!(", {time} to go")));
        if !in_floats && matches!(stage, "solving" | "summing") {
            line += "; --float is quicker";
        }
        if spinner.is_hidden() {
            let _ = writeln!(io::stderr(), "{line}");
        } else {
            spinner.set_message(line);
            spinner.tick();
        }
    }
}
