//! The arguments that name games and their options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use sameluck::host::{GameInfo, Rules};
use sameluck::{Catalog, Json, Options};
use sameluck_sandbox::{Budget, Source};

/// The one game that a command works on.
#[derive(clap::Args)]
pub struct GameArgument {
    /// A bundled game's id, or the path of a .js, .mjs, .ts or .wasm file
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
        match self.path() {
            Some(path) => load(path, &Source::read(path)?, &self.budget.budget()),
            None => Ok(sameluck_games::catalog().latest(&self.game)?.clone()),
        }
    }
}

/// The games that replays may name.
#[derive(clap::Args)]
pub struct GameFiles {
    /// Add a game from a .js, .mjs, .ts or .wasm file; repeat it for more games or versions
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

    /// The bundled games and the files'. A file replaces a bundled game of its id and version.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut catalog = sameluck_games::catalog();
        let mut seen = BTreeMap::new();
        for (path, source) in self.files.iter().zip(self.sources()?) {
            let rules = load(path, &source, &self.budget())?;
            let GameInfo { id, version, .. } = rules.info();
            let (first, first_source) =
                seen.entry((id.clone(), *version)).or_insert((path, source.clone()));
            if *first_source != source {
                let (first, second) = (first.display(), path.display());
                bail!("{first} and {second} are both version {version} of {id}; give only one");
            }
            catalog.add(rules);
        }
        Ok(catalog)
    }
}

fn load(path: &Path, source: &Source, budget: &Budget) -> Result<Arc<dyn Rules>> {
    source.load(budget).with_context(|| format!("cannot load {}", path.display()))
}

#[derive(clap::Args)]
struct BudgetArguments {
    /// The time that a game file's rules may take for one replay [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_budget: Option<Duration>,
    /// The memory that a game file's rules may use, in MiB [default: 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u16).range(1..=4095))]
    memory_budget: Option<u16>,
}

impl BudgetArguments {
    fn budget(&self) -> Budget {
        let default = Budget::default();
        let memory_bytes = self.memory_budget.map(|mebibytes| usize::from(mebibytes) << 20);
        default
            .with_time(self.time_budget.unwrap_or(default.time))
            .with_memory_bytes(memory_bytes.unwrap_or(default.memory_bytes))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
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
        let mut options = Options::default();
        for option in &self.options {
            let (name, text) = option
                .split_once('=')
                .with_context(|| format!("--option takes NAME=VALUE, not {option:?}"))?;
            if options.iter().any(|(known, _)| known == name) {
                bail!("the option {name:?} is given twice");
            }
            // Text needs no quotes, even where a choice such as "00" or "17" looks like a number.
            let as_text = Json::text(text);
            let choices = game.options.get(name).and_then(|spec| spec.choices.as_ref());
            let is_text = choices.is_some_and(|choices| choices.contains(&as_text));
            options =
                options.with(name, Json::parse(text).ok().filter(|_| !is_text).unwrap_or(as_text));
        }
        Ok(options.resolve(&game.options)?)
    }
}
