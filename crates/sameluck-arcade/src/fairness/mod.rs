//! The fairness page: the exact odds of each bundled bet, and the same figures to download.

mod page;
mod strategy;

use std::sync::LazyLock;

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use sameluck::rules;
use sameluck_games::{blackjack::Blackjack, craps::Craps, roulette::Roulette, slots::Slots};
use sameluck_odds::{Question, Refusal, Report};
use tokio::sync::watch;

use crate::pages::{file, with_shared_parts};

struct Files {
    page: Bytes,
    csv: Bytes,
    json: Bytes,
}

/// The first request starts the engine, on a thread of its own so that it goes on when that
/// client hangs up. The rules are compiled in, so one answer serves the whole process.
static FILES: LazyLock<watch::Receiver<Option<Result<Files, Refusal>>>> = LazyLock::new(|| {
    let (sender, receiver) = watch::channel(None);
    std::thread::spawn(move || sender.send_replace(Some(compute())));
    receiver
});

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/fairness", get(|| serve("text/html; charset=utf-8", |files| &files.page)))
        .route("/fairness.csv", get(|| download("text/csv; charset=utf-8", |files| &files.csv)))
        .route("/fairness.json", get(|| download("application/json", |files| &files.json)))
}

type Failure = (StatusCode, String);

fn failure(cause: impl ToString) -> Failure {
    (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
}

async fn serve(media_type: &str, pick: fn(&Files) -> &Bytes) -> Result<Response, Failure> {
    let mut files = FILES.clone();
    let ready = files.wait_for(Option::is_some).await.map_err(failure)?;
    let files = ready.as_ref().expect("it was waited for").as_ref().map_err(failure)?;
    Ok(file(media_type, pick(files).clone()))
}

async fn download(media_type: &str, pick: fn(&Files) -> &Bytes) -> Result<Response, Failure> {
    let mut response = serve(media_type, pick).await?;
    let attachment = HeaderValue::from_static("attachment");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, attachment);
    Ok(response)
}

fn compute() -> Result<Files, Refusal> {
    let mut reports = questions().iter().map(Question::solve).collect::<Result<Vec<_>, _>>()?;
    let page = with_shared_parts("/fairness", &page::render(&reports)).into();
    // The page has made a chart of blackjack's many thousand decisions.
    reports.iter_mut().for_each(|report| report.strategy.clear());
    let rows: String = reports.iter().map(Report::csv_rows).collect();
    let json = serde_json::to_string(&reports).expect("a report is always JSON").into();
    Ok(Files { page, csv: (Report::CSV_HEADER.to_owned() + &rows).into(), json })
}

/// Each game with every combination of the options that offer choices.
fn questions() -> Vec<Question> {
    let games = [rules::<Blackjack>(), rules::<Craps>(), rules::<Slots>(), rules::<Roulette>()];
    let mut all = Vec::new();
    for game in games {
        let mut questions = vec![Question::new(game.clone())];
        for (name, spec) in &game.info().options {
            let Some(choices) = &spec.choices else { continue };
            let with_each = |question: &Question| -> Vec<_> {
                choices.iter().map(|choice| question.clone().option(name, choice)).collect()
            };
            questions = questions.iter().flat_map(with_each).collect();
        }
        all.extend(questions);
    }
    all
}
