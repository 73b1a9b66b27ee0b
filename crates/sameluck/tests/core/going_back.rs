//! Snapshots and saves, also of a state that JSON cannot hold.

use std::cell::Cell;
use std::rc::Rc;

use sameluck::rng::{Generator, Seeded, Sfc32};
use sameluck::{
    Actions, Bot, Events, Game, GameOption, HostedSession, Luck, Options, Reason, Session, Setup,
    Snapshots, Text, rules, verify_strictly,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const HERO: Text = Text::new("hero", "Ann", 5);

thread_local! {
    static STEPS_RUN: Cell<u32> = const { Cell::new(0) };
    /// A page's setting, which the rules should not read.
    static SPARKS: Cell<u32> = const { Cell::new(1) };
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Quiver {
    title: String,
    hits: Vec<i64>,
    arrows: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Action {
    Shoot,
    Bless,
    Scatter,
}

impl Game for Quiver {
    const ID: &str = "quiver";
    const VERSION: u32 = 1;
    const OPTIONS: &[&dyn GameOption] = &[&HERO];
    type Action = Action;

    fn setup(luck: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self {
            title: format!("{} of {}", options.get(&HERO), luck.seed()),
            hits: vec![],
            arrows: None,
        }
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        legal.extend([Action::Shoot, Action::Bless, Action::Scatter]);
    }

    fn step(&mut self, action: &Action, luck: &mut Luck, _: &mut Events) {
        STEPS_RUN.set(STEPS_RUN.get() + 1);
        let sparks: i64 =
            (0..SPARKS.get()).map(|_| i64::from(luck.stream("looks").int(1, 99))).sum();
        match action {
            Action::Shoot => self.hits.push(luck.int(1, 6).into()),
            Action::Bless => self.arrows = self.arrows.xor(Some(f32::INFINITY)),
            Action::Scatter => self.hits.push(sparks),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        None
    }
}

fn after(actions: &[Action]) -> Session<Quiver> {
    let mut session = Session::new("4711").unwrap();
    actions.iter().for_each(|&action| session.act(action).unwrap());
    session
}

#[test]
fn after_any_rewinds_a_session_is_the_one_that_its_actions_make() {
    let mut dice = Sfc32::from_text("rewinds");
    let mut session = after(&[]);
    let mut played = Vec::new();
    let mut moments = vec![(session.snapshot().unwrap(), Vec::new())];
    for _ in 0..400 {
        match dice.below(12).unwrap() {
            0 => {
                let (snapshot, actions) =
                    &moments[moments.len() - 1 - dice.below(moments.len().min(3)).unwrap()];
                session.rewind(snapshot).unwrap();
                played.clone_from(actions);
            }
            1..4 => moments.push((session.snapshot().unwrap(), played.clone())),
            _ => {
                played.push(
                    [Action::Shoot, Action::Bless, Action::Scatter][dice.below(3_usize).unwrap()],
                );
                session.act(played[played.len() - 1]).unwrap();
            }
        }
        let straight = after(&played);
        assert_eq!(session.state(), straight.state());
        assert_eq!(session.save().unwrap(), straight.save().unwrap());
    }
    assert!(played.len() > 64);
    verify_strictly(&*rules::<Quiver>(), &session.replay()).unwrap();
}

#[test]
fn a_rewind_plays_nothing_again_and_takes_only_its_own_snapshots() {
    let mut session = after(&[Action::Shoot; 100]);
    let snapshot = session.snapshot().unwrap();
    session.act(Action::Shoot).unwrap();
    STEPS_RUN.set(0);
    session.rewind(&snapshot).unwrap();
    assert_eq!((session.steps(), session.state().hits.len(), STEPS_RUN.get()), (100, 100, 0));
    let refusal = Session::<Quiver>::new("other").unwrap().rewind(&snapshot).unwrap_err();
    assert_eq!(refusal.reason, Reason::Malformed);
}

#[test]
fn a_state_that_json_would_change_is_saved_as_its_replay() {
    let has_state =
        |save: &str| serde_json::from_str::<Value>(save).unwrap().get("state").is_some();
    assert!(has_state(&after(&[Action::Shoot]).save().unwrap()));
    let save = after(&[Action::Shoot, Action::Bless]).save().unwrap();
    assert!(!has_state(&save));
    for opened in [Session::<Quiver>::restore(&save), Session::resume(&save)] {
        assert_eq!(opened.unwrap().state().arrows, Some(f32::INFINITY));
    }
}

#[test]
fn a_stream_stops_a_save_only_if_it_reaches_the_state() {
    let [for_show, for_points] =
        [Action::Shoot, Action::Scatter].map(|it| after(&[it]).save().unwrap());
    SPARKS.set(4);
    assert_eq!(Session::<Quiver>::resume(&for_show).unwrap().steps(), 1);
    assert_eq!(Session::<Quiver>::resume(&for_points).err().unwrap().reason, Reason::Diverged);
}

#[test]
fn rules_read_the_seed_and_a_text_option() {
    let start = |hero: &str| Session::<Quiver>::start(Setup::new("4711").option("hero", hero));
    assert_eq!(after(&[]).state().title, "Ann of 4711");
    assert_eq!(start("Zoë").unwrap().state().title, "Zoë of 4711");
    assert!(start("Barbara").err().unwrap().to_string().contains("hero"));
}

/// Its `wounds` are skipped, deep in the state and in what would otherwise be padding.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Monster {
    level: u32,
    kind: u8,
    #[serde(skip)]
    wounds: u8,
}

/// `Extra` decides whether it is `Clone` and `Send`, and `WAY` how its snapshots are kept.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(bound = "Extra: Default")]
struct Dungeon<Extra, const WAY: char = 'a'> {
    rooms: Vec<Option<Box<Monster>>>,
    #[serde(skip)]
    _extra: Extra,
}

#[derive(Default)]
struct NotClone;

impl<Extra, const WAY: char> Dungeon<Extra, WAY> {
    fn wounds(&self) -> u8 {
        self.rooms[0].as_ref().unwrap().wounds
    }
}

macro_rules! dungeons {
    ($($dungeon:ty: $snapshots:expr;)*) => {$(
        impl Game for $dungeon {
            const ID: &str = "dungeon";
            const VERSION: u32 = 1;
            const SNAPSHOTS: Snapshots<Self> = $snapshots;
            type Action = u8;

            fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
                Self { rooms: vec![Some(Box::default())], ..Self::default() }
            }

            fn actions(&self, legal: &mut Actions<u8>) {
                legal.extend([1, 2]);
            }

            fn step(&mut self, blow: &u8, _: &mut Luck, _: &mut Events) {
                STEPS_RUN.set(STEPS_RUN.get() + 1);
                self.rooms[0].as_mut().unwrap().wounds += blow;
                self.rooms.push(None);
            }

            fn scores(&self) -> Option<Vec<i64>> {
                (self.rooms.len() > 4).then(|| vec![self.wounds().into()])
            }

            fn bots() -> Vec<Bot<Self>> {
                vec![Bot::new("counting", |_: &Value, _: &[u8], _: &mut Luck, calls: &mut u8| {
                    *calls += 1;
                    *calls
                })]
            }
        }
    )*};
}

dungeons! {
    Dungeon<()>: Snapshots::AUTOMATIC;
    Dungeon<NotClone>: Snapshots::AUTOMATIC;
    Dungeon<Rc<()>>: Snapshots::AUTOMATIC;
    Dungeon<NotClone, 'f'>: Snapshots::by(|game| Self { rooms: game.rooms.clone(), _extra: NotClone });
    Dungeon<(), 'r'>: Snapshots::BY_REPLAY;
    Dungeon<(), 'j'>: Snapshots::BY_JSON;
}

/// The wounds after going back to the second step, and the steps that this took: by `rewind`, then by `restore`.
macro_rules! going_back {
    ($dungeon:ty) => {{
        let mut session = Session::<$dungeon>::new("1").unwrap();
        session.act(1).unwrap();
        session.act(2).unwrap();
        let snapshot = session.snapshot().unwrap();
        let save = session.save().unwrap();
        session.act(2).unwrap();
        session.rewind(&snapshot).unwrap();
        session.act(1).unwrap();
        STEPS_RUN.set(0);
        session.rewind(&snapshot).unwrap();
        let rewound = (session.state().wounds(), STEPS_RUN.take());
        let restored = Session::<$dungeon>::restore(&save).unwrap();
        [rewound, (restored.state().wounds(), STEPS_RUN.take())]
    }};
}

#[test]
fn going_back_keeps_a_skipped_field_and_copies_the_state_where_it_can() {
    assert_eq!(going_back!(Dungeon<()>), [(3, 0), (3, 2)]);
    assert_eq!(going_back!(Dungeon<NotClone, 'f'>), [(3, 0), (3, 2)]);
    assert_eq!(going_back!(Dungeon<NotClone>), [(3, 2), (3, 2)]);
    assert_eq!(going_back!(Dungeon<Rc<()>>), [(3, 2), (3, 2)]);
    assert_eq!(going_back!(Dungeon<(), 'r'>), [(3, 2), (3, 2)]);
    // This game's promise is false.
    assert_eq!(going_back!(Dungeon<(), 'j'>), [(0, 0), (0, 0)]);
}

#[test]
fn restore_trusts_a_state_that_was_edited() {
    let save = Session::<Dungeon<()>>::new("1").unwrap().save().unwrap();
    let edited = Session::<Dungeon<()>>::restore(&save.replace(r#""level":0"#, r#""level":9"#));
    assert_eq!(edited.unwrap().state().rooms[0].as_ref().unwrap().level, 9);
}

#[test]
fn a_search_leaves_a_skipped_field_and_the_memory_of_other_bots_as_they_were() {
    let host = rules::<Dungeon<NotClone>>().open().unwrap();
    let mut session = HostedSession::start_on(host, Setup::new("1")).unwrap();
    let blows = ["counting", "search:50", "counting", "search:50"].map(|bot| {
        let action = session.bot_action_json(bot).unwrap();
        session.act_json(&action).unwrap();
        action.to::<i64>().unwrap()
    });
    assert_eq!([blows[0], blows[2]], [1, 2]);
    assert_eq!(session.scores(), Some(&[blows.iter().sum()][..]));
}

#[test]
fn a_snapshot_can_be_held_by_a_game_engine() {
    fn is_shareable(_: impl Send + Sync + 'static) {}
    is_shareable(after(&[]).snapshot().unwrap());
}
