use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sameluck::{Error, HostedSession, Json, Limits, Setup};

use crate::games::{GameArgument, OptionArguments};
use crate::status::{Status, reject};

const PROGRESS_EVERY: Duration = Duration::from_secs(5);
/// Unless it is told how long to play, a bot gives up once it has had one of these times and as many
/// steps. So neither a quick game of many steps nor a slow bot's game of a few is cut short.
const PATIENCE: [(Duration, u64); 2] =
    [(Duration::from_secs(20), 12_000), (Duration::from_mins(1), 1000)];
/// A game that declares its pace gets the steps of this much play.
const PATIENT_PLAY: Duration = Duration::from_mins(15);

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
    /// Stop a bot after this many steps [default: 12000 and 20 seconds, or 1000 and a minute]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
}

/// Why a game's play came to an end, if the rules did not fail.
#[derive(PartialEq)]
enum Stop {
    /// The game, the actions or the steps that were allowed have run out.
    AsTold,
    GaveUp,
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
            Some(bot) => self.play_bot(&mut session, bot, rules.info().ticks_per_second),
            None => actions.iter().try_for_each(|it| session.act_json(it)).map(|()| Stop::AsTold),
        };
        // Also after a fault, since the replay is how to reproduce it.
        writeln!(io::stdout(), "{}", session.replay())?;
        let stop = match played {
            Ok(stop) => stop,
            Err(error) => return reject(error),
        };
        if self.bot.is_some() && session.scores().is_none() {
            writeln!(
                io::stderr(),
                "the game has not ended after {} steps; see that `scores` ends it, or set --max-steps to play on",
                session.steps()
            )?;
        }
        Ok(if stop == Stop::GaveUp { Status::FoundFault } else { Status::Fine })
    }

    fn play_bot(
        &self,
        session: &mut HostedSession,
        bot: &str,
        pace: Option<f64>,
    ) -> Result<Stop, Error> {
        let max_steps = self.max_steps.unwrap_or(Limits::default().steps).into();
        let paced_steps = pace.map_or(0, |ticks| (ticks * PATIENT_PLAY.as_secs_f64()) as u64);
        let started = Instant::now();
        let mut next_report = PROGRESS_EVERY;
        while session.scores().is_none() && session.steps() < max_steps {
            let steps = session.steps();
            let time = started.elapsed();
            let may_give_up = self.max_steps.is_none() && steps >= paced_steps;
            if may_give_up && PATIENCE.iter().any(|limit| time >= limit.0 && steps >= limit.1) {
                return Ok(Stop::GaveUp);
            }
            if time >= next_report {
                next_report = time + PROGRESS_EVERY;
                let seconds = time.as_secs();
                _ = writeln!(
                    io::stderr(),
                    "playing: the game has not ended after {steps} steps and {seconds} s"
                );
            }
            let action = session.bot_action_json(bot)?;
            session.act_json(&action)?;
        }
        Ok(Stop::AsTold)
    }
}
