//! The HTTP routes, on a real database and a clock that the tests turn.

use sameluck::rules;
use sameluck_games::snake::Snake;
use sameluck_server::Config;
use serde_json::{Value, json};

use crate::support::{NOON, Site, TODAY};

/// The first vector: today's game, with a score of 3.
fn three_fruit() -> Value {
    serde_json::from_str(include_str!("../../../../testdata/snake.jsonl").lines().next().unwrap())
        .unwrap()
}

/// Ten ticks to the right end at the wall, and no fruit lies on the way.
fn no_fruit() -> Value {
    json!({"sameluck": 1, "game": "snake", "version": 1, "seed": TODAY, "actions": ["none"], "repeats": [10]})
}

fn with(mut replay: Value, key: &str, value: Value) -> Value {
    replay[key] = value;
    replay
}

async fn arcade() -> Site {
    Site::open(Config::bundled_games).await
}

#[tokio::test]
async fn the_daily_challenge_is_the_date_and_closes_at_midnight() {
    let site = arcade().await;
    let expected = json!({"date": TODAY, "seed": TODAY, "version": 1, "options": {}, "closes_at": "2026-10-24T00:00:00Z", "accepts_until": "2026-10-24T00:15:00Z"});
    assert_eq!(site.get("/api/games/snake/daily").await, (200, expected));
    let (_, guess) = site.get("/api/games/guess/daily").await;
    assert_eq!((guess.get("seed"), &guess["options"]), (None, &json!({"max": 100})));
    let (_, list) = site.get("/api/games").await;
    assert!(
        list["games"]
            .as_array()
            .unwrap()
            .iter()
            .any(|game| game["id"] == "memory" && game["ranking"] == "lowest")
    );
}

#[tokio::test]
async fn a_board_holds_each_players_best_with_ties_in_order_of_arrival() {
    let site = arcade().await;
    let [a, b, c] = [site.player("a").await, site.player("b").await, site.player("c").await];
    assert_eq!(
        site.submit(&a, &no_fruit()).await,
        (201, json!({"score": 0, "rank": 1, "best": 0}))
    );
    assert_eq!(
        site.submit(&b, &three_fruit()).await,
        (201, json!({"score": 3, "rank": 1, "best": 3}))
    );
    assert_eq!(
        site.submit(&c, &no_fruit()).await,
        (201, json!({"score": 0, "rank": 2, "best": 0}))
    );
    assert_eq!(
        site.submit(&a, &three_fruit()).await,
        (201, json!({"score": 3, "rank": 1, "best": 3}))
    );
    assert_eq!(
        site.submit(&b, &no_fruit()).await,
        (201, json!({"score": 0, "rank": 1, "best": 3}))
    );
    let expected = [(1, "b", 3), (1, "a", 3), (3, "c", 0)]
        .map(|(rank, name, score)| (rank, name.to_owned(), score));
    for rows_per_page in [1, 2, 3, 50] {
        assert_eq!(site.board("snake", rows_per_page).await, expected);
    }
    assert_eq!(
        site.restart(Config::bundled_games).await.unwrap().board("snake", 50).await,
        expected
    );
}

#[tokio::test]
async fn a_repeat_is_200_however_it_is_written() {
    let site = arcade().await;
    let token = site.player("a").await;
    assert_eq!(site.submit(&token, &no_fruit()).await.0, 201);
    let regrouped =
        with(with(no_fruit(), "actions", json!(["none", "none"])), "repeats", json!([4, 6]));
    let regrouped = with(regrouped, "meta", json!("again"));
    assert_eq!(
        site.submit(&token, &regrouped).await,
        (200, json!({"score": 0, "rank": 1, "best": 0}))
    );
}

#[tokio::test]
async fn a_run_that_is_not_the_days_or_not_true_is_rejected_with_its_reason() {
    let site = arcade().await;
    let token = site.player("a").await;
    for (key, value, reason) in [
        ("seed", json!("2026-10-24"), "wrong-challenge"),
        ("version", json!(2), "wrong-challenge"),
        ("game", json!("guess"), "wrong-challenge"),
        ("options", json!({"speed": 2}), "wrong-challenge"),
        ("generator", json!("mulberry32"), "wrong-challenge"),
        ("result", json!({"scores": [9]}), "wrong-result"),
        ("repeats", json!([9]), "unfinished"),
        ("repeats", json!([11]), "after-end"),
        ("repeats", json!([1e15]), "over-limit"),
        ("actions", json!(["jump"]), "illegal-action"),
        ("score", json!(9), "malformed"),
    ] {
        let (status, problem) = site.submit(&token, &with(no_fruit(), key, value)).await;
        assert_eq!((status, &problem["reason"]), (422, &json!(reason)), "{key}: {problem}");
    }
    assert_eq!(site.board("snake", 50).await, []);
    let own_generator =
        json!({"name": "mulberry32", "salt": 0x1234ABCD, "streams": {"music": 0x9E3779B9_u32}});
    assert_eq!(site.submit(&token, &with(no_fruit(), "generator", own_generator)).await.0, 201);
}

