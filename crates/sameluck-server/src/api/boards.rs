//! The routes of a day's board.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use sameluck::{Reason, Replay};
use serde::Deserialize;
use serde_json::json;

use super::{AppState, challenge_of, current_rules};
use crate::app::App;
use crate::calendar::parse_date;
use crate::challenge::Challenge;
use crate::net::{Download, Upload};
use crate::players::authenticate;
use crate::problem::Problem;
use crate::store::{BoardPage, Cursor};

const DEFAULT_PAGE_ROWS: u32 = 50;
const MAX_PAGE_ROWS: u32 = 200;

pub(super) async fn submit(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    Upload { bytes, room }: Upload,
) -> Result<impl IntoResponse, Problem> {
    let player = authenticate(&app.store, &headers).await?;
    // The time is read after the body, which a client could hold back until replays are public.
    let challenge = challenge_of(&app, &id, &date).await?;
    challenge.require_open(&app)?;
    if challenge.dealing.is_some() {
        let message =
            format!("the server deals {id}, so its board takes no replay; join an attempt");
        return Err(Reason::WrongChallenge.because(message).into());
    }
    let (rules, challenge_id) = (app.rules_of(&challenge)?, challenge.id);
    let judging = app.work(bytes.len(), move |app| {
        let replay = Replay::from_bytes(&bytes, &app.limits);
        drop(bytes);
        // The room goes along, so that it stays taken if the client hangs up meanwhile.
        Ok::<_, sameluck::Error>((challenge.judge(&*rules, player, replay?)?, room))
    });
    let (run, _room) = judging.await?.map_err(|error| app.note_rejection(error))?;
    let score = run.score;
    let (is_new, standing) = app.store.add_run(challenge_id, player, run, app.now()).await?;
    if is_new {
        app.metrics.count_run(&id);
    }
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(json!({"score": score, "rank": standing.rank, "best": standing.best}))))
}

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
        Some(challenge) => app.store.board(challenge.id, after, rows).await?,
        None => BoardPage::default(),
    }))
}

pub(super) async fn standing(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let player = authenticate(&app.store, &headers).await?;
    let absent = || Problem::new(StatusCode::NOT_FOUND, "this player is not on this board");
    let challenge = stored_challenge(&app, &id, &date).await?.ok_or_else(absent)?;
    Ok(Json(app.store.standing(challenge.id, player).await?.ok_or_else(absent)?))
}

pub(super) async fn replay(
    State(app): AppState,
    Path((id, date, run)): Path<(String, String, i64)>,
) -> Result<impl IntoResponse, Problem> {
    let absent = || Problem::new(StatusCode::NOT_FOUND, "this board has no such run");
    let challenge = stored_challenge(&app, &id, &date).await?.ok_or_else(absent)?;
    if !challenge.has_closed(&app) {
        let detail = format!("the replays of {date} are private until {}", challenge.accepts_until);
        return Err(Problem::new(StatusCode::FORBIDDEN, detail));
    }
    let bytes = app.store.replay_bytes(challenge.id, run).await?.ok_or_else(absent)?;
    let download = Download::reserve(&app, bytes as usize)?;
    let replay = app.store.replay(run).await?.ok_or_else(absent)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], download.of(replay)))
}

async fn stored_challenge(app: &App, id: &str, date: &str) -> Result<Option<Challenge>, Problem> {
    current_rules(app, id)?;
    Ok(app.store.challenge(id, parse_date(date).map_err(Problem::bad_request)?).await?)
}
