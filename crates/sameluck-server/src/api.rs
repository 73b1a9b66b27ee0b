//! The routes under `/api`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::civil::Date;
use sameluck::host::Rules;
use sameluck::{Reason, Replay, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::challenge::{Challenge, closing_time, date_at, open_dates};
use crate::players::{authenticate, clean_name};
use crate::problem::{Problem, as_problem};
use crate::store::{BoardPage, Cursor};

const DEFAULT_PAGE_ROWS: u32 = 50;
const MAX_PAGE_ROWS: u32 = 200;

type AppState = State<Arc<App>>;

pub(crate) fn routes(app: &App) -> Router<Arc<App>> {
    Router::new()
        .route("/games", get(list_games))
        .route("/verify", post(verify))
        .route("/players", post(create_player).layer(DefaultBodyLimit::max(4096)))
        .route("/games/{id}/daily", get(daily))
        .route("/games/{id}/daily/{date}/scores", get(board).post(submit))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(DefaultBodyLimit::max(app.limits.bytes))
        .layer(map_response(as_problem))
        .layer(map_response(async |mut response: Response| {
            response
                .headers_mut()
                .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
            response
        }))
}

async fn list_games(State(app): AppState) -> Json<Value> {
    let games: Vec<_> = app.games.current().into_values().map(|rules| rules.info()).collect();
    Json(json!({ "games": games }))
}

async fn verify(
    State(app): AppState,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Verdict>, Problem> {
    let body = replay_body(&app, body)?;
    let result = app.work(move |app| {
        let replay = Replay::from_bytes(&body, &app.limits)?;
        sameluck::verify(app.games.catalog.find(&replay.game, replay.version)?.as_ref(), &replay)
    });
    Ok(Json(Verdict::new(result.await?)?))
}

/// The body is read whatever its stated type, so that a plain `curl -d` works.
async fn create_player(State(app): AppState, body: Bytes) -> Result<impl IntoResponse, Problem> {
    #[derive(Deserialize)]
    struct NewPlayer {
        name: String,
    }

    let player: NewPlayer = serde_json::from_slice(
        body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body),
    )
    .map_err(|error| {
        Problem::new(StatusCode::BAD_REQUEST, format!(r#"send {{"name": "…"}}: {error}"#))
    })?;
    let name = clean_name(&player.name)?;
    let token = sameluck_rng::fresh_seed().map_err(Problem::internal)?;
    app.store.add_player(name, &token, app.now()).await?;
    Ok((StatusCode::CREATED, Json(json!({ "token": &*token }))))
}

async fn daily(State(app): AppState, Path(id): Path<String>) -> Result<Json<Value>, Problem> {
    let date = date_at(app.now());
    let challenge = Challenge::open(&app, current_rules(&app, &id)?, date).await?;
    let mut daily = json!({
        "date": date.to_string(),
        "version": challenge.version,
        "options": challenge.options,
        "closes_at": closing_time(date).map_err(Problem::internal)?.to_string(),
    });
    if !app.games.catalog.find(&id, challenge.version)?.info().hidden {
        daily["seed"] = challenge.seed.into();
    }
    Ok(Json(daily))
}

async fn submit(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<impl IntoResponse, Problem> {
    let (current, date, now) = (current_rules(&app, &id)?, parse_date(&date)?, app.now());
    let player = authenticate(&app.store, &headers).await?;
    let body = replay_body(&app, body)?;
    if !open_dates(now).contains(&date) {
        let message = format!("the board of {date} is not open; today is {}", date_at(now));
        return Err(Reason::WrongChallenge.because(message).into());
    }
    let challenge = Challenge::open(&app, current, date).await?;
    let rules = app.games.catalog.find(&id, challenge.version)?.clone();
    let (challenge_id, ranking) = (challenge.id, rules.info().ranking);
    let judged =
        app.work(move |app| challenge.judge(&*rules, &Replay::from_bytes(&body, &app.limits)?));
    let (score, replay) = judged.await??;
    let standing = app.store.add_run(challenge_id, player, score, ranking, &replay, now).await?;
    let status = if standing.is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(json!({"score": score, "rank": standing.rank, "best": standing.best}))))
}

#[derive(Deserialize)]
struct Paging {
    limit: Option<u32>,
    after: Option<String>,
}

async fn board(
    State(app): AppState,
    Path((id, date)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> Result<Json<BoardPage>, Problem> {
    current_rules(&app, &id)?;
    let bad_request = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail);
    let rows = paging.limit.unwrap_or(DEFAULT_PAGE_ROWS);
    if !(1..=MAX_PAGE_ROWS).contains(&rows) {
        return Err(bad_request(format!("limit must be from 1 to {MAX_PAGE_ROWS}")));
    }
    let after = paging.after.as_deref().map_or(Some(Cursor::START), Cursor::parse);
    let after = after
        .ok_or_else(|| bad_request("after must be the `next` of the page before".to_owned()))?;
    Ok(Json(match app.store.challenge(&id, parse_date(&date)?).await? {
        Some(challenge) => app.store.board(challenge.id, after, rows).await?,
        None => BoardPage::default(),
    }))
}

fn current_rules<'a>(app: &'a App, id: &str) -> Result<&'a Arc<dyn Rules>, Problem> {
    app.games
        .catalog
        .latest(id)
        .map_err(|error| Problem::from(error).with_status(StatusCode::NOT_FOUND))?;
    Ok(app.games.current()[id])
}

fn parse_date(text: &str) -> Result<Date, Problem> {
    let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text);
    date.ok_or_else(|| {
        Problem::new(
            StatusCode::BAD_REQUEST,
            "the date must be a real day, written like 2026-10-23",
        )
    })
}

fn replay_body(app: &App, body: Result<Bytes, BytesRejection>) -> Result<Bytes, Problem> {
    body.map_err(|rejection| match rejection.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            Problem::from(app.limits.too_large()).with_status(status)
        }
        status => Problem::new(status, rejection.body_text()),
    })
}
