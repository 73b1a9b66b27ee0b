//! The fairness page: the exact odds of each bet, and the same figures to download.

mod own;
mod page;
mod strategy;

use std::sync::{Arc, LazyLock, OnceLock};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use sameluck::{Rules, rules};
use sameluck_games::{blackjack::Blackjack, craps::Craps, roulette::Roulette, slots::Slots};
use sameluck_odds::{Question, Refusal, Report};
use tokio::sync::watch;

use crate::pages::{file, with_shared_parts};

/// The page of the operator's games alone has its style in itself, and no script.
const POLICY_WITHOUT_ARCADE: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'";

/// The rules are compiled in, so one answer serves the whole process.
static BUNDLED: LazyLock<Result<Vec<Report>, Refusal>> = LazyLock::new(|| {
    let games = [rules::<Blackjack>(), rules::<Craps>(), rules::<Slots>(), rules::<Roulette>()];
    let solve_all = |game: Arc<dyn Rules>| {
        let bets = own::combinations(&*game).into_iter();
        bets.map(move |options| Question::new(game.clone()).options(options).solve())
    };
    games.into_iter().flat_map(solve_all).collect()
});

struct Files {
    page: Bytes,
    csv: Bytes,
    json: Bytes,
}

struct Fairness {
    own_games: Vec<Arc<dyn Rules>>,
    with_bundled: bool,
    files: OnceLock<watch::Receiver<Option<Result<Files, Refusal>>>>,
}

/// `/fairness`, `/fairness.csv` and `/fairness.json`, with the odds of those of `own_games` that have a
/// stake. Nothing is solved before the first request.
///
/// With `with_bundled`, the page also has the bundled bets and needs the files of [`router`](crate::router),
/// into which it can be merged.
pub fn fairness<S: Clone + Send + Sync + 'static>(
    own_games: Vec<Arc<dyn Rules>>,
    with_bundled: bool,
) -> Router<S> {
    let csv = |State(it)| download(it, "text/csv; charset=utf-8", |files| &files.csv);
    let json = |State(it)| download(it, "application/json", |files| &files.json);
    Router::new()
        .route("/fairness", get(show_page))
        .route("/fairness.csv", get(csv))
        .route("/fairness.json", get(json))
        .with_state(Arc::new(Fairness { own_games, with_bundled, files: OnceLock::new() }))
}

type Failure = (StatusCode, String);

fn failure(cause: impl ToString) -> Failure {
    (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
}

async fn show_page(State(fairness): State<Arc<Fairness>>) -> Result<Response, Failure> {
    let mut response = serve(&fairness, "text/html; charset=utf-8", |files| &files.page).await?;
    if !fairness.with_bundled {
        let policy = HeaderValue::from_static(POLICY_WITHOUT_ARCADE);
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy);
    }
    Ok(response)
}

async fn download(
    fairness: Arc<Fairness>,
    media_type: &str,
    pick: fn(&Files) -> &Bytes,
) -> Result<Response, Failure> {
    let mut response = serve(&fairness, media_type, pick).await?;
    let attachment = HeaderValue::from_static("attachment");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, attachment);
    Ok(response)
}

async fn serve(
    fairness: &Arc<Fairness>,
    media_type: &str,
    pick: fn(&Files) -> &Bytes,
) -> Result<Response, Failure> {
    // The engine has a thread of its own, so that it goes on when the first client hangs up.
    let start = || {
        let (sender, receiver) = watch::channel(None);
        let fairness = fairness.clone();
        std::thread::spawn(move || sender.send_replace(Some(fairness.compute())));
        receiver
    };
    let mut files = fairness.files.get_or_init(start).clone();
    let ready = files.wait_for(Option::is_some).await.map_err(failure)?;
    let files = ready.as_ref().expect("it was waited for").as_ref().map_err(failure)?;
    Ok(file(media_type, pick(files).clone()))
}

impl Fairness {
    fn compute(&self) -> Result<Files, Refusal> {
        let mut table = own::table(&self.own_games);
        let page = if self.with_bundled {
            let bundled = BUNDLED.as_ref().map_err(Refusal::clone)?;
            let page = with_shared_parts("/fairness", &page::render(bundled, &table));
            table.reports.extend(bundled.iter().cloned());
            page
        } else {
            table.to_html("The odds of every bet", "fairness")
        };
        // The page has made a chart of blackjack's many thousand decisions.
        table.reports.iter_mut().for_each(|report| report.strategy = Vec::new());
        let json = serde_json::to_string(&table).expect("a report is always JSON");
        Ok(Files { page: page.into(), csv: table.to_csv().into(), json: json.into() })
    }
}
