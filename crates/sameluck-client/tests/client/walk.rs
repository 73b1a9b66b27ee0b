//! The game of these tests.

use std::thread;
use std::time::Duration;

use sameluck::{
    Actions, Board, Events, Game, GameOption, Luck, Options, Period, Range, Replays, Session,
};
use sameluck_client::{Entry, Run};
use serde::{Deserialize, Serialize};

const STEPS: Range = Range::new("steps", 3, 1..=10_000);
/// On the server this stride takes so long that the run goes into the queue.
pub const SLOW: i64 = 9;

/// The score is the sum of the strides.
#[derive(Clone, Serialize, Deserialize)]
pub struct Walk<const VERSION: u32 = 1> {
    left: i64,
    sum: i64,
}

impl<const VERSION: u32> Game for Walk<VERSION> {
    const ID: &str = "walk";
    const VERSION: u32 = VERSION;
    const OPTIONS: &[&dyn GameOption] = &[&STEPS];
    type Action = i64;

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self { left: options.get(&STEPS), sum: 0 }
    }

    fn actions(&self, legal: &mut Actions<i64>) {
        legal.extend(1..=SLOW);
    }

    fn step(&mut self, stride: &i64, _: &mut Luck, _: &mut Events) {
        if *stride == SLOW {
            thread::sleep(Duration::from_millis(700));
        }
        self.left -= 1;
        self.sum += stride;
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.left == 0).then(|| vec![self.sum])
    }

    fn boards() -> Vec<(&'static str, Board)> {
        let long = Board::new(Period::Forever).options(Options::default().with("steps", 10_000));
        vec![
            ("long", long.replays(Replays::Public)),
            ("issued", Board::new(Period::Week).issued()),
            ("local", Board::new(Period::Day).local()),
        ]
    }
}

/// Repeats `strides` until the game ends.
pub fn play(entry: &Entry, strides: &[i64]) -> Run {
    let mut session = Session::<Walk>::start(entry.setup.clone()).unwrap();
    for &stride in strides.iter().cycle() {
        if session.scores().is_some() {
            break;
        }
        session.act(stride).unwrap();
    }
    entry.run(session.replay())
}

pub fn with_false_score(mut run: Run) -> Run {
    run.replay.claim = Some(Some(vec![1000]));
    run
}
