//! Nobody gets an answer, or an opponent's help, from the server's defaults.

use serde_json::{Value, json};

use crate::dealt::script;
use crate::periods::{path_of, pick};
use crate::queue::replay;
use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON};

crate::on_both_databases!(a_copy_of_a_public_real_time_run_is_refused);

const DAY: i64 = 86_400;

/// Opens a challenge, and ranks the database's first run on it.
async fn played(site: &Site, board: &str) -> Value {
    let challenge = site.challenge(board).await;
    assert_eq!(site.pick(&site.player("first").await, &challenge, 5).await.0, 201);
    challenge
}

async fn is_public(site: &Site, challenge: &Value) -> bool {
    let (_, described) = site.get(challenge["path"].as_str().unwrap()).await;
    let (status, _) = site.get(&path_of(challenge, "runs/1")).await;
    assert_eq!(status, if described["shows_replays"] == true { 200 } else { 403 });
    status == 200
}

#[tokio::test]
async fn a_daily_replay_waits_for_a_local_board_on_its_seed() {
    for is_local_opened in [false, true] {
        let site = Site::open(pick(1, "boards: { here: { period: 'day', local: true } }")).await;
        let daily = played(&site, "daily").await;
        if is_local_opened {
            site.challenge("here").await;
        }
        site.set_time(TOMORROW_NOON);
        assert!(!is_public(&site, &daily).await);
        site.set_time(TOMORROW_NOON + 15 * 60);
        assert!(is_public(&site, &daily).await);
    }
}

#[tokio::test]
async fn a_replay_of_a_fixed_seed_is_private_while_a_board_has_that_seed_and_options() {
    let weekly = |more: &str| format!("boards: {{ weekly: {{ period: 'week', {more} }} }}");
    let site = Site::open(pick(1, &weekly("seed: 'cliff'"))).await;
    let first_week = played(&site, "weekly").await;
    site.set_time(NOON + 7 * DAY);
    assert!(!is_public(&site, &first_week).await);
    for change in ["seed: 'dune'", "seed: 'cliff', options: { level: 2 }"] {
        assert!(
            is_public(&site.restart(pick(2, &weekly(change))).await.unwrap(), &first_week).await
        );
        site.database.sql("DELETE FROM rules WHERE version = 2").await;
    }
}

#[tokio::test]
async fn an_all_time_replay_is_private_while_the_next_version_has_its_seed() {
    let boards = "boards: { cliff: { period: 'forever', seed: 'cliff' } }";
    let site = Site::open(pick(1, boards)).await;
    let first = played(&site, "cliff").await;
    let site = site.restart(pick(2, boards)).await.unwrap();
    site.set_time(TOMORROW_NOON);
    assert!(!is_public(&site, &first).await);
}

/// It ends at the action 0, and the score is the number of steps.
fn racer(more: &str) -> impl FnOnce(sameluck_server::Config) -> sameluck_server::Config + use<> {
    script(&format!(
        "id: 'racer', setup: () => ({{ steps: 0 }}), actions: () => [0, 1, 2, 3, 4], step(state, n) {{ state.steps++; state.done = n === 0; }},
         scores: (state) => (state.done ? [state.steps] : null), boards: {{ ghosts: {{ period: 'day', replays: 'public' }} }}, {more}"
    ))
}

/// Pairs of an action and its ticks, with so many changes before the one that ends the game.
fn drive(style: u32, changes: u32) -> Vec<(u32, u32)> {
    (0..=changes).map(|index| (1 + index % 3, 1 + (index * index + style) % 7)).collect()
}

/// Sends the run as a new player, and gives the reason or else the status.
async fn race(site: &Site, board: &str, input: &[(u32, u32)]) -> Value {
    race_as(site, &site.player("racer").await, board, input).await
}

async fn race_as(site: &Site, token: &str, board: &str, input: &[(u32, u32)]) -> Value {
    let (actions, repeats): (Vec<_>, Vec<_>) = input.iter().copied().chain([(0, 1)]).unzip();
    let run = json!({"sameluck": 1, "game": "racer", "version": 1, "seed": TODAY, "actions": actions, "repeats": repeats});
    let path = format!("/api/games/racer/boards/{board}/{TODAY}/scores");
    let (status, answer) = site.post(&path, Some(token), run.to_string()).await;
    answer.get("reason").cloned().unwrap_or(status.into())
}

