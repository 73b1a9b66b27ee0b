//! Games with decks and keys, some of them faulty, against a search that deals single cards.

use sameluck::rng::cyrb128;
use sameluck::{Actions, Events, Game, GameOption, Luck, Options, Range, rules};
use sameluck_odds::{Cause, Promise, Question};
use serde::{Deserialize, Serialize};

use crate::{assert_refused, mean, toy};

const LAYOUT: Range = Range::new("layout", 0, 0..=1000);
const TURNS: u8 = 3;
/// What a draw calls alike, and what the rules go by: nothing, the rank, the suit, or the card.
const TRAITS: [fn(&u8) -> u8; 4] = [|_| 0, |card| card % 3, |card| card / 3, |&card| card];

/// A game made from a number. Some tell apart what their keys do not, and some turn the top card.
#[derive(Clone, Serialize, Deserialize)]
struct Cards {
    layout: i64,
    deck: Vec<u8>,
    held: u8,
    turn: u8,
    won: i64,
}

impl Cards {
    fn new(layout: i64) -> Self {
        Self { layout, deck: (0..6).collect(), held: 0, turn: 0, won: 0 }
    }

    fn number(&self, purpose: &str, below: u32) -> usize {
        (cyrb128(&format!("{} {purpose}", self.layout))[1] / 16 % below) as usize
    }

    fn key(&self) -> fn(&u8) -> u8 {
        TRAITS[self.number(&format!("key {}", self.turn), 4)]
    }

    fn turns_top_card(&self) -> bool {
        self.turn == TURNS - 1 && self.number("top", 5) == 0
    }

    fn play(&mut self, action: u8, card: u8) {
        let is_faulty = self.number(&format!("fault {}", self.turn), 8) == 0;
        let seen = if is_faulty { card } else { self.key()(&card) };
        self.won += self.number(&format!("{action} {seen} {} {}", self.held, self.turn), 7) as i64;
        self.held = seen;
        self.turn += 1;
    }

    /// The mean of best or random play for a seat that sees nothing, if these are the states that it may be in.
    fn search(states: &[Self], policy: &str) -> f64 {
        if states[0].turn == TURNS {
            return states.iter().map(|game| game.won as f64).sum::<f64>() / states.len() as f64;
        }
        let after = |action| {
            let each_card = |game: &Self| {
                let first = if game.turns_top_card() { game.deck.len() - 1 } else { 0 };
                Vec::from_iter((first..game.deck.len()).map(|place| {
                    let mut next = game.clone();
                    let card = next.deck.swap_remove(place);
                    next.play(action, card);
                    next
                }))
            };
            Self::search(&Vec::from_iter(states.iter().flat_map(each_card)), policy)
        };
        if policy == "best" { after(0).max(after(1)) } else { after(0).midpoint(after(1)) }
    }
}

impl Game for Cards {
    const ID: &str = "cards";
    const VERSION: u32 = 1;
    const OPTIONS: &[&dyn GameOption] = &[&LAYOUT];
    const POINTS: Option<fn(&Self) -> Vec<i64>> = Some(|game| vec![game.won]);
    const MERGE_KEY: Option<fn(&Self) -> String> = Some(|game| match game.number("merge", 5) {
        0 => format!("{} {}", game.turn, game.held),
        1 => format!("{} {:?}", game.turn, game.deck),
        _ => format!("{} {} {:?}", game.turn, game.held, game.deck),
    });
    type Action = u8;

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self::new(options.get(&LAYOUT))
    }

    fn actions(&self, legal: &mut Actions<u8>) {
        legal.extend([0, 1]);
    }

    fn step(&mut self, &action: &u8, luck: &mut Luck, _: &mut Events) {
        let key = self.key();
        let card = if self.turns_top_card() {
            self.deck.pop().unwrap()
        } else if self.turn == 1 {
            luck.deal_by(&mut self.deck, 1, key)[0]
        } else {
            luck.take_by(&mut self.deck, key)
        };
        self.play(action, card);
    }

    fn view(&self, _: usize) -> impl Serialize {
        self.turn
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.turn == TURNS).then(|| vec![self.won])
    }
}

#[test]
fn random_games_with_decks_give_the_right_figure_or_a_refusal() {
    let mut refused = 0;
    for layout in 0..60 {
        let game = Cards::new(layout);
        let policy = if layout % 2 == 0 { "best" } else { "random" };
        match Question::new(rules::<Cards>()).option("layout", layout).policy(policy).solve() {
            Ok(report) => {
                let error = report.seats[0].mean().to_f64() - Cards::search(&[game], policy);
                assert!(error.abs() < 1e-12 && report.rests_on.is_empty(), "{layout}: {report}");
            }
            Err(refusal) => {
                assert_eq!(refusal.cause, Cause::BrokenPromise, "{layout}: {refusal}");
                assert!(game.number("merge", 5) < 2, "{layout}: {refusal}");
                refused += 1;
            }
        }
    }
    assert!(refused > 0, "{refused}");
}

#[test]
fn keys_that_are_too_large_to_prove_are_tested_and_named() {
    let aces = toy!(1, |game, _, luck| {
        let hand = luck.deal_by(&mut Vec::from_iter(0..52), 5, |card| card % 13 == 0);
        game.score = Some((hand.iter().filter(|&card| card % 13 == 0).count() == 4).into());
    });
    let report = aces.solve().unwrap();
    assert_eq!(report.seats[0].mean().to_string(), "1/54145");
    assert_eq!(report.rests_on, [Promise::TakeKey, Promise::TakeOrder]);
    assert_eq!(serde_json::json!(report)["rests_on"], serde_json::json!(["takeKey", "takeOrder"]));
    for text in [report.to_string(), report.to_html()] {
        assert!(text.contains("xact if the rules keep") && text.contains("not proved"), "{text}");
    }
    assert!(report.csv_rows().contains(",rests_on_take_key,"));

    let flush = toy!(1, |game, _, luck| {
        let mut deck = Vec::from_iter(0..52);
        let hand = [(); 7].map(|()| luck.take_by(&mut deck, |card| card % 13 == 0));
        game.score = Some(hand.iter().all(|card| card / 13 == hand[0] / 13).into());
    });
    assert_refused(&flush, Cause::TooLarge, &["more than the keys", "\"score\":1", "\"score\":0"]);
}

#[test]
fn a_burnt_card_changes_no_odds() {
    let ace = toy!(1, |game, _, luck| {
        let mut deck = Vec::from_iter(0..52);
        luck.take_by(&mut deck, |_| "burnt");
        game.score = Some((luck.take_by(&mut deck, |card| card % 13) % 13 == 0).into());
    });
    assert_eq!(mean(&ace), "1/13");
}
