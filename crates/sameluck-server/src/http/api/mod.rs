//! The routes under `/api`. One table gives both the router and the OpenAPI document.

mod boards;
mod bodies;
mod challenges;
mod dealt;
mod extract;
mod openapi;
mod players;
mod shapes;
mod submitting;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::{Extension, Json, Router};
use sameluck::Verdict;
use sameluck_wire::{
    Accepted, BoardPage, Challenge, Issued, Me, NewPlayer, Player, Receipt, Standing,
};

use super::app::{App, AppState};
use super::net::{Client, limit_rate, upload};
use super::problem::{Problem, as_problem};
use bodies::{Acting, Games, Joining, Position};
use openapi::{Operation, Token};

fn operations() -> Vec<Operation> {
    let mut all = vec![
        Operation::get("/games", "listGames", list_games)
            .answers::<Games>(200, "The games on offer"),
        Operation::post("/verify", "verify", verify)
            .takes::<shapes::Replay>()
            .answers::<shapes::Verdict>(200, "The replay's verdict; nothing is stored"),
        Operation::post("/players", "createPlayer", players::create)
            .takes::<NewPlayer>()
            .answers::<Player>(201, "The new player's token"),
        Operation::get("/players/me", "me", players::show)
            .token(Token::Required)
            .answers::<Me>(200, "The token's player"),
        Operation::new(Method::PATCH, "/players/me", "rename", players::rename)
            .token(Token::Required)
            .takes::<NewPlayer>()
            .answers::<Me>(200, "The player with their new name"),
        Operation::new(Method::DELETE, "/players/me", "deletePlayer", players::erase)
            .token(Token::Required)
            .answers::<()>(204, "The player and all their runs are gone"),
        Operation::get("/games/{id}/boards", "listBoards", challenges::list)
            .answers::<shapes::Boards>(200, "The game's boards"),
        Operation::get("/games/{id}/daily", "daily", challenges::daily)
            .token(Token::Optional)
            .query(&["period"])
            .answers::<Challenge>(200, "Today's challenge"),
        Operation::get("/games/{id}/boards/{board}", "challenge", challenges::open)
            .token(Token::Optional)
            .query(&["period"])
            .answers::<Challenge>(200, "The board's open challenge"),
        Operation::get("/submissions/{receipt}", "submission", submitting::receipt)
            .answers::<Receipt>(200, "What has become of a run that was answered with 202"),
        Operation::get("/openapi.json", "openApi", async || Json(openapi::document(&operations())))
            .answers::<shapes::OpenApi>(200, "This document"),
    ];
    all.extend(of_a_period("/games/{id}/daily/{date}", ""));
    all.extend(of_a_period("/games/{id}/boards/{board}/{period}", "OnBoard"));
    all
}

fn of_a_period(prefix: &str, suffix: &str) -> Vec<Operation> {
    let path = |rest: &str| format!("{prefix}{rest}");
    let name = |start: &str| format!("{start}{suffix}");
    vec![
        Operation::get(prefix, &name("period"), challenges::past_or_open)
            .token(Token::Optional)
            .answers::<Challenge>(200, "The challenge of a period that has begun, and whether it shows its replays"),
        Operation::get(&path("/scores"), &name("board"), boards::page)
            .token(Token::Optional)
            .query(&["limit", "after", "around", "players", "run"])
            .answers::<BoardPage>(200, "One page of each player's best"),
        Operation::post(&path("/scores"), &name("submit"), submitting::submit)
            .token(Token::Required)
            .headers(&["Prefer", "Sameluck-Ticket"])
            .takes::<shapes::Replay>()
            .answers::<Accepted>(201, "The run is verified and on disk")
            .answers::<Accepted>(200, "The player has sent this run before")
            .answers::<Receipt>(202, "With `Prefer: respond-async`: the run is on disk, and `Location` will have its verdict"),
        Operation::post(&path("/tickets"), &name("ticket"), submitting::ticket)
            .token(Token::Required)
            .answers::<Issued>(201, "A fresh seed for one run"),
        Operation::get(&path("/standing"), &name("standing"), boards::standing)
            .token(Token::Required)
            .answers::<Standing>(200, "The player's rank and best score"),
        Operation::get(&path("/runs/{run}"), &name("runReplay"), boards::replay)
            .answers::<shapes::Replay>(200, "A run's replay, once the board shows it"),
        Operation::post(&path("/attempt"), &name("joinDealt"), dealt::join)
            .token(Token::Required)
            .takes::<Joining>()
            .answers::<Position>(200, "The player's one attempt at a dealt game, started or resumed"),
        Operation::post(&path("/attempt/actions"), &name("actDealt"), dealt::act)
            .token(Token::Required)
            .takes::<Acting>()
            .answers::<Position>(200, "The dealt game after the action; a repeat plays nothing"),
    ]
}

pub(crate) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    operations()
        .into_iter()
        .fold(Router::new(), |router, operation| router.route(&operation.path, operation.handler))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(from_fn_with_state(app.clients.clone(), limit_rate))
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
    let body = upload(request, &app.spare_uploads, &app.service.judge.settings.limits).await?;
    Ok(Json(app.service.verify(&app.service.sender(0, address).client, body).await?))
}
