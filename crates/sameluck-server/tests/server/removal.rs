//! What an operator removes can be brought back, and nothing goes for the check's own limits.

use axum::http::Request;
use sameluck_sandbox::Budget;
use sameluck_server::Config;
use serde_json::json;

use crate::dealt::script;
use crate::queue::{eventually, replay, scores_of};
use crate::storage::claim;
use crate::support::{Database, Site, TODAY};

crate::on_both_databases!(
    removed_runs_and_players_come_back_in_their_places,
    a_run_that_was_pending_at_a_ban_is_ranked_once_the_ban_is_lifted,
    a_player_with_many_batches_of_runs_goes_and_comes_back_whole,
);

async fn removed_runs_and_players_come_back_in_their_places(database: Database) {
    let site = Site::on(database, claim).await;
    let a = site.player("a").await;
    let b = site.player("b").await;
    let admin = site.admin().await;
    for (token, score) in [(&a, 5), (&b, 5), (&a, 3)] {
        site.claim(token, TODAY, score).await;
    }
    let row = |rank, name: &str, score| (rank, name.to_owned(), score);
    admin.remove_run(1).await.unwrap();
    admin.remove_player(1).await.unwrap();
    assert_eq!(
        Vec::from_iter(admin.removed_runs().await.unwrap().iter().map(|run| run.run)),
        [1, 3]
    );
    assert!(admin.restore_run(1).await.unwrap_err().to_string().contains("restored first"));

    admin.restore_player(1).await.unwrap();
    assert_eq!(site.board("claim", 50).await, [row(1, "b", 5), row(2, "a", 3)]);
    admin.restore_run(1).await.unwrap();
    assert_eq!(site.board("claim", 50).await, [row(1, "a", 5), row(1, "b", 5)]);
    assert_eq!(site.claim(&a, TODAY, 3).await.0, 200);

    admin.remove_player(2).await.unwrap();
    admin.purge().await.unwrap();
    assert!(
        admin.restore_player(2).await.is_err() && admin.removed_runs().await.unwrap().is_empty()
    );
}

async fn a_run_that_was_pending_at_a_ban_is_ranked_once_the_ban_is_lifted(database: Database) {
    let site = Site::on(database, |config| claim(config).verifiers(0)).await;
    let request = Request::post(scores_of("claim"))
        .header("authorization", format!("Bearer {}", site.player("a").await))
        .header("prefer", "respond-async");
    let (_, headers, _) =
        site.exchange(request.body(replay("claim", json!([7])).into()).unwrap()).await;
    let status = async || site.get(headers["location"].to_str().unwrap()).await.1["status"].clone();
    let admin = site.admin().await;
    admin.ban_player(1).await.unwrap();
    assert_eq!(status().await, "rejected");

    admin.restore_player(1).await.unwrap();
    assert_eq!(status().await, "pending");
    let _judging = site.restart(claim).await.unwrap();
    eventually(async || (status().await == "ranked").then_some(())).await;
    assert_eq!(site.board("claim", 9).await, [(1, "a".to_owned(), 7)]);
}

/// Gives player 1 the score 5, and `runs` worse runs of `bytes` each, as an earlier release kept them.
async fn with_a_hoarder(database: Database, runs: u32, bytes: usize) -> (Site, String) {
    let site = Site::on(database, claim).await;
    let token = site.player("a").await;
    site.claim(&token, TODAY, 5).await;
    site.claim(&site.player("b").await, TODAY, 4).await;
    let blob = if site.database.url.starts_with("sqlite") { "BLOB" } else { "BYTEA" };
    let filling = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {runs})
         INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
         SELECT 1, 1, CAST(CAST(n AS TEXT) AS {blob}), 0, 0, '', '{}' FROM numbers",
        "x".repeat(bytes)
    );
    site.database.sql(&filling).await;
    (site, token)
}

async fn a_player_with_many_batches_of_runs_goes_and_comes_back_whole(database: Database) {
    let (site, _) = with_a_hoarder(database, 700, 1).await;
    let admin = site.admin().await;
    let before = site.board("claim", 9).await;
    admin.ban_player(1).await.unwrap();
    assert_eq!(site.board("claim", 9).await, [(1, "b".to_owned(), 4)]);
    assert_eq!(admin.removed_runs().await.unwrap().len(), 701);

    admin.restore_player(1).await.unwrap();
    assert_eq!(site.board("claim", 9).await, before);
    assert_eq!(admin.runs_of(1).await.unwrap().len(), 701);
}

#[tokio::test]
async fn removing_a_player_takes_little_more_disk() {
    let (site, token) = with_a_hoarder(Database::sqlite(), 160, 256 << 10).await;
    // A start empties the log, which the filling has made large.
    site.database.sql("PRAGMA user_version = 0").await;
    site.restart(claim).await.unwrap();
    let mebibytes = || {
        let files = site.database.folder.path().read_dir().unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() >> 20
    };
    let before = mebibytes();
    let admin = site.admin().await;
    admin.remove_player(1).await.unwrap();
    assert!(mebibytes() < before + 15, "{before} MiB became {}", mebibytes());
    admin.restore_player(1).await.unwrap();
    assert_eq!(site.me("DELETE", &token, json!({})).await.0, 204);
    assert!(mebibytes() < before + 15, "{before} MiB became {}", mebibytes());
}

#[tokio::test]
async fn a_run_that_exceeds_the_checks_budget_is_undecided() {
    let hungry = script(
        "id: 'hungry', version: 1, setup: () => ({ n: 0 }), actions: () => [1],
         step(state) { state.n = new Uint8Array(40 << 20).fill(1).length; }, scores: (state) => (state.n ? [state.n] : null)",
    );
    let site = Site::open(hungry).await;
    assert_eq!(
        site.post(
            &scores_of("hungry"),
            Some(&site.player("a").await),
            replay("hungry", json!([1]))
        )
        .await
        .0,
        201
    );
    let admin = Config::new(&site.database.url)
        .budget(Budget::new().with_memory_bytes(8 << 20))
        .admin()
        .await
        .unwrap();
    let mut findings = Vec::new();
    let verifying = admin.verify_board("hungry", TODAY, |found| {
        findings.push((found.fault, found.undecided.is_some()));
        Ok(())
    });
    assert!(verifying.await.unwrap_err().to_string().contains("cannot verify run 1"));
    assert_eq!(findings, [(None, true)]);
}
