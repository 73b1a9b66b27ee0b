//! Tiebreaks, the rows around a player and those of friends, and opponents.

use std::collections::BTreeMap;

use sameluck::{Actions, Events, Game, Luck, Options, rules};
use sameluck_rng::{Generator, Seeded, Sfc32};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::dealt::script;
use crate::periods::{path_of, pick};
use crate::queue::{replay, scores_of};
use crate::support::{Database, Site, TOMORROW_NOON};

crate::on_both_databases!(every_view_of_a_board_with_tiebreaks_follows_a_plain_model);

/// The one action is the score and the tiebreak.
#[derive(Serialize, Deserialize)]
struct Timed(Option<(i64, i64)>);

impl Game for Timed {
    const ID: &str = "timed";
    const VERSION: u32 = 1;
    const TIEBREAK: Option<fn(&Self) -> i64> = Some(|game| game.0.map_or(0, |end| end.1));
    type Action = (i64, i64);

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(None)
    }
    fn actions(&self, legal: &mut Actions<(i64, i64)>) {
        legal.push((0, 0));
    }
    fn allows(&self, _: &(i64, i64)) -> bool {
        true
    }
    fn step(&mut self, &end: &(i64, i64), _: &mut Luck, _: &mut Events) {
        self.0 = Some(end);
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.0.map(|end| vec![end.0])
    }
}

async fn every_view_of_a_board_with_tiebreaks_follows_a_plain_model(database: Database) {
    const MOST: i64 = (1 << 53) - 1;
    let site = Site::on(database, |config| config.game(rules::<Timed>())).await;
    let path = scores_of("timed");
    let mut luck = Sfc32::from_text("ties");
    let mut tokens = Vec::new();
    let mut runs = Vec::new();
    for player in 1..=20 {
        tokens.push(site.player(&format!("p{player}")).await);
    }
    for _ in 0..50 {
        let [player, score, tie] =
            [(1, 19), (0, 2), (0, 7)].map(|(low, high)| luck.int(low, high).unwrap());
        let tiebreak = [-MOST, -1, 0, 63, 64, 4096, 4096, MOST][tie as usize];
        if site
            .post(
                &path,
                Some(&tokens[player as usize - 1]),
                replay("timed", json!([[score, tiebreak]])),
            )
            .await
            .0
            == 201
        {
            runs.push((-score, tiebreak, runs.len(), player));
        }
    }
    let admin = site.admin().await;
    let top = site.get(&path).await.1["scores"][0]["run"].as_i64().unwrap();
    admin.remove_run(top).await.unwrap();
    admin.restore_run(top).await.unwrap();

    runs.sort();
    let mut bests = Vec::from_iter(
        runs.iter().rev().map(|run| (run.3, *run)).collect::<BTreeMap<_, _>>().into_values(),
    );
    bests.sort();
    let rank = |run: &(i64, i64, usize, i64)| {
        1 + bests.iter().filter(|other| (other.0, other.1) < (run.0, run.1)).count()
    };
    let expected = Vec::from_iter(
        bests.iter().map(|run| json!([rank(run), -run.0, run.1, run.3, "2026-10-23T12:00:00Z"])),
    );
    let rows_in =
        |page: &Value| {
            Vec::from_iter(page["scores"].as_array().unwrap().iter().map(|row| {
                json!(["rank", "score", "tiebreak", "player", "at"].map(|key| &row[key]))
            }))
        };
    let mut paged = Vec::new();
    let mut query = Some(String::new());
    while let Some(after) = query {
        let (_, page) = site.get(&format!("{path}?limit=3{after}")).await;
        paged.extend(rows_in(&page));
        query = page["next"].as_str().map(|next| format!("&after={next}"));
    }
    assert_eq!(paged, expected);
    for (index, best) in bests.iter().enumerate() {
        for limit in [1, 4, 5, 50] {
            let (_, page) = site
                .get_as(&tokens[best.3 as usize - 1], &format!("{path}?around=me&limit={limit}"))
                .await;
            let start =
                index.saturating_sub((limit - 1) / 2).min(bests.len().saturating_sub(limit));
            assert_eq!(
                rows_in(&page),
                expected[start..bests.len().min(start + limit)],
                "{index} {limit}"
            );
        }
    }
    let friends = format!("{path}?players={},20,{},999", bests[9].3, bests[2].3);
    assert_eq!(rows_in(&site.get(&friends).await.1), [expected[2].clone(), expected[9].clone()]);
    for (query, status) in [
        ("around=me", 404),
        ("around=you", 400),
        ("players=1,x", 400),
        ("players=1&around=me", 400),
        ("players=", 200),
    ] {
        assert_eq!(site.get_as(&tokens[19], &format!("{path}?{query}")).await.0, status, "{query}");
    }
}

#[tokio::test]
async fn an_open_challenge_keeps_its_ranking_when_the_game_gains_a_tiebreak() {
    let site = Site::open(pick(1, "")).await;
    let a = site.player("a").await;
    let b = site.player("b").await;
    site.pick(&a, &site.challenge("daily").await, 1.5).await;
    let site = site.restart(pick(1, "tiebreak: (state) => state.n * 4")).await.unwrap();
    assert_eq!(site.pick(&b, &site.challenge("daily").await, 1.75).await.1["rank"], 1);

    site.set_time(TOMORROW_NOON);
    let next = site.challenge("daily").await;
    site.pick(&a, &next, 1.5).await;
    assert_eq!(site.pick(&b, &next, 1.75).await.1["rank"], 2);
    assert_eq!(site.get_as(&b, &path_of(&next, "standing")).await.1["tiebreak"], 7);
    assert!(site.pick(&b, &next, 1.1).await.1["detail"].as_str().unwrap().contains("whole number"));
    let refusal = site.restart(pick(1, "tiebreak: (state) => state.n * 8")).await.err().unwrap();
    assert!(refusal.to_string().contains("another tiebreak"), "{refusal}");
}

#[tokio::test]
async fn the_other_seats_must_play_as_the_bot_does() {
    // Whoever takes the last of 8 wins. The second seat wins by leaving a multiple of 4.
    let nim = "id: 'nim', seats: 2, setup: () => ({ left: 8, turn: 0 }), turn: (state) => state.turn,
        actions: (state) => [1, 2, 3].filter((n) => n <= state.left), step(state, n) { state.left -= n; state.turn = 1 - state.turn; },
        scores: (state) => (state.left ? null : [state.turn, 1 - state.turn]), bots: { perfect: (view) => view.left % 4 || 1 }, opponents: 'perfect'";
    let site = Site::open(script(nim)).await;
    let token = site.player("a").await;
    let path = scores_of("nim");
    let (status, problem) =
        site.post(&path, Some(&token), replay("nim", json!([1, 3, 1, 1, 2]))).await;
    assert_eq!(
        (status, &problem["reason"], &problem["step"]),
        (422, &json!("illegal-action"), &json!(3))
    );
    assert_eq!(
        site.post(&path, Some(&token), replay("nim", json!([1, 3, 2, 2, 1]))).await.1["reason"],
        "after-end"
    );
    assert_eq!(
        site.post(&path, Some(&token), replay("nim", json!([1, 3, 2, 2]))).await.1["score"],
        0
    );
}
