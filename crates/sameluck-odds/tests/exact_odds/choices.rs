use sameluck::rng::cyrb128;
use sameluck::{Actions, Bot, Events, Game, GameOption, Luck, Options, Range, Ranking, rules};
use sameluck_odds::{Cause, Policy, Question};
use serde::{Deserialize, Serialize};

use crate::{Toy, assert_refused, mean, toy};

/// Action 0 keeps the die, and action 1 rolls it once more.
fn reroll(game: &mut Toy, action: i64, luck: &mut Luck) {
    game.score = Some(if action == 0 { game.at } else { luck.int(1, 6) });
}

fn first_roll(luck: &mut Luck) -> Toy {
    Toy { at: luck.int(1, 6), ..Toy::default() }
}

#[test]
fn best_play_is_the_default_and_names_its_actions() {
    let game = toy!(first_roll, 2, reroll);
    let report = game.solve().unwrap();
    assert_eq!((report.seats[0].mean().to_string(), report.policy), ("17/4".into(), Policy::Best));
    let actions: Vec<_> =
        report.strategy.iter().map(|d| format!("{}:{}", d.view, d.action)).collect();
    assert_eq!(actions, ["1:1", "2:1", "3:1", "4:0", "5:0", "6:0"]);
    assert_eq!(mean(&game.policy("random")), "7/2");
    assert_eq!(
        mean(&toy!(first_roll, 2, reroll, const RANKING: Ranking = Ranking::Lowest;)),
        "11/4"
    );
}

#[test]
fn a_bot_branches_on_its_own_luck_and_is_refused_if_it_remembers() {
    let game = toy!(
        first_roll,
        2,
        reroll,
        fn bots() -> Vec<Bot<Self>> {
            vec![
                Bot::new("whim", |&at: &i64, _, luck, _: &mut ()| {
                    (at == 1 && luck.ratio(1, 5)).into()
                }),
                Bot::new("diary", |_: &i64, _, _, turns: &mut i64| *turns),
                Bot::new("cheat", |_: &i64, _, _, _: &mut ()| 9),
                Bot::new("fluid", |_: &i64, _, luck, _: &mut ()| (luck.next() < 0.5).into()),
            ]
        }
    );
    let played_by = |bot| game.clone().policy(bot);
    assert_eq!(mean(&played_by("whim")), "43/12");
    assert_refused(&played_by("diary"), Cause::BotRemembers, &["diary", "--simulate"]);
    assert_refused(&played_by("cheat"), Cause::RulesFailed, &["chose 9, which is not legal"]);
    assert_refused(&played_by("fluid"), Cause::Continuous, &["luck.next"]);
    assert_refused(&played_by("nobody"), Cause::BadQuestion, &["whim, diary"]);
    assert!(played_by("diary").simulate(100, "1").is_ok());
}

#[test]
fn a_face_down_card_gets_no_clairvoyant_answer() {
    let call = |game: Question| game.policy("best");
    let face_down =
        call(toy!(|luck| Toy { secret: luck.below(2), ..Toy::default() }, 2, |game, guess, _| {
            game.score = Some((guess == game.secret).into())
        }));
    assert_eq!(mean(&face_down), "1/2");
    let [low, high] = face_down.simulate(100, "1").unwrap().seats[0].interval().unwrap();
    assert!(low < 0.5 && 0.5 < high);
    let against_another = call(toy!(
        |luck| Toy { secret: luck.below(2), ..Toy::default() },
        2,
        |_, _, _| (),
        fn seats(_: &Options) -> usize {
            2
        }
    ));
    assert_refused(
        &against_another,
        Cause::Clairvoyant,
        &[r#""secret":0"#, r#""secret":1"#, "--policy"],
    );
    assert_eq!(mean(&face_down.policy("random")), "1/2");
    let drawn_when_turned =
        call(toy!(2, |game, guess, luck| game.score = Some((guess == luck.below(2)).into())));
    assert_eq!(mean(&drawn_when_turned), "1/2");
    let no_choice =
        toy!(|luck| Toy { secret: luck.below(2), ..Toy::default() }, 1, |game, _, _| {
            game.score = Some(game.secret)
        });
    assert_eq!(mean(&call(no_choice)), "1/2");
}

#[test]
fn best_play_rerolls_without_limit_but_never_stalls() {
    let patient = toy!(first_roll, 3, |game, action, luck| match action {
        0 => {}
        1 => game.at = luck.int(1, 6),
        _ => game.score = Some(game.at - 10),
    });
    assert_eq!(mean(&patient), "-4");
}

const ROOMS: u32 = 8;
const LAYOUT: Range = Range::new("layout", 0, 0..=1000);
const SEATS: Range = Range::new("seats", 1, 1..=2);

/// Rooms joined at random, with loops. The second seat loses what the first wins.
#[derive(Serialize, Deserialize)]
struct Maze {
    layout: i64,
    seats: u32,
    room: u32,
    prize: Option<i64>,
}

/// A door leads to one of two rooms, or with the last weight to a prize.
fn door(layout: i64, room: u32, action: u32) -> ([u32; 3], [u32; 2], i64) {
    let [a, b, c, d] = cyrb128(&format!("{layout} {room} {action}")).map(|word| word >> 8);
    ([a % 9, a / 9 % 9, 1], [b % ROOMS, c % ROOMS], i64::from(d % 21) - 10)
}

impl Game for Maze {
    const ID: &str = "maze";
    const VERSION: u32 = 1;
    const OPTIONS: &[&dyn GameOption] = &[&LAYOUT, &SEATS];
    type Action = u32;

    fn seats(options: &Options) -> usize {
        options.get(&SEATS) as usize
    }

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self {
            layout: options.get(&LAYOUT),
            seats: options.get(&SEATS) as u32,
            room: 0,
            prize: None,
        }
    }

    fn turn(&self) -> usize {
        (self.room % self.seats) as usize
    }

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.extend(0..3);
    }

    fn step(&mut self, &action: &u32, luck: &mut Luck, _: &mut Events) {
        let (weights, rooms, prize) = door(self.layout, self.room, action);
        match rooms.get(luck.weighted(&weights)) {
            Some(&room) => self.room = room,
            None => self.prize = Some(prize),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.prize.map(|prize| [prize, -prize][..self.seats as usize].to_vec())
    }
}

