//! The routes of players.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::{Extension, Json};
use sameluck_wire::{Me, NewPlayer, Player};

use super::extract::SmallBody;
use crate::http::app::{App, AppState};
use crate::http::net::Client;
use crate::http::problem::Problem;

const NAMING: &str = r#"{"name": "…"}"#;

pub(super) async fn create(
    State(app): AppState,
    Extension(Client(address)): Extension<Client>,
    body: SmallBody,
) -> Result<(StatusCode, Json<Player>), Problem> {
    let NewPlayer { name } = body.parse(NAMING)?;
    app.service.charge_for_guest(address)?;
    Ok((StatusCode::CREATED, Json(Player { token: app.service.add_guest(&name).await? })))
}

pub(super) async fn show(State(app): AppState, headers: HeaderMap) -> Result<Json<Me>, Problem> {
    let id = authenticate(&app, &headers).await?;
    Ok(Json(Me { id, name: app.service.name_of(id).await? }))
}

pub(super) async fn rename(
    State(app): AppState,
    headers: HeaderMap,
    body: SmallBody,
) -> Result<Json<Me>, Problem> {
    let id = authenticate(&app, &headers).await?;
    let NewPlayer { name } = body.parse(NAMING)?;
    app.service.rename(id, &name).await?;
    Ok(Json(Me { id, name: app.service.name_of(id).await? }))
}

pub(super) async fn erase(State(app): AppState, headers: HeaderMap) -> Result<StatusCode, Problem> {
    app.service.erase(authenticate(&app, &headers).await?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The player whose token the request carries.
pub(super) async fn authenticate(app: &App, headers: &HeaderMap) -> Result<i64, Problem> {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
    else {
        let advice =
            "send the header `Authorization: Bearer TOKEN`, with a token from POST /api/players";
        return Err(Problem::new(StatusCode::UNAUTHORIZED, advice));
    };
    Ok(app.service.player_with(token.trim()).await?)
}
