//! Issued seeds, timed runs, and a run that is sent again too late.

use std::time::Duration;

use axum::http::Request;
use sameluck_server::Config;
use serde_json::{Value, json};

use crate::dealt::script;
use crate::support::{Database, NOON, Site, TOMORROW_NOON};

crate::on_both_databases!(a_ticket_is_one_players_one_run_at_the_games_pace);

const TODAY: &str = "/api/games/walk/boards/timed/2026-10-23";

/// 100 steps, which take ten seconds. The score is their sum.
fn walk(config: Config) -> Config {
    script(
        "id: 'walk', setup: () => ({ steps: 0, sum: 0 }), actions: () => [1, 2], step(state, n) { state.steps++; state.sum += n; },
         scores: (state) => (state.steps < 100 ? null : [state.sum]), ticksPerSecond: 10,
         boards: { timed: { period: 'day', issued: true }, other: { period: 'day', issued: true } }",
    )(config)
}

impl Site {
    async fn ticket(&self, token: &str, board: &str) -> Value {
        self.post(&format!("{}/tickets", TODAY.replace("timed", board)), Some(token), String::new())
            .await
            .1
    }

    /// Gives the status, and the reason or else the score.
    async fn walk(&self, token: &str, issued: &Value, stride: i64) -> (u16, Value) {
        let result = json!({"scores": [100 * stride]});
        let replay = json!({"sameluck": 1, "game": "walk", "version": 1, "seed": issued["seed"], "actions": [stride], "repeats": [100], "result": result});
        let request = Request::post(format!("{TODAY}/scores"))
            .header("authorization", format!("Bearer {token}"));
        let request = issued["ticket"]
            .as_str()
            .into_iter()
            .fold(request, |request, ticket| request.header("sameluck-ticket", ticket));
        let request = if issued["takes_receipt"] == true {
            request.header("prefer", "respond-async")
        } else {
            request
        };
        let (status, body) = self.send(request.body(replay.to_string().into()).unwrap()).await;
        (status, body.get("reason").unwrap_or(&body["score"]).clone())
    }
}

#[tokio::test]
async fn the_ticket_of_a_run_that_was_not_kept_stays_spent() {
    let site = Site::open(walk).await;
    let token = site.player("a").await;
    let mut tickets = Vec::new();
    for _ in 0..20 {
        tickets.push(site.ticket(&token, "timed").await);
    }
    site.set_time(NOON + 10);
    for ticket in &tickets {
        assert_eq!(site.walk(&token, ticket, 1).await.0, 201);
    }
    assert!(site.database.sql("SELECT created_at FROM runs WHERE id = 3").await.is_empty());
    assert_eq!(site.walk(&token, &tickets[2], 2).await, (422, json!("wrong-challenge")));
    assert_eq!(site.walk(&token, &tickets[2], 1).await, (200, json!(100)));
}

async fn a_ticket_is_one_players_one_run_at_the_games_pace(database: Database) {
    let site = Site::on(database, |config| walk(config).max_lateness(Duration::from_secs(5))).await;
    let a = site.player("a").await;
    let b = site.player("b").await;
    let wrong = (422, json!("wrong-challenge"));
    let (_, challenge) = site.get("/api/games/walk/boards/timed").await;
    assert_eq!((challenge.get("seed"), &challenge["issued"]), (None, &json!(true)));
    assert_eq!(site.ticket(&a, "daily").await["reason"], "wrong-challenge");
    let first = site.ticket(&a, "timed").await;
    let second = site.ticket(&a, "timed").await;
    let of_other = site.ticket(&a, "other").await;
    assert_ne!(first["seed"], second["seed"]);

    site.set_time(NOON + 9);
    assert_eq!(site.walk(&a, &first, 1).await, (422, json!("too-soon")));
    site.set_time(NOON + 10);
    let backdated =
        first["ticket"].as_str().unwrap().replacen(&NOON.to_string(), &(NOON - 1).to_string(), 1);
    for (token, issued) in [
        (&b, first.clone()),
        (&a, of_other),
        (&a, json!({"seed": first["seed"]})),
        (&a, json!({"seed": second["seed"], "ticket": first["ticket"]})),
        (&a, json!({"seed": first["seed"], "ticket": backdated})),
    ] {
        assert_eq!(site.walk(token, &issued, 1).await, wrong, "{issued}");
    }
    assert_eq!(site.walk(&a, &first, 1).await, (201, json!(100)));
    assert_eq!(site.walk(&a, &first, 2).await, wrong);
    site.set_time(NOON + 16);
    assert_eq!(site.walk(&a, &first, 1).await, (200, json!(100)));
    assert_eq!(site.walk(&a, &second, 2).await, (422, json!("too-late")));

    // Lateness is allowed by default, and a ticket holds for a run that goes through the queue.
    let front = site.restart(|config| walk(config).verifiers(0)).await.unwrap();
    assert_eq!(front.walk(&a, &second, 2).await, (201, json!(200)));
    assert_eq!(front.walk(&a, &second, 1).await, wrong);
    assert_eq!(front.walk(&a, &front.ticket(&a, "timed").await, 1).await, (422, json!("too-soon")));
}

#[tokio::test]
async fn a_run_whose_answer_was_lost_is_known_after_its_board_has_closed() {
    let site = Site::open(walk).await;
    let token = site.player("a").await;
    let mut issued = site.ticket(&token, "timed").await;
    issued["takes_receipt"] = json!(true);
    site.set_time(NOON + 60);
    assert!(site.walk(&token, &issued, 1).await.0 < 300);
    crate::queue::eventually(async || {
        (site.get_as(&token, &format!("{TODAY}/standing")).await.0 == 200).then_some(())
    })
    .await;
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.walk(&token, &issued, 1).await, (200, json!(100)));
    assert_eq!(site.walk(&token, &issued, 2).await.0, 422);
}
