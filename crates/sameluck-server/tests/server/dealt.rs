//! Playing a server-dealt game.

use sameluck::{Replay, rules};
use sameluck_games::guess::Guess;
use sameluck_rng::{ChaCha20, Generator, Seeded};
use sameluck_server::{Config, Dealing};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::task::JoinSet;

use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON};

crate::on_both_databases!(
    everyone_gets_the_same_deal_which_is_revealed_when_the_day_closes,
    a_deal_per_player_mixes_in_their_text_and_is_revealed_when_it_ends,
    a_retried_request_never_acts_twice,
    of_rival_actions_sent_at_once_only_one_is_answered,
    two_servers_take_turns_at_one_game,
);

impl Site {
    pub async fn join(&self, token: &str, game: &str, body: Value) -> (u16, Value) {
        let path = format!("/api/games/{game}/daily/{TODAY}/attempt");
        self.post(&path, Some(token), body.to_string()).await
    }

    pub async fn act(&self, token: &str, game: &str, step: &Value, action: Value) -> (u16, Value) {
        let path = format!("/api/games/{game}/daily/{TODAY}/attempt/actions");
        self.post(&path, Some(token), json!({"step": step, "action": action}).to_string()).await
    }
}

/// A hidden game that always takes three actions.
const THREE_TRIES: &str =
    "id: 'tries', hidden: true, setup: (luck) => ({ secret: luck.int(1, 1e9), tries: [] }),
    actions: () => [0, 1, 2, 3, 4, 5, 6, 7], step(state, action) { state.tries.push(action); },
    view: (state) => state.tries, scores: (state) => (state.tries.length < 3 ? null : [1])";

/// A JavaScript game with these parts.
pub fn script(parts: &str) -> impl FnOnce(Config) -> Config + use<> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.js");
    std::fs::write(&file, format!("export default {{ version: 1, {parts} }};")).unwrap();
    let source = sameluck_sandbox::Source::read(file).unwrap();
    |config| config.source(source)
}

pub fn guess(config: Config) -> Config {
    config.game(rules::<Guess>())
}

/// Plays Guess to its end, through each of `sites` in turn.
pub async fn bisect(sites: &[&Site], token: &str, joining: Value) -> Value {
    let (_, mut position) = sites[0].join(token, "guess", joining).await;
    for site in sites.iter().rev().cycle() {
        if !position["scores"].is_null() {
            break;
        }
        let [low, high] = ["low", "high"].map(|end| position["view"][end].as_i64().unwrap());
        let (status, next) =
            site.act(token, "guess", &position["step"], low.midpoint(high).into()).await;
        assert_eq!(status, 200, "{next}");
        position = next;
    }
    position
}

pub fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Checks a finished game of Guess as a player would, by the recipe in docs/reference/fair-play.md.
fn require_honest(replay: &Value, commitment: &Value, text: &str, end: &Value) {
    let secret = replay["deal"]["secret"].as_str().unwrap();
    assert_eq!(*commitment, sha256(&format!("sameluck commitment:{secret}")));
    assert_eq!(
        end["view"]["low"],
        ChaCha20::from_text(&format!("{secret}{text}")).int(1, 100).unwrap()
    );
    let replay = Replay::parse(&replay.to_string()).unwrap();
    replay.require_commitment(commitment.as_str().unwrap()).unwrap();
    assert_eq!(json!(sameluck::verify(&*rules::<Guess>(), &replay).unwrap().scores), end["scores"]);
}

async fn everyone_gets_the_same_deal_which_is_revealed_when_the_day_closes(database: Database) {
    let site = Site::on(database, guess).await;
    let (_, daily) = site.get("/api/games/guess/daily").await;
    assert_eq!((daily.get("seed"), &daily["dealt"]), (None, &json!(true)));
    let [a, b] = [site.player("a").await, site.player("b").await];
    let end = bisect(&[&site], &a, json!({"text": "ignored"})).await;
    assert_eq!((&end["rank"], end.get("replay")), (&json!(1), None));
    assert_eq!(bisect(&[&site], &b, json!({})).await, end);

    // There is no second attempt.
    assert_eq!(site.join(&a, "guess", json!({})).await, (200, end.clone()));
    assert_eq!(site.act(&a, "guess", &end["step"], json!(1)).await.1["reason"], "after-end");

    let scores = format!("/api/games/guess/daily/{TODAY}/scores");
    let rows = site.get(&scores).await.1["scores"].clone();
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["score"]), (2, &end["step"]));
    let run = format!("/api/games/guess/daily/{TODAY}/runs/{}", rows[0]["run"]);
    site.set_time(NOON + 12 * 3600 + 899);
    assert_eq!(site.get(&run).await.0, 403);
    site.set_time(NOON + 12 * 3600 + 900);
    let (_, replay) = site.get(&run).await;
    require_honest(&replay, &daily["commitment"], "", &end);
    assert_eq!(site.join(&a, "guess", json!({})).await.1["replay"], replay);
    assert_ne!(site.get("/api/games/guess/daily").await.1["commitment"], daily["commitment"]);

    // Not even the true deal gets a replay onto the board.
    site.set_time(NOON);
    let (_, problem) = site.post(&scores, Some(&site.player("c").await), replay.to_string()).await;
    assert_eq!(problem["reason"], "wrong-challenge");
}

