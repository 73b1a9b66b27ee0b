//! Renaming, erasing, banning and refused names. `e2e/accounts.test.js` has the JSON Web Tokens.

use axum::http::Request;
use serde_json::{Value, json};

use crate::storage::claim;
use crate::support::{Database, Site, TODAY};

crate::on_both_databases!(players_are_renamed_erased_and_banned);

impl Site {
    async fn me(&self, method: &str, token: &str, body: Value) -> (u16, Value) {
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
