//! Plays a dealt game on the server. The player has seat 0, and the game's first bot the others.
//!
//! Nothing is kept between requests: each plays the stored actions again, so any server can answer.

use sameluck::host::{Chance, Rules};
use sameluck::{Deal, Error, GeneratorSpec, HostedSession, Json, Limits, Reason, Replay, Setup};

use crate::boards::{Challenge, Fault, Refusal};

const PLAYER: usize = 0;

/// Every request plays the whole game again, so a dealt game must be short.
const MAX_STEPS: u32 = 5_000;
const MAX_ACTION_BYTES: usize = 1 << 18;

/// All that the player is told about the game.
pub(crate) struct Sight {
    /// The bots' actions are not counted, since their number may be a secret.
    pub step: i64,
    pub view: Json,
    /// Those since the player's last action began.
    pub events: Vec<Json>,
    pub actions: Vec<Json>,
    pub scores: Option<Vec<i64>>,
}

/// A game that waits for the player, or has ended.
pub(crate) struct Position {
    pub sight: Sight,
    pub last_action: Option<Json>,
    /// It holds the seed.
    pub replay: Replay,
}

enum Stop {
    /// Its message holds only what the player sent.
    Player(Error),
    /// Its message may hold anything that the rules know.
    Rules(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Rules(error)
    }
}

/// Plays the `stored` actions of every seat, then the player's `action`, then the bots' answers.
pub(crate) fn play(
    rules: &dyn Rules,
    challenge: &Challenge,
    deal: Deal,
    stored: &[Json],
    action: Option<&Json>,
    limits: &Limits,
) -> Result<Position, Fault> {
    try_play(rules, challenge, deal, stored, action, limits).map_err(|fault| match fault {
        Stop::Player(error) => error.into(),
        Stop::Rules(error) if error.reason == Reason::OutOfTime => {
            Refusal::Unavailable.because("the rules ran out of time")
        }
        Stop::Rules(error) => {
            let (game, reason) = (&challenge.game, error.reason.name());
            tracing::error!(game, reason, "the rules of a dealt game failed; trace level says how");
            tracing::trace!(game, "{error}");
            Reason::RulesFailed.because("the rules failed; the server's log has more").into()
        }
    })
}

fn try_play(
    rules: &dyn Rules,
    challenge: &Challenge,
    deal: Deal,
    stored: &[Json],
    mut action: Option<&Json>,
    limits: &Limits,
) -> Result<Position, Stop> {
    let (seed, generator) = (deal.seed(), GeneratorSpec::chacha20());
    let setup = Setup::new(&seed).options(challenge.options.clone()).generator(generator.clone());
    let mut session = HostedSession::start_on(rules.open()?, setup.listen())?;
    let bot = rules.info().bots.first().map_or("random", String::as_str);
    let max_steps = limits.steps.min(MAX_STEPS);
    let (mut stored, mut step, mut last_action, mut bytes) = (stored.iter(), 0, None, 0);
    while session.scores().is_none() {
        let is_new = stored.len() == 0;
        let is_players = session.turn()? == PLAYER;
        let next = if is_players {
            let Some(next) = stored.next().or_else(|| action.take()) else { break };
            session.take_events();
            (step, last_action) = (step + 1, Some(next));
            next.clone()
        } else {
            // A bot's usual luck comes from a weak hash of the seed, which its moves would leak.
            // It is asked about stored steps too, so that its memory fills again.
            let mut luck = Chance::new(&format!("{seed}\0bot\0{}", session.steps()), &generator)?;
            let chosen = session.bot_action_with(bot, &mut luck)?;
            stored.next().cloned().unwrap_or(chosen)
        };
        bytes += next.as_str().len();
        if is_new && (session.steps() >= max_steps.into() || bytes > MAX_ACTION_BYTES) {
            let limit = format!("{max_steps} steps and {MAX_ACTION_BYTES} bytes of actions");
            let message = format!("a dealt game is limited to {limit}");
            return Err(Stop::Player(Reason::OverLimit.because(message)));
        }
        session.act_json(&next).map_err(|error| match error.reason {
            Reason::IllegalAction if is_new && is_players => {
                Stop::Player(error.reason.because(format!("{} is not legal now", next.brief())))
            }
            _ => Stop::Rules(error),
        })?;
    }
    if action.is_some() {
        return Err(Stop::Player(Reason::AfterEnd.because("the game has ended")));
    }
    let events = session.take_events().into_iter();
    let sight = Sight {
        step,
        view: session.view(PLAYER)?,
        events: events
            .filter(|event| event.seat.is_none_or(|seat| seat == PLAYER))
            .map(|event| event.event)
            .collect(),
        actions: session.actions_json()?,
        scores: session.scores().map(<[i64]>::to_vec),
    };
    let mut replay = session.replay();
    replay.checkpoints.clear();
    replay.deal = Some(deal);
    Ok(Position { sight, last_action: last_action.cloned(), replay })
}
