//! The routes that say what there is to play.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use sameluck_wire::{Boards, Challenge as Daily, Deal, NamedBoard};
use serde::Deserialize;

use super::extract::{BoardPath, board_period, current_rules};
use super::players::authenticate;
use crate::boards::{Challenge, DAILY, Dealing, NEVER, Refusal, boards_of};
use crate::http::app::{App, AppState};
use crate::http::problem::Problem;

#[derive(Deserialize)]
pub(super) struct Wanted {
    period: Option<String>,
}

pub(super) async fn list(
    State(app): AppState,
    Path(id): Path<String>,
) -> Result<Json<Boards>, Problem> {
    let boards = boards_of(current_rules(&app, &id)?.info()).into_iter();
    Ok(Json(Boards { boards: boards.map(|(name, board)| NamedBoard { name, board }).collect() }))
}

pub(super) async fn daily(
    app: AppState,
    Path(id): Path<String>,
    wanted: Query<Wanted>,
    headers: HeaderMap,
) -> Result<Json<Daily>, Problem> {
    let Json(daily) = open(app, Path((id, DAILY.to_owned())), wanted, headers).await?;
    Ok(Json(Daily { period: None, ..daily }))
}

pub(super) async fn open(
    State(app): AppState,
    Path((id, board)): Path<(String, String)>,
    Query(wanted): Query<Wanted>,
    headers: HeaderMap,
) -> Result<Json<Daily>, Problem> {
    current_rules(&app, &id)?;
    // A banned player learns of it before they play. Any other token may see the challenge.
    if let Err(problem) = authenticate(&app, &headers).await
        && problem.is_ban()
    {
        return Err(problem);
    }
    let name = wanted.period.map(|period| board_period(&board, &period)).transpose()?;
    describe(&app, app.service.open_challenge(&id, &board, name).await?, &headers).await.map(Json)
}

pub(super) async fn past_or_open(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    headers: HeaderMap,
) -> Result<Json<Daily>, Problem> {
    match app.service.stored_challenge(&game, &name).await? {
        Some(challenge) if !app.service.is_early(&challenge).await? => {
            let shows_replays = Some(app.service.shows_replays(&challenge).await?);
            Ok(Json(Daily { shows_replays, ..describe(&app, challenge, &headers).await? }))
        }
        _ => Err(Refusal::NotFound.because(format!("the board of {name} has not opened")).into()),
    }
}

async fn describe(app: &App, challenge: Challenge, headers: &HeaderMap) -> Result<Daily, Problem> {
    let player = match challenge.dealing {
        Some(Dealing::Shared) => Some(0),
        Some(_) if headers.contains_key(header::AUTHORIZATION) => {
            Some(authenticate(app, headers).await?)
        }
        _ => None,
    };
    let commitment = player.map(|player| challenge.deal(player, "").commitment);
    let deal =
        challenge.dealing.map(|it| Deal { dealt: true, dealing: it.name().to_owned(), commitment });
    let kept_files = &app.service.judge.games.kept_files;
    let has_kept_file = kept_files.contains(&(challenge.game.clone(), challenge.version));
    let Challenge { name, version, options, closes_at, accepts_until, seed, settings, .. } =
        challenge;
    let if_ever = |moment| (moment != NEVER).then_some(moment);
    Ok(Daily {
        period: Some(name.period_text()),
        date: name.period.first_day(),
        version,
        options,
        closes_at: if_ever(closes_at),
        accepts_until: if_ever(accepts_until),
        seed: (deal.is_none() && !settings.issues_seeds).then_some(seed),
        deal,
        local: settings.is_local.then_some(true),
        issued: settings.issues_seeds.then_some(true),
        shows_replays: None,
        replaced: name.edition.map(|_| true),
        stored_rules: has_kept_file.then_some(true),
    })
}
