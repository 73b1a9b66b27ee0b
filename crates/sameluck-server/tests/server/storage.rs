//! Boards, removal, stored rules and the schema, on both kinds of database.

use std::collections::BTreeMap;

use sameluck::{Actions, Events, Game, Luck, Options, Ranking, rules};
use sameluck_rng::{Generator, Seeded, Sfc32};
use sameluck_server::Config;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::dealt::{bisect, guess, script};
use crate::support::{Database, NOON, Site, TODAY, TOMORROW_NOON};

crate::on_both_databases!(
    boards_follow_a_plain_model_through_runs_and_removals,
    two_servers_that_write_at_once_agree_on_the_board,
    runs_that_share_a_transaction_each_get_their_own_answer,
    a_removed_score_gives_no_second_attempt_and_a_removed_player_no_access,
    verifying_a_board_finds_what_was_tampered_with,
    replays_are_private_until_their_day_closes,
    the_secret_is_kept_and_tokens_are_not,
    older_rules_are_kept,
    a_database_from_a_newer_release_is_refused_untouched,
);

const MAX_SCORE: i64 = (1 << 53) - 1;
const SCORES: &str = "/api/games/claim/daily/2026-10-23/scores";

/// The one action is the score.
#[derive(Serialize, Deserialize)]
pub struct Claim<const LOWEST_WINS: bool = false>(Option<i64>);

impl<const LOWEST_WINS: bool> Game for Claim<LOWEST_WINS> {
    const ID: &str = "claim";
    const VERSION: u32 = 1;
    const RANKING: Ranking = if LOWEST_WINS { Ranking::Lowest } else { Ranking::Highest };
    type Action = i64;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(None)
    }
    fn actions(&self, legal: &mut Actions<i64>) {
        legal.push(0);
    }
    fn allows(&self, _: &i64) -> bool {
        true
    }
    fn step(&mut self, &score: &i64, _: &mut Luck, _: &mut Events) {
        self.0 = Some(score);
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.0.map(|score| vec![score])
    }
}

pub fn claim(config: Config) -> Config {
    config.game(rules::<Claim>())
}

impl Site {
    pub async fn claim(&self, token: &str, date: &str, score: i64) -> (u16, Value) {
        let replay =
            json!({"sameluck": 1, "game": "claim", "version": 1, "seed": date, "actions": [score]});
        self.post(&SCORES.replace(TODAY, date), Some(token), replay.to_string()).await
    }
}

/// The board of `runs`, which are names and scores in order of arrival, by the definition.
fn expected_board(runs: &[(String, i64)], sign: i64) -> Vec<(i64, String, i64)> {
    let mut bests = runs.to_vec();
    bests.sort_by_key(|(_, score)| sign * score);
    let mut seen = std::collections::BTreeSet::new();
    bests.retain(|(name, _)| seen.insert(name.clone()));
    let rank =
        |score| 1 + bests.iter().filter(|(_, other)| sign * other < sign * score).count() as i64;
    bests.iter().map(|(name, score)| (rank(score), name.clone(), *score)).collect()
}

async fn boards_follow_a_plain_model_through_runs_and_removals(database: Database) {
    follow_model(Site::on(database, claim).await, -1).await;
}

#[tokio::test]
async fn so_do_boards_where_the_lowest_wins() {
    follow_model(Site::open(|config| config.game(rules::<Claim<true>>())).await, 1).await;
}

