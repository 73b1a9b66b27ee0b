//! Guess, Snake and Memory, against figures that were computed elsewhere.

use sameluck::{Game, Reason, Replay, Session, Setup, rules, verify};
use sameluck_games::guess::Guess;
use sameluck_games::memory::Memory;
use sameluck_games::snake::{Button, Snake};
use serde_json::{Value, json};

fn state<G: Game>(session: &Session<G>) -> Value {
    serde_json::to_value(session.state()).unwrap()
}

fn bot_score<G: Game>(seed: u32, bot: &str) -> i64 {
    let mut session = Session::<G>::new(&seed.to_string()).unwrap();
    while session.scores().is_none() {
        let action = session.bot_action(bot).unwrap();
        session.act(action).unwrap();
    }
    session.scores().unwrap()[0]
}

#[test]
fn guess_hides_the_known_numbers() {
    for (seed, secret) in [("4711", 37), ("4712", 17), ("4713", 88)] {
        let mut session = Session::<Guess>::start(Setup::new(seed).listen()).unwrap();
        for guess in [secret + 1, secret - 1, secret] {
            assert_eq!(session.scores(), None);
            session.act(guess).unwrap();
        }
        let events = json!(session.take_events());
        assert_eq!(
            [0, 1, 2].map(|step| &events[step]["event"]["answer"]),
            ["too-high", "too-low", "right"]
        );
        assert_eq!(session.scores(), Some(&[3][..]));
    }
}

#[test]
fn memory_deals_the_known_boards() {
    let vectors: Value =
        serde_json::from_str(include_str!("../../../../testdata/vectors/memory.json")).unwrap();
    for case in vectors["cases"].as_array().unwrap() {
        let setup = Setup::new(case["seed"].as_str().unwrap()).option("dealer", &case["dealer"]);
        assert_eq!(state(&Session::<Memory>::start(setup).unwrap())["board"], case["board"]);
    }
}

#[test]
fn a_mismatched_pair_turns_back_as_the_next_action_begins() {
    // The board of seed 42 begins 11, 8, 9, 7, 11.
    let mut session = Session::<Memory>::new("42").unwrap();
    let first_cards = |session: &Session<Memory>| {
        json!(session.view(0).unwrap().to::<Value>().unwrap()["cards"].as_array().unwrap()[..5])
    };
    session.act(0).unwrap();
    assert_eq!(session.act(0).unwrap_err().reason, Reason::IllegalAction);
    session.act(1).unwrap();
    assert_eq!(first_cards(&session), json!([11, 8, null, null, null]));
    session.act(0).unwrap();
    assert_eq!(first_cards(&session), json!([11, null, null, null, null]));
    session.act(4).unwrap();
    assert_eq!(first_cards(&session), json!([11, null, null, null, 11]));
    assert_eq!(session.act(4).unwrap_err().reason, Reason::IllegalAction);
    assert_eq!(session.act(24).unwrap_err().reason, Reason::IllegalAction);
    assert_eq!(state(&session)["moves"], 2);
}

#[test]
fn snake_ends_the_known_games_with_their_scores() {
    let outcomes = include_str!("../../../../testdata/snake.jsonl").lines().map(|line| {
        verify(&*rules::<Snake>(), &Replay::parse(line).unwrap()).unwrap().scores.unwrap()[0]
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), [3, 15, 26]);
}

#[test]
fn a_reversal_counts_as_none() {
    let mut session = Session::<Snake>::new("2026-10-23").unwrap();
    session.act(Button::Left).unwrap();
    assert_eq!(state(&session)["body"], json!([209, 210, 211]));
}

/// The snake follows a cycle through every cell.
#[test]
fn a_full_board_ends_the_game() {
    let mut session = Session::<Snake>::new("full").unwrap();
    let mut x = 10;
    let mut y = 10;
    while session.scores().is_none() {
        let (button, dx, dy) = match (x, y) {
            (0, 0) => (Button::Right, 1, 0),
            (0, _) => (Button::Up, 0, -1),
            (19, _) if y % 2 == 0 => (Button::Down, 0, 1),
            (1, ..19) if y % 2 == 1 => (Button::Down, 0, 1),
            _ if y % 2 == 0 => (Button::Right, 1, 0),
            _ => (Button::Left, -1, 0),
        };
        session.act(button).unwrap();
        (x, y) = (x + dx, y + dy);
    }
    assert_eq!((session.scores(), &state(&session)["crashed"]), (Some(&[397][..]), &json!(false)));
}

#[test]
fn the_tail_moves_away_before_the_collision_test() {
    for (body, crashes) in [(json!([0, 1, 21, 20]), false), (json!([2, 1, 0, 20]), true)] {
        let mut save: Value =
            serde_json::from_str(&Session::<Snake>::new("4711").unwrap().save().unwrap()).unwrap();
        save["state"] =
            json!({"body": body, "heading": "left", "fruit": 399, "eaten": 1, "crashed": false});
        let mut session = Session::<Snake>::restore(&save.to_string()).unwrap();
        session.act(Button::Up).unwrap();
        assert_eq!(session.scores().is_some(), crashes);
    }
}

#[test]
fn the_bots_play_as_well_as_they_should() {
    for seed in 0..20 {
        // Seven halvings cover 100 numbers, and perfect recall turns no card more than twice.
        assert!(bot_score::<Guess>(seed, "bisect") <= 7);
        assert!((12..=23).contains(&bot_score::<Memory>(seed, "recall")));
        assert!(bot_score::<Snake>(seed, "greedy") > bot_score::<Snake>(seed, "random"));
    }
}
