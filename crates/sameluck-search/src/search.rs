//! Turns wanted draws into a condition on each of a generator's first words.
//!
//! In these generators a draw uses one word, and a shuffle one for each swap. A shuffled order can come
//! from only one sequence of swaps. So each wanted result says what a word at a known position must
//! give, and the sieve can test those words in any order.

use std::ops::RangeInclusive;
use std::str::FromStr;

use sameluck_rng::{Arduino, Generator, Kind, Recipe};

use crate::Error;
use crate::draw::{Draw, Outcome};
use crate::sieve::{ArduinoTest, Condition, MulberryTest, sieve};

/// A draw and what it must give, typed as `DRAW=VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    draw: Draw,
    outcome: Outcome,
}

impl FromStr for Wanted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (draw, value) = text
            .split_once('=')
            .ok_or_else(|| Error("expected DRAW=VALUE, such as int:1:100=37".into()))?;
        let draw = draw.trim().parse()?;
        let value = value.trim();
        let (outcome, expected) = match draw {
            Draw::Word | Draw::Int(..) => {
                (value.parse().map(Outcome::Whole).ok(), "a whole number")
            }
            Draw::Next => (value.parse().map(Outcome::Fraction).ok(), "a number"),
            Draw::Shuffle(_) => (read_order(value).map(Outcome::Order), "a list such as [2,0,1]"),
        };
        let outcome = outcome.ok_or_else(|| Error(format!("{value:?} is not {expected}")))?;
        Ok(Self { draw, outcome })
    }
}

fn read_order(text: &str) -> Option<Vec<u32>> {
    let items = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    items.trim().split_terminator(',').map(|item| item.trim().parse().ok()).collect()
}

impl Wanted {
    /// `words` is how many different words the generator has.
    fn conditions(&self, words: u64) -> Result<Vec<Condition>, Error> {
        let never = |reason: String| Error(format!("{} never gives that: {reason}", self.draw));
        let one_of = |low: i64, high: i64, value: i64| {
            if !(low..=high).contains(&value) {
                return Err(never(format!("{value} is not from {low} to {high}")));
            }
            Ok(vec![Condition { choices: high.abs_diff(low) + 1, result: (value - low) as u32 }])
        };
        let last_word = words as i64 - 1;
        match (self.draw, &self.outcome) {
            (Draw::Int(low, high), &Outcome::Whole(value)) => one_of(low, high, value),
            (_, &Outcome::Whole(word)) => one_of(0, last_word, word),
            (_, &Outcome::Fraction(value)) if !(0.0..1.0).contains(&value) => {
                Err(never(format!("{value} is not from 0 up to 1")))
            }
            (_, &Outcome::Fraction(value)) => {
                let word = (value * words as f64).round().min(last_word as f64);
                match word / words as f64 {
                    nearest if nearest == value => one_of(0, last_word, word as i64),
                    nearest => Err(never(format!("give every digit; the nearest is {nearest}"))),
                }
            }
            (draw, Outcome::Order(order)) => swaps(order)
                .filter(|_| draw == Draw::Shuffle(order.len() as u32))
                .ok_or_else(|| never("the list must hold each of 0 to N - 1 once".into())),
        }
    }
}

/// The draws with which a shuffle ends in `order`, if that is a permutation.
fn swaps(order: &[u32]) -> Option<Vec<Condition>> {
    let mut items = Vec::from_iter(0..order.len());
    let mut indices = items.clone();
    let mut conditions = Vec::new();
    for (last, &item) in order.iter().enumerate().rev() {
        let index = *indices.get(item as usize).filter(|&&index| index <= last)?;
        items.swap(last, index);
        indices[items[index]] = index;
        indices[items[last]] = last;
        if last > 0 {
            conditions.push(Condition { choices: last as u64 + 1, result: index as u32 });
        }
    }
    Some(conditions)
}

#[derive(Debug)]
enum Tests {
    Mulberry32(Vec<MulberryTest>),
    Arduino(Vec<ArduinoTest>),
}

/// A search for the numeric seeds whose first draws are the wanted ones.
#[derive(Debug)]
pub struct Search {
    wanted: Vec<Wanted>,
    tests: Tests,
    /// About one seed in this many matches.
    pub(crate) rarity: f64,
}

impl Search {
    /// Fails for a generator that is not seeded by one word, and for a value that its draw never
    /// gives.
    pub fn new(kind: Kind, wanted: &[Wanted]) -> Result<Self, Error> {
        let words = match kind {
            Kind::Mulberry32 => 1 << 32,
            Kind::Arduino => 1 << 31,
            _ => {
                let name = kind.name();
                return Err(Error(format!(
                    "only mulberry32 and arduino can be searched, not {name}"
                )));
            }
        };
        let mut generator = Recipe::new(kind).start("1").map_err(|e| Error(e.to_string()))?;
        let mut conditions = Vec::new();
        for wanted in wanted {
            // Refuses what the generator refuses, such as a range that is too wide.
            wanted.draw.make(&mut generator)?;
            conditions.extend(wanted.conditions(words)?);
        }
        let rarity = conditions.iter().map(|condition| condition.choices as f64).product();
        // The condition with the most choices rules out the most seeds, so it goes first.
        let mut numbered = Vec::from_iter((0..).zip(conditions));
        numbered.sort_by_key(|(_, condition)| std::cmp::Reverse(condition.choices));
        let numbered = numbered.into_iter();
        let tests = match kind {
            Kind::Arduino => Tests::Arduino(numbered.map(ArduinoTest::new).collect()),
            _ => Tests::Mulberry32(numbered.map(MulberryTest::new).collect()),
        };
        Ok(Self { wanted: wanted.to_vec(), tests, rarity })
    }

    /// The matching seeds in a range, ascending, found on this thread.
    pub fn seeds_in(&self, seeds: RangeInclusive<u32>) -> Vec<u32> {
        match &self.tests {
            Tests::Mulberry32(tests) => sieve(tests, seeds),
            Tests::Arduino(tests) => {
                let mut found = sieve(tests, seeds.clone());
                for seed in ArduinoTest::EXCEPTIONS.into_iter().filter(|seed| seeds.contains(seed))
                {
                    match (found.binary_search(&seed), self.is_given_by(Arduino::new(seed))) {
                        (Ok(index), false) => _ = found.remove(index),
                        (Err(index), true) => found.insert(index, seed),
                        _ => {}
                    }
                }
                found
            }
        }
    }

    fn is_given_by(&self, mut generator: impl Generator) -> bool {
        let mut wanted = self.wanted.iter();
        wanted.all(|wanted| wanted.draw.make(&mut generator).as_ref() == Ok(&wanted.outcome))
    }
}
