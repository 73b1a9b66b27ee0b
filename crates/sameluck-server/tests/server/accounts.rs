//! Renaming, erasing, banning and refused names. `e2e/accounts.test.js` has the JSON Web Tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use axum::http::Request;
use sameluck_server::Dealing;
use serde_json::{Value, json};

use crate::dealt::guess;
use crate::storage::claim;
use crate::support::{Database, NOON, Site, TODAY};

crate::on_both_databases!(
    players_are_renamed_erased_and_banned,
    only_new_guests_who_did_nothing_expire,
    a_restored_database_gives_no_id_and_no_deal_again,
);

const DAY: i64 = 24 * 3600;

impl Site {
    pub async fn me(&self, method: &str, token: &str, body: Value) -> (u16, Value) {
        let request = Request::builder()
            .method(method)
            .uri("/api/players/me")
            .header("authorization", format!("Bearer {token}"));
        self.send(request.body(body.to_string().into()).unwrap()).await
    }
}

#[tokio::test]
async fn no_address_is_shown_as_a_name() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    site.claim(&token, TODAY, 1).await;
    for (name, is_address) in [
        ("ada@example.com", true),
        ("Ada <ada@example.co.uk>", true),
        // An earlier release cut this one to 32 characters.
        ("augusta.ada.king.lovelace@exampl", true),
        ("+1 555 555 0123", true),
        ("@ada.example.com", false),
        ("P@ul", false),
        ("Ada @ home.", false),
        ("+100", false),
    ] {
        let renaming = site.me("PATCH", &token, json!({"name": name})).await;
        assert_eq!(renaming.0, if is_address { 422 } else { 200 }, "{name}");
        site.database.sql(&format!("UPDATE players SET name = '{name}'")).await;
        let shown = if is_address { "Player" } else { name };
        assert_eq!(site.board("claim", 9).await[0].1, shown);
        assert_eq!(site.me("GET", &token, json!({})).await.1["name"], shown);
    }
}

async fn only_new_guests_who_did_nothing_expire(database: Database) {
    let site = Site::on(database, |config| guess(claim(config))).await;
    let mut tokens = BTreeMap::new();
    for name in ["idle", "ranked", "dealt", "visitor", "of an earlier release"] {
        tokens.insert(name, site.player(name).await);
    }
    site.claim(&tokens["ranked"], TODAY, 1).await;
    site.join(&tokens["dealt"], "guess", json!({})).await;
    site.database.sql("UPDATE players SET expires_at = NULL WHERE id = 5").await;
    site.set_time(NOON + 29 * DAY);
    site.me("GET", &tokens["visitor"], json!({})).await;

    let staying = ["ranked", "dealt", "of an earlier release"];
    let with_visitor = ["ranked", "dealt", "visitor", "of an earlier release"];
    for (days, names) in [(31, &with_visitor[..]), (400, &staying)] {
        site.set_time(NOON + days * DAY);
        site.restart(claim).await.unwrap();
        assert_eq!(site.database.sql("SELECT name FROM players ORDER BY id").await, names);
    }
}

async fn a_restored_database_gives_no_id_and_no_deal_again(database: Database) {
    let dealing = |config| guess(config).dealing(Dealing::PerPlayer);
    let mut site = Site::on(database, dealing).await;
    let mut ids = BTreeSet::new();
    let mut commitments = BTreeSet::new();
    for restores in 1..=3 {
        let token = site.player("a").await;
        ids.insert(site.me("GET", &token, json!({})).await.1["id"].to_string());
        let (_, daily) = site.get_as(&token, "/api/games/guess/daily").await;
        commitments.insert(daily["commitment"].to_string());
        // This is the state of a backup from before the first player.
        let forgetting = if site.database.url.starts_with("sqlite") {
            "DELETE FROM sqlite_sequence WHERE name = 'players'"
        } else {
            "ALTER TABLE players ALTER id RESTART"
        };
        site.database.sql(&format!("DELETE FROM players; {forgetting}")).await;
        site.set_time(NOON + restores);
        site = site.restart(dealing).await.unwrap();
    }
    assert_eq!((ids.len(), commitments.len()), (3, 3));
}

#[tokio::test]
async fn an_erased_name_is_in_none_of_sqlites_files() {
    let site = Site::open(claim).await;
    let is_on_disk = |name: &str| {
        let files = site.database.folder.path().read_dir().unwrap();
        // Another program reads them, since closing a file here would drop SQLite's locks on it.
        let mut search = Command::new("grep");
        search.args(["-q", name]).args(files.map(|file| file.unwrap().path()));
        search.status().unwrap().success()
    };
    let token = site.player("Ada Lovelace").await;
    site.player("Grace Hopper").await;
    site.player("Alan Turing").await;
    site.player("Kurt Godel").await;
    site.claim(&token, TODAY, 1).await;
    site.me("PATCH", &token, json!({"name": "Ada, Countess of Lovelace"})).await;
    assert!(is_on_disk("Lovelace"));
    site.me("DELETE", &token, json!({})).await;
    assert!(!is_on_disk("Lovelace"));

    let admin = site.admin().await;
    admin.remove_player(2).await.unwrap();
    admin.purge().await.unwrap();
    assert!(!is_on_disk("Hopper"));

    let as_earlier_releases = "DELETE FROM players WHERE id = 3; PRAGMA user_version = 0";
    site.database.sql(as_earlier_releases).await;
    assert!(is_on_disk("Turing"));
    site.restart(claim).await.unwrap();
    assert!(!is_on_disk("Turing"));
}

async fn players_are_renamed_erased_and_banned(database: Database) {
    let site = Site::on(database, claim).await;
    let a = site.player("a").await;
    let b = site.player("b").await;
    let admin = site.admin().await;
    for (token, score) in [(&a, 2), (&a, 3), (&b, 1)] {
        site.claim(token, TODAY, score).await;
    }
    admin.set_name_refused("Toad", true).await.unwrap();
    for (name, status) in
        [("", 422), ("big t.o.á.d", 422), ("ＴＯ\u{200B}ＡＤ", 422), (" Anna ", 200)]
    {
        assert_eq!(site.me("PATCH", &a, json!({"name": name})).await.0, status, "{name}");
    }
    assert_eq!(site.post("/api/players", None, json!({"name": "toady"}).to_string()).await.0, 422);
    assert!(admin.set_name_refused(" - ", true).await.is_err());
    assert_eq!(site.me("GET", &a, json!({})).await.1, json!({"id": 1, "name": "Anna"}));

    admin.ban_player(1).await.unwrap();
    assert_eq!((site.claim(&a, TODAY, 9).await.0, site.board("claim", 9).await.len()), (403, 1));
    admin.restore_player(1).await.unwrap();
    assert_eq!(site.board("claim", 9).await[0], (1, "Anna".to_owned(), 3));

    admin.remove_run(1).await.unwrap();
    site.post(&crate::queue::scores_of("claim"), Some(&a), "rubbish".to_owned()).await;
    assert_eq!(site.me("DELETE", &a, json!({})).await.0, 204);
    assert_eq!(
        (site.me("GET", &a, json!({})).await.0, site.board("claim", 9).await),
        (401, vec![(1, "b".to_owned(), 1)])
    );
    for table in ["runs", "removed_runs", "rejections"] {
        assert_eq!(
            site.database.sql(&format!("SELECT 'left' FROM {table} WHERE player = 1")).await,
            [""; 0],
            "{table}"
        );
    }
    assert!(admin.restore_player(1).await.is_err());
}
