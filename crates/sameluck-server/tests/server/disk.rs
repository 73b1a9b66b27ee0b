//! What one client can store, and how much room an honest run takes.

use sameluck::{Actions, Events, Game, Limits, Luck, Options, Replay, rules};
use sameluck_rng::{Generator, Seeded, Sfc32};
use sameluck_server::Config;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::dealt::guess;
use crate::limits::gzip;
use crate::queue::{eventually, replay, scores_of};
use crate::storage::claim;
use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON, post_from};

crate::on_both_databases!(
    few_runs_of_a_player_are_kept_and_always_the_best_two,
    a_long_replay_comes_back_whole_even_after_its_removal,
);

/// It takes any input, and ends at the action 0. The score is the number of steps.
#[derive(Serialize, Deserialize)]
pub struct Input {
    steps: i64,
    has_ended: bool,
}

impl Game for Input {
    const ID: &str = "input";
    const VERSION: u32 = 1;
    type Action = Value;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { steps: 0, has_ended: false }
    }
    fn actions(&self, legal: &mut Actions<Value>) {
        legal.push(json!(0));
    }
    fn allows(&self, _: &Value) -> bool {
        true
    }
    fn step(&mut self, action: &Value, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.has_ended = *action == 0;
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.has_ended.then(|| vec![self.steps])
    }
}

pub fn input(config: Config) -> Config {
    config.game(rules::<Input>())
}

