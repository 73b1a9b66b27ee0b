//! The arguments that name games and their options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sameluck::host::{GameInfo, Rules};
use sameluck::{Catalog, Json, Options};
use sameluck_sandbox::{Budget, Engine, Source};
use sameluck_source::sealed::Page;

/// The one game that a command works on.
#[derive(clap::Args)]
pub struct GameArgument {
    /// A bundled game's id, or the path of a .js, .mjs, .ts, .mts or .wasm file
    game: String,
    #[command(flatten)]
    budget: BudgetArguments,
}

impl GameArgument {
    /// The game's file, unless it is a bundled game. No id has a dot or a slash.
    pub fn path(&self) -> Option<&Path> {
        self.game.contains(['.', '/', '\\']).then(|| Path::new(&self.game))
    }

    pub fn load(&self) -> Result<Arc<dyn Rules>> {
        let Some(path) = self.path() else {
            return Ok(sameluck_games::catalog().latest(&self.game)?.clone());
        };
        load(path, &Source::read(path)?, self.engine(), &self.budget())
    }

    pub fn budget(&self) -> Budget {
        self.budget.budget()
    }

    pub fn engine(&self) -> Engine {
        self.budget.engine
    }
}

/// The games that replays may name.
#[derive(clap::Args)]
pub struct GameFiles {
    /// Add a game from a .js, .mjs, .ts, .mts or .wasm file; repeat it for more games or versions
    #[arg(long = "game", value_name = "FILE", id = "game_files")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    budget: BudgetArguments,
}

impl GameFiles {
    /// The code of each file, in the order given.
    pub fn sources(&self) -> Result<Vec<Source>> {
        Ok(self.files.iter().map(Source::read).collect::<Result<_, _>>()?)
    }

    pub fn budget(&self) -> Budget {
        self.budget.budget()
    }

    pub fn engine(&self) -> Engine {
        self.budget.engine
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.files
    }

    /// The bundled games and the files'. A file replaces a bundled game of its id and version.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut catalog = sameluck_games::catalog();
        let mut seen = BTreeMap::new();
        for (path, source) in self.files.iter().zip(self.sources()?) {
            let rules = load(path, &source, self.engine(), &self.budget())?;
            let GameInfo { id, version, .. } = rules.info();
            let (first, first_source) =
                seen.entry((id.clone(), *version)).or_insert((path, source.clone()));
            if *first_source != source {
                let first = first.display();
                let second = path.display();
                bail!("{first} and {second} are both version {version} of {id}; give only one");
            }
            catalog.add(rules);
        }
        Ok(catalog)
    }
}

fn load(path: &Path, source: &Source, engine: Engine, budget: &Budget) -> Result<Arc<dyn Rules>> {
    source.load_on(engine, budget).with_context(|| format!("cannot load {}", path.display()))
}

#[derive(clap::Args)]
struct BudgetArguments {
    /// What runs a game file's rules: node, quickjs, or auto for Node where it is usable
    #[arg(long, value_name = "ENGINE", default_value = "auto")]
    engine: Engine,
    /// The CPU time that they may take for one replay [default: 10, and --step-budget for each step]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_budget: Option<Duration>,
    /// The time that each completed step adds [default: 20, or 0 with --time-budget]
    #[arg(long, value_name = "MILLISECONDS", value_parser = milliseconds)]
    step_budget: Option<Duration>,
    /// Steps add no time beyond this [default: 3600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_cap: Option<Duration>,
    /// The memory that they may use, in MiB [default: 512]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u16).range(1..=4095))]
    memory_budget: Option<u16>,
}

impl BudgetArguments {
    fn budget(&self) -> Budget {
        let mut budget =
            self.time_budget.map_or(Budget::new(), |time| Budget::new().with_time(time));
        budget.time_per_step = self.step_budget.unwrap_or(budget.time_per_step);
        budget.time_cap = self.time_cap.unwrap_or(budget.time_cap);
        let memory_bytes = self.memory_budget.map(|mebibytes| usize::from(mebibytes) << 20);
        budget.with_memory_bytes(memory_bytes.unwrap_or(budget.memory_bytes))
    }
}

fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|it: f64| Duration::try_from_secs_f64(it / 1000.0).ok());
    time.ok_or("expected a number of milliseconds, such as 20")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 2.5")
}

#[derive(clap::Args)]
pub struct OptionArguments {
    /// Set one of the game's options
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl OptionArguments {
    pub fn are_given(&self) -> bool {
        !self.options.is_empty()
    }

    /// The options, validated and with their defaults filled in.
    pub fn resolve(&self, game: &GameInfo) -> Result<Options> {
        Ok(self.over(Options::default(), game)?.resolve(&game.options)?)
    }

    /// `base` with the options that were given.
    pub fn over(&self, base: Options, game: &GameInfo) -> Result<Options> {
        Ok(self
            .pairs()?
            .into_iter()
            .fold(base, |options, (name, text)| options.with(name, value_of(game, name, text))))
    }

    /// Every combination of values that have commas between them.
    pub fn combinations(&self, game: &GameInfo) -> Result<Vec<Options>> {
        const MOST: usize = 10_000;
        let mut all = vec![Options::default()];
        for (name, list) in self.pairs()? {
            ensure!(
                all.len() * list.split(',').count() <= MOST,
                "the options make more than {MOST} combinations"
            );
            let with_each = |options: &Options| {
                Vec::from_iter(
                    list.split(',')
                        .map(|text| options.clone().with(name, value_of(game, name, text.trim()))),
                )
            };
            all = all.iter().flat_map(with_each).collect();
        }
        Ok(all)
    }

    fn pairs(&self) -> Result<Vec<(&str, &str)>> {
        let mut pairs = Vec::<(&str, &str)>::new();
        for option in &self.options {
            let (name, text) = option
                .split_once('=')
                .with_context(|| format!("--option takes NAME=VALUE, not {option:?}"))?;
            ensure!(
                pairs.iter().all(|known| known.0 != name),
                "the option {name:?} is given twice"
            );
            pairs.push((name, text));
        }
        Ok(pairs)
    }
}

/// Text needs no quotes, even where a choice such as "00" or "17" looks like a number.
fn value_of(game: &GameInfo, name: &str, text: &str) -> Json {
    let as_text = Json::text(text);
    let is_text = game.options.get(name).is_some_and(|spec| {
        spec.max_length.is_some() || spec.choices.iter().flatten().any(|it| *it == as_text)
    });
    Json::parse(text).ok().filter(|_| !is_text).unwrap_or(as_text)
}

/// Says what the build of a page game has left out.
pub fn tell_notes(source: &Source) {
    for note in source.page().map(Page::notes).unwrap_or_default() {
        eprintln!("note: {note}");
    }
}
