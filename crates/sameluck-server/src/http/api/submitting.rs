//! The routes that take a run, and tell what became of it.

use axum::extract::{OriginalUri, Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use sameluck_wire::{Accepted, Issued, Receipt};

use super::extract::BoardPath;
use super::players::authenticate;
use crate::boards::{Outcome, Ranked, Refusal, Rejection};
use crate::http::app::AppState;
use crate::http::net::{Client, upload};
use crate::http::problem::Problem;
use crate::service::{SentRun, Submitted};
use crate::storage::Progress;

pub(super) async fn submit(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    Extension(Client(address)): Extension<Client>,
    OriginalUri(uri): OriginalUri,
    headers: HeaderMap,
    request: Request,
) -> Result<Response, Problem> {
    let body = upload(request, &app.uploads, &app.service.judge.settings.limits).await?;
    let sender = app.service.sender(authenticate(&app, &headers).await?, address);
    // The time is read after the body, which a client could hold back until replays are public.
    let challenge = app.service.challenge_of_run(&game, &name, &sender, &body).await?;
    let ticket =
        headers.get("sameluck-ticket").map(|value| value.to_str().unwrap_or_default().to_owned());
    let sent = SentRun { body, ticket, takes_receipt: prefers_async(&headers) };
    Ok(match app.service.submit(challenge, sender, sent).await? {
        Submitted::Ranked(Ranked { score, rank, best, is_new }) => {
            let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
            (status, Json(Accepted { score, rank, best })).into_response()
        }
        Submitted::Queued(receipt) => {
            // An application of the user's may have put the routes under a path of its own.
            let prefix = uri.path().split_once("/api/games/").map_or("", |(prefix, _)| prefix);
            let location = format!("{prefix}/api/submissions/{receipt}");
            let headers = [
                ("location", &*location),
                ("preference-applied", "respond-async"),
                ("retry-after", "1"),
            ];
            (StatusCode::ACCEPTED, headers, Json(Receipt::Pending)).into_response()
        }
    })
}

pub(super) async fn ticket(
    State(app): AppState,
    BoardPath { game, name }: BoardPath,
    headers: HeaderMap,
) -> Result<(StatusCode, Json<Issued>), Problem> {
    let player = authenticate(&app, &headers).await?;
    let (ticket, seed) =
        app.service.issue_ticket(&app.service.challenge(&game, &name).await?, player).await?;
    Ok((StatusCode::CREATED, Json(Issued { ticket, seed })))
}

/// The receipt cannot be guessed, so it needs no token.
pub(super) async fn receipt(
    State(app): AppState,
    Path(receipt): Path<String>,
) -> Result<Response, Problem> {
    let is_well_formed = receipt.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let progress = if is_well_formed { app.service.store.progress(&receipt).await? } else { None };
    let unknown = || Refusal::NotFound.because("no run has this receipt, or it is long past");
    let pending = |seconds| ([(header::RETRY_AFTER, seconds)], Json(Receipt::Pending));
    Ok(match progress.ok_or_else(unknown)? {
        Progress::Waiting { .. } => pending("1").into_response(),
        // The server could not judge it, which is no fault of the player's.
        Progress::SetAside => pending("60").into_response(),
        Progress::Judged(Outcome::Ranked(Ranked { score, rank, best, .. })) => {
            Json(Receipt::Ranked { accepted: Accepted { score, rank, best } }).into_response()
        }
        Progress::Judged(Outcome::Rejected(Rejection { reason, step, message })) => {
            Json(Receipt::Rejected { valid: false, reason, step, message }).into_response()
        }
    })
}

/// RFC 7240: a list, whose entries may have parameters.
fn prefers_async(headers: &HeaderMap) -> bool {
    let lines = headers.get_all("prefer").iter().filter_map(|line| line.to_str().ok());
    let mut names =
        lines.flat_map(|line| line.split(',')).filter_map(|entry| entry.split([';', '=']).next());
    names.any(|name| name.trim().eq_ignore_ascii_case("respond-async"))
}
