//! `resume`.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU32, Ordering};

use super::prelude::*;

#[derive(Default, Serialize, Deserialize)]
struct SkippedStreak<const BROKEN: bool> {
    steps: u32,
    points: u32,
    streak: u32,
    #[serde(skip)]
    skipped_streak: u32,
}

impl<const BROKEN: bool> Game for SkippedStreak<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        let streak = if BROKEN { &mut self.skipped_streak } else { &mut self.streak };
        *streak = if action == 2 { *streak + 1 } else { 0 };
        self.points += u32::from(*streak == 3);
        self.steps += 1;
    }
}

#[test]
fn a_skipped_field_shrinks_to_its_three_actions() {
    let says = "1 in one sitting, and 0 after resuming";
    let place = Place { check: "resume", step: Some(2), path: Some("state.points"), says };
    let finding =
        assert_caught(checker::<SkippedStreak<true>>(), checker::<SkippedStreak<false>>(), place);
    assert!(finding.replay.actions.expanded().all(|action| action.as_str() == "2"));
}

#[derive(Default, Serialize, Deserialize)]
struct Average<const BROKEN: bool> {
    steps: u32,
    rates: BTreeMap<String, Vec<Option<f32>>>,
}

impl<const BROKEN: bool> Game for Average<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        let shots = self.steps.abs_diff(3) as f32;
        let rate = (BROKEN || shots > 0.0).then(|| 0.0 / shots);
        self.rates.entry("bow".to_owned()).or_default().push(rate);
    }
}

caught!(nan_that_loads_as_none: Average, "resume", Some(2), Some(r#"state.rates["bow"][2]"#), "is NaN");

#[derive(Default, Serialize, Deserialize)]
struct NestedOption<const BROKEN: bool> {
    steps: u32,
    bid: Option<Option<u32>>,
}

impl<const BROKEN: bool> Game for NestedOption<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.bid = Some(Some(action).filter(|&bid| bid > 0 || !BROKEN));
    }
}

caught!(a_pass_that_loads_as_no_bid: NestedOption, "resume", Some(0), Some("state.bid"), "is Some(None)");

/// The repaired twin also shows that a map's order is no fault.
#[derive(Default, Serialize, Deserialize)]
struct PairKeys<const BROKEN: bool> {
    steps: u32,
    by_pair: HashMap<(u32, u32), bool>,
    by_cell: HashMap<u32, bool>,
}

impl<const BROKEN: bool> Game for PairKeys<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        if BROKEN {
            self.by_pair.insert((self.steps, action), true)
        } else {
            self.by_cell.insert(self.steps * 3 + action, true)
        };
        self.steps += 1;
    }
}

caught!(a_map_that_json_cannot_hold: PairKeys, "resume", Some(0), Some("state.by_pair"), "key must be a string");

/// `setup` sets it, so whole games repeat, and only a resume shows it.
#[derive(Default, Serialize, Deserialize)]
struct SecretOutside<const BROKEN: bool> {
    steps: u32,
    secret: u32,
    revealed: u32,
}

thread_local!(static SECRET: Cell<u32> = const { Cell::new(0) });

impl<const BROKEN: bool> Game for SecretOutside<BROKEN> {
    usual!(actions, scores);

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        SECRET.set(luck.below(100_000));
        Self { secret: if BROKEN { 0 } else { SECRET.get() }, ..Self::default() }
    }

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        if self.steps == 5 {
            self.revealed = if BROKEN { SECRET.get() } else { self.secret };
        }
    }
}

caught!(a_secret_in_a_thread_local: SecretOutside, "resume", Some(4), Some("state.revealed"), "after resuming");

/// Games that run at once upset each other, and only rare ones have the fault.
#[derive(Default, Serialize, Deserialize)]
struct StaticClock<const BROKEN: bool> {
    steps: u32,
    is_timed: bool,
    time: u32,
}

static CLOCK: AtomicU32 = AtomicU32::new(0);

impl<const BROKEN: bool> Game for StaticClock<BROKEN> {
    usual!(actions, scores);

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        CLOCK.store(0, Ordering::Relaxed);
        Self { is_timed: luck.ratio(1, 30), ..Self::default() }
    }

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        let time = if BROKEN { CLOCK.fetch_add(1, Ordering::Relaxed) + 1 } else { self.steps };
        if self.is_timed {
            self.time = time;
        }
    }
}

