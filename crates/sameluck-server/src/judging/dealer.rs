//! Plays a dealt game on the server. The player has seat 0, and the game's `opponents`, or else its
//! first bot, the others.
//!
//! Nothing is kept between requests: each plays the stored actions again, so any server can answer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use sameluck::host::{Chance, Rules};
use sameluck::{
    Deal, Error, GeneratorSpec, HostedSession, Json, Limits, Ranking, Reason, Replay, Setup,
};

use crate::boards::{Challenge, Fault, Refusal, is_no_verdict};

const PLAYER: usize = 0;

/// Every request plays the whole game again, so a dealt game must be short.
const MAX_STEPS: u32 = 5_000;
const MAX_ACTION_BYTES: usize = 1 << 18;

/// All that the player is told about the game.
#[derive(PartialEq)]
pub(crate) struct PlayerView {
    /// The bots' actions are not counted, since their number may be a secret.
    pub step: i64,
    pub view: Json,
    /// The events since the player's last action began.
    pub events: Vec<Json>,
    pub actions: Vec<Json>,
    pub scores: Option<Vec<i64>>,
}

/// A game that waits for the player, or has ended.
pub(crate) struct Position {
    pub shown: PlayerView,
    pub last_action: Option<Json>,
    pub tiebreak: Option<i64>,
    pub ranking: Ranking,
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
    let mut action = action;
    let position =
        try_play(rules, challenge, deal, stored, limits, |_, _| Ok(action.take().cloned()));
    if position.is_ok() && action.is_some() {
        return Err(Reason::AfterEnd.because("the game has ended").into());
    }
    position.map_err(|fault| match fault {
        Stop::Player(error) => error.into(),
        Stop::Rules(error) if is_no_verdict(&error) => {
            tracing::warn!(game = challenge.game, "a dealt game ran out of time or memory");
            Refusal::Unavailable.because("the rules ran out of time or memory")
        }
        Stop::Rules(error) => {
            let game = &challenge.game;
            let reason = error.reason.name();
            tracing::error!(game, reason, "the rules of a dealt game failed; trace level says how");
            tracing::trace!(game, "{error}");
            Reason::RulesFailed.because("the rules failed; the server's log has more").into()
        }
    })
}

/// One way in which a game may go on.
pub(super) struct Playout {
    /// What the player is shown now, and after each move.
    pub views: Vec<PlayerView>,
    pub has_failed: bool,
}

/// Plays on from the `stored` actions with random moves, which depend on `number` alone.
pub(super) fn play_out(
    rules: &dyn Rules,
    challenge: &Challenge,
    deal: Deal,
    stored: &[Json],
    number: u64,
    limits: &Limits,
) -> Playout {
    const MOVES: usize = 200;
    let mut views = Vec::new();
    let ending = try_play(rules, challenge, deal, stored, limits, |session, step| {
        let mut shown = player_view(session, step)?;
        shown.actions.sort_by(|one, other| one.as_str().cmp(other.as_str()));
        let lot = BuildHasherDefault::<DefaultHasher>::new().hash_one((number, step)) as usize;
        let choice = lot.checked_rem(shown.actions.len()).map(|index| shown.actions[index].clone());
        views.push(shown);
        Ok(choice.filter(|_| views.len() <= MOVES))
    });
    let has_failed = matches!(ending, Err(Stop::Rules(_)));
    views.extend(ending.ok().map(|position| position.shown).filter(|shown| shown.scores.is_some()));
    Playout { views, has_failed }
}

/// Once the stored actions are used up, `choose` gives each action of the player, or ends the play.
fn try_play(
    rules: &dyn Rules,
    challenge: &Challenge,
    deal: Deal,
    stored: &[Json],
    limits: &Limits,
    mut choose: impl FnMut(&mut HostedSession, i64) -> Result<Option<Json>, Error>,
) -> Result<Position, Stop> {
    let seed = deal.seed();
    let generator = GeneratorSpec::chacha20();
    let setup = Setup::new(&seed).options(challenge.options.clone()).generator(generator.clone());
    let mut session = HostedSession::start_on(rules.open()?, setup.listen())?;
    let ranking_rules = &challenge.settings.ranking_rules;
    let bot = ranking_rules
        .opponents
        .as_ref()
        .or(rules.info().bots.first())
        .map_or("random", String::as_str);
    let max_steps = limits.steps.min(MAX_STEPS);
    let mut stored = stored.iter();
    let mut step = 0;
    let mut last_action = None;
    let mut bytes = 0;
    while session.scores().is_none() {
        let is_new = stored.len() == 0;
        let is_players = session.turn()? == PLAYER;
        let next = if is_players {
            let next = if is_new { choose(&mut session, step)? } else { stored.next().cloned() };
            let Some(next) = next else { break };
            session.take_events();
            step += 1;
            last_action = Some(next.clone());
            next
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
    let shown = player_view(&mut session, step)?;
    let mut replay = session.replay();
    replay.checkpoints.clear();
    replay.deal = Some(deal);
    let tiebreak = ranking_rules.tiebreak(&session)?;
    Ok(Position { shown, last_action, tiebreak, ranking: rules.info().ranking, replay })
}

fn player_view(session: &mut HostedSession, step: i64) -> Result<PlayerView, Error> {
    let events = session.take_events().into_iter();
    Ok(PlayerView {
        step,
        view: session.view(PLAYER)?,
        events: events
            .filter(|event| event.seat.is_none_or(|seat| seat == PLAYER))
            .map(|event| event.event)
            .collect(),
        actions: session.actions_json()?,
        scores: session.scores().map(<[i64]>::to_vec),
    })
}
