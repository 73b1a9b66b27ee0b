//! Boards by day, week, month and version. The expected names and moments are those of GNU `date`.

use std::time::Duration;

use jiff::Timestamp;
use sameluck_server::Config;
use serde_json::{Value, json};

use crate::dealt::script;
use crate::support::{Database, NOON, Site, TOMORROW_NOON};

crate::on_both_databases!(
    each_period_turns_across_a_years_end_and_a_change_of_clocks,
    a_local_day_is_open_while_it_is_that_date_anywhere,
    an_all_time_board_lasts_as_long_as_its_version,
);

/// The one action is the score. `more` adds to the game.
pub fn pick(version: u32, more: &str) -> impl FnOnce(Config) -> Config + use<> {
    script(&format!(
        "id: 'pick', version: {version}, options: {{ level: {{ default: 1, min: 1, max: 31 }} }}, setup: () => ({{ n: null }}),
         actions: () => [0], allows: () => true, step(state, n) {{ state.n = n; }},
         scores: (state) => (state.n === null ? null : [Math.floor(state.n)]), {more}"
    ))
}

pub const BOARDS: &str = "/api/games/pick/boards";

impl Site {
    pub async fn challenge(&self, board: &str) -> Value {
        let (status, mut challenge) = self.get(&format!("{BOARDS}/{board}")).await;
        assert_eq!(status, 200, "{challenge}");
        challenge["path"] = json!(format!(
            "{BOARDS}/{}/{}",
            board.split('?').next().unwrap(),
            challenge["period"].as_str().unwrap()
        ));
        challenge
    }

    pub async fn pick(
        &self,
        token: &str,
        challenge: &Value,
        action: impl Into<Value>,
    ) -> (u16, Value) {
        let [version, seed, options] = ["version", "seed", "options"].map(|key| &challenge[key]);
        let replay = json!({"sameluck": 1, "game": "pick", "version": version, "seed": seed, "options": options, "actions": [action.into()]});
        self.post(&path_of(challenge, "scores"), Some(token), replay.to_string()).await
    }
}

pub fn path_of(challenge: &Value, rest: &str) -> String {
    format!("{}/{rest}", challenge["path"].as_str().unwrap())
}

fn seconds(moment: &str) -> i64 {
    moment.parse::<Timestamp>().unwrap().as_second()
}

async fn each_period_turns_across_a_years_end_and_a_change_of_clocks(database: Database) {
    let boards = "boards: { weekly: { period: 'week' }, monthly: { period: 'month' } }";
    let site = Site::on(database, |config| {
        pick(1, boards)(config).time_zone("Europe/Berlin").grace(Duration::from_secs(60))
    })
    .await;
    let token = site.player("a").await;
    for (board, period, turn, next) in [
        ("weekly", "2024-W52", "2024-12-29T23:00:00Z", "2025-W01"),
        ("weekly", "2026-W13", "2026-03-29T22:00:00Z", "2026-W14"),
        ("monthly", "2026-03", "2026-03-31T22:00:00Z", "2026-04"),
        ("weekly", "2026-W43", "2026-10-25T23:00:00Z", "2026-W44"),
        ("weekly", "2026-W52", "2026-12-27T23:00:00Z", "2026-W53"),
        ("daily", "2026-12-31", "2026-12-31T23:00:00Z", "2027-01-01"),
        ("monthly", "2026-12", "2026-12-31T23:00:00Z", "2027-01"),
        ("weekly", "2026-W53", "2027-01-03T23:00:00Z", "2027-W01"),
        ("monthly", "2028-02", "2028-02-29T23:00:00Z", "2028-03"),
    ] {
        site.set_time(seconds(turn) - 1);
        let open = site.challenge(board).await;
        assert_eq!([&open["period"], &open["seed"], &open["closes_at"]], [period, period, turn]);
        let early = json!({"path": format!("{BOARDS}/{board}/{next}"), "version": 1, "seed": next, "options": {}});
        assert_eq!(site.pick(&token, &early, 1).await.1["reason"], "wrong-challenge");
        site.set_time(seconds(turn));
        assert_eq!(site.challenge(board).await["period"], next);
        assert_eq!(site.pick(&token, &open, 1).await.0, 201);
        site.set_time(seconds(turn) + 60);
        assert_eq!(site.pick(&token, &open, 2).await.1["reason"], "wrong-challenge");
    }
    for (path, status) in [
        ("weekly/2025-W53", 400),
        ("weekly/2026-10", 400),
        ("weekly/2026-W1", 400),
        ("yearly/v1", 404),
        ("%00/v1", 404),
        ("weekly/2020-W53", 200),
    ] {
        assert_eq!(site.get(&format!("{BOARDS}/{path}/scores")).await.0, status, "{path}");
    }
    assert_eq!(site.get(&format!("{BOARDS}/%00")).await.0, 404);
}

async fn a_local_day_is_open_while_it_is_that_date_anywhere(database: Database) {
    let game = "daily: (date) => ({ level: +date.slice(8) }), boards: { daily: { period: 'day', local: true } }";
    let site = Site::on(database, |config| pick(1, game)(config).grace(Duration::ZERO)).await;
    let token = site.player("a").await;
    let day = "daily?period=2026-10-24";
    site.set_time(seconds("2026-10-23T10:00:00Z") - 1);
    assert_eq!(site.get(&format!("{BOARDS}/{day}")).await.0, 422);
    site.set_time(seconds("2026-10-23T10:00:00Z"));
    assert_eq!(site.challenge("daily").await["period"], "2026-10-23");
    let challenge = site.challenge(day).await;
    assert_eq!((&challenge["options"], &challenge["local"]), (&json!({"level": 24}), &json!(true)));
    assert_eq!(site.challenge("daily").await["period"], "2026-10-23");
    for (moment, status, replay) in [
        ("2026-10-23T10:00:00Z", 201, 403),
        ("2026-10-25T11:59:59Z", 200, 403),
        ("2026-10-25T12:00:00Z", 422, 200),
    ] {
        site.set_time(seconds(moment));
        assert_eq!(
            (
                site.pick(&token, &challenge, 1).await.0,
                site.get(&path_of(&challenge, "runs/1")).await.0
            ),
            (status, replay),
            "{moment}"
        );
    }
}

