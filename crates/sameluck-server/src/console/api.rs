//! What the console's page reads and changes. Nothing else uses these routes, so they may change freely.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::suspects::{self, Findings, Survey};
use crate::storage::{Cursor, DatabaseError, ListedPlayer};
use crate::{Admin, Error, QueuedRun, RejectedRun};

/// No page lists more, however large the database is.
const PAGE_ROWS: u32 = 100;
const MOST_DAYS: u16 = 366;

#[derive(Clone)]
struct Shared {
    admin: Admin,
    survey: Arc<Mutex<Survey>>,
}

/// `code_path` is where the page finds the package and the rules.
pub(super) fn routes(admin: &Admin, code_path: String) -> Router {
    Router::new()
        .route("/code", get(async move || Json(code_path)))
        .route("/boards", get(boards))
        .route("/boards/{id}", get(board))
        .route("/boards/{id}/suspects", get(board_suspects))
        .route("/players", get(players))
        .route("/players/{id}", get(player))
        .route("/runs/{id}", get(run))
        .route("/runs/{id}/replay", get(run_replay))
        .route("/rejected", get(rejected_runs))
        .route("/rejected/{id}", get(rejected_run))
        .route("/rejected/{id}/replay", get(rejected_replay))
        .route("/queue", get(queue))
        .route("/activity", get(activity))
        .route("/removed", get(removed))
        .route("/changes", post(change))
        .with_state(Shared { admin: admin.clone(), survey: Arc::default() })
}

/// The page shows its text to the operator.
pub(super) struct Failure(StatusCode, String);