async fn a_copy_of_a_public_real_time_run_is_refused(database: Database) {
    let site = Site::on(database, racer("ticksPerSecond: 60")).await;
    let owner = site.player("owner").await;
    let original = drive(0, 120);
    assert_eq!(race_as(&site, &owner, "ghosts", &original).await, 201);

    let longer = [&original[..], &drive(1, 200)].concat();
    let other_start = [&[(4, 1)], &original[1..]].concat();
    for copy in [&original[..], &original[..119], &longer, &other_start] {
        assert_eq!(race(&site, "ghosts", copy).await, "copied");
    }
    // The daily board has the same seed.
    assert_eq!(race(&site, "daily", &original).await, "copied");
    assert_eq!(race_as(&site, &owner, "ghosts", &original).await, 200);
    assert_eq!(race_as(&site, &owner, "ghosts", &longer).await, 201);
    assert_eq!(race(&site, "ghosts", &drive(1, 120)).await, 201);

    // With the change that ends them, these have 49 changes and 50.
    for (changes, second) in [(48, json!(201)), (49, json!("copied"))] {
        let input =
            Vec::from_iter(drive(2, changes).into_iter().map(|(n, ticks)| (n, ticks * changes)));
        assert_eq!(
            [race(&site, "ghosts", &input).await, race(&site, "ghosts", &input).await],
            [json!(201), second]
        );
    }
}

#[tokio::test]
async fn two_players_who_hold_one_repeating_key_are_no_copies() {
    let site = Site::open(racer("ticksPerSecond: 60")).await;
    let held = Vec::from_iter((0..200).map(|index| (1 + index % 2, 1)));
    for start in [[(3, 4), (4, 6)], [(3, 7), (4, 3)]] {
        assert_eq!(race(&site, "ghosts", &[&start[..], &held].concat()).await, 201);
    }
}

#[tokio::test]
async fn two_players_may_find_one_solution_of_a_turn_based_game() {
    let site = Site::open(racer("")).await;
    for _ in 0..2 {
        assert_eq!(race(&site, "ghosts", &drive(0, 120)).await, 201);
    }
}

#[tokio::test]
async fn a_run_that_an_earlier_release_stored_cannot_be_copied_either() {
    let site = Site::open(racer("ticksPerSecond: 60")).await;
    assert_eq!(race(&site, "ghosts", &drive(0, 120)).await, 201);
    site.database.sql("DELETE FROM copy_marks; UPDATE challenges SET is_marked = 0").await;
    let site = site.restart(racer("ticksPerSecond: 60")).await.unwrap();
    assert_eq!(race(&site, "ghosts", &drive(0, 120)).await, "copied");
}

#[tokio::test]
async fn a_game_in_which_a_player_could_move_for_the_opponent_is_not_served() {
    let site = Site::open(|config| config).await;
    for seats in [
        "seats: 2",
        "seats: ({ level }) => level, boards: { duel: { period: 'week', options: { level: 2 } } }",
    ] {
        let refusal = site.restart(pick(1, seats)).await.err().unwrap().to_string();
        assert!(refusal.contains("2 seats") && refusal.contains("opponents: false"), "{refusal}");
    }
    for (more, status) in [
        ("seats: 2, opponents: false", 200),
        ("seats: 2, opponents: 'random'", 200),
        ("seats: 2, hidden: true, view: () => null", 200),
        ("seats: ({ level }) => level, daily: () => ({ level: 2 })", 500),
    ] {
        let site = Site::open(pick(1, more)).await;
        assert_eq!(site.get("/api/games").await.0, 200);
        assert_eq!(site.get("/api/games/pick/daily").await.0, status, "{more}");
    }
}

#[tokio::test]
async fn a_hidden_games_code_is_given_out_only_if_it_says_so() {
    let hidden = "hidden: true, view: () => null";
    let site = Site::open(|config| config).await;
    for (version, more, statuses) in [
        (1, hidden, &[404][..]),
        (2, "", &[404, 200]),
        (3, hidden, &[404, 404, 404]),
        (4, &format!("{hidden}, publicRules: true"), &[200, 200, 200, 200]),
    ] {
        let site = site.restart(pick(version, more)).await.unwrap();
        assert_eq!(site.get("/api/games").await.0, 200);
        for (stored, status) in (1..).zip(statuses) {
            let (answer, _) = site.get(&format!("/games/pick/{stored}/rules.js")).await;
            assert_eq!(answer, *status, "version {stored} under version {version}");
        }
    }
}

#[tokio::test]
async fn a_verdict_quotes_nothing_of_a_hidden_games_code() {
    for (more, is_quoted) in [("", false), ("publicRules: true", true)] {
        let site = Site::open(script(&format!(
            "id: 'word', hidden: true, setup: () => ({{}}), actions: () => ['crane'], step() {{}}, view: () => null, scores: () => null, {more}"
        )))
        .await;
        let (_, verdict) = site.post("/api/verify", None, replay("word", json!(["?"]))).await;
        assert_eq!(verdict["reason"], "illegal-action");
        assert_eq!(verdict.to_string().contains("crane"), is_quoted, "{verdict}");
    }
}