async fn an_all_time_board_lasts_as_long_as_its_version(database: Database) {
    let boards = "boards: { one: { period: 'forever' }, two: { period: 'forever', seed: 2, options: { level: 2 }, replays: 'public' } }";
    let site = Site::on(database, pick(1, boards)).await;
    let token = site.player("a").await;
    let one = site.challenge("one").await;
    let two = site.challenge("two").await;
    assert_eq!(
        [&one["seed"], &one["closes_at"], &two["seed"], &two["options"]],
        [&json!("v1"), &json!(null), &json!("2"), &json!({"level": 2})]
    );
    site.set_time(NOON + 400 * 86_400);
    for (run, challenge, status) in [(1, &one, 403), (2, &two, 200)] {
        assert_eq!(site.pick(&token, challenge, 1).await.0, 201);
        assert_eq!(site.get(&path_of(challenge, &format!("runs/{run}"))).await.0, status);
    }
    let mut crossed = two.clone();
    crossed["path"] = one["path"].clone();
    assert_eq!(site.pick(&token, &crossed, 1).await.1["reason"], "wrong-challenge");

    // A rollback opens it again, and a version that stays ends it.
    assert_eq!(site.restart(pick(2, boards)).await.unwrap().challenge("one").await["period"], "v2");
    assert_eq!(site.restart(pick(1, boards)).await.unwrap().challenge("one").await, one);
    let site = site.restart(pick(2, boards)).await.unwrap();
    // An older server that starts meanwhile ends nothing.
    let latest = site.challenge("two").await;
    site.pick(&token, &latest, 1).await;
    drop(site.restart(pick(1, boards)).await.unwrap());
    assert_eq!(site.challenge("two").await, latest);
    let site = site.restart(pick(2, boards)).await.unwrap();
    site.set_time(NOON + 401 * 86_400);
    assert_eq!(
        (site.pick(&token, &one, 2).await.0, site.get(&path_of(&one, "runs/1")).await.0),
        (422, 200)
    );
    let mut names = Vec::new();
    let listing = |row: sameluck_server::BoardRow| {
        names.push(row.name);
        Ok(())
    };
    site.admin().await.board("pick", "one/v1", 9, listing).await.unwrap();
    assert_eq!(names, ["a"]);
}

#[tokio::test]
async fn the_daily_routes_are_a_view_of_the_board_daily() {
    let site = Site::open(pick(1, "")).await;
    let token = site.player("a").await;
    let challenge = site.challenge("daily").await;
    assert_eq!(site.pick(&token, &challenge, 4).await.0, 201);
    assert_eq!(site.board("pick", 9).await, [(1, "a".to_owned(), 4)]);
    let only_daily = json!({"name": "daily", "period": "day", "local": false, "options": {}, "issued": false, "replays": "after-close"});
    assert_eq!(site.get(BOARDS).await.1, json!({"boards": [only_daily]}));
}

#[tokio::test]
async fn a_dealt_game_has_a_deal_for_each_board_and_shows_no_shared_one_early() {
    let game = "hidden: true, view: () => null, tiebreak: () => 7,
                boards: { weekly: { period: 'week', replays: 'public' }, own: { period: 'month', issued: true, replays: 'public' } }";
    let site = Site::open(pick(1, game)).await;
    let token = site.player("a").await;
    let mut commitments = std::collections::BTreeSet::new();
    for (run, (board, status)) in (1..).zip([("daily", 403), ("weekly", 403), ("own", 200)]) {
        let challenge = site.challenge(board).await;
        site.post(&path_of(&challenge, "attempt"), Some(&token), String::new()).await;
        let (_, end) = site
            .post(
                &path_of(&challenge, "attempt/actions"),
                Some(&token),
                json!({"step": 0, "action": 3}).to_string(),
            )
            .await;
        assert!(end["rank"] == 1 && commitments.insert(end["commitment"].to_string()), "{end}");
        assert_eq!(site.get(&path_of(&challenge, "scores")).await.1["scores"][0]["tiebreak"], 7);
        assert_eq!(
            site.get(&path_of(&challenge, &format!("runs/{run}"))).await.0,
            status,
            "{board}"
        );
    }
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.get(&format!("{BOARDS}/weekly/2026-W43")).await.1["shows_replays"], false);
    assert_eq!(site.get(&format!("{BOARDS}/daily/2026-10-23")).await.1["shows_replays"], true);
}

#[tokio::test]
async fn a_board_that_cannot_be_served_is_named() {
    for (game, part) in [
        ("boards: { 'a b': { period: 'day' } }", "64 letters"),
        ("boards: { daily: { period: 'week' } }", "must be a day"),
        ("boards: { a: { period: 'week', local: true } }", "only a day"),
        ("boards: { a: { period: 'day', seed: 'x', issued: true } }", "both"),
        ("boards: { a: { period: 'day', options: { level: 99 } } }", "level"),
        ("hidden: true, boards: { a: { period: 'day', seed: 'x' } }", "secrets"),
    ] {
        let error = pick(1, game)(Config::new(&Database::sqlite().url))
            .open()
            .await
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains("the board") && error.contains(part), "{error}");
    }
}
