//! The databases of every release open whole.

use std::fs;
use std::path::Path;

use axum::http::Request;
use sameluck_sandbox::Source;
use sameluck_server::Config;
use serde_json::{Value, json};

use crate::support::{Database, Site};

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/releases");

#[tokio::test]
async fn sqlite() {
    for release in fs::read_dir(RELEASES).unwrap().map(|entry| entry.unwrap().path()) {
        let database = Database::sqlite();
        fs::copy(release.join("scores.sqlite"), database.folder.path().join("scores.db")).unwrap();
        carry_on(database, &release, "sqlite").await;
    }
}

#[tokio::test]
async fn postgres() {
    for release in fs::read_dir(RELEASES).unwrap().map(|entry| entry.unwrap().path()) {
        let Some(database) = Database::postgres().await else { return };
        // Into the test's own schema, and without the lines that only psql reads.
        let dump = fs::read_to_string(release.join("postgres.sql")).unwrap().replace("public.", "");
        let is_kept = |line: &&str| !line.starts_with('\\') && !line.contains("'search_path'");
        let statements = Vec::from_iter(dump.lines().filter(is_kept)).join("\n");
        database.sql(&statements.replace("SELECT pg_catalog.setval", "SELECT '', setval")).await;
        carry_on(database, &release, "postgres").await;
    }
}

/// Verifies a board's runs again, by the stored rules.
async fn faults_of_runs(site: &Site, game: &str, period: &str) -> Vec<Option<String>> {
    let mut faults = Vec::new();
    let each = |run: sameluck_server::Recheck| {
        faults.push(run.fault);
        Ok(())
    };
    site.admin().await.verify_board(game, period, each).await.unwrap();
    faults
}

async fn carry_on(database: Database, release: &Path, engine: &str) {
    let facts = fs::read_to_string(release.join("databases.json")).unwrap();
    let facts = &serde_json::from_str::<Value>(&facts).unwrap()[engine];
    let [date, token] = ["date", "token"].map(|key| facts[key].as_str().unwrap());
    let noon = format!("{date}T12:00Z").parse::<jiff::Timestamp>().unwrap().as_second();
    let is_first = release.ends_with("0.1.0");
    let day = |game: &str| format!("/api/games/{game}/daily/{date}");

    // With no game on offer, the stored rules stay as they are: TypeScript, and a module.
    let site =
        Site::on(database, |config| config.game(sameluck::rules::<crate::storage::Claim>())).await;
    for (game, runs) in [("snake", 2), ("guess", 1)] {
        assert_eq!(faults_of_runs(&site, game, date).await, vec![None; runs]);
    }

    site.set_time(noon);
    let site = site.restart(Config::bundled_games).await.unwrap();
    for game in ["snake", "guess"] {
        let (_, mut board) = site.get(&format!("{}/scores", day(game))).await;
        // The rows of 0.1.0 did not say who and when.
        for row in board["scores"].as_array_mut().unwrap().iter_mut().filter(|_| is_first) {
            let row = row.as_object_mut().unwrap();
            assert!(
                row.remove("player").unwrap().is_i64()
                    && row.remove("at").unwrap().as_str().unwrap().starts_with(date)
            );
        }
        assert_eq!(board["scores"], facts["boards"][game]["scores"]);
        assert_eq!(board["players"], board["scores"].as_array().unwrap().len());
    }
    let action = json!({"step": 1, "action": facts["secret"]}).to_string();
    let (_, game) =
        site.post(&format!("{}/attempt/actions", day("guess")), Some(token), action).await;
    assert_eq!(game["scores"], json!([2]), "{game}");
    let (_, board) = site.get(&format!("{}/scores", day("guess"))).await;
    assert_eq!(board["scores"].as_array().unwrap().len(), 2);
    site.player("new").await;
    if release.join("page.js").exists() {
        watch_the_page_game(&site, release).await;
    }
    if !is_first {
        carry_on_with_boards(site, release, &facts["ladder"]).await;
    }
}

/// Its run is stored compressed, and its frame's files apart from its rules.
async fn watch_the_page_game(site: &Site, release: &Path) {
    assert_eq!(faults_of_runs(site, "keys", "level/v1").await, [None]);
    // With a later version on offer, the files can come only from the database.
    let later = "id: 'keys', version: 2, setup: () => ({}), actions: () => [], step() {}, scores: () => [0],
                 boards: { level: { period: 'forever', seed: 'level', replays: 'public' } }";
    let site = site.restart(crate::dealt::script(later)).await.unwrap();
    let level = site.get("/games/keys/1/page/level.json").await;
    assert_eq!(level, (200, json!({"worth": 100, "milliseconds": 20000})));

    let played: Value =
        serde_json::from_str(&fs::read_to_string(release.join("page.jsonl")).unwrap()).unwrap();
    let (_, board) = site.get("/api/games/keys/boards/level/v1/scores").await;
    assert_eq!(board["scores"][0]["score"], played["result"]["scores"][0]);
    let run = &board["scores"][0]["run"];
    let (_, stored) = site.get(&format!("/api/games/keys/boards/level/v1/runs/{run}")).await;
    assert_eq!(stored["actions"], played["actions"]);
}

/// A sealed game has a board of each kind, a run in the queue, and a ticket that is not used yet.
async fn carry_on_with_boards(site: Site, release: &Path, facts: &Value) {
    let pages = facts["pages"].as_array().unwrap();
    let period =
        |page: &Value| ["board", "period"].map(|key| page[key].as_str().unwrap()).join("/");
    assert_eq!(pages.len(), 6);
    for page in pages {
        let faults = faults_of_runs(&site, "ladder", &period(page)).await;
        assert!(faults.len() >= 2 && faults.iter().all(Option::is_none), "{faults:?}");
    }

    let sealed = Source::read(release.join("sealed.js")).unwrap();
    let site = site.restart(|config| config.source(sealed)).await.unwrap();
    for page in pages {
        let route = format!("/api/games/ladder/boards/{}/scores?limit=2", period(page));
        assert_eq!(site.get(&route).await.1["scores"], page["page"]["scores"]);
    }

    let receipt = site.ending(facts["pending"]["location"].as_str().unwrap()).await;
    assert_eq!([&receipt["score"], &receipt["rank"]], [&facts["pending"]["score"], &json!(3)]);

    let request = Request::post("/api/games/ladder/boards/issued/v1/scores")
        .header("authorization", format!("Bearer {}", facts["token"].as_str().unwrap()))
        .header("sameluck-ticket", facts["unused"]["ticket"].as_str().unwrap());
    let sent = site.send(request.body(facts["unused"]["replay"].to_string().into()).unwrap()).await;
    assert_eq!(sent.0, 201, "{}", sent.1);
}
