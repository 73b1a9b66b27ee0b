//! The routes of a server-dealt game.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::{Extension, Json};

use super::bodies::{Acting, Joining, Position};
use super::extract::{BoardPath, SmallBody};
use super::players::authenticate;
use crate::http::app::{App, AppState};
use crate::http::net::Client;
use crate::http::problem::Problem;
use crate::judging::dealer::PlayerView;
use crate::service::{AttemptState, Seat};

pub(super) async fn join(
    State(app): AppState,
    path: BoardPath,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<Json<Position>, Problem> {
    let seat = seat_of(&app, path, client, &headers, true).await?;
    let joining: Joining = if body.is_empty() {
        Joining::default()
    } else {
        body.parse(r#"{"text": "…"}, or nothing"#)?
    };
    Ok(position(seat.join(joining.text.unwrap_or_default()).await?))
}

pub(super) async fn act(
    State(app): AppState,
    path: BoardPath,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<Json<Position>, Problem> {
    let seat = seat_of(&app, path, client, &headers, false).await?;
    let Acting { step, action } = body.parse(r#"{"step": N, "action": …}"#)?;
    Ok(position(seat.act(step, action).await?))
}

async fn seat_of(
    app: &App,
    BoardPath { game, name }: BoardPath,
    Client(address): Client,
    headers: &HeaderMap,
    is_joining: bool,
) -> Result<Seat, Problem> {
    let sender = app.service.sender(authenticate(app, headers).await?, address);
    let challenge =
        app.service.challenge_of_attempt(&game, &name, sender.player, is_joining).await?;
    Ok(Seat::new(app.service.clone(), challenge, sender)?)
}

fn position(AttemptState { shown, commitment, rank, replay }: AttemptState) -> Json<Position> {
    let PlayerView { step, view, events, actions, scores } = shown;
    Json(Position { step, view, events, actions, scores, commitment, rank, replay })
}
