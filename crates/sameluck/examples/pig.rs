//! Pig: roll as often as you dare. A 1 loses the turn's points, and holding banks them.

use sameluck::{Actions, Events, Game, Luck, Options, Session};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Pig {
    banked: [i64; 2],
    at_risk: i64,
    seat: usize,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Move {
    Roll,
    Hold,
}

impl Game for Pig {
    const ID: &str = "pig";
    const VERSION: u32 = 1;
    type Action = Move;

    fn seats(_: &Options) -> usize {
        2
    }
    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Pig::default()
    }
    fn turn(&self) -> usize {
        self.seat
    }
    fn actions(&self, legal: &mut Actions<Move>) {
        legal.extend([Move::Roll, Move::Hold]);
    }
    fn step(&mut self, action: &Move, luck: &mut Luck, _: &mut Events) {
        match action {
            Move::Roll => match luck.int(1, 6) {
                1 => {}
                pips => return self.at_risk += pips,
            },
            Move::Hold => self.banked[self.seat] += self.at_risk,
        }
        (self.at_risk, self.seat) = (0, 1 - self.seat);
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.banked.iter().any(|&points| points >= 100).then(|| self.banked.to_vec())
    }
}

fn main() -> Result<(), sameluck::Error> {
    let mut session = Session::<Pig>::new("2026-10-23")?;
    while session.scores().is_none() {
        session.act(if session.state().at_risk < 20 { Move::Roll } else { Move::Hold })?;
    }
    println!("{}", session.replay());
    Ok(())
}
