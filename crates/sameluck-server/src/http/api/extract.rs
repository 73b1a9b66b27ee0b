//! Reads what handlers need from a request's path and body.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use sameluck::host::Rules;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::boards::{BoardPeriod, DAILY, Refusal};
use crate::http::App;
use crate::http::net::read_body;
use crate::http::problem::Problem;

const SMALL_BODY_BYTES: usize = 4096;

/// The game, the board and the period that a route names. The daily routes name the board `daily`.
pub(super) struct BoardPath {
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

impl FromRequestParts<Arc<App>> for BoardPath {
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

/// A body that is no replay. It is read whatever its stated type, so that a plain `curl -d` works.
pub(super) struct SmallBody(Vec<u8>);

impl SmallBody {
    pub fn is_empty(&self) -> bool {
        self.0.trim_ascii().is_empty()
    }

    /// `shape` tells the client what to send.
    pub fn parse<T: DeserializeOwned>(&self, shape: &str) -> Result<T, Problem> {
        let json = self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0).trim_ascii_start();
        // serde would also fill a struct from a list.
        if !json.starts_with(b"{") {
            return Err(Problem::bad_request(format!("send {shape}, as JSON in UTF-8")));
        }
        serde_json::from_slice(json)
            .map_err(|error| Problem::bad_request(format!("send {shape}: {error}")))
    }
}

impl FromRequest<Arc<App>> for SmallBody {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let upload = read_body(request, &app.uploads, SMALL_BODY_BYTES).await?;
        upload.map(|upload| Self(upload.bytes.into())).ok_or_else(|| {
            let detail = format!("the body is larger than the limit of {SMALL_BODY_BYTES} bytes");
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
        })
    }
}
