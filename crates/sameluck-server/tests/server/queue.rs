//! Runs that are accepted first and judged after.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sameluck::host::Host;
use sameluck::{Actions, Events, Game, GameInfo, Limits, Luck, Options, Rules, rules};
use sameluck_sandbox::{Budget, Engine};
use sameluck_server::{Config, PendingLimits};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::dealt::script;
use crate::storage::claim;
use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON, post_from};

crate::on_both_databases!(
    a_slow_run_keeps_its_place_in_time_and_holds_its_board_open,
    a_worker_judges_by_the_rules_and_limits_in_the_database,
    pending_runs_are_limited_for_a_player_a_client_and_all,
    a_run_without_a_verdict_is_tried_three_times_and_set_aside,
    a_run_over_the_memory_budget_waits_for_a_higher_one,
    changed_code_loses_no_run_of_the_queue,
    a_silent_lease_expires_and_a_run_that_kills_each_verifier_is_set_aside,
);

static SHUT_GATES: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());
static REACHED_GATES: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Runs that name it take until it is dropped.
struct Gate(u32);

impl Gate {
    fn shut() -> Self {
        static NUMBERS: AtomicU32 = AtomicU32::new(1);
        let number = NUMBERS.fetch_add(1, Ordering::SeqCst);
        SHUT_GATES.lock().unwrap().insert(number);
        Self(number)
    }

    async fn reached(&self) {
        eventually(async || REACHED_GATES.lock().unwrap().contains(&self.0).then_some(())).await;
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        SHUT_GATES.lock().unwrap().remove(&self.0);
    }
}

/// The one action is a gate, and the score.
#[derive(Serialize, Deserialize)]
struct Slow(Option<i64>);

impl Game for Slow {
    const ID: &str = "slow";
    const VERSION: u32 = 1;
    type Action = (u32, i64);

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(None)
    }
    fn actions(&self, legal: &mut Actions<(u32, i64)>) {
        legal.push((0, 0));
    }
    fn allows(&self, _: &(u32, i64)) -> bool {
        true
    }
    fn step(&mut self, &(gate, score): &(u32, i64), _: &mut Luck, _: &mut Events) {
        REACHED_GATES.lock().unwrap().insert(gate);
        while SHUT_GATES.lock().unwrap().contains(&gate) {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.0 = Some(score);
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.0.map(|score| vec![score])
    }
}

fn slow(config: Config) -> Config {
    config.game(rules::<Slow>()).verifiers(2)
}

pub fn replay(game: &str, actions: Value) -> String {
    json!({"sameluck": 1, "game": game, "version": 1, "seed": TODAY, "actions": actions})
        .to_string()
}

pub fn scores_of(game: &str) -> String {
    format!("/api/games/{game}/daily/{TODAY}/scores")
}

