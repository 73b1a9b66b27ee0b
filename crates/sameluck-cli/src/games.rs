//! The arguments that name games and their options.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use sameluck::host::{GameInfo, Rules};
use sameluck::{Catalog, Json, Options};

/// The one game that a command works on.
#[derive(clap::Args)]
pub struct GameArgument {
    /// A bundled game's id, or the path of a .js, .mjs, .ts or .wasm file
    game: String,
}

impl GameArgument {
    pub fn load(&self) -> Result<Arc<dyn Rules>> {
        Ok(sameluck_games::catalog().latest(&self.game)?.clone())
    }
}

/// The games that replays may name.
#[derive(clap::Args)]
pub struct GameFiles {}

impl GameFiles {
    pub fn catalog(&self) -> Result<Catalog> {
        Ok(sameluck_games::catalog())
    }
}

#[derive(clap::Args)]
pub struct OptionArguments {
    /// Set one of the game's options
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl OptionArguments {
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
