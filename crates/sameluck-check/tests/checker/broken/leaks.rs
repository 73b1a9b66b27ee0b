//! `leak`. The games are one card game, with a different mistake for each value of `MISTAKE`.

use sameluck::GeneratorSpec;
use serde_json::json;

use super::prelude::*;

const NONE: u8 = 0;
const SHOWS_OTHER_HAND: u8 = 1;
const LISTS_BY_SECRET: u8 = 2;
const IDLE_REDEAL: u8 = 3;
const FORGETS_TRUMP: u8 = 4;
const ANNOUNCES_CARD: u8 = 5;
const REDEAL_PANICS: u8 = 6;

#[derive(Default, Serialize, Deserialize)]
struct Cards<const MISTAKE: u8> {
    steps: u32,
    hands: [u32; 2],
    trump: u32,
}

impl<const MISTAKE: u8> Game for Cards<MISTAKE> {
    usual!();
    const HIDDEN: bool = true;

    fn seats(_: &Options) -> usize {
        2
    }

    fn turn(&self) -> usize {
        self.steps as usize % 2
    }

    fn setup(luck: &mut Luck, _: &Options, events: &mut Events) -> Self {
        let hands = [luck.below(52), luck.below(52)];
        for (seat, card) in hands.into_iter().enumerate() {
            match MISTAKE {
                ANNOUNCES_CARD => events.emit(json!({"type": "dealt", "card": card})),
                _ => events.emit_to(seat, json!({"type": "dealt", "card": card})),
            }
        }
        Self { steps: 0, hands, trump: luck.below(4) }
    }

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.push(0);
        if MISTAKE != LISTS_BY_SECRET || self.steps < 2 || self.hands[1 - self.turn()] < 26 {
            legal.push(1);
        }
    }

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps >= 6).then(|| self.hands.map(i64::from).to_vec())
    }

    fn view(&self, seat: usize) -> impl Serialize {
        let is_open =
            self.steps >= 6 || (MISTAKE == SHOWS_OTHER_HAND && seat == 1 && self.steps == 3);
        json!({
            "steps": self.steps,
            "hand": self.hands[seat],
            "other": is_open.then_some(self.hands[1 - seat]),
            "trump": (MISTAKE == FORGETS_TRUMP).then_some(self.trump),
        })
    }

    fn redeal(&mut self, seat: usize, luck: &mut Luck) {
        if MISTAKE != IDLE_REDEAL {
            let cards = if MISTAKE == REDEAL_PANICS && self.steps == 2 { 0 } else { 52 };
            self.hands[1 - seat] = luck.below(cards);
        }
        if MISTAKE != IDLE_REDEAL && MISTAKE != FORGETS_TRUMP {
            self.trump = luck.below(4);
        }
    }
}

fn assert_cards_caught<const MISTAKE: u8>(place: Place) {
    assert_caught(checker::<Cards<MISTAKE>>(), checker::<Cards<NONE>>(), place);
}

#[test]
fn a_view_of_the_other_hand() {
    let path = Some("view(1).other");
    let says = "after a redeal for seat 1";
    assert_cards_caught::<SHOWS_OTHER_HAND>(Place { check: "leak", step: Some(2), path, says });
}

#[test]
fn actions_that_depend_on_a_secret() {
    let path = Some("actions[1]");
    let says = "after a redeal for seat 0";
    assert_cards_caught::<LISTS_BY_SECRET>(Place { check: "leak", step: Some(1), path, says });
}

#[test]
fn a_redeal_that_does_nothing() {
    let says = "`redeal` changed nothing";
    assert_cards_caught::<IDLE_REDEAL>(Place { check: "leak", step: None, path: None, says });
}

#[test]
fn a_redeal_that_draws_badly() {
    let says = "redeal failed: luck.below";
    assert_cards_caught::<REDEAL_PANICS>(Place { check: "rules", step: Some(1), path: None, says });
}

