//! Best play with secrets, against a search of every history that merges nothing.

use std::collections::BTreeMap;

use sameluck::rng::cyrb128;
use sameluck::{Actions, Events, Game, GameOption, Luck, Options, Range, rules};
use sameluck_odds::Question;
use serde::{Deserialize, Serialize};

use crate::toy;

const LAYOUT: Range = Range::new("layout", 0, 0..=1000);
const STEPS: u32 = 4;

/// A game made from a number. Its secret leaks a little into the view, the events and the actions.
#[derive(Clone, Serialize, Deserialize)]
struct Riddle<const HAS_KEY: bool> {
    layout: i64,
    secret: u32,
    steps: u32,
    won: i64,
}

impl<const HAS_KEY: bool> Riddle<HAS_KEY> {
    fn number(&self, purpose: &str, below: u32) -> u32 {
        cyrb128(&format!("{} {} {} {purpose}", self.layout, self.secret, self.steps))[1] / 16
            % below
    }

    fn action_count(&self) -> u32 {
        [1, 2, 2, 2, 2, 3][self.number("actions", 6) as usize]
    }

    /// Some games show the points, which the key leaves out.
    fn shown(&self) -> (bool, i64) {
        (self.number("view", 4) == 0, if self.layout % 2 == 0 { self.won } else { 0 })
    }

    /// The weight, the next state and the event of each way that a step can go.
    fn ways(&self, action: u32) -> [(u32, Self, bool); 3] {
        [0, 1, 2].map(|way| {
            let number = |what: &str, below| self.number(&format!("{action} {way} {what}"), below);
            let next = Self {
                secret: if number("keeps", 3) > 0 { self.secret } else { number("secret", 4) },
                steps: if number("ends", 9) == 0 { STEPS } else { self.steps + 1 },
                won: self.won + i64::from(number("gain", 5)) - 2,
                ..*self
            };
            (1 + number("weight", 4), next, number("event", 4) == 0)
        })
    }
}

impl<const HAS_KEY: bool> Game for Riddle<HAS_KEY> {
    const ID: &str = "riddle";
    const VERSION: u32 = 1;
    const HIDDEN: bool = true;
    const OPTIONS: &[&dyn GameOption] = &[&LAYOUT];
    const POINTS: Option<fn(&Self) -> Vec<i64>> = Some(|game| vec![game.won]);
    const MERGE_KEY: Option<fn(&Self) -> String> =
        if HAS_KEY { Some(|game| format!("{} {}", game.secret, game.steps)) } else { None };
    type Action = u32;

    fn setup(luck: &mut Luck, options: &Options, events: &mut Events) -> Self {
        let game = Self { layout: options.get(&LAYOUT), secret: luck.below(4), steps: 0, won: 0 };
        events.emit(game.number("hint", 3) == 0);
        game
    }

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.extend(0..self.action_count());
    }

    fn step(&mut self, &action: &u32, luck: &mut Luck, events: &mut Events) {
        let ways = self.ways(action);
        let (_, next, event) = &ways[luck.weighted(&ways.each_ref().map(|way| way.0))];
        events.emit_to(0, event);
        events.emit_to(1, next.secret);
        *self = next.clone();
    }

    fn view(&self, _: usize) -> impl Serialize {
        self.shown()
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps == STEPS).then(|| vec![self.won])
    }
}

/// The sums of the score and of its square over `histories`, which have been alike until their last step.
fn search(histories: Vec<(f64, Riddle<false>, bool)>) -> [f64; 2] {
    let mut sums = [0.0; 2];
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (probability, game, event) in histories {
        match game.scores() {
            Some(_) => {
                sums = [1, 2].map(|power| {
                    sums[power - 1] + probability * (game.won as f64).powi(power as i32)
                })
            }
            None => alike
                .entry((game.action_count(), game.shown(), event))
                .or_default()
                .push((probability, game)),
        }
    }
    for ((actions, ..), games) in alike {
        let after = |action| {
            search(Vec::from_iter(games.iter().flat_map(|(probability, game)| {
                let total = f64::from(game.ways(action).iter().map(|way| way.0).sum::<u32>());
                game.ways(action).map(|(weight, next, event)| {
                    (probability * f64::from(weight) / total, next, event)
                })
            })))
        };
        let best = (0..actions)
            .map(after)
            .reduce(|best, next| if next[0] > best[0] + 1e-13 { next } else { best });
        sums = [0, 1].map(|index| sums[index] + best.unwrap()[index]);
    }
    sums
}

#[test]
fn random_games_with_secrets_agree_with_brute_force() {
    for layout in 0..24 {
        let starts = (0..4).map(|secret| Riddle { layout, secret, steps: 0, won: 0 });
        let [mean, square] =
            search(starts.map(|game| (0.25, game.clone(), game.number("hint", 3) == 0)).collect());
        let plain = Question::new(rules::<Riddle<false>>());
        let keyed = Question::new(rules::<Riddle<true>>());
        for question in [plain, keyed.clone(), keyed.in_floats()] {
            let report = question.option("layout", layout).without_strategy().solve().unwrap();
            let scores = &report.seats[0];
            let listed: f64 =
                scores.iter().map(|(score, share)| (score * score) as f64 * share.to_f64()).sum();
            assert!((scores.mean().to_f64() - mean).abs() < 1e-12, "layout {layout}: {report}");
            assert!(
                (scores.variance().to_f64() + mean * mean - square).abs() < 1e-11,
                "layout {layout}"
            );
            assert!((listed - square).abs() < 1e-11, "layout {layout}");
        }
    }
}

#[test]
fn a_seat_remembers_what_it_is_no_longer_shown() {
    let game = toy!(
        |luck| {
            let secret = luck.below(2);
            Toy { at: 1 + secret, secret, score: None }
        },
        2,
        |game, call, _| match game.at {
            0 => game.score = Some((call == game.secret).into()),
            _ => game.at = 0,
        }
    );
    let report = game.solve().unwrap();
    assert_eq!(report.seats[0].mean().to_string(), "1");
    let csv = report.strategy_csv();
    let calls = report.strategy.iter().filter(|it| it.view.as_str() == "0");
    let mut calls =
        Vec::from_iter(calls.map(|it| format!("saw {}, calls {}", it.history[0].view, it.action)));
    calls.sort();
    assert_eq!(calls, ["saw 1, calls 0", "saw 2, calls 1"]);
    assert!(csv.starts_with("seat,view,action,history\n") && csv.ends_with("0,2,0,[]\n"), "{csv}");
    let refusal = game.policy("best").simulate(100, "1").unwrap_err();
    assert!(refusal.message.contains("Leave out --simulate"), "{refusal}");
}
