//! A player's one attempt at a server-dealt game.

use std::sync::Arc;

use sameluck::host::RankingRules;
use sameluck::{Json, Reason, Replay};

use super::allowances::ROW_BYTES;
use super::{Sender, Service};
use crate::boards::{Challenge, Claims, Dealing, Fault, Refusal, SortKey, VerifiedRun};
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
        let judge = &self.service.judge;
        let challenge = self.challenge.clone();
        let Challenge { game, version, .. } = &self.challenge;
        let rules = judge.stored_rules(game, *version).await?.ok_or_else(|| {
            Refusal::Unavailable.because(format!("this server lacks version {version} of {game}"))
        })?;
        let deal = challenge.deal(self.sender.player, &attempt.text);
        let stored = attempt.actions.clone();
        let limits = judge.settings.limits;
        let playing = judge.verifiers.run(self.sender.job_owner(game), move |_| {
            let stored: Vec<Json> = serde_json::from_str(&stored).map_err(Fault::internal)?;
            dealer::play(&*rules.rules()?, &challenge, deal, &stored, action.as_ref(), &limits)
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
        let new_row_bytes = if action.is_none() { ROW_BYTES + attempt.text.len() } else { 0 };
        let position = self.play(&attempt, action).await?;
        let actions: Vec<_> = position.replay.actions.expanded().collect();
        let actions = serde_json::to_string(&actions).map_err(Fault::internal)?;
        let run = self.finished_run(&position)?;
        let run_bytes = run.as_ref().map_or(0, |it| ROW_BYTES + it.run.replay.bytes());
        let growth = actions.len().saturating_sub(attempt.actions.len());
        self.service.charge(&self.sender, new_row_bytes + growth + run_bytes)?;

        let next = Attempt { step: position.shown.step, actions, ..attempt };
        let challenge = self.challenge.id;
        let player = self.sender.player;
        let judge = &self.service.judge;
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

    /// `None` while the game goes on.
    fn finished_run(&self, position: &Position) -> Result<Option<Submission>, Fault> {
        let Some(&score) = position.shown.scores.iter().flatten().next() else { return Ok(None) };
        let verified = VerifiedRun {
            score,
            key: SortKey::new(position.ranking, score, position.tiebreak),
            replay: position.replay.clone(),
            claims: Claims::default(),
        };
        Ok(Some(Submission {
            id: None,
            challenge: self.challenge.id,
            player: self.sender.player,
            run: verified.pack(usize::MAX, RankingRules::FULL_SPEED)?,
            accepted_at: self.service.judge.now(),
            judged_by: self.challenge.fingerprint.clone(),
        }))
    }

    async fn answer(&self, position: Position) -> Result<AttemptState, Fault> {
        let has_ended = position.shown.scores.is_some();
        let standing = if has_ended {
            self.service.store.standing(self.challenge.id, self.sender.player).await?
        } else {
            None
        };
        let is_revealed = (has_ended && self.challenge.dealing == Some(Dealing::PerPlayer))
            || self.service.publish(&self.challenge).await?.is_none();
        Ok(AttemptState {
            shown: position.shown,
            commitment: self.challenge.deal(self.sender.player, "").commitment,
            rank: standing.map(|standing| standing.rank),
            replay: is_revealed.then_some(position.replay),
        })
    }
}
