//! The routes of a server-dealt game.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::HeaderMap;

use super::bodies::{Acting, Joining, Position};
use super::{AppState, authenticate, challenge_of};
use crate::http::App;
use crate::http::net::SmallBody;
use crate::http::problem::Problem;
use crate::service::{Seat, Standpoint};

pub(super) async fn join(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<Json<Position>, Problem> {
    let seat = seat_of(&app, &id, &date, &headers).await?;
    let joining: Joining = match body.is_empty() {
        true => Joining::default(),
        false => body.parse(r#"{"text": "…"}, or nothing"#)?,
    };
    Ok(position(seat.join(joining.text.unwrap_or_default()).await?))
}

pub(super) async fn act(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<Json<Position>, Problem> {
    let seat = seat_of(&app, &id, &date, &headers).await?;
    let Acting { step, action } = body.parse(r#"{"step": N, "action": …}"#)?;
    Ok(position(seat.act(step, action).await?))
}

async fn seat_of(app: &App, id: &str, date: &str, headers: &HeaderMap) -> Result<Seat, Problem> {
    let player = authenticate(app, headers).await?;
    Ok(Seat::new(app.service.clone(), challenge_of(app, id, date).await?, player)?)
}

fn position(Standpoint { sight, commitment, rank, replay }: Standpoint) -> Json<Position> {
    let (step, view, events, actions, scores) =
        (sight.step, sight.view, sight.events, sight.actions, sight.scores);
    Json(Position { step, view, events, actions, scores, commitment, rank, replay })
}
