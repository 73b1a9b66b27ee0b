//! What Rust games hold and JSON does not: wide numbers, odd maps and skipped fields.

use std::collections::{BTreeMap, HashMap, HashSet};

use sameluck::{
    ActionLog, Actions, Events, Fingerprint, Game, Json, Luck, Options, Reason, Session, Setup,
    Wide, rules, verify_strictly,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Board<const HAS_FINGERPRINT: bool> {
    #[serde(with = "sameluck::wide")]
    bits: u64,
    cells: BTreeMap<(u8, u8), u8>,
    #[serde(skip)]
    rolls: Vec<i64>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Move {
    Flip(Wide<u64>),
    FlipRounded(u64),
    Roll,
}

impl<const HAS_FINGERPRINT: bool> Game for Board<HAS_FINGERPRINT> {
    const ID: &str = "board";
    const VERSION: u32 = 1;
    const FINGERPRINT: Option<Fingerprint<Self>> =
        if HAS_FINGERPRINT { Some(|game| Json::portrait(&(game, &game.rolls))) } else { None };
    type Action = Move;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self::default()
    }

    fn actions(&self, legal: &mut Actions<Move>) {
        legal.push(Move::FlipRounded(1 << 63));
    }

    fn allows(&self, _: &Move) -> bool {
        true
    }

    fn step(&mut self, action: &Move, luck: &mut Luck, events: &mut Events) {
        match *action {
            Move::Flip(Wide(mask)) | Move::FlipRounded(mask) => self.bits ^= mask,
            Move::Roll => {
                self.rolls.push(luck.int(1, 1000));
                self.cells.insert((1, self.rolls.len() as u8), 7);
            }
        }
        events.emit(Wide(self.bits));
        events.emit_to(1, "for another seat");
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.rolls.len() == 3).then(|| vec![self.rolls.iter().sum()])
    }
}

#[test]
fn an_action_that_a_replay_would_round_is_refused() {
    let mut session = Session::<Board<false>>::new("wide").unwrap();
    let error = session.act(Move::FlipRounded(1 << 63)).unwrap_err();
    assert_eq!(error.reason, Reason::IllegalAction);
    assert!(error.message.contains("sameluck::Wide"), "{error}");
    assert!(session.bot_action("random").unwrap_err().message.contains("sameluck::Wide"));
    session.act(Move::FlipRounded((1 << 53) - 1)).unwrap();
    assert_eq!((session.steps(), session.state().bits), (1, (1 << 53) - 1));
}

