//! What exact odds do not show of the casino and card games: their events, layouts and bots.

use sameluck::host::Chance;
use sameluck::{Events, Game, Json, Options, Session, Setup, rules};
use sameluck_games::{blackjack::Blackjack, crazy_eights::CrazyEights, roulette::Roulette};
use serde_json::{Value, json};

fn play<G: Game>(setup: Setup, bot_of_seat: impl Fn(usize) -> &'static str) -> Session<G> {
    let mut session = Session::<G>::start(setup).unwrap();
    while session.scores().is_none() {
        let action = session.bot_action_json(bot_of_seat(session.turn().unwrap())).unwrap();
        session.act_json(&action).unwrap();
    }
    session
}

#[test]
fn roulette_offers_every_spot_of_the_layout() {
    let spots = |wheel: &str, bet: &str| {
        let setup = Setup::new("1").option("wheel", wheel).option("bet", bet);
        Session::<Roulette>::start(setup).unwrap().actions().unwrap()
    };
    let bets = ["straight", "split", "street", "corner", "top-line", "six-line", "dozen", "column"];
    assert_eq!(bets.map(|bet| spots("european", bet).len()), [37, 60, 14, 22, 1, 11, 3, 3]);
    assert_eq!(bets.map(|bet| spots("american", bet).len()), [38, 62, 15, 22, 1, 11, 3, 3]);
    assert_eq!(spots("american", "top-line"), ["0-00-1-2-3"]);
    assert_eq!(spots("european", "corner")[..3], ["1-2-4-5", "2-3-5-6", "4-5-7-8"]);
    assert!(!spots("european", "split").contains(&"3-4".to_owned()));
}

fn best_total(cards: &[i64]) -> i64 {
    let sum: i64 = cards.iter().sum();
    if cards.contains(&1) && sum <= 11 { sum + 10 } else { sum }
}

/// A page has only the events to draw the table from, so they must account for the score.
#[test]
fn blackjack_pays_what_the_cards_in_its_events_are_worth() {
    let mut most_hands = 0;
    for seed in 0..5000 {
        let setup = Setup::new(&seed.to_string()).option("hands", 4).listen();
        let mut session =
            play::<Blackjack>(setup, |_| if seed % 2 == 0 { "basic" } else { "random" });
        let mut dealer = vec![];
        let mut hands = vec![vec![]];
        let mut bets = vec![];
        for event in session.take_events() {
            let event = event.event.to::<Value>().unwrap();
            let current = bets.len();
            match (event["type"].as_str().unwrap(), event["value"].as_i64()) {
                ("card", Some(value)) if event["to"] == "dealer" => dealer.push(value),
                ("card", Some(value)) => hands[current].push(value),
                ("split", _) => {
                    let moved = hands[current].split_off(1);
                    assert_eq!(moved, hands[current]);
                    hands.insert(current + 1, moved);
                }
                ("finished", _) => bets.push(event["bet"].as_i64().unwrap()),
                _ => {}
            }
        }
        let is_natural = |cards: &[i64]| cards.len() == 2 && best_total(cards) == 21;
        let won = |(hand, bet): (&Vec<i64>, i64)| match (best_total(hand), best_total(&dealer)) {
            (22.., _) => -bet,
            (_, 22..) => bet,
            (own, dealer) => bet * (own - dealer).signum(),
        };
        let net = match (hands.len() == 1 && is_natural(&hands[0]), is_natural(&dealer)) {
            (true, true) => 0,
            (true, false) => 3,
            (false, true) => -2,
            (false, false) => hands.iter().zip(bets).map(won).sum(),
        };
        assert_eq!(session.scores().unwrap(), [net], "seed {seed}: {hands:?} against {dealer:?}");
        most_hands = most_hands.max(hands.len());
    }
    assert_eq!(most_hands, 4);
}

#[test]
fn thrifty_beats_random_at_crazy_eights() {
    let wins = (0..600).filter(|&seed| {
        let own_seat = seed % 2;
        let bot = |seat| if seat == own_seat { "thrifty" } else { "random" };
        let session = play::<CrazyEights>(Setup::new(&seed.to_string()), bot);
        let scores = session.scores().unwrap();
        scores[own_seat] > scores[1 - own_seat]
    });
    // Equal players would pass this once in a thousand runs: it is 3.1 deviations above half.
    let wins = wins.count();
    assert!(wins > 338, "{wins} of 600");
}

#[test]
fn a_redeal_keeps_the_deck_whole_and_the_view_unchanged() {
    let mut host = rules::<CrazyEights>().open().unwrap();
    let mut chance = Chance::for_bot("deal", 0);
    host.setup(&Options::default().with("seats", 4), &mut chance, &mut Events::default()).unwrap();
    while host.scores().unwrap().is_none() {
        let state = host.state().unwrap();
        let view = host.view(2).unwrap();
        assert!(host.redeal(2, &mut chance).unwrap());
        assert_eq!(host.view(2).unwrap(), view);
        let redealt = host.state().unwrap();
        assert_ne!(redealt, state);
        for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split(' ') {
            let count = |suit| redealt.matches(&format!("\"{rank}{suit}\"")).count();
            assert_eq!(["C", "D", "H", "S"].map(count), [1; 4], "{redealt}");
        }
        let action = host.bot("random", &mut chance).unwrap();
        host.step(&action, &mut chance, &mut Events::default()).unwrap();
    }
}

#[test]
fn crazy_eights_follows_suit_or_rank_and_pays_the_seat_that_goes_out() {
    let mut host = rules::<CrazyEights>().open().unwrap();
    let mut deal = |hand: Value, stock: Value| {
        let hands = json!([hand, ["AC", "8D", "KS"]]);
        let state = json!({"hands": hands, "stock": stock, "pile": ["5H"], "suit": "H", "turn": 0, "passes": 0});
        host.load(&state.to_string()).unwrap();
        (json!(host.actions().unwrap()), host.scores().unwrap())
    };
    let card = |card: &str, suit: &str| json!({"type": "play", "card": card, "suit": suit});
    assert_eq!(
        deal(json!(["5C", "6C", "10H"]), json!(["2S"])).0,
        json!([card("5C", "C"), card("10H", "H")])
    );
    assert_eq!(
        deal(json!(["8C"]), json!([])).0,
        json!(["C", "D", "H", "S"].map(|suit| card("8C", suit)))
    );
    assert_eq!(deal(json!(["6C"]), json!(["2S"])).0, json!([{"type": "draw"}]));
    assert_eq!(deal(json!(["6C"]), json!([])), (json!([{"type": "pass"}]), None));
    assert_eq!(deal(json!([]), json!([])).1, Some(vec![61, -61]));
    for name in ["", "é", "1H", "5HH"] {
        assert!(!host.allows(&Json::of(&card(name, "H")).unwrap()).unwrap());
    }
}
