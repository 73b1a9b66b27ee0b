//! Rules with a skipped field, a hash set, an `f32` in their actions, and a Cargo feature.

use std::collections::HashSet;

use sameluck::{Actions, Events, Fingerprint, Game, Json, Luck, Options};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Throwing {
    #[serde(skip)]
    hits: Vec<i64>,
    seen: HashSet<i64>,
    throws: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Move {
    Throw { angle: f32 },
    Hoard,
    Break,
}

impl Game for Throwing {
    const ID: &str = "throwing";
    const VERSION: u32 = 1;
    // `check` wants one for a skipped field. Without it, a save holds the state's JSON.
    const FINGERPRINT: Option<Fingerprint<Self>> =
        if cfg!(feature = "hard") { Some(Json::portrait) } else { None };
    type Action = Move;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self::default()
    }

    fn actions(&self, legal: &mut Actions<Move>) {
        legal.push(Move::Throw { angle: 0.1 });
    }

    fn allows(&self, _: &Move) -> bool {
        true
    }

    fn step(&mut self, action: &Move, luck: &mut Luck, _: &mut Events) {
        match action {
            Move::Throw { angle } => {
                let hit = luck.int(1, 99) + (angle.clamp(0.0, 0.1) * 100.0) as i64;
                self.hits.push(hit + i64::from(cfg!(feature = "hard")));
                self.seen.insert(hit);
                self.throws += 1;
            }
            Move::Hoard => self.hits.resize(1 << 18, 1),
            Move::Break => panic!("broken"),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.throws == 8).then(|| vec![self.hits.iter().sum()])
    }
}

sameluck::export_game!(Throwing);

#[test]
fn is_sound() {
    let checker = sameluck_check::Checker::new(sameluck::rules::<Throwing>());
    checker.games(5).own_module().assert_sound();
}
