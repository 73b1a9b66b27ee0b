//! The game, the board and the period that a route names. The daily routes name the board `daily`.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use sameluck::host::Rules;
use serde::Deserialize;

use crate::boards::{BoardPeriod, DAILY, Refusal};
use crate::http::App;
use crate::http::problem::Problem;

pub(super) struct Place {
    pub game: String,
    pub name: BoardPeriod,
}

#[derive(Deserialize)]
struct Segments {
    id: String,
    board: Option<String>,
    #[serde(alias = "date")]
    period: String,
}

impl FromRequestParts<Arc<App>> for Place {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let segments = Path::<Segments>::from_request_parts(parts, app).await;
        let Path(Segments { id, board, period }) =
            segments.map_err(|refusal| Problem::bad_request(refusal.body_text()))?;
        current_rules(app, &id)?;
        Ok(Self { game: id, name: board_period(board.as_deref().unwrap_or(DAILY), &period)? })
    }
}

pub(super) fn board_period(board: &str, period: &str) -> Result<BoardPeriod, Problem> {
    if board.contains(['/', '\0']) {
        return Err(Refusal::NotFound.because("there is no such board").into());
    }
    BoardPeriod::parse(&format!("{board}/{period}")).map_err(Problem::bad_request)
}

pub(super) fn current_rules<'a>(app: &'a App, id: &str) -> Result<&'a Arc<dyn Rules>, Problem> {
    let games = &app.service.judge.games;
    games.catalog.latest(id).map_err(|error| Problem::rejection(StatusCode::NOT_FOUND, error))?;
    Ok(games.current()[id])
}
