//! A server goes on while another starts on its database, with other code or a later release.

use serde_json::json;

use crate::dealt::script;
use crate::queue::{replay, scores_of};
use crate::storage::claim;
use crate::support::{Database, Site, TODAY};

crate::on_both_databases!(
    servers_with_different_code_for_one_version_give_one_score,
    a_server_stops_using_a_database_that_a_newer_one_has_migrated,
);

async fn servers_with_different_code_for_one_version_give_one_score(database: Database) {
    let worth = |points: u32| {
        script(&format!(
            "id: 'tap', setup: () => ({{ n: 0 }}), actions: () => [1], step(state) {{ state.n = {points}; }},
             scores: (state) => (state.n ? [state.n] : null)"
        ))
    };
    let earlier = Site::on(database, worth(10)).await;
    assert_eq!(earlier.get("/games/tap/1/rules.js").await.0, 200);
    let later = earlier.restart(worth(20)).await.unwrap();
    for site in [&earlier, &later] {
        let run = replay("tap", json!([1]));
        let token = site.player("a").await;
        assert_eq!(site.post(&scores_of("tap"), Some(&token), run.clone()).await.1["score"], 20);
        assert_eq!(site.post("/api/verify", None, run).await.1["scores"], json!([20]));
        let (_, code) = site.get("/games/tap/1/0-game.js").await;
        assert!(code.as_str().unwrap().contains("state.n = 20"), "{code}");
    }
}

async fn a_server_stops_using_a_database_that_a_newer_one_has_migrated(database: Database) {
    let site = Site::on(database, claim).await;
    let token = site.player("a").await;
    assert_eq!(site.claim(&token, TODAY, 1).await.0, 201);
    let migrating = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                     SELECT 99, 'later', success, checksum, 0 FROM _sqlx_migrations WHERE version = 1";
    site.database.sql(migrating).await;
    assert_eq!(site.claim(&token, TODAY, 2).await.0, 503);
    assert_eq!(site.post("/api/players", None, json!({"name": "b"}).to_string()).await.0, 503);
    assert_eq!(site.get("/healthz").await.0, 503);
    assert_eq!(site.database.sql("SELECT created_at FROM runs").await.len(), 1);
}
