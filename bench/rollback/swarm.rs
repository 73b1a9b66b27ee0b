//! 300 balls that chase the mouse, in a list or in an ECS.

use hecs::World;
use sameluck::{Actions, Events, Game, Luck, Options, Snapshots};
use serde::{Deserialize, Serialize};

pub type Mouse = [u16; 2];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    position: [f64; 2],
    velocity: [f64; 2],
}

/// Where a game keeps its balls.
pub trait Store: Default + Send + 'static {
    fn add(&mut self, ball: Ball);
    fn for_each(&mut self, change: impl FnMut(&mut Ball));
    fn list(&self) -> Vec<Ball>;
    fn copy(&self) -> Self;
}

impl Store for Vec<Ball> {
    fn add(&mut self, ball: Ball) {
        self.push(ball);
    }

    fn for_each(&mut self, change: impl FnMut(&mut Ball)) {
        self.iter_mut().for_each(change);
    }

    fn list(&self) -> Vec<Ball> {
        self.clone()
    }

    fn copy(&self) -> Self {
        self.clone()
    }
}

impl Store for World {
    fn add(&mut self, ball: Ball) {
        self.spawn((ball,));
    }

    fn for_each(&mut self, change: impl FnMut(&mut Ball)) {
        self.query_mut::<&mut Ball>().into_iter().for_each(change);
    }

    fn list(&self) -> Vec<Ball> {
        self.query::<&Ball>().iter().copied().collect()
    }

    /// No ball is ever removed, so spawning them in order gives the same entities.
    fn copy(&self) -> Self {
        let mut copy = Self::new();
        copy.spawn_batch(self.query::<&Ball>().iter().map(|&ball| (ball,))).for_each(drop);
        copy
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "S: Store")]
pub struct Swarm<S> {
    #[serde(skip)]
    pub balls: S,
}

impl<S: Store> Swarm<S> {
    pub fn copy(&self) -> Self {
        Self { balls: self.balls.copy() }
    }

    pub fn chase(&mut self, mouse: Mouse) {
        self.balls.for_each(|Ball { position, velocity }| {
            for axis in 0..2 {
                let pull = (f64::from(mouse[axis]) - position[axis]) / 500.0;
                velocity[axis] = 0.99 * velocity[axis] + pull;
                position[axis] += velocity[axis];
            }
        });
    }
}

impl<S: Store> Game for Swarm<S> {
    const ID: &str = "swarm";
    const VERSION: u32 = 1;
    const FINGERPRINT: Option<sameluck::Fingerprint<Self>> =
        Some(|game| sameluck::Json::portrait(&game.balls.list()));
    const SNAPSHOTS: Snapshots<Self> = Snapshots::by(Self::copy);
    type Action = Mouse;

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        let mut balls = S::default();
        let mut pair = || [(); 2].map(|()| luck.float(0.0, 800.0));
        for _ in 0..300 {
            balls.add(Ball { position: pair(), velocity: pair() });
        }
        Self { balls }
    }

    fn actions(&self, actions: &mut Actions<Mouse>) {
        actions.push([0, 0]);
    }

    fn allows(&self, &[x, y]: &Mouse) -> bool {
        x <= 800 && y <= 600
    }

    fn step(&mut self, mouse: &Mouse, _: &mut Luck, _: &mut Events) {
        self.chase(*mouse);
    }

    fn scores(&self) -> Option<Vec<i64>> {
        None
    }
}
