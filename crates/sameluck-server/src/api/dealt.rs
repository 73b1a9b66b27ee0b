//! The routes of a server-dealt game.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use sameluck::{Json, Reason, Replay};
use serde::{Deserialize, Serialize};

use super::{AppState, challenge_of};
use crate::app::App;
use crate::challenge::{Challenge, Dealing, not_open};
use crate::dealer::{self, Position, Sight};
use crate::net::SmallBody;
use crate::players::authenticate;
use crate::problem::Problem;
use crate::store::{Attempt, NewRun};

const MAX_TEXT_CHARACTERS: usize = 128;

#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(flatten)]
    sight: Sight,
    commitment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<i64>,
    /// It reveals the deal.
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Replay>,
}

/// Starts the player's one attempt, or says where it stands.
pub(super) async fn join(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<axum::Json<Answer>, Problem> {
    #[derive(Default, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Joining {
        text: Option<String>,
    }

    let seat = Seat::find(app, &id, &date, &headers).await?;
    let joining: Joining = match body.is_empty() {
        true => Joining::default(),
        false => body.parse(r#"{"text": "…"}, or nothing"#)?,
    };
    let text = joining.text.unwrap_or_default();
    if text.chars().count() > MAX_TEXT_CHARACTERS || text.contains(char::is_control) {
        let limit = format!("at most {MAX_TEXT_CHARACTERS} characters, and no control character");
        return Err(Problem::bad_request(format!("the text must have {limit}")));
    }
    loop {
        if let Some(attempt) = seat.attempt().await? {
            return seat.answer(seat.play(&attempt, None).await?).await;
        }
        // The grace period is for runs that have begun.
        seat.challenge.require_open(&seat.app)?;
        if seat.app.now() >= seat.challenge.closes_at {
            return Err(not_open(&seat.app, seat.challenge.date));
        }
        let attempt = Attempt { text: text.clone(), step: 0, actions: "[]".to_owned() };
        if let Some(position) = seat.advance(attempt, None).await? {
            return seat.answer(position).await;
        }
    }
}

/// Plays one action. Sending the last one again gives the same answer, and plays nothing.
pub(super) async fn act(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<axum::Json<Answer>, Problem> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Acting {
        step: u32,
        action: Json,
    }

    let seat = Seat::find(app, &id, &date, &headers).await?;
    let Acting { step, action } = body.parse(r#"{"step": N, "action": …}"#)?;
    let conflict = |detail: String| Problem::new(StatusCode::CONFLICT, detail);
    // A second round follows only when another request has just taken this step.
    loop {
        let attempt = seat.attempt().await?;
        let attempt = attempt.ok_or_else(|| conflict("join the game first".to_owned()))?;
        if attempt.step == i64::from(step) {
            seat.challenge.require_open(&seat.app)?;
            match seat.advance(attempt, Some(action.clone())).await? {
                Some(position) => return seat.answer(position).await,
                None => continue,
            }
        }
        if attempt.step == i64::from(step) + 1 {
            let position = seat.play(&attempt, None).await?;
            if position.last_action.as_ref() == Some(&action) {
                return seat.answer(position).await;
            }
        }
        let now = attempt.step;
        return Err(conflict(format!(
            "the game is at step {now}, not {step}; join again to catch up"
        )));
    }
}

/// A player at a dealt challenge.
struct Seat {
    app: Arc<App>,
    challenge: Challenge,
    player: i64,
}

impl Seat {
    async fn find(
        app: Arc<App>,
        id: &str,
        date: &str,
        headers: &HeaderMap,
    ) -> Result<Self, Problem> {
        let player = authenticate(&app.store, headers).await?;
        let challenge = challenge_of(&app, id, date).await?;
        if challenge.dealing.is_none() {
            let message = format!("the server does not deal {id}; play it, and send the replay");
            return Err(Reason::WrongChallenge.because(message).into());
        }
        Ok(Self { app, challenge, player })
    }

    async fn attempt(&self) -> Result<Option<Attempt>, Problem> {
        Ok(self.app.store.attempt(self.challenge.id, self.player).await?)
    }

    async fn play(&self, attempt: &Attempt, action: Option<Json>) -> Result<Position, Problem> {
        let (rules, challenge) = (self.app.rules_of(&self.challenge)?, self.challenge.clone());
        let (deal, stored) = (challenge.deal(self.player, &attempt.text), attempt.actions.clone());
        let playing = self.app.work(0, move |app| {
            let stored: Vec<Json> = serde_json::from_str(&stored).map_err(Problem::internal)?;
            dealer::play(&*rules, &challenge, deal, &stored, action.as_ref(), &app.limits)
        });
        playing.await?
    }

    /// Plays and stores the next step. If another request got there first, what this one would
    /// have led to must stay unseen: a player could otherwise try several actions at once.
    async fn advance(
        &self,
        attempt: Attempt,
        action: Option<Json>,
    ) -> Result<Option<Position>, Problem> {
        let position = self.play(&attempt, action).await?;
        let actions: Vec<_> = position.replay.actions.expanded().collect();
        let actions = serde_json::to_string(&actions).map_err(Problem::internal)?;
        let next = Attempt { step: position.sight.step, actions, ..attempt };
        let ranking = self.app.rules_of(&self.challenge)?.info().ranking;
        let score = position.sight.scores.as_ref().and_then(|scores| scores.first());
        let run = score.map(|&score| NewRun::new(score, ranking, &position.replay));
        let (app, has_ended) = (&self.app, run.is_some());
        let storing =
            app.store.advance_attempt(self.challenge.id, self.player, next, run, app.now());
        let is_stored = storing.await?;
        if is_stored && has_ended {
            app.metrics.count_run(&self.challenge.game);
        }
        Ok(is_stored.then_some(position))
    }

    async fn answer(&self, position: Position) -> Result<axum::Json<Answer>, Problem> {
        let has_ended = position.sight.scores.is_some();
        let standing = match has_ended {
            true => self.app.store.standing(self.challenge.id, self.player).await?,
            false => None,
        };
        let is_revealed = self.challenge.has_closed(&self.app)
            || (has_ended && self.challenge.dealing == Some(Dealing::PerPlayer));
        Ok(axum::Json(Answer {
            sight: position.sight,
            commitment: self.challenge.deal(self.player, "").commitment,
            rank: standing.map(|standing| standing.rank),
            replay: is_revealed.then_some(position.replay),
        }))
    }
}
