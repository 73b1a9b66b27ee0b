//! Sessions, on a game that uses every kind of draw. `js/test/game/sampler.js` is its twin.

use sameluck::rng::{Generator, Seeded, Sfc32};
use sameluck::{
    Actions, Choice, Events, Game, GameOption, GeneratorSpec, Json, Luck, Options, Range, Reason,
    Replay, Session, Setup, rules, verify, verify_strictly,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const ROUNDS: Range = Range::new("rounds", 20, 1..=100);
const DECK: Choice<&str> = Choice::new("deck", "small", &["small", "large"]);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sampler {
    left: i64,
    deck: Vec<u8>,
    drawn: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Action {
    Draw { scale: f64 },
    Stream { name: String },
    Fail { how: String },
}

impl Game for Sampler {
    const ID: &str = "sampler";
    const VERSION: u32 = 1;
    const OPTIONS: &[&dyn GameOption] = &[&ROUNDS, &DECK];
    type Action = Action;

    fn setup(luck: &mut Luck, options: &Options, events: &mut Events) -> Self {
        let mut deck: Vec<u8> = (0..if options.get(&DECK) == "large" { 52 } else { 6 }).collect();
        luck.shuffle(&mut deck);
        events.emit("dealt");
        Self { left: options.get(&ROUNDS), deck, drawn: Vec::new() }
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        legal.extend([draw(1.0), draw(1e-7), stream("é🎲"), stream("__proto__"), fail("never")]);
    }

    fn allows(&self, action: &Action) -> bool {
        !matches!(action, Action::Draw { scale } if *scale < 0.0)
    }

    fn step(&mut self, action: &Action, luck: &mut Luck, events: &mut Events) {
        self.left -= 1;
        events.emit_to(0, self.left);
        match action {
            Action::Draw { scale } => {
                self.drawn = vec![
                    luck.next() * scale,
                    luck.float(-1.0, 1e21),
                    luck.below(2_000_000_000).into(),
                    luck.below_unbiased(2_000_000_000).into(),
                    luck.int(-3, 3).into(),
                    luck.chance(0.3).into(),
                    luck.ratio(1, 3).into(),
                    (*luck.pick(&self.deck)).into(),
                    luck.weighted(&[1, 0, 5]) as f64,
                    luck.sample(&mut self.deck.clone(), 3)[2].into(),
                ];
            }
            Action::Stream { name } => self.drawn = vec![luck.stream(name).next()],
            Action::Fail { how } if how == "draw" => self.drawn = vec![*luck.pick(&[])],
            Action::Fail { how } => assert_ne!(how, "panic", "as asked"),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.left == 0).then(|| vec![self.deck[0].into()])
    }
}

fn draw(scale: f64) -> Action {
    Action::Draw { scale }
}

fn stream(name: &str) -> Action {
    Action::Stream { name: name.to_owned() }
}

fn fail(how: &str) -> Action {
    Action::Fail { how: how.to_owned() }
}

fn play_one(session: &mut Session<Sampler>) {
    let action = session.bot_action("random").unwrap();
    session.act(action).unwrap();
}

fn play_out(session: &mut Session<Sampler>) {
    while session.scores().is_none() {
        play_one(session);
    }
}

/// The JavaScript session recorded these, with every generator.
#[test]
fn javascript_records_the_same_replays_and_saves() {
    for save in include_str!("../../../../testdata/sampler-saves.jsonl").lines() {
        let replay =
            Replay::parse(&serde_json::from_str::<Value>(save).unwrap()["replay"].to_string())
                .unwrap();
        verify_strictly(&*rules::<Sampler>(), &replay).unwrap();
        let mut session = Session::<Sampler>::start(Setup::of(&replay)).unwrap();
        play_out(&mut session);
        for session in [session, Session::resume(save).unwrap(), Session::restore(save).unwrap()] {
            assert_eq!(Json::parse(&session.save().unwrap()).unwrap(), Json::parse(save).unwrap());
        }
    }
}

#[test]
fn a_save_at_any_step_continues_exactly() {
    let mut whole =
        Session::<Sampler>::start(Setup::new("save").generator(GeneratorSpec::chacha20())).unwrap();
    let mut saves = vec![whole.save().unwrap()];
    while whole.scores().is_none() {
        play_one(&mut whole);
        saves.push(whole.save().unwrap());
    }
    for save in saves {
        for mut session in [Session::resume(&save).unwrap(), Session::restore(&save).unwrap()] {
            play_out(&mut session);
            assert_eq!(session.save(), whole.save());
        }
    }
}

#[test]
fn a_save_outlives_a_change_of_layout_and_notices_changed_rules() {
    let mut session = Session::<Sampler>::new("layout").unwrap();
    session.act(draw(1.0)).unwrap();
    let save = session.save().unwrap();
    let renamed = save.replace("\"left\"", "\"rounds_left\"");
    assert_eq!(Session::<Sampler>::resume(&renamed).unwrap().state(), session.state());
    assert!(Session::<Sampler>::restore(&renamed).is_err());

    let reason = |save: &str| Session::<Sampler>::resume(save).err().unwrap().reason;
    assert_eq!(reason(&save.replace("layout", "other")), Reason::Diverged);
    assert_eq!(reason(&save.replace("\"version\":1", "\"version\":2")), Reason::WrongVersion);
    assert_eq!(reason(&save.replace("save\":1", "save\":2")), Reason::Malformed);
    assert_eq!(reason(&save[..save.len() - 1]), Reason::Malformed);
}

#[test]
fn an_illegal_action_changes_nothing() {
    let mut session = Session::<Sampler>::new("illegal").unwrap();
    let before = session.save();
    for action in [draw(-1.0), draw(f64::NAN)] {
        assert_eq!(session.act(action).unwrap_err().reason, Reason::IllegalAction);
    }
    let with_a_stray_field = Json::parse(r#"{"do": "draw", "scale": 1, "x": 1}"#).unwrap();
    assert_eq!(session.act_json(&with_a_stray_field).unwrap_err().reason, Reason::IllegalAction);
    assert_eq!(session.save(), before);
}

#[test]
fn rules_see_minus_zero_as_zero() {
    let mut session = Session::<Sampler>::new("zero").unwrap();
    session.act(draw(-0.0)).unwrap();
    assert!(session.state().drawn[0].is_sign_positive());
}

#[test]
fn a_stream_continues_and_shifts_no_other() {
    let mut expected = Sfc32::stream("streams", "music");
    let [mut with, mut without] = [(); 2].map(|()| Session::<Sampler>::new("streams").unwrap());
    for _ in 0..3 {
        with.act(stream("music")).unwrap();
        assert_eq!(with.state().drawn, [expected.next()]);
        with.act(draw(1.0)).unwrap();
        without.act(draw(1.0)).unwrap();
        assert_eq!(with.state().drawn, without.state().drawn);
    }
}

#[test]
fn failed_rules_end_the_session_and_leave_a_replay_that_shows_it() {
    for (how, cause) in
        [("draw", "luck.pick: there is nothing to choose from"), ("panic", "as asked")]
    {
        let mut session = Session::<Sampler>::new("fail").unwrap();
        session.act(draw(1.0)).unwrap();
        let error = session.act(fail(how)).unwrap_err();
        assert_eq!((error.reason, error.step), (Reason::RulesFailed, Some(1)));
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(session.act(draw(1.0)).unwrap_err().reason, Reason::RulesFailed);
        assert_eq!(session.save().unwrap_err().reason, Reason::RulesFailed);
        assert_eq!(verify(&*rules::<Sampler>(), &session.replay()), Err(error));
    }
}

#[test]
fn options_are_validated_and_all_written() {
    let start =
        |name, value: Value| Session::<Sampler>::start(Setup::new("options").option(name, value));
    let session = start("deck", json!("large")).unwrap();
    assert_eq!(session.state().deck.len(), 52);
    assert_eq!(json!(session.replay())["options"], json!({"deck": "large", "rounds": 20}));
    let error = start("deck", json!("huge")).err().unwrap();
    assert_eq!(error.message, r#"option "deck" must be one of "small", "large", not "huge""#);
    assert_eq!(start("rounds", json!(0)).err().unwrap().reason, Reason::BadOptions);
}

#[test]
fn events_reach_only_a_session_that_listens() {
    let mut listening = Session::<Sampler>::start(Setup::new("events").listen()).unwrap();
    let mut deaf = Session::<Sampler>::new("events").unwrap();
    listening.act(draw(1.0)).unwrap();
    deaf.act(draw(1.0)).unwrap();
    assert_eq!(
        json!(listening.take_events()),
        json!([{"event": "dealt", "seat": null}, {"event": 19, "seat": 0}])
    );
    assert_eq!((listening.take_events(), deaf.take_events()), (vec![], vec![]));
    assert_eq!(listening.digest(), deaf.digest());
}

/// Ten cards, whose order is the score.
#[derive(serde::Serialize, serde::Deserialize)]
struct Deal(Vec<u8>);

impl Game for Deal {
    const ID: &str = "deal";
    const VERSION: u32 = 1;
    const OPTIONS: &[&dyn sameluck::GameOption] = &[&SHUFFLES];
    type Action = u8;

    fn setup(luck: &mut Luck, options: &Options, _: &mut Events) -> Self {
        let mut deck = Vec::from_iter(0..10);
        if options.get(&SHUFFLES) == 1 {
            luck.shuffle(&mut deck);
            return Self(deck.into_iter().rev().collect());
        }
        Self((0..5).flat_map(|_| [luck.take(&mut deck), luck.take_by(&mut deck, |_| 0)]).collect())
    }

    fn actions(&self, _: &mut Actions<u8>) {}

    fn step(&mut self, _: &u8, _: &mut Luck, _: &mut Events) {}

    fn scores(&self) -> Option<Vec<i64>> {
        Some(vec![self.0.iter().fold(0, |digits, &card| 10 * digits + i64::from(card))])
    }
}

const SHUFFLES: sameluck::Range = sameluck::Range::new("shuffles", 0, 0..=1);

#[test]
fn take_deals_the_cards_that_shuffle_and_then_pop_would() {
    let [taken, shuffled] = [0, 1].map(|shuffles| {
        let setup = Setup::new("deal").options(Options::default().with("shuffles", shuffles));
        Session::<Deal>::start(setup).unwrap().scores().unwrap().to_vec()
    });
    assert_eq!(taken, shuffled);
}
