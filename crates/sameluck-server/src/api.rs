//! The routes under `/api`. One table gives both the router and the OpenAPI document.

mod boards;
mod dealt;
mod openapi;
mod schemas;

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use sameluck::host::Rules;
use sameluck::{Replay, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::calendar::parse_date;
use crate::challenge::{Challenge, Dealing};
use crate::net::{SmallBody, Upload, limit_rate};
use crate::players::{authenticate, clean_name};
use crate::problem::{Problem, as_problem};
use openapi::{Operation, Token};

type AppState = State<Arc<App>>;

fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/games", "listGames", list_games).answers(
            200,
            "Games",
            "The games on offer",
        ),
        Operation::post("/verify", "verify", "Replay", verify).answers(
            200,
            "Verdict",
            "The replay's verdict; nothing is stored",
        ),
        Operation::post("/players", "createPlayer", "NewPlayer", create_player).answers(
            201,
            "Player",
            "The new player's token",
        ),
        Operation::get("/games/{id}/daily", "daily", daily).token(Token::Optional).answers(
            200,
            "Daily",
            "Today's challenge",
        ),
        Operation::get("/games/{id}/daily/{date}/scores", "board", boards::page)
            .query(&["limit", "after"])
            .answers(200, "BoardPage", "One page of each player's best"),
        Operation::post("/games/{id}/daily/{date}/scores", "submit", "Replay", boards::submit)
            .token(Token::Required)
            .answers(201, "Accepted", "The run is verified and on disk")
            .answers(200, "Accepted", "The player has sent this run before"),
        Operation::get("/games/{id}/daily/{date}/standing", "standing", boards::standing)
            .token(Token::Required)
            .answers(200, "Standing", "The player's rank and best score"),
        Operation::get("/games/{id}/daily/{date}/runs/{run}", "runReplay", boards::replay).answers(
            200,
            "Replay",
            "A run's replay, once its day has closed",
        ),
        Operation::post("/games/{id}/daily/{date}/attempt", "joinDealt", "Joining", dealt::join)
            .token(Token::Required)
            .answers(
                200,
                "Position",
                "The player's one attempt at a dealt game, started or resumed",
            ),
        Operation::post(
            "/games/{id}/daily/{date}/attempt/actions",
            "actDealt",
            "Acting",
            dealt::act,
        )
        .token(Token::Required)
        .answers(
            200,
            "Position",
            "The dealt game after the action; a repeat plays nothing",
        ),
        Operation::get("/openapi.json", "openApi", async || Json(openapi::document(&operations())))
            .answers(200, "OpenApi", "This document"),
    ]
}

pub(crate) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    operations()
        .into_iter()
        .fold(Router::new(), |router, operation| router.route(operation.path, operation.handler))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(from_fn_with_state(app.clone(), limit_rate))
        .layer(map_response(as_problem))
        .layer(map_response(async |mut response: Response| {
            let headers = response.headers_mut();
            headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
            headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
            response
        }))
}

async fn list_games(State(app): AppState) -> Json<Value> {
    let games: Vec<_> = app.games.current().into_values().map(|rules| rules.info()).collect();
    Json(json!({ "games": games }))
}

async fn verify(State(app): AppState, upload: Upload) -> Result<Json<Verdict>, Problem> {
    let result = app.work(upload.bytes.len(), move |app| {
        let Upload { bytes, room: _room } = { upload };
        let replay = Replay::from_bytes(&bytes, &app.limits)?;
        drop(bytes);
        sameluck::verify(app.games.catalog.find(&replay.game, replay.version)?.as_ref(), &replay)
    });
    Ok(Json(Verdict::new(result.await?.map_err(|error| app.note_rejection(error)))?))
}

async fn create_player(
    State(app): AppState,
    body: SmallBody,
) -> Result<impl IntoResponse, Problem> {
    #[derive(Deserialize)]
    struct NewPlayer {
        name: String,
    }

    let player: NewPlayer = body.parse(r#"{"name": "…"}"#)?;
    let name = clean_name(&player.name)?;
    let token = sameluck_rng::fresh_seed().map_err(Problem::internal)?;
    app.store.add_player(name, &token, app.now()).await?;
    Ok((StatusCode::CREATED, Json(json!({ "token": &*token }))))
}

async fn daily(
    State(app): AppState,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Value>, Problem> {
    let challenge = Challenge::of(&app, current_rules(&app, &id)?, app.today()).await?;
    let mut daily = json!({
        "date": challenge.date.to_string(),
        "version": challenge.version,
        "options": challenge.options,
        "closes_at": challenge.closes_at.to_string(),
        "accepts_until": challenge.accepts_until.to_string(),
    });
    let Some(dealing) = challenge.dealing else {
        daily["seed"] = challenge.seed.into();
        return Ok(Json(daily));
    };
    daily["dealt"] = true.into();
    daily["dealing"] = dealing.name().into();
    daily["commitment"] = match dealing {
        Dealing::Shared => challenge.deal(0, "").commitment.into(),
        Dealing::PerPlayer if headers.contains_key(header::AUTHORIZATION) => {
            challenge.deal(authenticate(&app.store, &headers).await?, "").commitment.into()
        }
        Dealing::PerPlayer => Value::Null,
    };
    Ok(Json(daily))
}

/// The challenge that a route names.
async fn challenge_of(app: &Arc<App>, id: &str, date: &str) -> Result<Challenge, Problem> {
    Challenge::of(app, current_rules(app, id)?, parse_date(date).map_err(Problem::bad_request)?)
        .await
}

fn current_rules<'a>(app: &'a App, id: &str) -> Result<&'a Arc<dyn Rules>, Problem> {
    app.games
        .catalog
        .latest(id)
        .map_err(|error| Problem::from(error).with_status(StatusCode::NOT_FOUND))?;
    Ok(app.games.current()[id])
}
