//! A game that breaks each of the sandbox's limits on request.

use std::hint::black_box;

use sameluck::{Actions, Events, Game, Luck, Options};
use serde::{Deserialize, Serialize};

/// Counts the steps that went well.
#[derive(Serialize, Deserialize)]
pub struct Unruly(i64);

/// What a step does.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Deed {
    Count,
    Rest,
    Spin,
    Recurse,
    RecurseWithBigFrames,
    Hog,
    HogPolitely,
    Take20Mib,
    Take100Mib,
    Panic,
    BadDraw,
    Roll,
}

impl Game for Unruly {
    const ID: &str = "unruly";
    const VERSION: u32 = 1;
    type Action = Deed;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(0)
    }

    fn actions(&self, legal: &mut Actions<Deed>) {
        legal.push(Deed::Count);
    }

    fn allows(&self, _: &Deed) -> bool {
        true
    }

    fn step(&mut self, deed: &Deed, luck: &mut Luck, _: &mut Events) {
        match deed {
            Deed::Count => self.0 += 1,
            Deed::Rest => {}
            Deed::Spin => while black_box(true) {},
            Deed::Recurse => self.0 = recurse::<1>(),
            Deed::RecurseWithBigFrames => self.0 = recurse::<1000>(),
            Deed::Hog => loop {
                black_box(Vec::<u8>::with_capacity(1 << 20)).leak();
            },
            Deed::HogPolitely => drop(black_box(&mut Vec::<u8>::new()).try_reserve(1 << 30)),
            Deed::Take20Mib => drop(black_box(Vec::<u8>::with_capacity(20 << 20))),
            Deed::Take100Mib => drop(black_box(Vec::<u8>::with_capacity(100 << 20))),
            Deed::Panic => panic!("the dragon woke"),
            Deed::BadDraw => self.0 = *luck.pick(&[]),
            Deed::Roll => self.0 = luck.int(1, 6),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.0 == 40_000).then(|| vec![self.0])
    }
}

fn recurse<const WORDS: usize>() -> i64 {
    let frame = black_box([1; WORDS]);
    if frame[0] == 0 { 0 } else { black_box(recurse::<WORDS>()) + black_box(&frame)[0] }
}

sameluck::export_game!(Unruly);
