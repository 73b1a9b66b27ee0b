//! Reads every response of a dealt game, and looks in it for what the reveal shows later.

use sameluck::{HostedSession, Replay, Setup, rules};
use sameluck_games::crazy_eights::CrazyEights;
use sameluck_games::memory::Memory;
use sameluck_rng::{ChaCha20, Generator, Seeded};
use sameluck_server::Dealing;
use serde_json::{Value, json};

use crate::dealt::{script, sha256};
use crate::support::{Site, TODAY, TOMORROW_NOON};

/// Plays a game by `choose`, with a wrong request of each kind and a look at each route at every
/// step. Gives the positions, all that was answered before the last, and the revealed replay.
async fn play(
    site: &Site,
    game: &str,
    mut choose: impl FnMut(&Value) -> Value,
) -> (Vec<Value>, String, Value) {
    let token = site.player("a").await;
    let day = format!("/api/games/{game}/daily/{TODAY}");
    let mut positions = vec![site.join(&token, game, json!({})).await.1];
    let mut heard = String::new();
    while let Some(position) = positions.last().filter(|position| position["scores"].is_null()) {
        let step = &position["step"];
        assert_eq!(site.act(&token, game, step, json!("illegal")).await.0, 422);
        assert_eq!(site.act(&token, game, &json!(9999), json!(0)).await.0, 409);
        assert_eq!(site.join(&token, game, json!({})).await.1, *position);
        let replay = json!({"sameluck": 1, "game": game, "version": 1, "seed": "x", "actions": []});
        site.post(&format!("{day}/scores"), Some(&token), replay.to_string()).await;
        for path in ["/scores", "/standing", "/runs/1"] {
            site.get_as(&token, &format!("{day}{path}")).await;
        }
        site.get_as(&token, &format!("/api/games/{game}/daily")).await;
        heard = site.transcript();
        positions.push(site.act(&token, game, step, choose(position)).await.1);
    }
    site.set_time(TOMORROW_NOON);
    (
        positions,
        heard.replace(&token, ""),
        site.join(&token, game, json!({})).await.1["replay"].clone(),
    )
}

/// Any seed, key or digest is a long run of hex digits, and a generator's state holds the key's words.
fn leaks(heard: &str, replay: &Value) -> bool {
    let heard = heard.replace(replay["deal"]["commitment"].as_str().unwrap(), "");
    let key = sha256(replay["seed"].as_str().unwrap());
    assert_ne!(replay["deal"]["commitment"], key);
    let word = |at: usize| u32::from_str_radix(&key[at * 8..][..8], 16).unwrap().swap_bytes();
    heard.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| digits.len() >= 16)
        || (0..8).map(word).any(|word| word > 99_999 && heard.contains(&word.to_string()))
}