impl Failure {
    fn missing(what: &str, id: i64) -> Self {
        Self(StatusCode::NOT_FOUND, format!("there is no {what} {id}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(why) => Self(StatusCode::UNPROCESSABLE_ENTITY, why),
            error => Self(StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
        }
    }
}

impl From<DatabaseError> for Failure {
    fn from(error: DatabaseError) -> Self {
        Error::from(error).into()
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

type Answer = Result<Json<Value>, Failure>;

/// Where the page before this one ended.
#[derive(Deserialize)]
struct Paging<T> {
    after: Option<T>,
}

/// Lists are read with one row too many. This takes it off, and gives whether it was there.
fn cut<T>(rows: &mut Vec<T>) -> bool {
    let has_more = rows.len() > PAGE_ROWS as usize;
    rows.truncate(PAGE_ROWS as usize);
    has_more
}

async fn boards(State(shared): State<Shared>, Query(paging): Query<Paging<i64>>) -> Answer {
    let below = paging.after.unwrap_or(i64::MAX);
    let mut rows = shared.admin.store.listed_boards(below, PAGE_ROWS + 1, Timestamp::now()).await?;
    let next = cut(&mut rows).then(|| rows.last().map(|board| board.id));
    Ok(Json(json!({"rows": rows, "next": next})))
}

async fn board(
    State(shared): State<Shared>,
    Path(id): Path<i64>,
    Query(paging): Query<Paging<String>>,
) -> Answer {
    let store = &shared.admin.store;
    let board = store.listed_boards(id.saturating_add(1), 1, Timestamp::now()).await?.pop();
    let board =
        board.filter(|board| board.id == id).ok_or_else(|| Failure::missing("board", id))?;
    let after = paging.after.as_deref().and_then(Cursor::parse).unwrap_or(Cursor::START);
    let page = store.board(id, after, PAGE_ROWS).await?;
    Ok(Json(json!({"board": board, "rows": page.scores, "next": page.next})))
}

#[derive(Deserialize)]
struct Depth {
    depth: u32,
}

async fn board_suspects(
    State(Shared { admin, survey }): State<Shared>,
    Path(id): Path<i64>,
    Query(Depth { depth }): Query<Depth>,
) -> Result<Json<Findings>, Failure> {
    let challenge = admin.store.challenge_with_id(id).await?;
    let challenge = challenge.ok_or_else(|| Failure::missing("board", id))?;
    Ok(Json(suspects::find(&admin.store, survey.lock_owned().await, &challenge, depth).await?))
}

#[derive(Deserialize)]
struct Search {
    name: String,
}

async fn players(State(shared): State<Shared>, Query(Search { name }): Query<Search>) -> Answer {
    let store = &shared.admin.store;
    let mut rows = store.find_players(name.trim(), PAGE_ROWS + 1).await?;
    if let Ok(id) = name.trim().parse()
        && let Some(player) = store.listed_player(id).await?
    {
        rows.retain(|other| other.id != id);
        rows.insert(0, player);
    }
    let has_more = cut(&mut rows);
    Ok(Json(json!({"rows": rows, "has_more": has_more})))
}

async fn player_with_id(admin: &Admin, id: i64) -> Result<ListedPlayer, Failure> {
    admin.store.listed_player(id).await?.ok_or_else(|| Failure::missing("player", id))
}

async fn player(
    State(Shared { admin, .. }): State<Shared>,
    Path(id): Path<i64>,
    Query(paging): Query<Paging<i64>>,
) -> Answer {
    let player = player_with_id(&admin, id).await?;
    let below = paging.after.unwrap_or(i64::MAX);
    let mut rows = admin.store.listed_runs_of(id, below, PAGE_ROWS + 1).await?;
    let next = cut(&mut rows).then(|| rows.last().map(|run| run.id));
    let rejected = admin.rejected_runs().await?;
    let own = rejected.iter().rev().filter(|run| run.player == id);
    let rejected: Value = own.map(describe_rejected).collect();
    Ok(Json(json!({"player": player, "rows": rows, "next": next, "rejected": rejected})))
}

async fn run(State(Shared { admin, .. }): State<Shared>, Path(id): Path<i64>) -> Answer {
    let run = admin.store.listed_runs(&[id]).await?.pop();
    let run = run.ok_or_else(|| Failure::missing("run", id))?;
    Ok(Json(json!({"player": player_with_id(&admin, run.player).await?, "run": run})))
}

async fn run_replay(
    State(shared): State<Shared>,
    Path(id): Path<i64>,
) -> Result<Response, Failure> {
    Ok(as_download(shared.admin.replay(id).await?))
}

async fn rejected_runs(State(shared): State<Shared>) -> Answer {
    Ok(Json(shared.admin.rejected_runs().await?.iter().rev().map(describe_rejected).collect()))
}

async fn rejected_run(State(shared): State<Shared>, Path(id): Path<i64>) -> Answer {
    let all = shared.admin.rejected_runs().await?;
    let run = all.iter().find(|run| run.id == id);
    Ok(Json(describe_rejected(run.ok_or_else(|| Failure::missing("rejected run", id))?)))
}

fn describe_rejected(run: &RejectedRun) -> Value {
    let RejectedRun { id, game, date, player, at, reason, message } = run;
    json!({"id": id, "game": game, "date": date, "player": player, "at": at, "reason": reason, "message": message})
}

async fn rejected_replay(
    State(shared): State<Shared>,
    Path(id): Path<i64>,
) -> Result<Response, Failure> {
    let replay = shared.admin.rejected_replay(id).await?;
    Ok(as_download(replay.ok_or_else(|| Failure::missing("rejected run", id))?))
}

/// A player wrote these bytes, so a browser must never show them as a page.
fn as_download(replay: Vec<u8>) -> Response {
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::CONTENT_DISPOSITION, "attachment")];
    (headers, replay).into_response()
}

async fn queue(State(shared): State<Shared>) -> Answer {
    let describe = |queued: &QueuedRun| {
        json!({
            "run": queued.run,
            "game": queued.game,
            "date": queued.date,
            "player": queued.player,
            "at": queued.accepted_at(),
            "tries": queued.tries,
            "trouble": queued.trouble,
            "is_set_aside": queued.is_set_aside,
        })
    };
    let queue = shared.admin.queue().await?;
    let rows: Value = queue.iter().take(PAGE_ROWS as usize).map(describe).collect();
    Ok(Json(json!({"length": queue.len(), "rows": rows})))
}

#[derive(Deserialize)]
struct Span {
    days: u16,
}

async fn activity(State(shared): State<Shared>, Query(Span { days }): Query<Span>) -> Answer {
    let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
    let back = today.series((-1).day()).take(days.clamp(1, MOST_DAYS).into());
    let mut days: Vec<String> = back.map(|day| day.to_string()).collect();
    days.reverse();
    let counts = shared.admin.store.verdict_counts(&days[0], &today.to_string()).await?;
    Ok(Json(json!({"days": days, "counts": counts})))
}

async fn removed(State(shared): State<Shared>) -> Answer {
    let store = &shared.admin.store;
    let mut players = store.listed_removed_players(PAGE_ROWS + 1).await?;
    let mut runs = store.listed_removed_runs(PAGE_ROWS + 1).await?;
    let has_more = cut(&mut players) | cut(&mut runs);
    Ok(Json(json!({"players": players, "runs": runs, "has_more": has_more})))
}

/// Each is the `admin` command of that name.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
enum Change {
    RemoveScore { run: i64 },
    RestoreScore { run: i64 },
    RemovePlayer { player: i64 },
    RestorePlayer { player: i64 },
    Ban { player: i64 },
    Rename { player: i64, name: String },
    Retry { run: i64 },
}

async fn change(
    State(Shared { admin, .. }): State<Shared>,
    Json(change): Json<Change>,
) -> Result<StatusCode, Failure> {
    // As a task of its own, a long removal goes on even if the operator closes the page.
    let changing = tokio::spawn(async move {
        match change {
            Change::RemoveScore { run } => admin.remove_run(run).await,
            Change::RestoreScore { run } => admin.restore_run(run).await,
            Change::RemovePlayer { player } => admin.remove_player(player).await,
            Change::RestorePlayer { player } => admin.restore_player(player).await,
            Change::Ban { player } => admin.ban_player(player).await,
            Change::Rename { player, name } => admin.rename_player(player, &name).await,
            Change::Retry { run } => admin.retry(Some(run)).await.map(drop),
        }
    });
    changing.await.map_err(|error| Error::Io(error.into()))??;
    Ok(StatusCode::NO_CONTENT)
}
