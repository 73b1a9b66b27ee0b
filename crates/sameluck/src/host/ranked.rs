//! What a board asks of a run, beyond a true replay.

use serde::{Deserialize, Serialize};

use super::{GameInfo, Rules};
use crate::number::MAX_SAFE_INTEGER;
use crate::verify::{Pace, full_speed, play_all, verify_by};
use crate::{Error, HostedSession, Outcome, Reason, Replay};

/// The parts of a game that decide a rank. A board keeps those that it opened with.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RankingRules {
    /// Whether equal scores are ordered.
    pub has_tiebreak: bool,
    /// The bot whose moves every seat but the first must make.
    pub opponents: Option<String>,
}

/// How a run that may be ranked ends.
pub struct Finish {
    /// One for each seat.
    pub scores: Vec<i64>,
    /// What orders equal scores, if the board does.
    pub tiebreak: Option<i64>,
}

impl RankingRules {
    /// Those that a game declares.
    pub fn of(info: &GameInfo) -> Self {
        Self { has_tiebreak: info.tiebreak, opponents: info.opponents.clone() }
    }

    /// Like [`verify`](crate::verify), for a finished game whose other seats were the bot's.
    ///
    /// The replay is played in slices. Before each, `pace` gives its number of steps; it may wait
    /// first, or fail in order to stop the run.
    pub fn verify(&self, rules: &dyn Rules, replay: &Replay, pace: Pace) -> Result<Finish, Error> {
        let mut tiebreak = None;
        let outcome = verify_by(rules, replay, pace, |session| {
            // In a dealt game the server itself has played them, with other luck.
            match self.opponents.as_ref().filter(|_| session.seats() > 1 && !rules.info().hidden) {
                Some(bot) => play_against(bot, session, replay, pace)?,
                None => play_all(session, replay, pace)?,
            }
            tiebreak = self.tiebreak(session)?;
            Ok(())
        })?;
        let unfinished = || {
            Reason::Unfinished
                .because(format!("the game has not ended after {} steps", outcome.steps))
        };
        Ok(Finish { scores: outcome.scores.clone().ok_or_else(unfinished)?, tiebreak })
    }

    /// [`verify`](crate::verify) itself, for a replay that is not ranked, at the given `pace`.
    pub fn verify_unranked(
        rules: &dyn Rules,
        replay: &Replay,
        pace: Pace,
    ) -> Result<Outcome, Error> {
        verify_by(rules, replay, pace, |session| play_all(session, replay, pace))
    }

    /// The pace of a caller who has nothing else to run.
    pub const FULL_SPEED: Pace<'static> = &full_speed;

    /// `None` too while the game runs.
    pub fn tiebreak(&self, session: &HostedSession) -> Result<Option<i64>, Error> {
        if !self.has_tiebreak || session.scores.is_none() {
            return Ok(None);
        }
        match session.host.tiebreak()? {
            tiebreak if (-MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER).contains(&tiebreak) => {
                Ok(Some(tiebreak))
            }
            tiebreak => Err(Reason::RulesFailed
                .because(format!("the tiebreak {tiebreak} is beyond ±(2^53 − 1)"))),
        }
    }
}

fn play_against(
    bot: &str,
    session: &mut HostedSession,
    replay: &Replay,
    pace: Pace,
) -> Result<(), Error> {
    let mut cursor = replay.actions.cursor();
    for action in replay.actions.expanded() {
        pace()?;
        let step = session.steps;
        if session.scores.is_none()
            && let seat @ 1.. = session.turn().map_err(|fault| fault.at_step(step))?
            && let chosen = session.bot_action_json(bot)?
            && chosen != *action
        {
            let chosen = chosen.brief();
            let action = action.brief();
            let message = format!(
                "seat {seat} belongs to the bot {bot}, which plays {chosen} and not {action}"
            );
            return Err(Reason::IllegalAction.because(message).at_step(step));
        }
        session.play(&cursor.take(1))?;
    }
    Ok(())
}