#[test]
fn a_static_gives_the_same_report_on_any_number_of_cores() {
    let broken = |threads| checker::<StaticClock<true>>().games(200).seed("b").threads(threads);
    let report = broken(1).run().unwrap();
    assert!(report.games > 8, "the fault must come where games run at once:\n{report}");
    for threads in [2, 8] {
        assert_eq!(broken(threads).run().unwrap(), report);
    }
    let says = "2 in one sitting, and 1 after resuming";
    let place = Place { check: "resume", step: Some(1), path: Some("state.time"), says };
    assert_caught(broken(4), checker::<StaticClock<false>>().games(40), place);
}

/// A cache that a load may lose, since it is filled again on demand.
#[derive(Default, Serialize, Deserialize)]
struct SoundCache {
    steps: u32,
    total: u32,
    #[serde(skip)]
    bonus: std::cell::OnceCell<u32>,
}

impl Game for SoundCache {
    usual!(setup, actions, scores);

    fn step(&mut self, action: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.total += action + self.bonus.get_or_init(|| (1..10).sum());
    }
}

#[test]
fn a_skipped_cache_is_no_fault() {
    assert_passes(&checker::<SoundCache>().run().unwrap());
}

#[derive(Default, Serialize, Deserialize)]
struct Bitboard<const BROKEN: bool> {
    steps: u32,
    /// Such a float is no fault, and no whole number.
    gold: f64,
    rounded: [u64; 2],
    exact: sameluck::Wide<u64>,
}

impl<const BROKEN: bool> Game for Bitboard<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        *(if BROKEN { &mut self.rounded[1] } else { &mut self.exact }) =
            1 << 63 | u64::from(action);
        (self.gold, self.steps) = (1e18, self.steps + 1);
    }
}

caught!(a_number_that_digests_round: Bitboard, "rules", Some(0), Some("state.rounded[1]"), "beyond 2^53");

#[derive(Default, Serialize, Deserialize)]
struct WideEvent<const BROKEN: bool> {
    steps: u32,
    /// It comes back by replay, which is no fault.
    ratio: f32,
}

impl<const BROKEN: bool> Game for WideEvent<BROKEN> {
    usual!(setup, actions, scores);

    fn step(&mut self, &action: &u32, _: &mut Luck, events: &mut Events) {
        events.emit(("9223372036854775808", 1_u64 << if BROKEN { 63 } else { 52 }));
        (self.ratio, self.steps) = (1.0 / action as f32, self.steps + 1);
    }
}

caught!(a_number_that_an_event_rounds: WideEvent, "rules", Some(0), Some("an event[1]"), "beyond 2^53");

/// With a fingerprint a skipped field is sound, and what goes wrong in it is seen.
#[derive(Default, Serialize, Deserialize)]
struct World<const BROKEN: bool> {
    steps: u32,
    #[serde(skip)]
    ids: Vec<u32>,
}

impl<const BROKEN: bool> Game for World<BROKEN> {
    const FINGERPRINT: Option<sameluck::Fingerprint<Self>> =
        Some(|game| sameluck::Json::portrait(&game.ids));
    usual!(setup, actions, scores);

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        self.ids.push(if BROKEN {
            NEXT_ID.fetch_add(1, Ordering::Relaxed)
        } else {
            self.ids.len() as u32
        });
        self.steps += 1;
    }
}

caught!(a_counter_behind_a_fingerprint: World, "replay", Some(0), Some("fingerprint[0]"), "fingerprint[0]");

#[derive(Default, Serialize, Deserialize)]
struct Copied<const BROKEN: bool> {
    steps: u32,
    #[serde(skip)]
    queue: Vec<u32>,
}

impl<const BROKEN: bool> Game for Copied<BROKEN> {
    const FINGERPRINT: Option<sameluck::Fingerprint<Self>> =
        Some(|game| sameluck::Json::portrait(&game.queue));
    const SNAPSHOTS: sameluck::Snapshots<Self> = sameluck::Snapshots::by(|game| Self {
        steps: game.steps,
        queue: if BROKEN { Vec::new() } else { game.queue.clone() },
    });
    usual!(setup, actions, scores);

    fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
        self.queue.push(self.steps);
        self.steps += 1;
    }
}

caught!(a_copy_that_forgets_a_part: Copied, "resume", Some(1), Some("fingerprint[0]"), "1 after a rewind");
