//! A 60 Hz game that goes back 8 ticks on every tick, at its start and after ten minutes.

use std::time::Instant;

use anyhow::Result;
use sameluck::{Actions, Events, Game, Luck, Options, Session};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const DEPTH: usize = 8;
const TEN_MINUTES: u64 = 36_000;

#[derive(Serialize, Deserialize)]
struct Swarm {
    balls: Vec<[f64; 4]>,
}

impl Game for Swarm {
    const ID: &str = "swarm";
    const VERSION: u32 = 1;
    type Action = [u16; 2];

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { balls: (0..300).map(|_| [(); 4].map(|()| luck.float(0.0, 800.0))).collect() }
    }

    fn actions(&self, actions: &mut Actions<Self::Action>) {
        actions.push([0, 0]);
    }

    fn allows(&self, &[x, y]: &Self::Action) -> bool {
        x <= 800 && y <= 600
    }

    fn step(&mut self, mouse: &Self::Action, _: &mut Luck, _: &mut Events) {
        for ball in &mut self.balls {
            for axis in 0..2 {
                ball[2 + axis] =
                    0.99 * ball[2 + axis] + (f64::from(mouse[axis]) - ball[axis]) / 500.0;
                ball[axis] += ball[2 + axis];
            }
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        None
    }
}

fn play(session: &mut Session<Swarm>) -> Result<()> {
    let tick = session.steps();
    Ok(session.act([(tick * 7 % 800) as u16, (tick * 3 % 600) as u16])?)
}

/// The median milliseconds of a tick, with a snapshot after each step.
fn roll_back(session: &mut Session<Swarm>) -> Result<f64> {
    let (mut oldest, mut times) = (session.snapshot()?, Vec::new());
    for _ in 0..300 {
        let started = Instant::now();
        session.rewind(&oldest)?;
        let mut snapshots = Vec::new();
        for _ in 0..=DEPTH {
            play(session)?;
            snapshots.push(session.snapshot()?);
        }
        oldest = snapshots.swap_remove(0);
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1000.0)
}

pub fn early_and_late() -> Result<Value> {
    let mut session = Session::new("bench")?;
    let early = roll_back(&mut session)?;
    while session.steps() < TEN_MINUTES {
        play(&mut session)?;
    }
    Ok(json!({ "early": early, "late": roll_back(&mut session)? }))
}
