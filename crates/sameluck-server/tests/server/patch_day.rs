//! A new version, or a rollback, while people are playing.

use sameluck_sandbox::Source;
use sameluck_server::{Config, Recheck};
use serde_json::{Value, json};

use crate::dealt::script;
use crate::periods::{BOARDS, path_of, pick};
use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON};

crate::on_both_databases!(
    a_version_that_comes_before_the_first_score_rejects_nobody,
    a_moved_board_keeps_its_old_ranking_open_through_the_grace_period,
    an_all_time_board_is_carried_over_and_scored_again,
    a_rollback_after_an_all_time_board_has_closed_opens_it_again,
);

const GRACE: i64 = 15 * 60;

/// The scores on a board, such as `daily/2026-10-23`.
async fn scores(site: &Site, name: &str) -> Vec<i64> {
    let (status, page) = site.get(&format!("{BOARDS}/{name}/scores")).await;
    assert_eq!(status, 200, "{page}");
    page["scores"].as_array().unwrap().iter().map(|row| row["score"].as_i64().unwrap()).collect()
}

async fn a_version_that_comes_before_the_first_score_rejects_nobody(database: Database) {
    let site = Site::on(database, pick(1, "")).await;
    let token = site.player("a").await;
    let begun = site.challenge("daily").await;
    let site = site.restart(pick(2, "")).await.unwrap();
    assert_eq!(site.pick(&token, &begun, 1).await.0, 201);
    let fresh = site.challenge("daily").await;
    assert_eq!(fresh["version"], 2);
    site.set_time(NOON + 3600);
    assert_eq!(site.pick(&token, &begun, 3).await.0, 201);
    assert_eq!(site.pick(&token, &fresh, 2).await.0, 201);
    for (edition, expected) in [("", 2), (".v1", 3), (".v2", 2)] {
        assert_eq!(scores(&site, &format!("daily/{TODAY}{edition}")).await, [expected]);
    }
    let resumed = site.challenge(&format!("daily?period={TODAY}.v1")).await;
    assert_eq!([&resumed["version"], &resumed["replaced"]], [&json!(1), &json!(true)]);
    for (edition, status) in [("v3", 404), ("v01", 400), ("x", 400), ("v1-", 400)] {
        let (answer, _) = site.get(&format!("{BOARDS}/daily?period={TODAY}.{edition}")).await;
        assert_eq!(answer, status, "{edition}");
    }
}

async fn a_moved_board_keeps_its_old_ranking_open_through_the_grace_period(database: Database) {
    // The other options keep the two from sharing a seed and options.
    let site = Site::on(database, pick(1, "daily: () => ({ level: 2 })")).await;
    let token = site.player("a").await;
    let admin = site.admin().await;
    let old = site.challenge("daily").await;
    site.pick(&token, &old, 1).await;
    assert!(admin.move_board("pick", "daily").await.is_err());
    let patched = site.restart(pick(2, "")).await.unwrap();
    assert_eq!(patched.challenge("daily").await["version"], 1);

    assert_eq!(admin.move_board("pick", "daily").await.unwrap(), [format!("{TODAY}.v1")]);
    let new = patched.challenge("daily").await;
    assert_eq!(new["version"], 2);
    site.set_time(NOON + GRACE - 1);
    assert_eq!(patched.pick(&token, &old, 5).await.1["best"], 5);
    assert_eq!(patched.pick(&token, &new, 2).await.1["best"], 2);
    site.set_time(NOON + GRACE);
    assert_eq!(patched.pick(&token, &old, 6).await.1["reason"], "wrong-challenge");
    assert_eq!(patched.get(&format!("{BOARDS}/daily/{TODAY}.v1/runs/1")).await.0, 403);

    // A rollback and a second move bring the first ranking back.
    let rolled_back = site.restart(pick(1, "daily: () => ({ level: 2 })")).await.unwrap();
    assert_eq!(admin.move_board("pick", "daily").await.unwrap(), [format!("{TODAY}.v2")]);
    assert_eq!(rolled_back.challenge("daily").await, old);
    assert_eq!(rolled_back.pick(&token, &old, 4).await.1["best"], 5);
    assert_eq!(rolled_back.pick(&token, &new, 3).await.1["best"], 3);
    site.set_time(TOMORROW_NOON);
    assert_eq!(rolled_back.get(&format!("{BOARDS}/daily/{TODAY}.v2/runs/3")).await.0, 200);
}

#[tokio::test]
async fn a_dealt_game_under_way_is_finished_after_a_move_and_the_new_deal_is_another() {
    let hidden = "hidden: true, view: () => null";
    let site = Site::open(pick(1, hidden)).await;
    let token = site.player("a").await;
    let (_, begun) = site.join(&token, "pick", json!({})).await;
    let site = site.restart(pick(2, hidden)).await.unwrap();
    site.admin().await.move_board("pick", "daily").await.unwrap();
    assert_ne!(site.challenge("daily").await["commitment"], begun["commitment"]);
    assert_eq!(site.join(&token, "pick", json!({})).await.1, begun);
    assert_eq!(site.act(&token, "pick", &json!(0), json!(7)).await.1["rank"], 1);
    assert_eq!(scores(&site, &format!("daily/{TODAY}.v1")).await, [7]);
    let (_, next) = site.join(&token, "pick", json!({})).await;
    assert!(next["step"] == 0 && next["commitment"] != begun["commitment"], "{next}");
}

