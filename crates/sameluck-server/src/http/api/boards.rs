//! The routes that read a period's board.

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use sameluck_wire::BoardPage;
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::extract::BoardPath;
use super::players::authenticate;
use crate::boards::{Fault, Refusal};
use crate::http::app::{App, AppState};
use crate::http::net::{Client, Reservation};
use crate::http::problem::Problem;
use crate::storage::Cursor;

const DEFAULT_PAGE_ROWS: u32 = 50;
const MAX_PAGE_ROWS: u32 = 200;
const UNPACKING_WAIT: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Deserialize)]
pub(super) struct Paging {
    limit: Option<u32>,
    after: Option<String>,
    around: Option<String>,
    players: Option<String>,
    run: Option<i64>,
}

enum Rows {
    After(Cursor),
    AroundMe,
    Of(Vec<i64>),
    /// That of the player who made this run.
    OfRun(i64),
}

impl Paging {
    fn rows(&self) -> Result<Rows, String> {
        match (self.after.as_deref(), self.around.as_deref(), self.players.as_deref(), self.run) {
            (None, None, None, Some(run)) => Ok(Rows::OfRun(run)),
            (None, None, None, None) => Ok(Rows::After(Cursor::START)),
            (Some(after), None, None, None) => Cursor::parse(after)
                .map(Rows::After)
                .ok_or("after must be the `next` of the page before".to_owned()),
            (None, Some("me"), None, None) => Ok(Rows::AroundMe),
            (None, Some(_), None, None) => Err("around must be `me`".to_owned()),
            (None, None, Some(players), None) => {
                let ids = players
                    .split(',')
                    .map(str::trim)
                    .filter(|id| !id.is_empty())
                    .map(|id| id.parse().ok().filter(|&id| id >= 0));
                let ids = ids
                    .collect::<Option<Vec<i64>>>()
                    .filter(|ids| ids.len() <= MAX_PAGE_ROWS as usize);
                ids.map(Rows::Of).ok_or(format!(
                    "players must be up to {MAX_PAGE_ROWS} ids, with commas between"
                ))
            }
            _ => Err("give only one of after, around, players and run".to_owned()),
        }
    }
}

fn not_on_board() -> Fault {
    Refusal::NotFound.because("this player is not on this board")
}

fn no_such_run() -> Fault {
    Refusal::NotFound.because("this board has no such run")
}

pub(super) async fn page(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    Query(paging): Query<Paging>,
    headers: HeaderMap,
) -> Result<Json<BoardPage>, Problem> {
    let store = &app.service.store;
    let limit = paging.limit.unwrap_or(DEFAULT_PAGE_ROWS);
    if !(1..=MAX_PAGE_ROWS).contains(&limit) {
        return Err(Problem::bad_request(format!("limit must be from 1 to {MAX_PAGE_ROWS}")));
    }
    let challenge = app.service.stored_challenge(&game, &name).await?.map(|challenge| challenge.id);
    Ok(Json(match (paging.rows().map_err(Problem::bad_request)?, challenge) {
        (Rows::AroundMe, _) => {
            let player = authenticate(&app, &headers).await?;
            store
                .board_around(challenge.ok_or_else(not_on_board)?, player, limit)
                .await?
                .ok_or_else(not_on_board)?
        }
        (Rows::OfRun(run), _) => {
            let challenge = challenge.ok_or_else(no_such_run)?;
            let player = store.player_of_run(challenge, run).await?.ok_or_else(no_such_run)?;
            store.rows_of_players(challenge, &[player]).await?
        }
        (Rows::After(cursor), Some(challenge)) => store.board(challenge, cursor, limit).await?,
        (Rows::Of(players), Some(challenge)) => store.rows_of_players(challenge, &players).await?,
        _ => BoardPage::default(),
    }))
}

pub(super) async fn standing(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let player = authenticate(&app, &headers).await?;
    let challenge = app.service.stored_challenge(&game, &name).await?.ok_or_else(not_on_board)?;
    Ok(Json(app.service.store.standing(challenge.id, player).await?.ok_or_else(not_on_board)?))
}

#[derive(Deserialize)]
pub(super) struct Run {
    run: i64,
}

pub(super) async fn replay(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    Path(Run { run }): Path<Run>,
    Extension(client): Extension<Client>,
) -> Result<impl IntoResponse, Problem> {
    let challenge = app.service.stored_challenge(&game, &name).await?.ok_or_else(no_such_run)?;
    app.service.require_public(&challenge).await?;
    let bytes = app.service.store.replay_bytes(challenge.id, run).await?.ok_or_else(no_such_run)?;
    let mut reservation = Reservation::new(&app.downloads, client);
    reservation.resize(bytes as usize, &app.downloads)?;
    let replay = unpacked(&app, run).await?.ok_or_else(no_such_run)?;
    reservation.resize(replay.len(), &app.downloads)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], reservation.hold(replay.into())))
}

/// A replay's size is known only once it is unpacked, so few are unpacked at a time.
async fn unpacked(app: &App, run: i64) -> Result<Option<String>, Fault> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    let turn = tokio::time::timeout(UNPACKING_WAIT, TURNS.acquire()).await;
    let turn = turn.map_err(|_| {
        Refusal::Unavailable.because("too many replays are being fetched; try again")
    })?;
    let store = app.service.store.clone();
    // A task of its own, since a client that hangs up does not stop the unpacking.
    let unpacking = tokio::spawn(async move {
        let _turn = turn;
        store.replay(run).await
    });
    Ok(unpacking.await.map_err(Fault::internal)??)
}
