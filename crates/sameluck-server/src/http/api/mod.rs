//! The routes under `/api`. One table gives both the router and the OpenAPI document.

mod boards;
mod bodies;
mod dealt;
mod openapi;
mod shapes;
mod submitting;

use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::{Extension, Json, Router};
use sameluck::Verdict;
use sameluck::host::Rules;
use tower_http::decompression::RequestDecompressionLayer;

use super::App;
use super::net::{Client, SmallBody, limit_rate, upload};
use super::problem::{Problem, as_problem};
use crate::boards::{Challenge, Dealing, Fault, Refusal, clean_name, parse_date};
use crate::storage::{BoardPage, Standing};
use bodies::{Accepted, Acting, Daily, Deal, Games, Joining, NewPlayer, Player, Position, Receipt};
use openapi::{Operation, Token};

type AppState = State<Arc<App>>;

fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/games", "listGames", list_games)
            .answers::<Games>(200, "The games on offer"),
        Operation::post("/verify", "verify", verify)
            .takes::<shapes::Replay>()
            .answers::<shapes::Verdict>(200, "The replay's verdict; nothing is stored"),
        Operation::post("/players", "createPlayer", create_player)
            .takes::<NewPlayer>()
            .answers::<Player>(201, "The new player's token"),
        Operation::get("/games/{id}/daily", "daily", daily)
            .token(Token::Optional)
            .answers::<Daily>(200, "Today's challenge"),
        Operation::get("/games/{id}/daily/{date}/scores", "board", boards::page)
            .query(&["limit", "after"])
            .answers::<BoardPage>(200, "One page of each player's best"),
        Operation::post("/games/{id}/daily/{date}/scores", "submit", submitting::submit)
            .token(Token::Required)
            .takes::<shapes::Replay>()
            .answers::<Accepted>(201, "The run is verified and on disk")
            .answers::<Accepted>(200, "The player has sent this run before")
            .answers::<Receipt>(202, "With `Prefer: respond-async`: the run is on disk, and `Location` will have its verdict"),
        Operation::get("/submissions/{receipt}", "submission", submitting::receipt)
            .answers::<Receipt>(200, "What has become of a run that was answered with 202"),
        Operation::get("/games/{id}/daily/{date}/standing", "standing", boards::standing)
            .token(Token::Required)
            .answers::<Standing>(200, "The player's rank and best score"),
        Operation::get("/games/{id}/daily/{date}/runs/{run}", "runReplay", boards::replay)
            .answers::<shapes::Replay>(200, "A run's replay, once its day has closed"),
        Operation::post("/games/{id}/daily/{date}/attempt", "joinDealt", dealt::join)
            .token(Token::Required)
            .takes::<Joining>()
            .answers::<Position>(
                200,
                "The player's one attempt at a dealt game, started or resumed",
            ),
        Operation::post("/games/{id}/daily/{date}/attempt/actions", "actDealt", dealt::act)
            .token(Token::Required)
            .takes::<Acting>()
            .answers::<Position>(200, "The dealt game after the action; a repeat plays nothing"),
        Operation::get("/openapi.json", "openApi", async || Json(openapi::document(&operations())))
            .answers::<shapes::OpenApi>(200, "This document"),
    ]
}

pub(crate) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    operations()
        .into_iter()
        .fold(Router::new(), |router, operation| router.route(operation.path, operation.handler))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(RequestDecompressionLayer::new().pass_through_unaccepted(true))
        .layer(from_fn_with_state(app.clone(), limit_rate))
        .layer(map_response(as_problem))
        .layer(map_response(async |mut response: Response| {
            let headers = response.headers_mut();
            headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
            headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
            response
        }))
}

async fn list_games(State(app): AppState) -> Json<Games> {
    let current = app.service.judge.games.current().into_values();
    Json(Games { games: current.map(|rules| rules.info().clone()).collect() })
}

async fn verify(
    State(app): AppState,
    Extension(Client(address)): Extension<Client>,
    request: Request,
) -> Result<Json<Verdict>, Problem> {
    let body = upload(request, &app.spare_uploads, &app.service.judge.terms.limits).await?;
    Ok(Json(app.service.verify(&app.service.sender(0, address).client, body).await?))
}

async fn create_player(
    State(app): AppState,
    body: SmallBody,
) -> Result<(StatusCode, Json<Player>), Problem> {
    let player: NewPlayer = body.parse(r#"{"name": "…"}"#)?;
    let name = clean_name(&player.name)?;
    let token = sameluck_rng::fresh_seed().map_err(Fault::internal)?.to_string();
    app.service.store.add_player(name, &token, app.service.judge.now()).await?;
    Ok((StatusCode::CREATED, Json(Player { token })))
}

async fn daily(
    State(app): AppState,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Daily>, Problem> {
    let challenge = app.service.todays_challenge(current_rules(&app, &id)?).await?;
    let player = match challenge.dealing {
        Some(Dealing::Shared) => Some(0),
        Some(_) if headers.contains_key(header::AUTHORIZATION) => {
            Some(authenticate(&app, &headers).await?)
        }
        _ => None,
    };
    let commitment = player.map(|player| challenge.deal(player, "").commitment);
    let deal = challenge.dealing.map(|it| Deal { dealt: true, dealing: it.name(), commitment });
    let Challenge { date, version, options, closes_at, accepts_until, seed, .. } = challenge;
    let seed = deal.is_none().then_some(seed);
    Ok(Json(Daily { date, version, options, closes_at, accepts_until, seed, deal }))
}

/// The player whose token the request carries.
async fn authenticate(app: &App, headers: &HeaderMap) -> Result<i64, Problem> {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
    else {
        let advice =
            "send the header `Authorization: Bearer TOKEN`, with a token from POST /api/players";
        return Err(Problem::new(StatusCode::UNAUTHORIZED, advice));
    };
    let player = app.service.store.player_with(token.trim()).await?;
    player.ok_or_else(|| Problem::new(StatusCode::UNAUTHORIZED, "no player has this token"))
}

/// The challenge that a route names.
async fn challenge_of(app: &App, id: &str, date: &str) -> Result<Challenge, Problem> {
    Ok(app.service.challenge(current_rules(app, id)?, date_of(date)?).await?)
}

fn date_of(text: &str) -> Result<jiff::civil::Date, Fault> {
    parse_date(text).map_err(|advice| Refusal::Malformed.because(advice))
}

fn current_rules<'a>(app: &'a App, id: &str) -> Result<&'a Arc<dyn Rules>, Problem> {
    let games = &app.service.judge.games;
    games.catalog.latest(id).map_err(|error| Problem::rejection(StatusCode::NOT_FOUND, error))?;
    Ok(games.current()[id])
}
