//! Slots: three reels, one pay line and one credit a spin.

use sameluck::{Actions, Events, Game, Luck, Options, Snapshots};
use serde::{Deserialize, Serialize};

use Symbol::{Bar, Bell, Cherry, Lemon, Plum, Seven};

/// A picture on a reel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is its picture")]
pub enum Symbol {
    Cherry,
    Lemon,
    Plum,
    Bell,
    Bar,
    Seven,
}

/// Each reel's strip, from left to right. Every stop is equally likely.
#[rustfmt::skip]
pub const STRIPS: [[Symbol; 20]; 3] = [
    [Seven, Lemon, Cherry, Plum, Bell, Lemon, Bar, Plum, Cherry, Lemon,
     Bell, Plum, Lemon, Cherry, Bar, Lemon, Plum, Bell, Cherry, Lemon],
    [Seven, Plum, Lemon, Cherry, Bell, Lemon, Plum, Bar, Lemon, Cherry,
     Plum, Bell, Lemon, Cherry, Plum, Bar, Lemon, Bell, Cherry, Lemon],
    [Seven, Lemon, Bell, Plum, Cherry, Lemon, Bar, Plum, Lemon, Bell,
     Cherry, Plum, Lemon, Bar, Plum, Lemon, Bell, Cherry, Plum, Lemon],
];

/// What the line must begin with, from the left, and the credits paid. The first match counts.
pub const PAY_TABLE: [(&[Symbol], i64); 8] = [
    (&[Seven, Seven, Seven], 500),
    (&[Bar, Bar, Bar], 80),
    (&[Bell, Bell, Bell], 30),
    (&[Cherry, Cherry, Cherry], 20),
    (&[Plum, Plum, Plum], 12),
    (&[Lemon, Lemon, Lemon], 6),
    (&[Cherry, Cherry], 4),
    (&[Cherry], 1),
];

const STAKE: i64 = 1;

/// The state of one spin.
#[derive(Debug, Serialize, Deserialize)]
pub struct Slots {
    /// Where each reel has stopped on its strip.
    stops: Option<[usize; 3]>,
}

/// The one thing that a player does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Spins all reels.
    Spin,
}

/// With the machine's data, so that a page needs no copy of it.
#[derive(Serialize)]
struct View {
    strips: &'static [[Symbol; 20]],
    pays: &'static [(&'static [Symbol], i64)],
    stops: Option<[usize; 3]>,
    net: Option<i64>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Spun { stops: [usize; 3], line: [Symbol; 3] },
    Settled { net: i64 },
}

fn line(stops: [usize; 3]) -> [Symbol; 3] {
    std::array::from_fn(|reel| STRIPS[reel][stops[reel]])
}

fn net(stops: [usize; 3]) -> i64 {
    let win = PAY_TABLE.iter().find(|(start, _)| line(stops).starts_with(start));
    win.map_or(0, |&(_, credits)| credits) - STAKE
}

impl Game for Slots {
    const ID: &str = "slots";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    type Action = Action;

    fn stake(_: &Options) -> Option<u64> {
        Some(STAKE as u64)
    }

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { stops: None }
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        legal.push(Action::Spin);
    }

    fn step(&mut self, _: &Action, luck: &mut Luck, events: &mut Events) {
        let stops = STRIPS.each_ref().map(|strip| luck.below(strip.len()));
        self.stops = Some(stops);
        events.emit(Event::Spun { stops, line: line(stops) });
        events.emit(Event::Settled { net: net(stops) });
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.stops.map(|stops| vec![net(stops)])
    }

    fn view(&self, _: usize) -> impl Serialize {
        View { strips: &STRIPS, pays: &PAY_TABLE, stops: self.stops, net: self.stops.map(net) }
    }
}