/// Version 2 doubles each score, and no longer allows the action 13.
fn doubling(config: Config) -> Config {
    script(
        "id: 'pick', version: 2, options: { level: { default: 1, min: 1, max: 31 } }, setup: () => ({ n: null }),
         actions: () => [0], allows: (_, n) => n !== 13, step(state, n) { state.n = 2 * n; },
         scores: (state) => (state.n === null ? null : [state.n]), boards: { ever: { period: 'forever' } }",
    )(config)
}

async fn carry_over(site: &Site) -> Vec<i64> {
    let mut left_behind = Vec::new();
    let each = |found: Recheck| {
        left_behind.extend(found.fault.map(|_| found.run));
        Ok(())
    };
    site.admin().await.carry_over("pick", "ever", each).await.unwrap();
    left_behind
}

async fn an_all_time_board_is_carried_over_and_scored_again(database: Database) {
    let boards = "boards: { ever: { period: 'forever', options: { level: 3 } } }";
    let site = Site::on(database, pick(1, boards)).await;
    let old = site.challenge("ever").await;
    for scores in [&[13, 4][..], &[5], &[5], &[13]] {
        let token = site.player("a").await;
        for &score in scores {
            site.pick(&token, &old, score).await;
        }
    }
    let site = site.restart(doubling).await.unwrap();
    let early = site.challenge("ever").await;
    assert_eq!(carry_over(&site).await, [1, 5]);

    let new = site.challenge("ever").await;
    assert_eq!([&new["seed"], &new["options"]], [&old["seed"], &old["options"]]);
    assert_eq!(scores(&site, "ever/v2").await, [10, 10, 8]);
    let (_, page) = site.get(&path_of(&new, "scores")).await;
    assert_eq!([&page["scores"][0]["player"], &page["scores"][1]["player"]], [2, 3]);
    // Those who began on either earlier challenge are still ranked there.
    for (challenge, action, score) in [(&early, 1, 2), (&old, 6, 6), (&new, 7, 14)] {
        assert_eq!(site.pick(&site.player("b").await, challenge, action).await.1["score"], score);
    }
    carry_over(&site).await;
    assert_eq!(scores(&site, "ever/v2").await, [14, 12, 10, 10, 8]);
    assert_eq!(scores(&site, "ever/v1").await, [13, 13, 6, 5, 5]);
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.get(&path_of(&old, "runs/1")).await.0, 403);
    let refusal = site.admin().await.carry_over("pick", "daily", |_| Ok(())).await.unwrap_err();
    assert!(refusal.to_string().contains("no all-time board"), "{refusal}");
}

async fn a_rollback_after_an_all_time_board_has_closed_opens_it_again(database: Database) {
    let boards = "boards: { unseen: { period: 'forever', options: { level: 2 } }, seen: { period: 'forever' } }";
    let site = Site::on(database, pick(1, boards)).await;
    let token = site.player("a").await;
    let seen = site.challenge("seen").await;
    let unseen = site.challenge("unseen").await;
    for challenge in [&seen, &unseen] {
        site.pick(&token, challenge, 9).await;
    }
    let patched = site.restart(pick(2, boards)).await.unwrap();
    site.set_time(TOMORROW_NOON);
    assert_eq!(patched.get(&path_of(&seen, "runs/1")).await.0, 200);
    assert_eq!(patched.get(unseen["path"].as_str().unwrap()).await.1["shows_replays"], true);
    // The first server still runs, and offers nothing that it would refuse.
    assert_eq!(site.get(&format!("{BOARDS}/seen")).await.0, 503);

    let site = site.restart(pick(1, boards)).await.unwrap();
    assert_eq!(site.challenge("unseen").await, unseen);
    assert_eq!(site.pick(&token, &unseen, 1).await.1["best"], 9);
    assert_eq!(site.get(&path_of(&unseen, "runs/2")).await.0, 403);
    // A replay of this one is out, so it starts again on another seed.
    let fresh: Value = site.challenge("seen").await;
    assert_ne!(fresh["seed"], seen["seed"]);
    assert_eq!(site.pick(&token, &fresh, 1).await.1["best"], 1);
    assert_eq!(site.pick(&token, &seen, 10).await.1["reason"], "wrong-challenge");
    assert_eq!(scores(&site, "seen/v1.v1-1").await, [9]);
}

#[tokio::test]
async fn a_sealed_game_goes_on_with_its_stored_file_after_an_upgrade() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/releases/0.2.0/sealed.js");
    let released = std::fs::read_to_string(path).unwrap();
    let rebuilt = released.replacen("sameluck sealed 1", "sameluck sealed 2", 1);
    let serving = |code: &str| {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("rules.js");
        std::fs::write(&file, code).unwrap();
        let source = Source::read(file).unwrap();
        |config: Config| config.source(source)
    };
    // Whether pages are told to play the served file, and that file's first line.
    let offer = async |site: &Site| {
        let (_, challenge) = site.get("/api/games/ladder/daily").await;
        let (_, file) = site.get("/games/ladder/1/rules.js").await;
        json!([challenge["stored_rules"], file.as_str().unwrap().lines().next()])
    };
    let site = Site::open(serving(&released)).await;
    assert_eq!(offer(&site).await, json!([null, "// sameluck sealed 1"]));
    for _ in 0..2 {
        let upgraded = site.restart(serving(&rebuilt)).await.unwrap();
        assert_eq!(offer(&upgraded).await, json!([true, "// sameluck sealed 1"]));
    }
    let new_site = Site::open(serving(&rebuilt)).await;
    assert_eq!(offer(&new_site).await, json!([null, "// sameluck sealed 2"]));
}
