use std::env;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use sameluck::Limits;
use sameluck_check::{Check as Kind, Checker, Node, Recorded, Report};
use sameluck_sandbox::{Budget, Source};

use crate::Status;
use crate::games::{GameArgument, OptionArguments};
use crate::replays;

/// Have bots play a game, and find where it desyncs or leaks
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    game: GameArgument,
    /// How many games the bots play
    #[arg(long, value_name = "N", default_value_t = Checker::GAMES as u32, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The cap on one game's steps
    #[arg(long, value_name = "N", default_value_t = Checker::MAX_STEPS as u32, value_parser = clap::value_parser!(u32).range(1..=i64::from(Limits::default().steps)))]
    max_steps: u32,
    /// Play other games than the usual ones
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    seed: String,
    #[command(flatten)]
    options: OptionArguments,
    /// Check only this replay, such as a finding's; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "record_golden")]
    replay: Option<PathBuf>,
    /// If nothing is found, record the golden replays anew
    #[arg(long)]
    record_golden: bool,
    /// The folder of golden replays [default: golden, beside the game's file or in its crate]
    #[arg(long, value_name = "DIR")]
    golden: Option<PathBuf>,
    /// Where the replays of findings are saved
    #[arg(long, value_name = "DIR", default_value = ".sameluck")]
    out: PathBuf,
    /// Leave out the platform check, which runs JavaScript rules in Node, outside the sandbox
    #[arg(long)]
    one_platform: bool,
    /// How many games run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} games")?;
        let bar = ProgressBar::new(self.games.into()).with_style(style);
        let report = self.report(&bar);
        bar.finish_and_clear();
        let report = report?;
        let printed = match self.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?),
            false => write!(io::stdout(), "{report}"),
        };
        // A reader that has gone must not turn a fault into a pass.
        if !report.findings.is_empty() {
            return Ok(Status::FoundFault);
        }
        printed?;
        Ok(Status::Fine)
    }

    fn report(&self, bar: &ProgressBar) -> Result<Report> {
        let bar = bar.clone();
        let checker = self.checker()?.progress(move |games| bar.set_position(games));
        if let Some(file) = &self.replay {
            return Ok(checker.replay(&replays::read_one(file, &Limits::default())??)?);
        }
        let mut report = if self.record_golden { self.record(&checker)? } else { checker.run()? };
        if let Err(error) = report.save_replays(&self.out) {
            report.notes.push(error.to_string());
        }
        let arguments =
            env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let arguments =
            arguments.filter(|argument| argument != "--json" && argument != "--record-golden");
        let whole_run = arguments.map(|argument| quoted(&argument)).collect::<Vec<_>>().join(" ");
        for finding in &mut report.findings {
            finding.command =
                Some(match finding.file.as_ref().filter(|_| finding.replay_suffices) {
                    Some(file) => {
                        format!("sameluck {whole_run} --replay {}", quoted(&file.to_string_lossy()))
                    }
                    None => format!("sameluck {whole_run}"),
                });
        }
        let lacks_golden =
            report.coverage.iter().any(|part| part.check == Kind::Golden && !part.tested);
        if lacks_golden && self.golden_folder().is_some() {
            report.notes.push("--record-golden records golden replays.".to_owned());
        }
        Ok(report)
    }

    fn record(&self, checker: &Checker) -> Result<Report> {
        self.golden_folder().context("a bundled game has no folder; name one with --golden")?;
        let (mut report, recorded) = checker.record_golden()?;
        let Some(Recorded { file, replays, broken, .. }) = recorded else {
            report
                .notes
                .push("No golden replays were recorded, because of the findings.".to_owned());
            return Ok(report);
        };
        report.notes.push(format!("Recorded {replays} golden replays in {}.", file.display()));
        if broken > 0 {
            report.notes.push(format!(
                "{broken} that they replace ended differently under the same version. If that version is released, raise it."
            ));
        }
        Ok(report)
    }

    fn checker(&self) -> Result<Checker> {
        let rules = self.game.load()?;
        let mut checker = Checker::new(rules.clone())
            .games(self.games as usize)
            .max_steps(self.max_steps as usize)
            .seed(&self.seed)
            .threads(self.threads.map_or(0, NonZeroUsize::get));
        if self.options.are_given() {
            checker = checker.options(self.options.resolve(rules.info())?);
        }
        if let Some(folder) = self.golden_folder() {
            checker = checker.golden(folder);
        }
        Ok(match self.game.path() {
            _ if self.one_platform => checker.one_platform("--one-platform was given"),
            Some(path) if is_module(path) => {
                checker.one_platform("a module has no native rules beside it; compare the two in the game's `cargo test`")
            }
            Some(path) => match start_node(Source::read(path)?) {
                Ok(node) => checker.node(node),
                Err(why) => checker.one_platform(&why.to_string()),
            },
            None => match sameluck_games::module(&rules.info().id) {
                Some(module) => {
                    // A bundled module is known to end, however busy the machine is.
                    let budget = Budget::new().with_time(Duration::from_secs(3600));
                    checker.module(Source::wasm(module).load(&budget)?)
                }
                None => checker,
            },
        })
    }

    fn golden_folder(&self) -> Option<PathBuf> {
        let Some(path) = self.game.path().filter(|_| self.golden.is_none()) else {
            return self.golden.clone();
        };
        let beside = path.with_file_name("golden");
        if !is_module(path) || beside.is_dir() {
            return Some(beside);
        }
        // A module lies somewhere under its crate's `target`, which is no place to keep anything.
        let home = path.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file());
        let working_crate = Path::new("Cargo.toml").is_file().then_some(Path::new(""));
        Some(home.or(working_crate).map_or(beside, |home| home.join("golden")))
    }
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wasm")
}

fn start_node(source: Source) -> Result<Node> {
    Ok(Node::start(move |path| match path.strip_prefix("/sameluck/") {
        // It only registers a cipher, which the check does without.
        Some("chacha20.js") => Some(String::new()),
        Some(path) => sameluck_js::file(path).map(str::to_owned),
        None => String::from_utf8(source.browser_file(path.strip_prefix('/')?)?.1).ok(),
    })?)
}

/// An argument as a POSIX shell needs it.
fn quoted(argument: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=:,+@".contains(letter);
    match !argument.is_empty() && argument.chars().all(is_plain) {
        true => argument.to_owned(),
        false => format!("'{}'", argument.replace('\'', r"'\''")),
    }
}
