//! What an operator removes can be brought back, and nothing goes for the check's own limits.

use sameluck_sandbox::Budget;
use sameluck_server::Config;
use serde_json::json;

use crate::dealt::script;
use crate::queue::{replay, scores_of};
use crate::storage::claim;
use crate::support::{Database, Site, TODAY};

crate::on_both_databases!(removed_runs_and_players_come_back_in_their_places);

async fn removed_runs_and_players_come_back_in_their_places(database: Database) {
    let site = Site::on(database, claim).await;
    let (a, b, admin) = (site.player("a").await, site.player("b").await, site.admin().await);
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
