use std::io::{self, Write};

use anyhow::{Context, Result};
use sameluck::{Error, HostedSession, Json, Limits, Setup};

use crate::games::{GameArgument, OptionArguments};
use crate::status::{Status, reject};

/// Play one game, by a bot or from a list of actions, and print its replay
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("player").required(true))]
pub struct Run {
    #[command(flatten)]
    game: GameArgument,
    /// The seed [default: a fresh one]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    #[command(flatten)]
    options: OptionArguments,
    /// The bot that plays every seat; each game has `random` and `search`
    #[arg(long, group = "player", value_name = "NAME")]
    bot: Option<String>,
    /// The actions, as a JSON list
    #[arg(long, group = "player", value_name = "JSON")]
    actions: Option<String>,
    /// Stop a bot after this many steps
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u32,
}

impl Run {
    pub fn run(self) -> Result<Status> {
        let rules = self.game.load()?;
        let actions: Vec<Json> = serde_json::from_str(self.actions.as_deref().unwrap_or("[]"))
            .context(r#"--actions takes a JSON list, such as '["up", "none"]'"#)?;
        if let Some(bot) = &self.bot {
            rules.info().require_any_bot(bot)?;
        }
        let seed = match &self.seed {
            Some(seed) => seed.clone(),
            None => sameluck_rng::fresh_seed()?.to_string(),
        };
        let limit = Limits::default().seed_characters;
        anyhow::ensure!(
            seed.chars().count() <= limit,
            "the seed is longer than the limit of {limit} characters"
        );
        let setup = Setup::new(&seed).options(self.options.resolve(rules.info())?);
        let mut session = match rules.open().and_then(|host| HostedSession::start_on(host, setup)) {
            Ok(session) => session,
            Err(error) => return reject(error),
        };
        let played = match &self.bot {
            Some(bot) => self.play_bot(&mut session, bot),
            None => actions.iter().try_for_each(|action| session.act_json(action)),
        };
        // Also after a fault, since the replay is how to reproduce it.
        writeln!(io::stdout(), "{}", session.replay())?;
        if played.is_ok() && self.bot.is_some() && session.scores().is_none() {
            writeln!(
                io::stderr(),
                "the game has not ended after {} steps; see --max-steps",
                session.steps()
            )?;
        }
        played.map_or_else(reject, |()| Ok(Status::Fine))
    }

    fn play_bot(&self, session: &mut HostedSession, bot: &str) -> Result<(), Error> {
        while session.scores().is_none() && session.steps() < self.max_steps.into() {
            let action = session.bot_action_json(bot)?;
            session.act_json(&action)?;
        }
        Ok(())
    }
}
