use std::env;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use sameluck::host::{GameInfo, Rules};
use sameluck::{Limits, Replay};
use sameluck_check::{Check as Kind, Checker, Recorded, Report};
use sameluck_sandbox::{Budget, Engine, Source};

use crate::games::{GameArgument, OptionArguments};
use crate::replays;
use crate::status::Status;

/// What a sealed game's check takes, unless it is told how much to play.
const SEALED_TIME: Duration = Duration::from_mins(1);
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

/// A page game's own checks play each run several times over, so they take few runs.
const PAGE_GAMES: u32 = 3;
const PAGE_SECONDS: u32 = 20;

/// The same rules in another engine, and what to call the two.
type Second = (Arc<dyn Rules>, [&'static str; 2]);

/// Have bots play a game, and find where it desyncs, leaks or can be cheated
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    game: GameArgument,
    /// How many games the bots play [default: 500, or what a sealed game gets through in a minute]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The cap on one game's steps [default: 5000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Limits::default().steps)))]
    max_steps: Option<u32>,
    /// Play other games than the usual ones
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    seed: String,
    #[command(flatten)]
    options: OptionArguments,
    /// Check only this replay, such as a finding's or a rejected player's; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "record_golden")]
    replay: Option<PathBuf>,
    /// If nothing is found, record the golden replays anew
    #[arg(long)]
    record_golden: bool,
    /// Record even over golden replays of this version that no longer end as recorded
    #[arg(long, requires = "record_golden")]
    force: bool,
    /// Fail if there is no golden replay of this version
    #[arg(long, conflicts_with_all = ["record_golden", "replay"])]
    require_golden: bool,
    /// The folder of golden replays [default: golden, beside the game's file or in its crate]
    #[arg(long, value_name = "DIR")]
    golden: Option<PathBuf>,
    /// Where the replays of findings are saved
    #[arg(long, value_name = "DIR", default_value = ".sameluck")]
    out: PathBuf,
    /// Leave out the platform check, which plays each game in a second engine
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
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} games{msg}")?;
        let bar =
            ProgressBar::new(self.games.map_or(Checker::GAMES as u64, u64::from)).with_style(style);
        let report = self.report(&bar);
        bar.finish_and_clear();
        let report = report?;
        let printed = if self.json {
            writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)
        } else {
            write!(io::stdout(), "{report}")
        };
        // A reader that has gone must not turn a fault into a pass.
        if !report.findings.is_empty() {
            return Ok(Status::FoundFault);
        }
        printed?;
        if self.require_golden && lacks_golden(&report) {
            writeln!(
                io::stderr(),
                "{} version {} has no golden replays",
                report.game,
                report.version
            )?;
            return Ok(Status::FoundFault);
        }
        Ok(Status::Fine)
    }

    fn report(&self, bar: &ProgressBar) -> Result<Report> {
        let script = self.game.path().filter(|path| !is_module(path));
        let source = script.map(Source::read).transpose()?;
        let (rules, second) = self.platforms(source.as_ref())?;
        let checker = self.checker(&rules, second)?;

        let _ticking = (!rules.info().loads_state()).then(|| show_time(bar.clone()));
        let bar = bar.clone();
        let checker = checker.progress(move |games| bar.set_position(games));
        if let Some(file) = &self.replay {
            let replay = replays::read_one(file, &Limits::default())??;
            let mut report = checker.replay(&replay)?;
            self.check_page(source.as_ref(), rules.info(), Some(&replay), &mut report)?;
            // A long run would fill the screen.
            let whole = report.findings.iter_mut().filter(|it| it.replay.meta.is_none());
            whole.for_each(|finding| finding.file = Some(file.clone()));
            return Ok(report);
        }
        let mut report = if self.record_golden { self.record(&checker)? } else { checker.run()? };
        self.check_page(source.as_ref(), rules.info(), None, &mut report)?;
        if let Err(error) = report.save_replays(&self.out) {
            report.notes.push(error.to_string());
        }
        let arguments =
            env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let arguments = arguments.filter(|it| {
            !["--json", "--record-golden", "--force", "--require-golden"].contains(&it.as_str())
        });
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
        let scripts = Vec::from_iter(script.map(Path::to_owned));
        let warnings = sameluck_lint::lint(&scripts).warnings.into_iter();
        report.notes.extend(warnings.map(|it| format!("{}:{}: {}.", it.file, it.line, it.message)));
        if lacks_golden(&report) && self.golden_folder().is_some() {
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
            if report.findings.iter().any(|finding| finding.check == Kind::Golden) {
                report.notes.push(
                    "If this version was never released, --force records over it.".to_owned(),
                );
            }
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

    /// Adds the checks that only a page game needs, if this is one.
    fn check_page(
        &self,
        source: Option<&Source>,
        game: &GameInfo,
        replay: Option<&Replay>,
        report: &mut Report,
    ) -> Result<()> {
        let page_game = source.filter(|source| source.page().is_some());
        let Some((source, path)) = page_game.zip(self.game.path()) else { return Ok(()) };
        let settings = serde_json::json!({
            "seed": self.seed,
            "games": self.games.map_or(PAGE_GAMES, |games| games.min(PAGE_GAMES)),
            "maxSteps": self.max_steps.unwrap_or(Checker::MAX_STEPS as u32),
            "seconds": PAGE_SECONDS,
            "options": self.options.resolve(game)?,
            "replay": replay,
            "usesBrowser": !self.one_platform,
        });
        let results = source.check_page(path, &settings).map_err(anyhow::Error::msg)?;
        report.add_page_results(results).map_err(anyhow::Error::msg)
    }

    fn checker(&self, rules: &Arc<dyn Rules>, second: Result<Second, String>) -> Result<Checker> {
        let mut checker = Checker::new(rules.clone())
            .games(self.games.map_or(Checker::GAMES, |games| games as usize))
            .max_steps(self.max_steps.map_or(Checker::MAX_STEPS, |steps| steps as usize))
            .seed(&self.seed)
            .threads(self.threads.map_or(0, NonZeroUsize::get));
        if self.games.is_none() && self.max_steps.is_none() {
            checker = checker.time(SEALED_TIME);
        }
        if self.options.are_given() {
            checker = checker.options(self.options.resolve(rules.info())?);
        }
        if let Some(folder) = self.golden_folder() {
            checker = checker.golden(folder);
        }
        if !self.force {
            checker = checker.protect_golden();
        }
        let checker = match second {
            _ if self.one_platform => checker.one_platform("--one-platform was given"),
            Ok((second, names)) => checker.second_engine(second, names),
            Err(why) => checker.one_platform(&why),
        };
        Ok(checker)
    }

    /// The rules to check, and those to compare them with or the reason why there are none.
    fn platforms(
        &self,
        source: Option<&Source>,
    ) -> Result<(Arc<dyn Rules>, Result<Second, String>)> {
        let Some(path) = self.game.path() else {
            let rules = self.game.load()?;
            let module =
                sameluck_games::module(&rules.info().id).context("a bundled game has no module")?;
            // A bundled module is known to end, however busy the machine is.
            let module =
                Source::wasm(module).load(&Budget::new().with_time(Duration::from_hours(1)))?;
            return Ok((rules, Ok((module, ["natively", "in WebAssembly"]))));
        };
        let Some(source) = source else {
            let why = "a module has no native rules beside it; compare the two in the game's `cargo test`";
            return Ok((self.game.load()?, Err(why.to_owned())));
        };
        let budget = self.game.budget();
        let cannot_load = || format!("cannot load {}", path.display());
        if source.page().is_some() {
            let rules = source.load_on(self.game.engine(), &budget).with_context(cannot_load)?;
            return Ok((rules, Err("a page game is compared with a browser".to_owned())));
        }
        let mut engines = [(Engine::Node, "Node"), (Engine::QuickJs, "QuickJS")];
        if self.game.engine() == Engine::QuickJs {
            engines.reverse();
        }
        let [first, second] = engines.map(|(engine, _)| source.load_on(engine, &budget));
        let only =
            |(_, able): (Engine, &str), why| Err(format!("{why}; only {able} can run the game"));
        Ok(match (first, second) {
            (Ok(first), Ok(second)) => {
                let names =
                    engines.map(
                        |(engine, _)| if engine == Engine::Node { "in Node" } else { "in QuickJS" },
                    );
                (first, Ok((second, names)))
            }
            (Ok(first), Err(why)) => (first, only(engines[0], why)),
            (Err(why), Ok(second)) if self.game.engine() == Engine::Auto => {
                (second, only(engines[1], why))
            }
            (Err(why), _) => return Err(why).with_context(cannot_load),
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

fn lacks_golden(report: &Report) -> bool {
    report.coverage.iter().any(|part| part.check == Kind::Golden && !part.tested)
}

/// One sealed game can take most of the check, so the time shows that it is still at work. A
/// terminal gets it beside the bar, and a log a line every few seconds, until the result is dropped.
fn show_time(bar: ProgressBar) -> mpsc::Sender<()> {
    let (sender, done) = mpsc::channel();
    thread::spawn(move || {
        while done.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
            let seconds = bar.elapsed().as_secs();
            if bar.is_hidden() {
                _ = writeln!(
                    io::stderr(),
                    "checking: {} games done after {seconds} s",
                    bar.position()
                );
            } else {
                bar.set_message(format!(", {seconds} s"));
            }
        }
    });
    sender
}

/// An argument as a POSIX shell needs it.
fn quoted(argument: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=:,+@".contains(letter);
    if !argument.is_empty() && argument.chars().all(is_plain) {
        argument.to_owned()
    } else {
        format!("'{}'", argument.replace('\'', r"'\''"))
    }
}