/// Asks again until `look` gives something, for at most a minute.
pub async fn eventually<T>(look: impl AsyncFn() -> Option<T>) -> T {
    for _ in 0..1200 {
        if let Some(found) = look().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("it did not happen within a minute")
}

impl Site {
    /// Gives the status, and the location if there is one.
    pub async fn offer(
        &self,
        client: u8,
        token: &str,
        game: &str,
        actions: Value,
    ) -> (u16, String) {
        let request =
            post_from(client, &scores_of(game), token).header("prefer", "wait=5, Respond-Async");
        let (status, headers, _) =
            self.exchange(request.body(replay(game, actions).into()).unwrap()).await;
        (status, headers.get("location").map_or("", |value| value.to_str().unwrap()).to_owned())
    }

    async fn queue(&self, token: &str, game: &str, actions: Value) -> String {
        let (status, location) = self.offer(1, token, game, actions).await;
        assert_eq!(status, 202);
        location
    }

    pub async fn ending(&self, location: &str) -> Value {
        eventually(async || Some(self.get(location).await.1).filter(|it| it["status"] != "pending"))
            .await
    }

    pub async fn shows(&self, metric: &str) {
        eventually(async || {
            self.get("/metrics").await.1.as_str()?.lines().any(|line| line == metric).then_some(())
        })
        .await;
    }
}

async fn a_slow_run_keeps_its_place_in_time_and_holds_its_board_open(database: Database) {
    let site = Site::on(database, slow).await;
    let gate = Gate::shut();
    let first = site.player("first").await;
    let second = site.player("second").await;
    let location = site.queue(&first, "slow", json!([[gate.0, 5]])).await;
    assert_eq!(site.queue(&first, "slow", json!([[gate.0, 5]])).await, location);
    assert_eq!(
        site.post(&scores_of("slow"), Some(&second), replay("slow", json!([[0, 5]]))).await.0,
        201
    );

    site.set_time(TOMORROW_NOON);
    let other_run = scores_of("slow").replace("scores", "runs/2");
    assert_eq!(site.get(&other_run).await.0, 403);
    assert_eq!(site.offer(1, &second, "slow", json!([[0, 9]])).await.0, 422);
    assert_eq!(site.get(&location).await.1, json!({"status": "pending"}));
    site.shows("sameluck_queue_length 1").await;
    site.shows("sameluck_queue_oldest_seconds 86400").await;

    drop(gate);
    assert_eq!(
        site.ending(&location).await,
        json!({"status": "ranked", "score": 5, "rank": 1, "best": 5})
    );
    assert_eq!(
        site.board("slow", 50).await,
        [(1, "first".to_owned(), 5), (1, "second".to_owned(), 5)]
    );
    assert_eq!(site.get(&other_run).await.0, 200);
    for unknown in ["0123", "%00"] {
        assert_eq!(site.get(&format!("/api/submissions/{unknown}")).await.0, 404);
    }
}

#[tokio::test]
async fn slow_runs_hold_up_no_other_game_and_no_other_client() {
    let site = Site::open(|config| claim(slow(config))).await;
    let gate = Gate::shut();
    let token = site.player("flood").await;
    let honest = site.player("honest").await;
    let mut flood = JoinSet::new();
    for score in 0..6 {
        let site = site.clone();
        let token = token.clone();
        let actions = json!([[gate.0, score]]);
        flood.spawn(async move {
            let verifying = site.post("/api/verify", None, replay("slow", actions.clone()));
            let submitting = site.offer(1, &token, "slow", actions);
            tokio::join!(verifying, submitting).1
        });
    }
    site.shows("sameluck_queue_length 6").await;
    // These wait for their verdicts, and the gate is still shut.
    assert_eq!(site.claim(&token, TODAY, 1).await.0, 201);
    assert_eq!(
        site.post(&scores_of("slow"), Some(&honest), replay("slow", json!([[0, 3]]))).await.0,
        201
    );
    drop(gate);
    for (status, location) in flood.join_all().await {
        assert_eq!((status, &site.ending(&location).await["status"]), (202, &json!("ranked")));
    }
}

#[tokio::test]
async fn a_client_that_takes_no_receipt_waits_for_the_verdict() {
    let site = Site::open(slow).await;
    let token = site.player("a").await;
    for (more, status) in [(None, 201), (Some(json!([0, 0])), 422)] {
        let gate = Gate::shut();
        let path = scores_of("slow");
        let actions = [json!([gate.0, 4])].into_iter().chain(more).collect();
        let opening = async {
            site.shows("sameluck_queue_length 1").await;
            drop(gate);
        };
        let ((answer, body), ()) =
            tokio::join!(site.post(&path, Some(&token), replay("slow", actions)), opening);
        assert!(
            answer == status
                && (body["best"] == 4 || (body["reason"] == "after-end" && body["step"] == 1)),
            "{body}"
        );
        site.shows("sameluck_queue_length 0").await;
    }
}

/// It ends when its actions add up to 10 or more, and the action 13 never ends.
fn sum(config: Config) -> Config {
    script(
        "id: 'sum', version: 1, setup: () => ({ n: 0 }), actions: () => [1, 10, 13],
         step(state, action) { while (action === 13); state.n += action; }, scores: (state) => (state.n < 10 ? null : [state.n])",
    )(config)
}

async fn a_worker_judges_by_the_rules_and_limits_in_the_database(database: Database) {
    let mut limits = Limits::default();
    limits.steps = 3;
    let site = Site::on(database, |config| sum(config).verifiers(0).limits(limits)).await;
    let token = site.player("a").await;
    let mut locations = Vec::new();
    for actions in [json!([1, 10]), json!([1, 2]), json!([1, 1, 1, 10])] {
        locations.push(site.queue(&token, "sum", actions).await);
    }
    let worker = Config::new(&site.database.url).worker().await.unwrap();
    let mut endings = Vec::new();
    let watching = async {
        for location in &locations {
            endings.push(site.ending(location).await);
        }
    };
    worker.run_until(None, watching).await;
    assert_eq!(endings[0], json!({"status": "ranked", "score": 11, "rank": 1, "best": 11}));
    let illegal = &endings[1];
    assert!(
        illegal["status"] == "rejected"
            && illegal["valid"] == false
            && illegal["reason"] == "illegal-action"
            && illegal["step"] == 1,
        "{illegal}"
    );
    assert_eq!(endings[2]["reason"], "over-limit");
}

async fn pending_runs_are_limited_for_a_player_a_client_and_all(database: Database) {
    let mut limits = PendingLimits::default();
    (limits.per_player, limits.per_client, limits.in_all) = (1, 2, 3);
    let site = Site::on(database, |config| claim(config).verifiers(0).pending_limits(limits)).await;
    let mut tokens = Vec::new();
    for name in ["a", "b", "c", "d"] {
        tokens.push(site.player(name).await);
    }
    for (score, (client, player, status)) in
        [(1, 0, 202), (2, 0, 429), (1, 1, 202), (1, 2, 429), (2, 2, 202), (3, 3, 503)]
            .into_iter()
            .enumerate()
    {
        assert_eq!(
            site.offer(client, &tokens[player], "claim", json!([score])).await.0,
            status,
            "run {score}"
        );
    }
}

async fn a_run_without_a_verdict_is_tried_three_times_and_set_aside(database: Database) {
    let budget = |milliseconds| Budget::new().with_time(Duration::from_millis(milliseconds));
    let site = Site::on(database, |config| sum(config).budget(budget(1200))).await;
    let token = site.player("a").await;
    let admin = site.admin().await;
    let location = site.queue(&token, "sum", json!([13])).await;
    site.shows("sameluck_runs_set_aside 1").await;
    assert_eq!(site.get(&location).await.1, json!({"status": "pending"}));
    site.shows(r#"sameluck_verdicts_total{game="sum",reason="out-of-time"} 3"#).await;
    let [run] = &admin.queue().await.unwrap()[..] else { panic!() };
    assert!(
        run.is_set_aside
            && run.tries == 3
            && run.trouble.as_ref().unwrap().contains("--time-budget"),
        "{run:?}"
    );
    assert_eq!(
        admin.queued_replay(run.run).await.unwrap().unwrap(),
        replay("sum", json!([13])).as_bytes()
    );
    assert_eq!(site.post(&scores_of("sum"), Some(&token), replay("sum", json!([13]))).await.0, 503);

    assert_eq!(admin.retry(None).await.unwrap(), 1);
    assert_eq!(site.get(&location).await.1["status"], "pending");
}

async fn a_run_over_the_memory_budget_waits_for_a_higher_one(database: Database) {
    let hog = |mebibytes: usize| {
        let game = script(
            "id: 'hog', setup: () => ({ n: 0 }), actions: () => [1], scores: (state) => (state.n ? [state.n] : null),
             step(state) { state.n = new Uint8Array(40 << 20).fill(1).length; }",
        );
        let budget = Budget::new().with_memory_bytes(mebibytes << 20);
        move |config| game(config).engine(Engine::QuickJs).budget(budget)
    };
    let site = Site::on(database, hog(16)).await;
    let token = site.player("a").await;
    let location = site.queue(&token, "hog", json!([1])).await;
    site.shows("sameluck_runs_set_aside 1").await;
    assert_eq!(site.get(&location).await.1, json!({"status": "pending"}));
    for path in [&scores_of("hog"), "/api/verify"] {
        assert_eq!(site.post(path, Some(&token), replay("hog", json!([1]))).await.0, 503, "{path}");
    }
    // The first server runs on, and must not set the run aside again under its own budget.
    let generous = site.restart(|config| hog(128)(config).verifiers(0)).await.unwrap();
    assert_eq!(generous.ending(&location).await["score"], 40 << 20);
}

/// Its verifier panics while the machine is out of order.
struct Unreliable(Arc<dyn Rules>);

static IS_OUT_OF_ORDER: AtomicBool = AtomicBool::new(false);

impl Rules for Unreliable {
    fn info(&self) -> &GameInfo {
        self.0.info()
    }
    fn open(&self) -> Result<Box<dyn Host>, sameluck::Error> {
        assert!(!IS_OUT_OF_ORDER.load(Ordering::SeqCst), "the machine is out of order, as planned");
        self.0.open()
    }
}

#[tokio::test]
async fn a_run_that_the_machine_has_failed_is_tried_again_later() {
    let site = Site::open(|config| config.game(Arc::new(Unreliable(rules::<Slow>())))).await;
    site.get("/api/games/slow/daily").await;
    IS_OUT_OF_ORDER.store(true, Ordering::SeqCst);
    let location = site.queue(&site.player("a").await, "slow", json!([[0, 4]])).await;
    site.shows("sameluck_runs_set_aside 1").await;
    IS_OUT_OF_ORDER.store(false, Ordering::SeqCst);
    site.set_time(NOON + 60);
    assert_eq!(site.ending(&location).await["score"], 4);
}

async fn changed_code_loses_no_run_of_the_queue(database: Database) {
    let site = Site::on(database, |config| sum(config).verifiers(0)).await;
    let token = site.player("a").await;
    let mut locations = Vec::new();
    for actions in [json!([10]), json!([13]), json!([1, 13])] {
        locations.push(site.queue(&token, "sum", actions).await);
    }
    site.database.sql("UPDATE queue SET is_set_aside = 1 WHERE run > 1").await;
    assert_eq!(site.admin().await.drop_set_aside(Some(3)).await.unwrap(), 1);
    // It cures the endless action, and no longer knows the action 10.
    let changed = "id: 'sum', setup: () => ({ n: 0 }), actions: () => [1, 13], step(state, n) { state.n += n; }, scores: (state) => (state.n < 10 ? null : [state.n])";
    let site = site.restart(script(changed)).await.unwrap();
    for (location, score) in locations.iter().zip([json!(10), json!(13), Value::Null]) {
        assert_eq!(site.ending(location).await["score"], score);
    }
    assert_eq!(
        site.post(&scores_of("sum"), Some(&token), replay("sum", json!([1, 10]))).await.0,
        422
    );
}

#[tokio::test]
async fn a_player_who_is_removed_while_their_run_is_judged_is_told_so() {
    for waits_until_queued in [false, true] {
        let site = Site::open(slow).await;
        let gate = Gate::shut();
        let token = site.player("a").await;
        let admin = site.admin().await;
        let path = scores_of("slow");
        let sending = site.post(&path, Some(&token), replay("slow", json!([[gate.0, 1]])));
        let removing = async {
            gate.reached().await;
            if waits_until_queued {
                eventually(async || site.database.sql("SELECT receipt FROM queue").await.pop())
                    .await;
            }
            admin.remove_player(1).await.unwrap();
            drop(gate);
        };
        let ((status, problem), ()) = tokio::join!(sending, removing);
        assert_eq!(status, 422);
        assert!(problem.to_string().contains("its player has been removed"), "{problem}");
    }
}

async fn a_silent_lease_expires_and_a_run_that_kills_each_verifier_is_set_aside(
    database: Database,
) {
    let site = Site::on(database, |config| claim(config).verifiers(0)).await;
    let token = site.player("a").await;
    let locations = [
        site.queue(&token, "claim", json!([1])).await,
        site.queue(&token, "claim", json!([2])).await,
    ];
    // As workers leave them that die on their fifth and sixth tries.
    site.database.sql("UPDATE queue SET lease = 300, tries = run + 4").await;
    let site = site.restart(claim).await.unwrap();
    assert_eq!(site.ending(&locations[0]).await["score"], 1);
    site.shows("sameluck_runs_set_aside 1").await;
    assert_eq!(site.get(&locations[1]).await.1["status"], "pending");
}

#[tokio::test]
async fn the_latest_rejections_of_each_reason_are_counted_and_kept() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    let admin = site.admin().await;
    for actions in [json!([])].into_iter().chain((0..25).map(|n| json!([n, n]))) {
        assert_eq!(
            site.post(&scores_of("claim"), Some(&token), replay("claim", actions)).await.0,
            422
        );
    }
    site.shows(r#"sameluck_verdicts_total{game="claim",reason="after-end"} 25"#).await;
    let kept = admin.rejected_runs().await.unwrap();
    assert_eq!((kept.len(), &*kept[0].reason), (21, "unfinished"));
    assert_eq!(
        admin.rejected_replay(kept[1].id).await.unwrap().unwrap(),
        replay("claim", json!([5, 5])).as_bytes()
    );
}