#[test]
fn secrets_that_redeal_cannot_find_are_listed_as_public() {
    fn public<const MISTAKE: u8>() -> Vec<String> {
        let report = checker::<Cards<MISTAKE>>().run().unwrap();
        assert_passes(&report);
        report.treated_as_public
    }
    assert_eq!(public::<NONE>(), ["private event(dealt).card", "view.hand", "view.other"]);
    assert!(public::<FORGETS_TRUMP>().contains(&"view.trump".to_owned()));
    assert!(public::<ANNOUNCES_CARD>().contains(&"event(dealt).card".to_owned()));
}

#[derive(Default, Serialize, Deserialize)]
struct Unguarded {
    steps: u32,
}

impl Game for Unguarded {
    usual!(actions, step, scores);
    const HIDDEN: bool = true;

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { steps: luck.below(6) }
    }
}

#[test]
fn hidden_with_no_view_and_no_redeal() {
    let place =
        Place { check: "leak", step: None, path: None, says: "neither a `view` nor a `redeal`" };
    assert_caught(checker::<Unguarded>(), checker::<Cards<NONE>>(), place);
}

/// Arduino's generator gives out its own state, where a draw is wide enough to hold it.
#[derive(Default, Serialize, Deserialize)]
struct Ticket<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for Ticket<BROKEN> {
    usual!(setup, actions, scores);

    fn generator(_: &Options) -> GeneratorSpec {
        if BROKEN { GeneratorSpec::arduino() } else { GeneratorSpec::sfc32() }
    }

    fn step(&mut self, _: &u32, luck: &mut Luck, events: &mut Events) {
        self.steps += 1;
        if self.steps == 2 {
            events.emit(json!({"ticket": luck.below(i32::MAX)}));
        }
    }
}

caught!(an_event_with_the_generators_state: Ticket, "leak", Some(1), Some("event.ticket"), "the state of the main generator");

/// It shows one number, which is where the seed 123456789 starts mulberry32.
#[derive(Default, Serialize, Deserialize)]
struct Coincidence {
    steps: u32,
}

impl Game for Coincidence {
    usual!(setup, actions, step, scores);

    fn generator(_: &Options) -> GeneratorSpec {
        GeneratorSpec::mulberry32()
    }

    fn view(&self, _: usize) -> impl Serialize {
        123_456_789
    }
}

#[test]
fn a_number_that_matches_under_one_seed_is_no_leak() {
    let replay = sameluck::Replay::new("fixture", 1, "123456789");
    assert_passes(&checker::<Coincidence>().replay(&replay).unwrap());
}

/// Rules never get the seed, so it can only come in from beside them.
#[derive(Default, Serialize, Deserialize)]
struct Titled<const BROKEN: bool> {
    steps: u32,
}

const SEED: &str = "5f0c2ab19e7d4c03b6a8f1e2d3c4b5a6";

impl<const BROKEN: bool> Game for Titled<BROKEN> {
    usual!(setup, actions, step, scores);

    fn view(&self, _: usize) -> impl Serialize {
        json!({"title": format!("Game {}", if BROKEN { SEED } else { "of the day" })})
    }
}

#[test]
fn a_view_with_the_seed() {
    let replay = sameluck::Replay::new("fixture", 1, SEED);
    let finding = checker::<Titled<true>>().replay(&replay).unwrap().findings.remove(0);
    assert_eq!((finding.check.name(), finding.path.as_deref()), ("leak", Some("view(0).title")));
    assert!(finding.message.ends_with("holds the seed"), "{finding}");
    assert_passes(&checker::<Titled<false>>().replay(&replay).unwrap());
}

/// Its one secret is a coin, and it ends after one step.
#[derive(Default, Serialize, Deserialize)]
struct Coin {
    steps: u32,
    is_heads: bool,
}

impl Game for Coin {
    usual!(actions, step);
    const HIDDEN: bool = true;

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { steps: 0, is_heads: luck.ratio(1, 2) }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps == 1).then(|| vec![0])
    }

    fn view(&self, _: usize) -> impl Serialize {}

    fn redeal(&mut self, _: usize, luck: &mut Luck) {
        self.is_heads = luck.ratio(1, 2);
    }
}

#[test]
fn a_redeal_that_comes_up_the_same_is_not_idle() {
    for seed in 0..10 {
        assert_passes(&checker::<Coin>().games(1).seed(&seed.to_string()).run().unwrap());
    }
}
