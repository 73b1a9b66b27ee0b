//! The routes of a day's board.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use serde::Deserialize;

use super::{AppState, authenticate, current_rules, date_of};
use crate::boards::{Challenge, Refusal};
use crate::http::App;
use crate::http::net::Download;
use crate::http::problem::Problem;
use crate::storage::{BoardPage, Cursor};

const DEFAULT_PAGE_ROWS: u32 = 50;
const MAX_PAGE_ROWS: u32 = 200;

#[derive(Deserialize)]
pub(super) struct Paging {
    limit: Option<u32>,
    after: Option<String>,
}

pub(super) async fn page(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> Result<Json<BoardPage>, Problem> {
    let challenge = stored_challenge(&app, &id, &date).await?;
    let rows = paging.limit.unwrap_or(DEFAULT_PAGE_ROWS);
    if !(1..=MAX_PAGE_ROWS).contains(&rows) {
        return Err(Problem::bad_request(format!("limit must be from 1 to {MAX_PAGE_ROWS}")));
    }
    let after = paging.after.as_deref().map_or(Some(Cursor::START), Cursor::parse);
    let after =
        after.ok_or_else(|| Problem::bad_request("after must be the `next` of the page before"))?;
    Ok(Json(match challenge {
        Some(challenge) => app.service.store.board(challenge.id, after, rows).await?,
        None => BoardPage::default(),
    }))
}

pub(super) async fn standing(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let player = authenticate(&app, &headers).await?;
    let absent = || Refusal::NotFound.because("this player is not on this board");
    let challenge = stored_challenge(&app, &id, &date).await?.ok_or_else(absent)?;
    Ok(Json(app.service.store.standing(challenge.id, player).await?.ok_or_else(absent)?))
}

pub(super) async fn replay(
    State(app): AppState,
    Path((id, date, run)): Path<(String, String, i64)>,
) -> Result<impl IntoResponse, Problem> {
    let absent = || Refusal::NotFound.because("this board has no such run");
    let challenge = stored_challenge(&app, &id, &date).await?.ok_or_else(absent)?;
    app.service.require_public(&challenge).await?;
    let bytes = app.service.store.replay_bytes(challenge.id, run).await?.ok_or_else(absent)?;
    let download = Download::reserve(&app, bytes as usize)?;
    let replay = app.service.store.replay(run).await?.ok_or_else(absent)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], download.of(replay)))
}

async fn stored_challenge(app: &App, id: &str, date: &str) -> Result<Option<Challenge>, Problem> {
    current_rules(app, id)?;
    Ok(app.service.store.challenge(id, date_of(date)?).await?)
}
