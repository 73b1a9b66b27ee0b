//! `setup`, `replay` and `purity`.

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering};

use super::prelude::*;

#[derive(Default, Serialize, Deserialize)]
struct HashOrder<const BROKEN: bool> {
    steps: u32,
    #[serde(with = "sameluck::wide")]
    order: u128,
}

impl<const BROKEN: bool> Game for HashOrder<BROKEN> {
    usual!(actions, step, scores);

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        let digits = |order, card| order * 16 + card;
        let order = if BROKEN {
            HashSet::<u128>::from_iter(0..16).into_iter().fold(0, digits)
        } else {
            BTreeSet::from_iter(0..16).into_iter().fold(0, digits)
        };
        Self { steps: 0, order }
    }
}

caught!(dealing_in_hash_order: HashOrder, "setup", None, Some("state.order"), "when set up again");

/// A set that is only asked what it holds is sound, although each one has its own order.
#[derive(Default, Serialize, Deserialize)]
struct Visited<const BROKEN: bool> {
    steps: u32,
    cells: HashSet<u32>,
    home: u32,
}

impl<const BROKEN: bool> Game for Visited<BROKEN> {
    usual!(actions, scores);

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        let cells = HashSet::from_iter(100..400);
        let home = if BROKEN { *cells.iter().next().unwrap() } else { 0 };
        Self { steps: 0, cells, home }
    }

    fn step(&mut self, action: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.home += u32::from(self.cells.insert(self.steps + action));
    }
}

caught!(a_set_that_is_iterated: Visited, "setup", None, Some("state.home"), "when set up again");

#[derive(Default, Serialize, Deserialize)]
struct StaticIds<const BROKEN: bool> {
    steps: u32,
    id: u32,
}

impl<const BROKEN: bool> Game for StaticIds<BROKEN> {
    usual!(actions, step, scores);

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Self { steps: 0, id: if BROKEN { NEXT_ID.fetch_add(1, Ordering::Relaxed) } else { 0 } }
    }
}

caught!(ids_from_a_static: StaticIds, "setup", None, Some("state.id"), "the first time");

#[derive(Default, Serialize, Deserialize)]
struct OutsideChance<const BROKEN: bool> {
    steps: u32,
    roll: u64,
}

impl<const BROKEN: bool> Game for OutsideChance<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, _: &u32, luck: &mut Luck, _: &mut Events) {
        self.steps += 1;
        if self.steps == 4 {
            self.roll = if BROKEN { RandomState::new().hash_one(0) % 6 } else { luck.below(6) };
        }
    }
}

caught!(a_die_from_outside: OutsideChance, "replay", Some(3), Some("state.roll"), "in the first play");

/// Every game of a thread gets the map of the first.
#[derive(Default, Serialize, Deserialize)]
struct CachedMap<const BROKEN: bool> {
    steps: u32,
    map: u32,
}

impl<const BROKEN: bool> Game for CachedMap<BROKEN> {
    usual!(actions, step, scores);

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        thread_local!(static MAP: Cell<Option<u32>> = const { Cell::new(None) });
        let drawn = luck.below(100_000);
        let map = MAP.get().filter(|_| BROKEN).unwrap_or(drawn);
        MAP.set(Some(map));
        Self { steps: 0, map }
    }
}

caught!(a_cache_that_outlives_its_game: CachedMap, "replay", None, Some("state.map"), "after another game");

/// Only the first play of a thread draws for the tutorial, so the luck shifts and no field does.
#[derive(Default, Serialize, Deserialize)]
struct Tutorial<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for Tutorial<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, _: &u32, luck: &mut Luck, _: &mut Events) {
        thread_local!(static SHOWN: Cell<bool> = const { Cell::new(false) });
        self.steps += 1;
        if self.steps == 2 && !(BROKEN && SHOWN.replace(true)) {
            luck.stream("tips").int(7, 7);
        }
    }
}

#[test]
fn a_draw_that_only_the_first_game_makes() {
    let place = Place {
        check: "replay",
        step: Some(1),
        path: Some("draws[0]"),
        says: "absent when played again",
    };
    let finding = assert_caught(checker::<Tutorial<true>>(), checker::<Tutorial<false>>(), place);
    let text = finding.to_string();
    assert!(text.contains("draws in the first play: \"tips\" int = 7\n"), "{text}");
    assert!(text.contains("draws when played again: none\n"), "{text}");
}

#[derive(Default, Serialize, Deserialize)]
struct CountingView<const BROKEN: bool> {
    steps: u32,
    looks: Cell<u32>,
}

impl<const BROKEN: bool> Game for CountingView<BROKEN> {
    usual!(setup, actions, step, scores);

    fn view(&self, _: usize) -> impl Serialize {
        if BROKEN && self.steps == 2 {
            self.looks.set(1);
        }
        self.steps
    }
}

caught!(a_view_that_writes: CountingView, "purity", Some(1), Some("state.looks"), "0 before `view`, and 1 after `view`");

/// `scores` leaves a mark that no save shows, and a later step reads it.
#[derive(Default, Serialize, Deserialize)]
struct MarkingScores<const BROKEN: bool> {
    steps: u32,
    bonus: bool,
    #[serde(skip)]
    was_scored: Cell<bool>,
}

impl<const BROKEN: bool> Game for MarkingScores<BROKEN> {
    usual!(setup, actions);

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.bonus = self.steps == 3 && self.was_scored.get();
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.was_scored.set(BROKEN);
        (self.steps >= 12).then(|| vec![0])
    }
}

caught!(scores_that_leave_a_mark: MarkingScores, "purity", Some(2), Some("state.bonus"), "true if `scores` is called");

#[derive(Default, Serialize, Deserialize)]
struct ScribblingBot<const BROKEN: bool> {
    steps: u32,
    plan: Cell<u32>,
}

impl<const BROKEN: bool> Game for ScribblingBot<BROKEN> {
    usual!(setup, actions, step, scores);

    fn bots() -> Vec<sameluck::Bot<Self>> {
        let scribble = |game: &Self, _: &[u32], _: &mut Luck, _: &mut ()| {
            game.plan.replace(if BROKEN { game.steps / 2 } else { 0 })
        };
        vec![sameluck::Bot::new("scribble", scribble)]
    }
}

caught!(a_bot_that_writes: ScribblingBot, "purity", Some(1), Some("state.plan"), "1 after the bot chose");