fn run_of(actions: impl Iterator<Item = String>) -> String {
    let actions = Vec::from_iter(actions).join(",");
    replay("input", json!("ACTIONS")).replace(r#""ACTIONS""#, &format!("[{actions},0]"))
}

/// A pointer that never rests, to a hundredth of a pixel.
fn mouse_run(ticks: usize) -> String {
    let mut luck = Sfc32::from_text("mouse");
    let mut position = [50_000_i64; 2];
    run_of((0..ticks).map(|_| {
        position = position.map(|at| (at + luck.int(-1000, 1000).unwrap()).abs());
        let [x, y] = position.map(|hundredths| hundredths as f64 / 100.0);
        format!(r#"{{"down":false,"x":{x},"y":{y}}}"#)
    }))
}

impl Site {
    async fn count(&self, table: &str) -> usize {
        let statement = format!("SELECT CAST(COUNT(*) AS TEXT) FROM {table}");
        self.database.sql(&statement).await[0].parse().unwrap()
    }
}

async fn few_runs_of_a_player_are_kept_and_always_the_best_two(database: Database) {
    let site = Site::on(database, claim).await;
    let token = site.player("a").await;
    for score in [900, 5, 1000].into_iter().chain(10..60) {
        assert_eq!(site.claim(&token, TODAY, score).await.0, 201);
        assert!(site.count("runs").await <= 16);
    }
    assert_eq!(
        site.claim(&token, TODAY, 5).await,
        (200, json!({"score": 5, "rank": 1, "best": 1000}))
    );
    site.admin().await.remove_run(3).await.unwrap();
    assert_eq!(site.board("claim", 5).await, [(1, "a".to_owned(), 900)]);

    // An outbox whose answer was lost asks again after the board has closed.
    site.set_time(TOMORROW_NOON);
    let late = replay("claim", json!([10])).replace('{', r#"{"result":{"scores":[10]},"#);
    let request = post_from(1, &scores_of("claim"), &token).header("prefer", "respond-async");
    assert_eq!(site.send(request.body(late.into()).unwrap()).await.0, 200);
}

#[tokio::test]
async fn the_runs_from_before_the_bound_all_stay() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    site.database.sql("UPDATE settings SET last_unbounded_run = 20").await;
    for score in 0..50 {
        site.claim(&token, TODAY, score).await;
    }
    assert_eq!(site.count("runs WHERE id <= 20").await, 20);
    assert!(site.count("runs").await <= 20 + 16);
}

async fn a_long_replay_comes_back_whole_even_after_its_removal(database: Database) {
    let site = Site::on(database, input).await;
    let sent = mouse_run(500);
    site.post(&scores_of("input"), Some(&site.player("a").await), sent.clone()).await;
    let admin = site.admin().await;
    admin.remove_run(1).await.unwrap();
    admin.restore_run(1).await.unwrap();
    site.set_time(TOMORROW_NOON);
    let (_, stored) = site.get(&scores_of("input").replace("scores", "runs/1")).await;
    assert_eq!(stored["actions"], serde_json::from_str::<Value>(&sent).unwrap()["actions"]);
}

#[tokio::test]
async fn ten_minutes_of_a_mouse_take_at_most_200_kb() {
    let site = Site::open(input).await;
    let token = site.player("a").await;
    let used = "SELECT CAST((page_count - freelist_count) * page_size AS TEXT)
                FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let bytes_in_use = async || site.database.sql(used).await[0].parse::<usize>().unwrap();
    let before = bytes_in_use().await;
    let run = mouse_run(10 * 60 * 60);
    assert!(run.len() > 1_200_000);
    assert_eq!(site.post(&scores_of("input"), Some(&token), run).await.0, 201);
    let taken = bytes_in_use().await - before;
    assert!(taken <= 200_000, "{taken}");
}

#[tokio::test]
async fn two_hours_at_sixty_ticks_are_ranked_and_then_verify() {
    const TICKS: usize = 2 * 3600 * 60;
    let site = Site::open(input).await;
    let run = mouse_run(TICKS).replace("down", "isButtonDown");
    assert!(run.len() > 16 << 20);
    let (status, answer) = site.post(&scores_of("input"), Some(&site.player("a").await), run).await;
    assert_eq!((status, &answer["score"]), (201, &json!(TICKS + 1)), "{answer}");

    site.set_time(TOMORROW_NOON);
    let stored = site.bytes_of(&scores_of("input").replace("scores", "runs/1")).await;
    let stored = Replay::from_bytes(&stored, &Limits::default()).unwrap();
    assert_eq!(sameluck::verify(&*rules::<Input>(), &stored).unwrap().steps, TICKS as u64 + 1);
}

#[tokio::test]
async fn a_run_is_not_stored_in_a_form_that_is_too_large_to_verify() {
    let mut limits = Limits::default();
    limits.bytes = 1000;
    let site = Site::open(|config| input(config).limits(limits)).await;
    // Written out, each of these numbers has 16 digits.
    let run = run_of((0..150).map(|index| format!("{}e15", 1 + index % 2)));
    assert!(run.len() < limits.bytes);
    let (_, problem) = site.post(&scores_of("input"), Some(&site.player("a").await), run).await;
    assert_eq!(problem["reason"], "over-limit");
}

/// Sends a run as client 1, and takes a receipt for it.
async fn send_run(site: &Site, token: &str, run: Vec<u8>, encoding: &str) -> (u16, i64) {
    let request = post_from(1, &scores_of("input"), token)
        .header("content-encoding", encoding)
        .header("prefer", "respond-async");
    let (status, headers, _) = site.exchange(request.body(run.into()).unwrap()).await;
    let wait = headers.get("retry-after").map(|value| value.to_str().unwrap().parse().unwrap());
    (status, wait.unwrap_or(0))
}

#[tokio::test]
async fn the_queue_takes_only_so_much_of_a_client_in_a_day_unless_rates_are_not_limited() {
    let padding = gzip(&[b' '; 300_000]);
    for (rate_limit, accepted) in [(600, 9), (0, 12)] {
        let site = Site::open(|config| input(config).verifiers(0).rate_limit(rate_limit)).await;
        let token = site.player("a").await;
        for index in 0..12 {
            // A gzip's last bytes state its size, and a sixteenth of that counts.
            let run = [&padding[..], &u32::to_le_bytes((60 << 20) + index)].concat();
            let (status, _) = send_run(&site, &token, run, "gzip").await;
            assert_eq!(status, if index < accepted { 202 } else { 429 }, "run {index}");
        }
    }
}

#[tokio::test]
async fn runs_guests_and_attempts_all_count_against_a_clients_day() {
    let site = Site::open(|config| guess(input(config))).await;
    let token = site.player("a").await;
    let run = async |ticks| send_run(&site, &token, mouse_run(ticks).into(), "identity").await;
    run(1).await;

    // Rejected runs are kept for the developer, so they count too.
    let mut wait = None;
    for index in 0..300 {
        let rubbish = format!("{index}{}", "?".repeat(2 << 20));
        send_run(&site, &site.player("b").await, rubbish.into(), "identity").await;
        if let (429, seconds) = run(2 + index).await {
            wait = Some(seconds);
            break;
        }
    }
    let attempt = format!("/api/games/guess/daily/{TODAY}/attempt");
    for (path, body, status) in [("/api/players", r#"{"name": "c"}"#, 201), (&attempt, "", 200)] {
        for (client, status) in [(1, 429), (2, status)] {
            let request = post_from(client, path, &token).body(body.into()).unwrap();
            assert_eq!(site.send(request).await.0, status, "{path}");
        }
    }
    eventually(async || (run(1).await.0 == 200).then_some(())).await;

    // The wait makes room for a few hundred bytes, and so for one more run.
    site.set_time(NOON + wait.unwrap());
    assert!(matches!(run(500).await.0, 201 | 202));
    assert_eq!(run(501).await.0, 429);
}