async fn follow_model(site: Site, sign: i64) {
    let admin = site.admin().await;
    let mut luck = Sfc32::from_text("boards");
    // Either side of an edge on each level of the tallies, and the ends of the range.
    let edges = (0..9).map(|level| 1_i64 << (6 * level)).flat_map(|edge| [edge - 1, edge, -edge]);
    let scores: Vec<_> = edges.chain([MAX_SCORE, -MAX_SCORE]).chain([7; 12]).collect();
    let mut tokens = BTreeMap::new();
    let mut runs = Vec::new();
    for round in 0..100 {
        let name = format!("p{}", luck.int(0, 29).unwrap());
        if !tokens.contains_key(&name) {
            tokens.insert(name.clone(), site.player(&name).await);
        }
        let run = (name.clone(), scores[luck.int(0, scores.len() as i64 - 1).unwrap() as usize]);
        let (status, answer) = site.claim(&tokens[&name], TODAY, run.1).await;
        assert_eq!(status, if runs.contains(&run) { 200 } else { 201 });
        runs.extend((status == 201).then_some(run));
        let (rank, _, best) =
            expected_board(&runs, sign).into_iter().find(|row| row.1 == name).unwrap();
        assert_eq!((&answer["rank"], &answer["best"]), (&json!(rank), &json!(best)));
        let (_, standing) =
            site.get_as(&tokens[&name], &SCORES.replace("scores", "standing")).await;
        assert_eq!((&standing["rank"], &standing["best"]), (&json!(rank), &json!(best)));
        if round % 10 != 9 {
            continue;
        }
        let mut rows = Vec::new();
        admin
            .board("claim", TODAY, usize::MAX, |row| {
                rows.push(row);
                Ok(())
            })
            .await
            .unwrap();
        let row = rows.into_iter().find(|row| row.name == name).unwrap();
        if round % 30 == 29 {
            admin.remove_player(row.player).await.unwrap();
            tokens.remove(&name);
            runs.retain(|run| run.0 != name);
        } else {
            admin.remove_run(row.run).await.unwrap();
            runs.retain(|run| *run != (name.clone(), best));
        }
        assert_eq!(site.board("claim", 1 + round / 10).await, expected_board(&runs, sign));
        for query in ["limit=1", "players=", "players=1,2"] {
            let (_, page) = site.get(&format!("{SCORES}?{query}")).await;
            assert_eq!(page["players"], expected_board(&runs, sign).len(), "{query}");
        }
    }
    assert_eq!(site.board("claim", 2).await, expected_board(&runs, sign));
}

async fn two_servers_that_write_at_once_agree_on_the_board(database: Database) {
    let one = Site::on(database, claim).await;
    let sites = [one.restart(claim).await.unwrap(), one];
    let mut requests = JoinSet::new();
    for player in 0..5 {
        let token = sites[0].player(&player.to_string()).await;
        for n in 0..6 {
            // Each of three runs goes to both servers.
            let site = sites[n % 2].clone();
            let token = token.clone();
            requests.spawn(
                async move { site.claim(&token, TODAY, player * 10 + n as i64 / 2).await.0 },
            );
        }
    }
    let mut statuses = requests.join_all().await;
    statuses.sort();
    assert_eq!(statuses, [[200; 15], [201; 15]].concat());
    let expected: Vec<_> = (0..5).rev().map(|n| (5 - n, n.to_string(), n * 10 + 2)).collect();
    for site in sites {
        assert_eq!(site.board("claim", 1).await, expected);
    }
}

