//! A 60 Hz game that goes back 8 ticks on every tick: in a session, and in GGRS's sync test.
//!
//! Both sides load one state, keep 8 and play 9 steps in a tick, with the same function for copies.
//! GGRS is given no checksum, since a session computes none on most steps either.

mod swarm;

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder, SyncTestSession};
use sameluck::{Session, Snapshot};
use serde_json::{Value, json};

use crate::swarm::{Ball, Mouse, Store, Swarm};

const DEPTH: usize = 8;
const TEN_MINUTES: u64 = 36_000;
const TIMED_TICKS: usize = 1000;

fn mouse_at(tick: u64) -> Mouse {
    [(tick * 7 % 800) as u16, (tick * 3 % 600) as u16]
}

struct Ours<S: Store> {
    session: Session<Swarm<S>>,
    /// From before each of the last 8 steps.
    snapshots: VecDeque<Snapshot>,
}

impl<S: Store> Ours<S> {
    fn after(steps: u64) -> Result<Self> {
        let mut ours = Self { session: Session::new("bench")?, snapshots: VecDeque::new() };
        while ours.session.steps() < steps {
            ours.play()?;
        }
        for _ in 0..DEPTH {
            ours.keep_and_play()?;
        }
        Ok(ours)
    }

    fn tick(&mut self) -> Result<()> {
        self.session.rewind(&self.snapshots[0])?;
        self.snapshots.clear();
        self.play()?;
        (0..DEPTH).try_for_each(|_| self.keep_and_play())
    }

    fn keep_and_play(&mut self) -> Result<()> {
        self.snapshots.push_back(self.session.snapshot()?);
        self.play()
    }

    fn play(&mut self) -> Result<()> {
        let mouse = mouse_at(self.session.steps());
        Ok(self.session.act(mouse)?)
    }
}

struct Config<S>(PhantomData<S>);

impl<S: Store> ggrs::Config for Config<S> {
    type Input = Mouse;
    type InputPredictor = PredictRepeatLast;
    type State = Swarm<S>;
    type Address = ();
}

struct Ggrs<S: Store> {
    session: SyncTestSession<Config<S>>,
    game: Swarm<S>,
}

impl<S: Store> Ggrs<S> {
    fn new() -> Result<Self> {
        let builder = SessionBuilder::new().with_num_players(1)?;
        let builder = builder.with_max_prediction_window(DEPTH + 1).with_check_distance(DEPTH);
        let game = Session::<Swarm<S>>::new("bench")?.state().copy();
        Ok(Self { session: builder.start_synctest_session()?, game })
    }

    fn tick(&mut self) -> Result<()> {
        self.session.add_local_input(0, mouse_at(self.session.current_frame().try_into()?))?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.game.copy()), None);
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.game = cell.data().context("GGRS kept no state")?.copy();
                }
                GgrsRequest::AdvanceFrame { inputs } => self.game.chase(inputs[0].0),
            }
        }
        Ok(())
    }
}

fn milliseconds_of(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

/// The median milliseconds of a tick on each side. The sides take turns.
fn measure<S: Store>() -> Result<Value> {
    let mut young = Ours::<S>::after(0)?;
    let mut old = Ours::<S>::after(TEN_MINUTES)?;
    let mut peer = Ggrs::<S>::new()?;
    (0..DEPTH).try_for_each(|_| peer.tick())?;
    let mut times = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..TIMED_TICKS {
        times[0].push(milliseconds_of(|| young.tick())?);
        times[1].push(milliseconds_of(|| old.tick())?);
        times[2].push(milliseconds_of(|| peer.tick())?);
    }
    let is_same = young.session.state().balls.list() == peer.game.balls.list();
    ensure!(is_same, "the two sides did not play the same game");
    let [early, late, ggrs] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[TIMED_TICKS / 2]
    });
    Ok(json!({ "early": early, "late": late, "ggrs": ggrs }))
}

fn main() -> Result<()> {
    println!("{}", json!({ "list": measure::<Vec<Ball>>()?, "hecs": measure::<hecs::World>()? }));
    Ok(())
}