#[test]
fn wide_numbers_stay_exact_in_digests_views_events_and_replays() {
    let [mut one, other] = [1, 8].map(|low| {
        let mut session = Session::<Board<false>>::start(Setup::new("wide").listen()).unwrap();
        session.act(Move::Flip(Wide(1 << 63 | low))).unwrap();
        session
    });
    assert_ne!(one.digest(), other.digest());
    assert_eq!(one.view(0).unwrap().as_str(), r#"{"bits":"9223372036854775809","cells":{}}"#);
    assert_eq!(Session::<Board<false>>::from_replay(&one.replay()).unwrap().state(), one.state());
    assert!(one.take_events_as::<bool>(0).unwrap_err().message.contains("9223372036854775809"));
    assert_eq!(one.take_events_as::<Wide<u64>>(0).unwrap(), [Wide(1 << 63 | 1)]);
    assert_eq!(one.take_events(), []);
    let earlier: Board<false> =
        serde_json::from_str(r#"{"bits":9223372036854775809,"cells":{}}"#).unwrap();
    assert_eq!(earlier.bits, 1 << 63 | 1);
}

#[test]
fn a_state_that_is_not_json_names_its_field_and_the_remedy() {
    let mut session = Session::<Board<false>>::new("keys").unwrap();
    session.act(Move::Roll).unwrap();
    for error in [session.digest().unwrap_err(), session.view(0).unwrap_err()] {
        assert!(error.message.contains(".cells is a map with the key [1,1]"), "{error}");
        assert!(error.message.contains("FINGERPRINT"), "{error}");
    }
}

#[test]
fn a_game_with_a_fingerprint_comes_back_by_replay() {
    let mut session = Session::<Board<true>>::new("world").unwrap();
    session.act(Move::Roll).unwrap();
    let snapshot = session.snapshot().unwrap();
    let clone = session.clone();
    let restored = Session::<Board<true>>::restore(&session.save().unwrap()).unwrap();
    assert!(session.view(0).unwrap().as_str().contains(r#"{"[1,1]":7}"#));
    session.act(Move::Roll).unwrap();
    session.act(Move::Roll).unwrap();
    let replay = session.replay();
    verify_strictly(&*rules::<Board<true>>(), &replay).unwrap();
    let halfway = Session::<Board<true>>::from_replay_until(&replay, 1).unwrap();
    session.rewind(&snapshot).unwrap();
    for mut again in [session, clone, restored, halfway] {
        assert!(
            format!("{again:?}").starts_with("Session { steps: 1, scores: None, state: Board {")
        );
        again.act(Move::Roll).unwrap();
        again.act(Move::Roll).unwrap();
        assert_eq!(again.replay().to_string(), replay.to_string());
    }
}

#[test]
fn a_portrait_tells_apart_what_json_does_not() {
    #[derive(Serialize)]
    enum Shape {
        Dot,
        Circle(f32),
        Line(i128, u8),
        Frame { sides: [Option<Option<()>>; 2] },
    }
    let shapes = [
        Shape::Dot,
        Shape::Circle(f32::NAN),
        Shape::Line(-1 << 70, 2),
        Shape::Frame { sides: [None, Some(None)] },
    ];
    let all = (
        shapes,
        HashMap::from([((2, 'b'), 0.1_f32), ((1, 'a'), f32::NEG_INFINITY)]),
        [(1_u64 << 53) - 1, 1 << 53],
    );
    assert_eq!(
        Json::portrait(&all).unwrap().as_str(),
        r#"[["Dot",{"Circle":"NaN"},{"Line":["-1180591620717411303424",2]},{"Frame":{"sides":[null,[null]]}}],{"[1,\"a\"]":"-inf","[2,\"b\"]":0.1},[9007199254740991,"9007199254740992"]]"#
    );
}

#[test]
fn a_log_with_a_bad_index_is_refused_when_it_is_read() {
    let read = serde_json::from_str::<ActionLog>;
    assert_eq!(read(r#"{"table":["a"],"runs":[[0,2]]}"#).unwrap().steps(), 2);
    assert!(
        read(r#"{"table":["a"],"runs":[[1,2]]}"#)
            .unwrap_err()
            .to_string()
            .contains("action 1 of a table of 1")
    );
}

#[cfg(all(feature = "rand_09", feature = "rand_010"))]
#[test]
fn luck_feeds_rand_with_the_generators_own_words() {
    use sameluck::rng::{Generator, Seeded, Sfc32};

    #[derive(Serialize, Deserialize)]
    struct Drawn(u32, Wide<u64>, [u8; 6], f32);

    impl Game for Drawn {
        const ID: &str = "drawn";
        const VERSION: u32 = 1;
        type Action = u8;

        fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
            let word = rand_09::Rng::random(luck);
            let wide = rand_010::RngExt::random(luck);
            let mut bytes = [0; 6];
            rand_09::RngCore::fill_bytes(luck, &mut bytes);
            Self(word, Wide(wide), bytes, luck.f32())
        }

        fn actions(&self, _: &mut Actions<u8>) {}

        fn step(&mut self, _: &u8, _: &mut Luck, _: &mut Events) {}

        fn scores(&self) -> Option<Vec<i64>> {
            Some(vec![0])
        }
    }

    let session = Session::<Drawn>::new("rand").unwrap();
    let mut rng = Sfc32::from_text("rand");
    let Drawn(word, wide, bytes, float) = session.state();
    assert_eq!(*word, rng.word());
    let low = u64::from(rng.word());
    let high = u64::from(rng.word());
    assert_eq!(**wide, low + (high << 32));
    let two_words = [rng.word().to_le_bytes(), rng.word().to_le_bytes()].concat();
    assert_eq!(bytes[..], two_words[..6]);
    assert_eq!(f64::from(*float), f64::from(rng.word() / 256) / 16_777_216.0);
}

#[derive(Default, Serialize, Deserialize)]
struct Range {
    seen: Vec<HashSet<(u8, u8)>>,
    angle: f32,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Throw {
    angle: f32,
    exact: f64,
}

impl Game for Range {
    const ID: &str = "range";
    const VERSION: u32 = 1;
    type Action = Throw;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { seen: vec![(0..9).rev().map(|x| (x, 0)).collect(), [(9, 9)].into()], angle: 0.0 }
    }

    fn actions(&self, _: &mut Actions<Throw>) {}

    fn allows(&self, throw: &Throw) -> bool {
        throw.angle < 7.0
    }

    fn step(&mut self, throw: &Throw, _: &mut Luck, _: &mut Events) {
        self.angle = throw.angle;
    }

    fn scores(&self) -> Option<Vec<i64>> {
        None
    }
}

#[test]
fn a_hash_set_is_written_in_order_and_a_list_as_it_is() {
    let session = Session::<Range>::new("sets").unwrap();
    let seen = "[[[0,0],[1,0],[2,0],[3,0],[4,0],[5,0],[6,0],[7,0],[8,0]],[[9,9]]]";
    assert!(session.state_json().unwrap().contains(seen));
    assert!(session.view(0).unwrap().as_str().contains(seen));
    assert!(Json::portrait(session.state()).unwrap().as_str().contains(seen));
    verify_strictly(&*rules::<Range>(), &session.replay()).unwrap();
    let queue = std::collections::VecDeque::from([HashSet::from([2]), HashSet::from([1])]);
    assert_eq!(Json::of(&queue).unwrap().as_str(), "[[2],[1]]");
}

#[test]
fn an_f32_may_be_sent_by_its_exact_value_and_any_other_number_is_told_why_not() {
    let mut session = Session::<Range>::new("f32").unwrap();
    let mut act = |angle: &str, more: &str| {
        let action = format!(r#"{{"angle":{angle},"exact":0.1{more}}}"#);
        let played = session.act_json(&Json::parse(&action).unwrap());
        played.map(|()| session.state().angle).map_err(|error| error.message)
    };
    // As JavaScript prints Math.fround(0.1), Math.fround(-1e-10) and Math.fround(-3e30).
    assert_eq!(act("0.10000000149011612", ""), Ok(0.1));
    assert_eq!(act("-1.000000013351432e-10", ""), Ok(-1e-10));
    assert_eq!(act("-2.999999894026671e+30", ""), Ok(-3e30));
    assert_eq!(act("0.1", ""), Ok(0.1));
    for refused in [act("0.10000000149", ""), act("0.1", r#","spin":1"#)] {
        assert!(refused.unwrap_err().contains(r#"would read it as {"angle":0.1,"exact":0.1}"#));
    }
    assert!(act("7.5", "").unwrap_err().contains("legal actions"));
    verify_strictly(&*rules::<Range>(), &session.replay()).unwrap();
}
