//! The exact mean of tic-tac-toe between two random players.

use std::time::Instant;

use anyhow::Result;
use sameluck::{Actions, Events, Game, Luck, Options};
use sameluck_odds::Question;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Default, Serialize, Deserialize)]
struct TicTacToe {
    /// For each seat, a bit for each of its squares.
    marks: [u16; 2],
}

impl TicTacToe {
    fn taken(&self) -> u16 {
        self.marks[0] | self.marks[1]
    }
}

impl Game for TicTacToe {
    const ID: &str = "tic-tac-toe";
    const VERSION: u32 = 1;
    type Action = u8;

    fn seats(_: &Options) -> usize {
        2
    }

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self::default()
    }

    fn turn(&self) -> usize {
        self.taken().count_ones() as usize % 2
    }

    fn actions(&self, legal: &mut Actions<u8>) {
        legal.extend((0..9).filter(|square| self.taken() >> square & 1 == 0));
    }

    fn step(&mut self, square: &u8, _: &mut Luck, _: &mut Events) {
        self.marks[self.turn()] |= 1 << square;
    }

    fn scores(&self) -> Option<Vec<i64>> {
        match self.marks.map(|marks| LINES.iter().any(|line| line & !marks == 0)) {
            [true, _] => Some(vec![1, -1]),
            [_, true] => Some(vec![-1, 1]),
            _ => (self.taken() == 0o777).then(|| vec![0, 0]),
        }
    }
}

pub fn solve() -> Result<Value> {
    let start = Instant::now();
    let report = Question::new(sameluck::rules::<TicTacToe>()).policy("random").solve()?;
    let seconds = start.elapsed().as_secs_f64();
    let mean = report.seats[0].mean();
    Ok(json!({"seconds": seconds, "fraction": mean.to_string(), "mean": mean.to_f64()}))
}