async fn runs_that_share_a_transaction_each_get_their_own_answer(database: Database) {
    const YESTERDAY: &str = "2026-10-22";
    let site = Site::on(database, claim).await;
    // A minute after midnight, two boards are open.
    site.set_time(NOON - 12 * 3600 + 60);
    let refusal = if site.database.url.starts_with("sqlite") {
        "CREATE TRIGGER unlucky BEFORE INSERT ON runs WHEN NEW.score = 13
             BEGIN SELECT RAISE(ABORT, 'unlucky'); END"
    } else {
        "ALTER TABLE runs ADD CHECK (score <> 13)"
    };
    site.database.sql(refusal).await;
    for lowest in [20, 0] {
        let mut requests = JoinSet::new();
        let mut tokens = Vec::new();
        for player in 0..8 {
            tokens.push(site.player(&format!("{lowest}/{player}")).await);
        }
        for (token, best) in tokens.iter().zip((lowest + 1..).step_by(2)) {
            for (date, score) in
                [(TODAY, best - 1), (TODAY, best), (TODAY, best), (YESTERDAY, -best)]
            {
                let site = site.clone();
                let token = token.clone();
                requests.spawn(async move { (score, site.claim(&token, date, score).await) });
            }
        }
        let mut statuses = BTreeMap::<i64, Vec<u16>>::new();
        for (score, (status, answer)) in requests.join_all().await {
            assert!(score == 13 || answer["score"] == score, "{answer}");
            statuses.entry(score).or_default().push(status);
        }
        for (score, mut statuses) in statuses {
            statuses.sort();
            match score {
                13 => assert!(statuses.iter().all(|&status| status >= 500)),
                _ if score > 0 && score % 2 == 1 => assert_eq!(statuses, [200, 201]),
                _ => assert_eq!(statuses, [201]),
            }
        }
    }
    let bests = [35, 33, 31, 29, 27, 25, 23, 21, 15, 12, 11, 9, 7, 5, 3, 1];
    let board = site.board("claim", 5).await.into_iter().map(|(rank, _, score)| (rank, score));
    assert_eq!(Vec::from_iter(board), Vec::from_iter((1..).zip(bests)));
}

async fn a_removed_score_gives_no_second_attempt_and_a_removed_player_no_access(
    database: Database,
) {
    let site = Site::on(database, guess).await;
    let token = site.player("a").await;
    let admin = site.admin().await;
    let end = bisect(&[&site], &token, json!({})).await;
    admin.remove_run(1).await.unwrap();
    let (_, again) = site.join(&token, "guess", json!({})).await;
    assert_eq!((&again["step"], again.get("rank")), (&end["step"], None));
    assert_eq!(site.board("guess", 50).await, []);
    assert_eq!(admin.remove_run(1).await.unwrap_err().to_string(), "there is no run 1");
    admin.remove_player(1).await.unwrap();
    assert_eq!(site.join(&token, "guess", json!({})).await.0, 401);
    assert_eq!(admin.remove_player(1).await.unwrap_err().to_string(), "there is no player 1");
}

#[tokio::test]
async fn a_runs_id_leads_to_its_players_row() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    site.claim(&token, TODAY, 1).await;
    site.claim(&token, TODAY, 2).await;
    site.claim(&site.player("b").await, TODAY, 3).await;
    let (_, page) = site.get(&format!("{SCORES}?run=1")).await;
    let row = &page["scores"][0];
    assert_eq!(
        json!([row["name"], row["rank"], row["run"], page["players"]]),
        json!(["a", 2, 2, 2])
    );
    assert_eq!(site.get(&format!("{SCORES}?run=4")).await.0, 404);
}

#[tokio::test]
async fn a_banned_player_is_told_when_they_ask_for_a_challenge() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    site.admin().await.ban_player(1).await.unwrap();
    for path in ["/api/games/claim/daily", "/api/games/claim/boards/daily", "/api/players/me"] {
        let (status, problem) = site.get_as(&token, path).await;
        assert_eq!((status, &problem["reason"]), (403, &json!("banned")), "{path}");
    }
    assert_eq!(site.get_as("unknown", "/api/games/claim/daily").await.0, 200);
}

async fn verifying_a_board_finds_what_was_tampered_with(database: Database) {
    let site = Site::on(database, guess).await;
    for name in ["a", "b", "c", "d", "e"] {
        bisect(&[&site], &site.player(name).await, json!({})).await;
    }
    let tampering = r#"UPDATE runs SET score = 0 WHERE id = 2;
        UPDATE runs SET replay = replace(replay, '"secret":"', '"secret":"0') WHERE id = 5"#;
    site.database.sql(tampering).await;
    let admin = guess(Config::new(&site.database.url)).admin().await.unwrap();
    let mut faults = Vec::new();
    admin
        .verify_board("guess", TODAY, |found| {
            faults.push(found.fault);
            Ok(())
        })
        .await
        .unwrap();
    let [None, Some(score), None, None, Some(deal)] = &faults[..] else { panic!("{faults:?}") };
    assert!(score.contains("stored with the score 0") && deal.contains("commitment"), "{faults:?}");
}

