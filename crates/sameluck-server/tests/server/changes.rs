//! A server that starts again with other code, on a day that is under way.

use std::time::Duration;

use sameluck_sandbox::Budget;
use sameluck_server::Config;
use serde_json::json;

use crate::dealt::script;
use crate::queue::{eventually, replay, scores_of};
use crate::support::{Database, Site, TODAY, TOMORROW_NOON};

crate::on_both_databases!(
    a_new_option_is_at_its_default_on_the_open_board,
    an_empty_board_of_broken_rules_gives_way,
    code_that_would_change_a_dealt_game_under_way_is_refused,
);

/// `step` must set `state.n`, the score.
fn tap(version: u32, step: &str, more: &str) -> impl FnOnce(Config) -> Config + use<> {
    script(&format!(
        "id: 'tap', version: {version}, setup: (luck, options) => ({{ n: 0, ...options }}), actions: () => [1, 2],
         step(state) {{ {step} }}, scores: (state) => (state.n ? [state.n] : null), {more}"
    ))
}

async fn a_new_option_is_at_its_default_on_the_open_board(database: Database) {
    let site = Site::on(database, tap(1, "state.n = 5", "")).await;
    let token = site.player("a").await;
    let path = scores_of("tap");
    assert_eq!(site.post(&path, Some(&token), replay("tap", json!([1]))).await.0, 201);
    let site = site
        .restart(tap(
            1,
            "state.n = state.size",
            "options: { size: { default: 5, min: 1, max: 9 } }",
        ))
        .await
        .unwrap();
    for (action, options, status) in
        [(1, json!({"size": 5}), 200), (2, json!({}), 201), (2, json!({"size": 9}), 422)]
    {
        let run = json!({"sameluck": 1, "game": "tap", "version": 1, "seed": TODAY, "actions": [action], "options": options});
        assert_eq!(site.post(&path, Some(&token), run.to_string()).await.0, status, "{options}");
    }
    let each = |found: sameluck_server::Recheck| {
        assert_eq!(found.fault, None);
        Ok(())
    };
    site.admin().await.verify_board("tap", TODAY, each).await.unwrap();
}

async fn an_empty_board_of_broken_rules_gives_way(database: Database) {
    let version = async |site: &Site| site.get("/api/games/tap/daily").await.1["version"].clone();
    let site = Site::on(database, tap(1, "state.n = 5", "")).await;
    let token = site.player("a").await;
    // A dealt game's players have joined, and cannot move.
    for (broken, hidden, next) in [(2, "", 1), (3, "hidden: true, view: () => null", 4)] {
        let site = site.restart(tap(broken, "throw new Error('oops')", hidden)).await.unwrap();
        assert_eq!(version(&site).await, broken);
        assert_eq!(
            site.join(&token, "tap", json!({})).await.0,
            if hidden.is_empty() { 422 } else { 200 }
        );
        assert_eq!(version(&site.restart(tap(next, "state.n = 5", "")).await.unwrap()).await, next);
    }
}

async fn code_that_would_change_a_dealt_game_under_way_is_refused(database: Database) {
    let cards = |secret: &str, actions: &str| {
        script(&format!(
            "id: 'cards', version: 1, hidden: true, setup: (luck) => ({{ secret: {secret}, moves: 0 }}), actions: () => {actions},
             step(state) {{ state.moves++; }}, view: (state) => state.moves, scores: (state) => (state.moves < 3 ? null : [state.secret])"
        ))
    };
    let site = Site::on(database, cards("luck.int(1, 1000)", "[1, 2]")).await;
    let token = site.player("a").await;
    site.join(&token, "cards", json!({})).await;
    let moving = format!("/api/games/cards/daily/{TODAY}/attempt/actions");
    assert_eq!(
        site.post(&moving, Some(&token), json!({"step": 0, "action": 2}).to_string()).await.0,
        200
    );
    for (secret, actions) in [("luck.int(2, 1001)", "[1, 2]"), ("luck.int(1, 1000)", "[1]")] {
        let refusal = site.restart(cards(secret, actions)).await.err().unwrap().to_string();
        assert!(refusal.contains("player 1") && refusal.contains("version to 2"), "{refusal}");
    }
    let site = site.restart(cards("0 + luck.int(1, 1000)", "[2, 1]")).await.unwrap();
    assert_eq!(site.join(&token, "cards", json!({})).await.1["step"], 1);
}

#[tokio::test]
async fn a_start_waits_for_no_long_history_and_for_no_closed_run_over_the_budget() {
    let site = Site::open(tap(1, "state.n = 5", "")).await;
    assert_eq!(
        site.post(&scores_of("tap"), Some(&site.player("a").await), replay("tap", json!([1])))
            .await
            .0,
        201
    );
    site.set_time(TOMORROW_NOON);
    let is_checked =
        async || site.database.sql("SELECT CAST(is_checked AS TEXT) FROM rules").await == ["1"];
    // The stored run takes its whole budget, in Node and again in QuickJS.
    let budget = Budget::new().with_time(Duration::from_millis(3500));
    let _serving =
        site.restart(|config| tap(1, "for (;;);", "")(config).budget(budget)).await.unwrap();
    assert!(!is_checked().await);
    eventually(async || is_checked().await.then_some(())).await;
}

#[tokio::test]
async fn a_closed_version_that_no_longer_loads_stops_no_start() {
    let site = Site::open(tap(1, "state.n = 5", "table: new Uint8Array(40 << 20).fill(1)")).await;
    site.set_time(TOMORROW_NOON);
    let small = Budget::new().with_memory_bytes(8 << 20);
    let site =
        site.restart(|config| tap(2, "state.n = 5", "")(config).budget(small)).await.unwrap();
    assert_eq!(site.get("/api/games/tap/daily").await.1["version"], 2);
}