#[tokio::test]
async fn a_board_closes_a_quarter_of_an_hour_after_midnight() {
    let site = arcade().await;
    let token = site.player("a").await;
    for (seconds_after_noon, status) in
        [(-12 * 3600 - 1, 422), (12 * 3600 + 899, 201), (12 * 3600 + 900, 422)]
    {
        site.set_time(NOON + seconds_after_noon);
        assert_eq!(site.submit(&token, &no_fruit()).await.0, status);
    }
    assert_eq!(site.get("/api/games/snake/daily").await.1["seed"], "2026-10-24");
    assert_eq!(site.board("snake", 50).await.len(), 1);
}

#[tokio::test]
async fn verify_gives_a_verdict_and_stores_nothing() {
    let site = arcade().await;
    let valid = json!({"valid": true, "finished": true, "scores": [3], "steps": 42});
    assert_eq!(site.post("/api/verify", None, three_fruit().to_string()).await, (200, valid));
    let (status, verdict) = site.post("/api/verify", None, "{".to_owned()).await;
    assert_eq!((status, &verdict["reason"]), (200, &json!("malformed")));
    let (status, problem) = site.post("/api/verify", None, " ".repeat((64 << 20) + 1)).await;
    assert_eq!((status, &problem["reason"]), (413, &json!("over-limit")));
    assert_eq!(site.board("snake", 50).await, []);
}

#[tokio::test]
async fn names_are_kept_as_typed_unless_they_are_blank_long_or_steer_the_layout() {
    let site = arcade().await;
    let names = ["<b>x</b>", "'); DROP TABLE runs; --", "Zoë 👩‍🚀", &"🎲".repeat(32)];
    for name in names {
        site.submit(&site.player(&format!(" {name} ")).await, &no_fruit()).await;
    }
    assert_eq!(
        site.board("snake", 50).await.into_iter().map(|row| row.1).collect::<Vec<_>>(),
        names
    );
    for name in ["", "  ", "\u{200B}\u{3164}", "a\nb", "a\u{202E}b", "a\0", &"x".repeat(33)] {
        assert_eq!(
            site.post("/api/players", None, json!({"name": name}).to_string()).await.0,
            422,
            "{name:?}"
        );
    }
}

/// `Site` asserts that each of these is `application/problem+json`.
#[tokio::test]
async fn bad_requests_are_problems() {
    let site = arcade().await;
    let scores = format!("/api/games/snake/daily/{TODAY}/scores");
    for (path, status) in [
        ("/api/nothing", 404),
        ("/api/games/chess/daily", 404),
        ("/api/games/%FF/daily", 400),
        ("/api/verify", 405),
        ("/api/games/snake/daily/2026-02-30/scores", 400),
        ("/api/games/snake/daily/20261023/scores", 400),
        (&format!("{scores}?limit=0"), 400),
        (&format!("{scores}?limit=many"), 400),
        (&format!("{scores}?after=x"), 400),
    ] {
        assert_eq!(site.get(path).await.0, status, "{path}");
    }
    assert_eq!(site.post(&scores, None, no_fruit().to_string()).await.0, 401);
    assert_eq!(site.post(&scores, Some("made-up"), no_fruit().to_string()).await.0, 401);
    assert_eq!(site.post("/api/players", None, r#"{"name": 7}"#.to_owned()).await.0, 400);
}

#[tokio::test]
async fn a_linked_game_has_a_board() {
    let site = Site::open(|config| config.game(rules::<Snake>())).await;
    assert_eq!(site.submit(&site.player("a").await, &three_fruit()).await.0, 201);
    assert_eq!(site.get("/api/games/guess/daily").await.0, 404);
}

#[tokio::test]
async fn a_static_folder_is_served_without_its_secrets() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["index.html", ".env", "scores.db", "scores.db-wal"] {
        std::fs::write(folder.path().join(name), "1").unwrap();
    }
    let site = Site::open(|config| config.static_folder(folder.path())).await;
    assert_eq!(site.get("/").await, (200, json!(1)));
    for path in
        ["/.env", "/%2eenv", "/scores.db", "/scores.d%62", "/scores.db-wal", "/../Cargo.toml"]
    {
        assert_eq!(site.get(path).await.0, 404, "{path}");
    }
}

#[tokio::test]
async fn a_database_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    std::fs::write(&notes, "not a database ".repeat(100)).unwrap();
    let error =
        Config::new(&format!("sqlite:{}", notes.display())).open().await.err().unwrap().to_string();
    assert!(error.contains("notes.txt") && error.contains("not a database"), "{error}");
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "not a database ".repeat(100));
}
