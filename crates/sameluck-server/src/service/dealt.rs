//! A player's one attempt at a server-dealt game.

use std::sync::Arc;

use sameluck::{Json, Reason, Replay};

use super::{Sender, Service};
use crate::boards::{Challenge, Dealing, Fault, NewRun, Refusal};
use crate::judging::dealer::{self, PlayerView, Position};
use crate::storage::{Attempt, Submission};

const MAX_TEXT_CHARACTERS: usize = 128;

/// All that the player is told about their attempt.
pub(crate) struct AttemptState {
    pub shown: PlayerView,
    pub commitment: String,
    pub rank: Option<i64>,
    /// It reveals the deal.
    pub replay: Option<Replay>,
}

/// A player at a dealt challenge.
pub(crate) struct Seat {
    service: Arc<Service>,
    challenge: Challenge,
    sender: Sender,
}

impl Seat {
    pub fn new(service: Arc<Service>, challenge: Challenge, sender: Sender) -> Result<Self, Fault> {
        if challenge.dealing.is_none() {
            let message = format!(
                "the server does not deal {}; play it, and send the replay",
                challenge.game
            );
            return Err(Reason::WrongChallenge.because(message).into());
        }
        Ok(Self { service, challenge, sender })
    }

    /// Starts the player's one attempt, or says where it stands.
    pub async fn join(mut self, text: String) -> Result<AttemptState, Fault> {
        if text.chars().count() > MAX_TEXT_CHARACTERS || text.contains(char::is_control) {
            let limit =
                format!("at most {MAX_TEXT_CHARACTERS} characters, and no control character");
            return Err(Refusal::Malformed.because(format!("the text must have {limit}")));
        }
        loop {
            if let Some(attempt) = self.attempt().await? {
                return self.answer(self.play(&attempt, None).await?).await;
            }
            self.service.require_before_grace(&self.challenge).await?;
            if self.service.store.has_used_attempt(self.challenge.id, self.sender.player).await? {
                return Err(
                    Refusal::Forbidden.because("this account has had its attempt at this game")
                );
            }
            let attempt = Attempt { text: text.clone(), step: 0, actions: "[]".to_owned() };
            if let Some(position) = self.advance(attempt, None).await? {
                return self.answer(position).await;
            }
        }
    }

    /// Plays one action. Sending the last one again gives the same answer, and plays nothing.
    pub async fn act(mut self, step: u32, action: Json) -> Result<AttemptState, Fault> {
        let conflict = |detail: String| Refusal::OutOfTurn.because(detail);
        // A second round follows only when another request has just taken this step.
        loop {
            let attempt = self.attempt().await?;
            let attempt = attempt.ok_or_else(|| conflict("join the game first".to_owned()))?;
            if attempt.step == i64::from(step) {
                self.service.require_open(&self.challenge).await?;
                match self.advance(attempt, Some(action.clone())).await? {
                    Some(position) => return self.answer(position).await,
                    None => continue,
                }
            }
            if attempt.step == i64::from(step) + 1 {
                let position = self.play(&attempt, None).await?;
                if position.last_action.as_ref() == Some(&action) {
                    return self.answer(position).await;
                }
            }
            let now = attempt.step;
            return Err(conflict(format!(
                "the game is at step {now}, not {step}; join again to catch up"
            )));
        }
    }

    async fn attempt(&self) -> Result<Option<Attempt>, Fault> {
        Ok(self.service.store.attempt(self.challenge.id, self.sender.player).await?)
    }

    async fn play(&self, attempt: &Attempt, action: Option<Json>) -> Result<Position, Fault> {
        let (rules, challenge) = (self.service.rules_of(&self.challenge)?, self.challenge.clone());
        let (deal, stored) =
            (challenge.deal(self.sender.player, &attempt.text), attempt.actions.clone());
        let limits = self.service.judge.terms.limits;
        let playing =
            self.service.judge.verifiers.run(self.sender.job_owner(&challenge.game), move || {
                let stored: Vec<Json> = serde_json::from_str(&stored).map_err(Fault::internal)?;
                dealer::play(&*rules, &challenge, deal, &stored, action.as_ref(), &limits)
            });
        playing.await?
    }

    /// Plays and stores the next step. If another request got there first, what this one would
    /// have led to must stay unseen: a player could otherwise try several actions at once.
    async fn advance(
        &mut self,
        attempt: Attempt,
        action: Option<Json>,
    ) -> Result<Option<Position>, Fault> {
        let position = self.play(&attempt, action).await?;
        let actions: Vec<_> = position.replay.actions.expanded().collect();
        let actions = serde_json::to_string(&actions).map_err(Fault::internal)?;
        let next = Attempt { step: position.shown.step, actions, ..attempt };
        let ranking = self.service.rules_of(&self.challenge)?.info().ranking;
        let score = position.shown.scores.as_ref().and_then(|scores| scores.first());
        let (challenge, player, judge) =
            (self.challenge.id, self.sender.player, &self.service.judge);
        let run =
            score.map(|&score| NewRun::new(score, position.tiebreak, ranking, &position.replay));
        let run = run.map(|run| Submission {
            id: None,
            challenge,
            player,
            run,
            accepted_at: judge.now(),
        });
        let has_ended = run.is_some();
        let is_stored = self.service.store.advance_attempt(challenge, player, next, run).await?;
        if !is_stored {
            // The board may have closed meanwhile, by another server's clock.
            let fresh = self.service.store.challenge_with_id(challenge).await?;
            self.challenge.is_closed = fresh.is_none_or(|fresh| fresh.is_closed);
        } else if has_ended {
            judge.note_valid(&self.challenge, true);
        }
        Ok(is_stored.then_some(position))
    }

    async fn answer(&self, position: Position) -> Result<AttemptState, Fault> {
        let has_ended = position.shown.scores.is_some();
        let standing = match has_ended {
            true => self.service.store.standing(self.challenge.id, self.sender.player).await?,
            false => None,
        };
        let is_revealed = self.service.is_final(&self.challenge).await?
            || (has_ended && self.challenge.dealing == Some(Dealing::PerPlayer));
        Ok(AttemptState {
            shown: position.shown,
            commitment: self.challenge.deal(self.sender.player, "").commitment,
            rank: standing.map(|standing| standing.rank),
            replay: is_revealed.then_some(position.replay),
        })
    }
}