async fn replays_are_private_until_their_day_closes(database: Database) {
    let site = Site::on(database, claim).await;
    let token = site.player("a").await;
    site.claim(&token, TODAY, 4).await;
    let run = SCORES.replace("scores", "runs/1");
    assert_eq!(site.get(&run).await.0, 403);
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.get(&run).await.1["actions"], json!([4]));
    // A closed day is no way to another day's run, and no longer grace opens it again.
    assert_eq!(site.claim(&token, "2026-10-24", 5).await.0, 201);
    assert_eq!(site.get(&SCORES.replace("scores", "runs/2")).await.0, 404);
    let lenient = site.restart(|config| claim(config).time_zone("Etc/GMT+12")).await.unwrap();
    assert_eq!(lenient.claim(&token, TODAY, 6).await.1["reason"], "wrong-challenge");
}

async fn the_secret_is_kept_and_tokens_are_not(database: Database) {
    let secretive = |config| claim(config).secret_seeds(true);
    let seed = async |site: &Site| site.get("/api/games/claim/daily").await.1["seed"].clone();
    let site = Site::on(database, secretive).await;
    let today = seed(&site).await;
    let token = site.player("a").await;
    assert_eq!(site.claim(&token, TODAY, 1).await.1["reason"], "wrong-challenge");
    site.database.sql("DELETE FROM challenges").await;
    assert_eq!(seed(&site.restart(secretive).await.unwrap()).await, today);
    assert_ne!(seed(&Site::open(secretive).await).await, today);
    let (_, early) = site.claim(&token, "2026-10-24", 1).await;
    site.set_time(TOMORROW_NOON);
    let tomorrow = seed(&site).await;
    assert!(tomorrow != today && !early.to_string().contains(&tomorrow.as_str().unwrap()[..16]));

    let hex = if site.database.url.starts_with("sqlite") {
        "lower(hex(token_sha256))"
    } else {
        "encode(token_sha256, 'hex')"
    };
    assert_eq!(
        site.database.sql(&format!("SELECT {hex} FROM players")).await,
        [crate::dealt::sha256(&token)]
    );
}

async fn older_rules_are_kept(database: Database) {
    let rules = |version, bonus| {
        script(&format!(
            "id: 'claim', version: {version}, setup: () => ({{ n: 0 }}), actions: () => [1],
             step(state) {{ state.n = 1 + {bonus}; }}, scores: (state) => (state.n ? [state.n] : null)"
        ))
    };
    let site = Site::on(database, rules(1, 0)).await;
    site.claim(&site.player("a").await, TODAY, 1).await;
    assert!(site.restart(rules(1, 5)).await.is_err());
    let site = site.restart(rules(2, 5)).await.unwrap();
    assert_eq!(site.claim(&site.player("b").await, TODAY, 1).await.1["score"], 1);
}

async fn a_database_from_a_newer_release_is_refused_untouched(database: Database) {
    let open = async || claim(Config::new(&database.url)).open().await;
    open().await.unwrap().close().await;
    database
        .sql("UPDATE _sqlx_migrations SET version = 99 WHERE version = 1; DELETE FROM secret; DELETE FROM rules")
        .await;
    if database.url.starts_with("sqlite") {
        database.sql("PRAGMA journal_mode = DELETE").await;
    }
    let file = || std::fs::read(database.folder.path().join("scores.db")).ok();
    let before = file();
    for error in [open().await.err(), Config::new(&database.url).admin().await.err()] {
        let error = error.unwrap().to_string();
        assert!(error.contains("newer release") && error.contains("99"), "{error}");
    }
    assert_eq!(file(), before);
    assert_eq!(database.sql("SELECT key FROM secret UNION SELECT game FROM rules").await, [""; 0]);
}
