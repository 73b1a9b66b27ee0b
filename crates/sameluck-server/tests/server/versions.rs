//! What happens to stored runs when a game's rules change.

use std::time::Duration;

use sameluck::{Actions, Events, Game, Luck, Options, rules};
use sameluck_sandbox::{Budget, Source};
use sameluck_server::Config;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{NOON, Site, TODAY};

const SCORES: &str = "/api/games/tap/daily/2026-10-23/scores";

/// One tap ends the game. `more` adds to the game's definition.
fn tap(version: u32, points: &str, more: &str) -> impl FnOnce(Config) -> Config {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tap.ts");
    let rules = format!(
        "export default {{ id: 'tap', version: {version}, setup: () => ({{ points: 0 }}), actions: () => ['tap'],
           step(state: any) {{ state.points = {points}; }},
           scores: (state: any) => (state.points ? [state.points] : null), {more} }};"
    );
    std::fs::write(&file, rules).unwrap();
    let source = Source::read(file).unwrap();
    |config| config.source(source)
}

fn run(version: u32, seed: &str) -> String {
    json!({"sameluck": 1, "game": "tap", "version": version, "seed": seed, "actions": ["tap"]})
        .to_string()
}

async fn site_with_a_run(configure: impl FnOnce(Config) -> Config) -> Site {
    let site = Site::open(configure).await;
    let (status, body) = site.post(SCORES, Some(&site.player("first").await), run(1, TODAY)).await;
    assert_eq!((status, &body["score"]), (201, &json!(5)));
    site
}

async fn scores_of(site: &Site, version: u32) -> Value {
    site.post("/api/verify", None, run(version, "any")).await.1["scores"].clone()
}

#[tokio::test]
async fn a_change_that_alters_a_stored_run_needs_a_new_version() {
    let site = site_with_a_run(tap(1, "5", "")).await;
    let refusal = site.restart(tap(1, "7", "")).await.err().unwrap().to_string();
    for part in ["run 1", "\"first\"", TODAY, "claims the scores [5]", "[7]", "version to 2"] {
        assert!(refusal.contains(part), "{part} is not in: {refusal}");
    }
    let refusal = site.restart(tap(1, "5", "ranking: 'lowest'")).await.err().unwrap().to_string();
    assert!(refusal.contains("rank the other way round"), "{refusal}");
    // The refused code was not stored in place of the old.
    assert_eq!(scores_of(&site.restart(tap(2, "7", "")).await.unwrap(), 1).await, json!([5]));
}

#[tokio::test]
async fn a_change_that_alters_no_stored_run_is_taken() {
    let site = site_with_a_run(tap(1, "5", "")).await.restart(tap(1, "2 + 3", "")).await.unwrap();
    assert_eq!(site.board("tap", 50).await, [(1, "first".to_owned(), 5)]);
}

#[tokio::test]
async fn a_new_version_waits_for_the_next_day_and_old_replays_keep_their_rules() {
    let site = site_with_a_run(tap(1, "5", "")).await.restart(tap(2, "7", "")).await.unwrap();
    let token = site.player("second").await;
    assert_eq!(site.get("/api/games/tap/daily").await.1["version"], 1);
    assert_eq!(site.post(SCORES, Some(&token), run(2, TODAY)).await.1["reason"], "wrong-challenge");
    assert_eq!(site.post(SCORES, Some(&token), run(1, TODAY)).await.1["score"], 5);
    assert_eq!(site.get("/games/tap/1/rules.js").await.0, 200);

    site.set_time(NOON + 24 * 3600);
    assert_eq!(site.get("/api/games/tap/daily").await.1["version"], 2);
    let tomorrow = "/api/games/tap/daily/2026-10-24/scores";
    assert_eq!(site.post(tomorrow, Some(&token), run(2, "2026-10-24")).await.1["score"], 7);
    let site = site.restart(tap(3, "9", "")).await.unwrap();
    for (version, scores) in [(1, json!([5])), (2, json!([7])), (3, json!([9])), (4, Value::Null)] {
        assert_eq!(scores_of(&site, version).await, scores);
    }
}

#[tokio::test]
async fn the_days_options_come_from_the_rules() {
    let daily = "options: { day: { default: 1, min: 1, max: 31 } }, daily: (date: string) => ({ day: +date.slice(8) })";
    let site = Site::open(tap(1, "5", daily)).await;
    assert_eq!(site.get("/api/games/tap/daily").await.1["options"], json!({"day": 23}));
    let (_, problem) = site.post(SCORES, Some(&site.player("a").await), run(1, TODAY)).await;
    assert_eq!(problem["reason"], "wrong-challenge");
}

#[tokio::test]
async fn running_out_of_time_is_no_verdict_and_the_server_goes_on() {
    let budget = Budget::new().with_time(Duration::from_millis(500));
    let site =
        Site::open(|config| tap(1, "(() => { for (;;); })()", "")(config).budget(budget)).await;
    let (status, problem) = site.post("/api/verify", None, run(1, TODAY)).await;
    assert_eq!((status, problem.get("reason")), (503, None));
    assert_eq!(site.get("/api/games").await.0, 200);
}

#[derive(Serialize, Deserialize)]
struct Linked<const VERSION: u32>(bool);

impl<const V: u32> Game for Linked<V> {
    const ID: &str = "tap";
    const VERSION: u32 = V;
    type Action = String;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(false)
    }
    fn actions(&self, legal: &mut Actions<String>) {
        legal.push("tap".to_owned());
    }
    fn step(&mut self, _: &String, _: &mut Luck, _: &mut Events) {
        self.0 = true;
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.0.then(|| vec![4 + i64::from(V)])
    }
}

#[tokio::test]
async fn a_linked_version_must_stay_until_its_day_closes() {
    let site = site_with_a_run(|config| config.game(rules::<Linked<1>>())).await;
    let only_new = |config: Config| config.game(rules::<Linked<2>>());
    let refusal = site.restart(only_new).await.err().unwrap().to_string();
    assert!(refusal.contains("Serve version 1 too"), "{refusal}");
    let both = site.restart(|config| only_new(config).game(rules::<Linked<1>>())).await.unwrap();
    assert_eq!((scores_of(&both, 1).await, scores_of(&both, 2).await), (json!([5]), json!([6])));
    site.set_time(NOON + 24 * 3600);
    assert_eq!(
        site.restart(only_new).await.unwrap().get("/api/games/tap/daily").await.1["version"],
        2
    );
}