/// Value iteration in floating point, which shares nothing with the engine.
fn iterate(layout: i64, choose: impl Fn(usize, [f64; 3]) -> f64) -> f64 {
    let doors: Vec<_> = (0..ROOMS).map(|room| [0, 1, 2].map(|a| door(layout, room, a))).collect();
    let mut values = [0.0; ROOMS as usize];
    for room in (0..values.len()).cycle().take(5000) {
        let value = |(weights, rooms, prize): ([u32; 3], [u32; 2], i64)| {
            let way = |way: usize| f64::from(weights[way]) * values[rooms[way] as usize];
            (way(0) + way(1) + prize as f64) / f64::from(weights.iter().sum::<u32>())
        };
        values[room] = choose(room, doors[room].map(value));
    }
    values[0]
}

#[test]
fn tangled_loops_agree_with_value_iteration() {
    let most = |[a, b, c]: [f64; 3]| a.max(b).max(c);
    let least = |[a, b, c]: [f64; 3]| a.min(b).min(c);
    for layout in 0..40 {
        let maze = Question::new(rules::<Maze>()).option("layout", layout);
        let duel = maze.clone().option("seats", 2);
        let minimax = |room, values| if room % 2 == 0 { most(values) } else { least(values) };
        for (question, expected) in [
            (maze, iterate(layout, |_, values| most(values))),
            (duel.clone(), iterate(layout, |_, values| values.iter().sum::<f64>() / 3.0)),
            (duel.policy("best"), iterate(layout, minimax)),
        ] {
            let seats = question.solve().unwrap().seats;
            for (scores, sign) in seats.iter().zip([1.0, -1.0]) {
                assert!((scores.mean().to_f64() - sign * expected).abs() < 1e-9, "layout {layout}");
            }
        }
    }
}

/// Seat 0 wants to quit only if seat 1 would, and seat 1 only if seat 0 would not.
#[derive(Serialize, Deserialize)]
struct Standoff(usize, Option<[i64; 2]>);

impl Game for Standoff {
    const ID: &str = "standoff";
    const VERSION: u32 = 1;
    type Action = bool;

    fn seats(_: &Options) -> usize {
        2
    }

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(0, None)
    }

    fn turn(&self) -> usize {
        self.0
    }

    fn actions(&self, legal: &mut Actions<bool>) {
        legal.extend([false, true]);
    }

    fn step(&mut self, &quits: &bool, luck: &mut Luck, _: &mut Events) {
        self.1 = if quits {
            Some([[0, 2], [-1, 1]][self.0])
        } else {
            luck.ratio(1, 100).then_some([1, 0])
        };
        self.0 = 1 - self.0;
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.1.map(Vec::from)
    }
}

#[test]
fn best_replies_that_go_round_in_a_circle_are_refused() {
    let standoff = Question::new(rules::<Standoff>()).policy("best");
    assert_refused(&standoff, Cause::NoBestPlay, &["--policy"]);
}
