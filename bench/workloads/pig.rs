//! Random playouts of Pig to 100, by OpenSpiel's rules: who has enough to win must hold.

use std::time::Instant;

use anyhow::Result;
use sameluck::{Actions, Events, Game, HostedSession, Luck, Options, Setup};
use sameluck_odds::Question;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const GOAL: i64 = 100;
const SEED: &str = "bench";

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
        Self::default()
    }

    fn turn(&self) -> usize {
        self.seat
    }

    #[inline]
    fn actions(&self, legal: &mut Actions<Move>) {
        if self.banked[self.seat] + self.at_risk < GOAL {
            legal.push(Move::Roll);
        }
        legal.push(Move::Hold);
    }

    #[inline(always)]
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

    #[inline]
    fn scores(&self) -> Option<Vec<i64>> {
        self.banked.iter().any(|&points| points >= GOAL).then(|| self.banked.to_vec())
    }
}

pub fn simulate(games: u64) -> Result<Value> {
    let start = Instant::now();
    let report = Question::new(sameluck::rules::<Pig>()).policy("random").simulate(games, SEED)?;
    let seconds = start.elapsed().as_secs_f64();
    let points = &report.seats[0];
    let mean = points.mean().to_f64();
    let variance = points.variance().to_f64();
    Ok(json!({"seconds": seconds, "games": games, "mean": mean, "variance": variance}))
}

/// The same games, a move at a time, to count their moves.
pub fn play_in_sessions(games: u64) -> Result<Value> {
    let rules = sameluck::rules::<Pig>();
    let mut moves = 0;
    let mut points = 0;
    for game in 0..games {
        let setup = Setup::new(&format!("{SEED}:{game}"));
        let mut session = HostedSession::start_on(rules.open()?, setup)?;
        while session.scores().is_none() {
            let action = session.bot_action_json("random")?;
            session.act_json(&action)?;
        }
        moves += session.steps();
        points += session.scores().map_or(0, |scores| scores[0]);
    }
    Ok(json!({"moves": moves, "mean": points as f64 / games as f64}))
}