async fn a_deal_per_player_mixes_in_their_text_and_is_revealed_when_it_ends(database: Database) {
    let site = Site::on(database, |config| guess(config).dealing(Dealing::PerPlayer)).await;
    assert_eq!(site.get("/api/games/guess/daily").await.1["commitment"], Value::Null);
    let mut secrets = Vec::new();
    for name in ["a", "b"] {
        let token = site.player(name).await;
        let commitment =
            site.get_as(&token, "/api/games/guess/daily").await.1["commitment"].clone();
        assert_eq!(site.join(&token, "guess", json!({"text": "a\0"})).await.0, 400);
        let (_, start) = site.join(&token, "guess", json!({"text": "Zoë's 🎲"})).await;
        assert_eq!((start.get("replay"), &start["commitment"]), (None, &commitment));
        let end = bisect(&[&site], &token, json!({"text": "too late to change"})).await;
        require_honest(&end["replay"], &commitment, ":Zoë's 🎲", &end);
        secrets.push(end["replay"]["deal"]["secret"].clone());
    }
    assert_ne!(secrets[0], secrets[1]);
}

async fn a_retried_request_never_acts_twice(database: Database) {
    let site = Site::on(database, script(THREE_TRIES)).await;
    let token = site.player("a").await;
    let act =
        async |step: u32, action: Value| site.act(&token, "tries", &step.into(), action).await;
    assert_eq!(act(0, json!(5)).await.0, 409);
    site.join(&token, "tries", json!({})).await;
    assert_eq!(act(0, json!(8)).await.1["reason"], "illegal-action");
    let first = act(0, json!(5)).await;
    assert_eq!((first.0, &first.1["view"]), (200, &json!([5])));
    assert_eq!(act(0, json!(5.0)).await, first);
    assert_eq!(site.join(&token, "tries", json!({})).await, first);
    assert_eq!((act(0, json!(6)).await.0, act(2, json!(6)).await.0), (409, 409));
    assert_eq!(act(1, json!(5)).await.1["view"], json!([5, 5]));
    assert_eq!(act(0, json!(5)).await.0, 409);
    let last = act(2, json!(7)).await;
    assert_eq!((&last.1["view"], &last.1["rank"]), (&json!([5, 5, 7]), &json!(1)));
    assert_eq!(act(2, json!(7)).await, last);
    assert_eq!(site.board("tries", 50).await.len(), 1);
}

async fn of_rival_actions_sent_at_once_only_one_is_answered(database: Database) {
    let site = Site::on(database, script(THREE_TRIES)).await;
    let sites = [site.restart(script(THREE_TRIES)).await.unwrap(), site.clone()];
    let token = site.player("a").await;
    site.join(&token, "tries", json!({})).await;
    for step in 0..3 {
        // Four actions, each sent to both servers.
        let mut requests = JoinSet::new();
        for n in 0..8 {
            let site = sites[n % 2].clone();
            let token = token.clone();
            requests.spawn(
                async move { site.act(&token, "tries", &step.into(), (n / 2).into()).await },
            );
        }
        let mut answers = requests.join_all().await;
        answers.retain(|(status, _)| *status != 409);
        let stored = site.join(&token, "tries", json!({})).await;
        assert_eq!(stored.1["step"], step + 1);
        assert_eq!(answers, [stored.clone(), stored]);
    }
}

async fn two_servers_take_turns_at_one_game(database: Database) {
    let one = Site::on(database, guess).await;
    let two = one.restart(guess).await.unwrap();
    let daily = one.get("/api/games/guess/daily").await;
    assert_eq!(two.get("/api/games/guess/daily").await, daily);
    let alone = bisect(&[&one], &one.player("a").await, json!({})).await;
    assert_eq!(bisect(&[&one, &two], &two.player("b").await, json!({})).await, alone);
    assert_eq!(one.board("guess", 50).await, two.board("guess", 1).await);
}

#[tokio::test]
async fn the_grace_period_is_for_attempts_that_have_begun() {
    let site = Site::open(script(THREE_TRIES)).await;
    let [early, late] = [site.player("early").await, site.player("late").await];
    site.join(&early, "tries", json!({})).await;
    site.set_time(NOON + 12 * 3600);
    assert_eq!(site.join(&late, "tries", json!({})).await.1["reason"], "wrong-challenge");
    assert_eq!(site.act(&early, "tries", &json!(0), json!(1)).await.0, 200);
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.act(&early, "tries", &json!(1), json!(1)).await.1["reason"], "wrong-challenge");
    assert_eq!(site.join(&early, "tries", json!({})).await.1["replay"]["actions"], json!([1]));
}

#[tokio::test]
async fn a_bot_may_move_first_and_keeps_its_memory_between_requests() {
    let site = Site::open(script(
        "id: 'duel', hidden: true, seats: 2, setup: () => ({ moves: [] }), turn: (state) => 1 - state.moves.length % 2,
         actions: () => [1, 2, 3], step(state, action) { state.moves.push(action); },
         scores: (state) => (state.moves.length < 5 ? null : [7, 9]),
         bots: { counter: (view, actions, luck, memory) => (memory.count = (memory.count ?? 0) + 1), after: () => 1 }",
    ))
    .await;
    let token = site.player("a").await;
    assert_eq!(site.join(&token, "duel", json!({})).await.1["view"]["moves"], json!([1]));
    site.act(&token, "duel", &json!(0), json!(1)).await;
    let (_, end) = site.act(&token, "duel", &json!(1), json!(1)).await;
    assert_eq!((&end["view"]["moves"], &end["step"]), (&json!([1, 1, 2, 1, 3]), &json!(2)));
    assert_eq!(site.board("duel", 50).await, [(1, "a".to_owned(), 7)]);
}

#[tokio::test]
async fn a_game_that_ends_as_it_is_dealt_is_ranked() {
    let natural = "id: 'natural', hidden: true, setup: () => ({}), actions: () => [], step() {}, scores: () => [3]";
    let site = Site::open(script(natural)).await;
    assert_eq!(site.join(&site.player("a").await, "natural", json!({})).await.1["rank"], 1);
}