#[tokio::test]
async fn memory_shows_no_seed_generator_or_face_down_card() {
    for dealing in [Dealing::Shared, Dealing::PerPlayer] {
        let site = Site::open(|config| config.game(rules::<Memory>()).dealing(dealing)).await;
        // Turns every card once, and then the pairs that are left.
        let mut seen = Vec::new();
        let mut next = 0..24;
        let (positions, heard, replay) = play(&site, "memory", |position| {
            let turned = &position["events"][0];
            seen.extend(turned["pair"].as_u64().zip(turned["cell"].as_u64()));
            let actions = position["actions"].as_array().unwrap();
            let legal = seen.iter().filter(|(_, cell)| actions.contains(&json!(cell)));
            json!(next.next().unwrap_or_else(|| legal.min().unwrap().1))
        })
        .await;
        assert!(!leaks(&heard, &replay), "{heard}");

        let mut board: Vec<_> = (0..24).map(|card| card / 2).collect();
        ChaCha20::from_text(replay["seed"].as_str().unwrap()).shuffle(&mut board).unwrap();
        let record = Replay::parse(&replay.to_string()).unwrap();
        let cells: Vec<usize> = record.actions.expanded().map(|cell| cell.to().unwrap()).collect();
        for (step, position) in positions.iter().enumerate() {
            let moves = || cells[..step].chunks(2);
            let is_match =
                |cells: &&[usize]| cells.len() == 2 && board[cells[0]] == board[cells[1]];
            let matched: Vec<_> = moves().filter(is_match).flatten().collect();
            let open = moves().last().filter(|cells| !is_match(cells)).unwrap_or_default();
            let card =
                |cell| (matched.contains(&&cell) || open.contains(&cell)).then(|| board[cell]);
            let cards: Vec<_> = (0..24).map(card).collect();
            assert_eq!(position["view"], json!({"cards": cards, "open": open, "moves": step / 2}));
            let mut events = Vec::new();
            if let Some(last @ [.., cell]) = moves().last() {
                events.push(json!({"type": "turned", "cell": cell, "pair": board[*cell]}));
                let outcome = if is_match(&last) { "matched" } else { "missed" };
                events.extend((last.len() == 2).then(|| json!({"type": outcome, "cells": last})));
            }
            assert_eq!(position["events"], json!(events));
            let legal: Vec<_> =
                (0..24).filter(|cell| !matched.contains(&cell) && open != [*cell]).collect();
            assert_eq!(position["actions"], json!(legal));
        }
        assert_eq!(
            positions.last().unwrap().get("replay").is_some(),
            dealing == Dealing::PerPlayer
        );

        // The search finds each thing that it looks for.
        let session =
            HostedSession::from_replay_on(rules::<Memory>().open().unwrap(), &record).unwrap();
        let save: Value = serde_json::from_str(&session.save().unwrap()).unwrap();
        for secret in [record.seed, session.digest().unwrap(), save["generators"].to_string()] {
            assert!(leaks(&format!("{heard} {secret}"), &replay), "{secret}");
        }
    }
}

#[tokio::test]
async fn crazy_eights_shows_no_card_of_the_stock_or_of_a_bot() {
    let site = Site::open(|config| config.game(rules::<CrazyEights>())).await;
    let (positions, heard, replay) =
        play(&site, "crazy-eights", |position| position["actions"][0].clone()).await;
    assert!(!leaks(&heard, &replay), "{heard}");
    let record = Replay::parse(&replay.to_string()).unwrap();
    let host = rules::<CrazyEights>().open().unwrap();
    let mut session = HostedSession::start_on(host, Setup::of(&record)).unwrap();
    let mut actions = record.actions.expanded().peekable();
    for position in &positions {
        while session.turn().unwrap() != 0 && actions.peek().is_some() {
            session.act_json(actions.next().unwrap()).unwrap();
        }
        let state: Value = serde_json::from_str(&session.state_json().unwrap()).unwrap();
        let is_shown = |card: &Value| position.to_string().contains(&card.to_string());
        let cards = |list: &Value| list.as_array().unwrap().clone();
        assert!(cards(&state["hands"][0]).iter().all(is_shown));
        assert!(
            ![cards(&state["hands"][1]), cards(&state["stock"])].concat().iter().any(is_shown),
            "{position}"
        );
        actions.next().into_iter().for_each(|action| session.act_json(action).unwrap());
    }
    assert_eq!(site.board("crazy-eights", 50).await[0].2, session.scores().unwrap()[0]);
}

#[tokio::test]
async fn what_failing_rules_say_stays_on_the_server() {
    let site = Site::open(script(
        "id: 'blab', hidden: true, setup: () => ({ card: 'ace' }), actions: () => [1], view: () => null,
         step(state) { throw new Error(state.card); }, scores: () => null",
    ))
    .await;
    let token = site.player("a").await;
    site.join(&token, "blab", json!({})).await;
    let (_, problem) = site.act(&token, "blab", &json!(0), json!(1)).await;
    assert_eq!(problem["reason"], "rules-failed");
    assert!(!problem.to_string().contains("ace"), "{problem}");
}
