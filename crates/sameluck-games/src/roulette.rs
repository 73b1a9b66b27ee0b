//! Roulette: options choose the wheel and the kind of bet, and the one action places a credit.

use sameluck::{Actions, Choice, Events, Game, GameOption, Luck, Options, Snapshots};
use serde::{Deserialize, Serialize};

/// The pocket 00, which only the American wheel has.
const DOUBLE_ZERO: u8 = 37;

const RED: [u8; 18] = [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wheel {
    European,
    American,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Bet {
    Straight,
    Split,
    Street,
    Corner,
    /// The zeros with 1, 2 and 3: the American five-number bet, or the European first four.
    TopLine,
    SixLine,
    Dozen,
    Column,
    Red,
    Black,
    Odd,
    Even,
    Low,
    High,
}

const WHEEL: Choice<Wheel> =
    Choice::new("wheel", Wheel::European, &[Wheel::European, Wheel::American]);

const BET: Choice<Bet> = {
    use Bet::*;
    let all = &[
        Straight, Split, Street, Corner, TopLine, SixLine, Dozen, Column, Red, Black, Odd, Even,
        Low, High,
    ];
    Choice::new("bet", Red, all)
};

/// The state of one spin.
#[derive(Debug, Serialize, Deserialize)]
pub struct Roulette {
    wheel: Wheel,
    bet: Bet,
    spin: Option<Spin>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Spin {
    spot: String,
    pocket: String,
    net: i64,
}

/// A place for the chip. Its name is the action.
struct Spot {
    name: String,
    pockets: Vec<u8>,
}

/// With the table's layout and odds, so that a page needs no copy of them.
#[derive(Serialize)]
struct View<'a> {
    wheel: Wheel,
    bet: Bet,
    pays: i64,
    spots: Vec<(String, Vec<String>)>,
    spin: &'a Option<Spin>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event<'a> {
    Spun { pocket: &'a str, color: &'a str },
    Settled { net: i64 },
}

fn label(pocket: u8) -> String {
    if pocket == DOUBLE_ZERO { "00".to_owned() } else { pocket.to_string() }
}

fn labels(pockets: &[u8]) -> Vec<String> {
    pockets.iter().copied().map(label).collect()
}

fn color(pocket: u8) -> &'static str {
    match pocket {
        0 | DOUBLE_ZERO => "green",
        _ if RED.contains(&pocket) => "red",
        _ => "black",
    }
}

impl Spot {
    /// A bet on the numbers themselves, named like `17-20`.
    fn inside(pockets: &[u8]) -> Self {
        Self { name: labels(pockets).join("-"), pockets: pockets.to_vec() }
    }

    fn outside(name: &str, covers: &dyn Fn(u8) -> bool) -> Self {
        Self { name: name.to_owned(), pockets: (1..=36).filter(|&n| covers(n)).collect() }
    }
}

impl Roulette {
    /// The credits won for the one that is bet.
    fn pays(&self) -> i64 {
        match self.bet {
            Bet::Straight => 35,
            Bet::Split => 17,
            Bet::Street => 11,
            Bet::TopLine if self.wheel == Wheel::American => 6,
            Bet::Corner | Bet::TopLine => 8,
            Bet::SixLine => 5,
            Bet::Dozen | Bet::Column => 2,
            Bet::Red | Bet::Black | Bet::Odd | Bet::Even | Bet::Low | Bet::High => 1,
        }
    }

    fn spots(&self) -> Vec<Spot> {
        let thirds = |third_of: fn(u8) -> u8| {
            let spot = |(third, name)| Spot::outside(name, &|n| third_of(n - 1) == third);
            (0..).zip(["first", "second", "third"]).map(spot).collect()
        };
        let half = |name, covers: fn(u8) -> bool| vec![Spot::outside(name, &covers)];
        match self.bet {
            Bet::Straight => self.blocks(&[(1, 1)]),
            Bet::Split => self.blocks(&[(1, 2), (2, 1)]),
            Bet::Street => self.blocks(&[(1, 3)]),
            Bet::Corner => self.blocks(&[(2, 2)]),
            Bet::TopLine => self.blocks(&[]),
            Bet::SixLine => self.blocks(&[(2, 3)]),
            Bet::Dozen => thirds(|index| index / 12),
            Bet::Column => thirds(|index| index % 3),
            Bet::Red => half("red", |n| RED.contains(&n)),
            Bet::Black => half("black", |n| !RED.contains(&n)),
            Bet::Odd => half("odd", |n| n % 2 == 1),
            Bet::Even => half("even", |n| n % 2 == 0),
            Bet::Low => half("low", |n| n <= 18),
            Bet::High => half("high", |n| n > 18),
        }
    }

    /// The spots with a zero, then every block of these heights and widths on 12 rows of 3.
    fn blocks(&self, sizes: &[(u8, u8)]) -> Vec<Spot> {
        let mut spots: Vec<_> = self.zero_spots().iter().map(|spot| Spot::inside(spot)).collect();
        for first in 0..36 {
            for &(height, width) in sizes {
                if first / 3 + height <= 12 && first % 3 + width <= 3 {
                    let pocket = |cell| first + 1 + cell / width * 3 + cell % width;
                    spots.push(Spot::inside(&(0..height * width).map(pocket).collect::<Vec<_>>()));
                }
            }
        }
        spots
    }

    fn zero_spots(&self) -> &'static [&'static [u8]] {
        const OO: u8 = DOUBLE_ZERO;
        match (self.bet, self.wheel) {
            (Bet::Straight, Wheel::European) => &[&[0]],
            (Bet::Straight, Wheel::American) => &[&[0], &[OO]],
            (Bet::Split, Wheel::European) => &[&[0, 1], &[0, 2], &[0, 3]],
            (Bet::Split, Wheel::American) => &[&[0, OO], &[0, 1], &[0, 2], &[OO, 2], &[OO, 3]],
            (Bet::Street, Wheel::European) => &[&[0, 1, 2], &[0, 2, 3]],
            (Bet::Street, Wheel::American) => &[&[0, 1, 2], &[0, OO, 2], &[OO, 2, 3]],
            (Bet::TopLine, Wheel::European) => &[&[0, 1, 2, 3]],
            (Bet::TopLine, Wheel::American) => &[&[0, OO, 1, 2, 3]],
            _ => &[],
        }
    }
}

impl Game for Roulette {
    const ID: &str = "roulette";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&WHEEL, &BET];
    type Action = String;

    fn stake(_: &Options) -> Option<u64> {
        Some(1)
    }

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self { wheel: options.get(&WHEEL), bet: options.get(&BET), spin: None }
    }

    fn actions(&self, legal: &mut Actions<String>) {
        legal.extend(self.spots().into_iter().map(|spot| spot.name));
    }

    fn step(&mut self, name: &String, luck: &mut Luck, events: &mut Events) {
        let pocket = luck.below(if self.wheel == Wheel::American { 38 } else { 37 });
        let wins = |spot: &Spot| spot.name == *name && spot.pockets.contains(&pocket);
        let net = if self.spots().iter().any(wins) { self.pays() } else { -1 };
        events.emit(Event::Spun { pocket: &label(pocket), color: color(pocket) });
        events.emit(Event::Settled { net });
        self.spin = Some(Spin { spot: name.clone(), pocket: label(pocket), net });
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.spin.as_ref().map(|spin| vec![spin.net])
    }

    fn view(&self, _: usize) -> impl Serialize {
        let spots = self.spots().into_iter().map(|spot| (spot.name, labels(&spot.pockets)));
        let Self { wheel, bet, ref spin } = *self;
        View { wheel, bet, pays: self.pays(), spots: spots.collect(), spin }
    }
}
