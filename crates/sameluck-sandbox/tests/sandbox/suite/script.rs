use sameluck::host::Chance;
use sameluck::rng::LootTable;
use sameluck::{Actions, Events, Game, GeneratorSpec, Luck, Options};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::*;

#[test]
fn typescript_snake_plays_like_the_native_one() {
    let script = Source::read(in_repository("examples/snake/rules.ts")).unwrap();
    let script = script.on_engine(&PATIENT).unwrap();
    let catalog = sameluck_games::catalog();
    let native = catalog.latest("snake").unwrap();
    assert_eq!(script.info(), native.info());
    for (seed, bot) in [("1", "greedy"), ("two", "greedy"), ("3", "random")] {
        let [expected, got] = [&**native, &*script].map(|rules| {
            let mut session = start(rules, seed);
            while session.scores().is_none() {
                let action = session.bot_action_json(bot).unwrap();
                session.act_json(&action).unwrap();
            }
            (session.replay(), session.take_events())
        });
        assert_eq!(got, expected);
        sameluck::verify_strictly(&*script, &expected.0).unwrap();
    }
}

#[derive(Serialize, Deserialize)]
struct EveryDraw {
    drawn: Value,
}

impl Game for EveryDraw {
    const ID: &str = "draws";
    const VERSION: u32 = 1;
    type Action = ();

    fn generator(_: &Options) -> GeneratorSpec {
        GeneratorSpec::chacha20()
    }
    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        let mut cards = [1, 2, 3, 4];
        luck.shuffle(&mut cards);
        luck.stream("unused");
        let drawn = json!([
            cards,
            [luck.next(), luck.float(-1.0, 2.5)],
            [luck.below(7), luck.below_unbiased(9), luck.int(-3, 3), *luck.pick(&[5, 6, 7])],
            [luck.chance(0.3), luck.ratio(1, 3)],
            luck.weighted(&[1, 0, 4_000_000_000]),
            luck.sample(&mut [1, 2, 3, 4, 5], 2),
            [luck.stream("loot").int(0, 4_294_967_295_i64), luck.stream("loot").below(5)],
            [luck.weighted_float(&[0.1, 0.7]), luck.loot(&LootTable::new(&[0.5, 2.0]).unwrap())],
            [luck.wide_int(-3, 3), luck.wide_int(0, 1_i64 << 50)],
            [luck.normal(1.0, 2.5), luck.exponential(0.5)],
        ]);
        Self { drawn }
    }
    fn actions(&self, _: &mut Actions<()>) {}
    fn step(&mut self, (): &(), _: &mut Luck, _: &mut Events) {}
    fn scores(&self) -> Option<Vec<i64>> {
        Some(vec![0])
    }
}

const EVERY_DRAW: &str = r#"import "sameluck/chacha20";
import { lootTable } from "sameluck";
export default {
  id: "draws", version: 1, generator: "chacha20", actions: () => [], step() {}, scores: () => [0],
  setup(luck) {
    const cards = luck.shuffle([1, 2, 3, 4]);
    luck.stream("unused");
    return { drawn: [
      cards,
      [luck.next(), luck.float(-1, 2.5)],
      [luck.below(7), luck.belowUnbiased(9), luck.int(-3, 3), luck.pick([5, 6, 7])],
      [luck.chance(0.3), luck.ratio(1, 3)],
      luck.weighted([1, 0, 4e9]),
      luck.sample([1, 2, 3, 4, 5], 2),
      [luck.stream("loot").int(0, 4294967295), luck.stream("loot").below(5)],
      [luck.weightedFloat([0.1, 0.7]), luck.loot(lootTable([0.5, 2]))],
      [luck.wideInt(-3, 3), luck.wideInt(0, 2 ** 50)],
      [luck.normal(1, 2.5), luck.exponential(0.5)],
    ] };
  },
};"#;

#[test]
fn draws_tapes_and_logs_are_those_of_rust() {
    let script = read(&[("rules.js", EVERY_DRAW)]).unwrap().on_engine(&PATIENT).unwrap();
    for tape in [vec![], vec![0, 0, 0, 0, 0, 6, 8, 0, 2, 1, 1, 0]] {
        let [expected, got] = [sameluck::rules::<EveryDraw>(), script.clone()].map(|rules| {
            let mut host = rules.open().unwrap();
            let options = Options::default();
            let mut chance =
                Chance::new("seed", &host.conditions(&options).unwrap().generator).unwrap();
            chance.watch(tape.clone());
            host.setup(&options, &mut chance, &mut Events::default()).unwrap();
            (Json::parse(&host.state().unwrap()).unwrap(), chance.take_log(), chance.positions())
        });
        assert_eq!(got, expected);
    }
}

#[test]
fn every_part_of_a_game_is_reached() {
    let text = r#"export default {
      id: "parts", version: 3, hidden: true, ranking: "lowest",
      options: { seats: { default: 2, min: 1, max: 4 } },
      seats: (options) => options.seats, stake: () => 5, daily: (date) => ({ seats: +date.at(-1) }),
      setup: () => ({ moves: [], secret: 0 }), turn: (state) => state.moves.length,
      actions: () => [{ x: 0, a: true }], allows: (_, move) => move.x < 9,
      step(state, move, _, emit) {
        emit(Object.isFrozen(move), 1);
        return { ...state, moves: [Object.keys(move)] };
      },
      view: (state, seat) => [seat, state], scores: () => null,
      redeal(state, seat) { state.secret = seat; },
      bots: { counting: (_, __, ___, memory) => ({ a: true, x: (memory.n = (memory.n ?? 0) + 1) }) },
    };"#;
    let rules = read(&[("rules.mjs", text)]).unwrap().on_engine(&PATIENT).unwrap();
    let info = rules.info();
    assert_eq!((info.version, info.hidden, info.ranking), (3, true, sameluck::Ranking::Lowest));
    let json = |text| Json::parse(text).unwrap();
    let mut session = start(&*rules, "1");
    assert_eq!(session.bot_action_json("counting").unwrap(), json(r#"{"a":true,"x":1}"#));
    assert_eq!(session.bot_action_json("counting").unwrap(), json(r#"{"a":true,"x":2}"#));
    for illegal in [r#"{"a":true,"x":9}"#, r#"{"a":true,"x":"3"}"#] {
        assert_eq!(session.act_json(&json(illegal)).unwrap_err().reason, Reason::IllegalAction);
    }
    session.act_json(&json(r#"{"x":3,"a":false}"#)).unwrap();
    assert_eq!(session.take_events(), [sameluck::Event { event: json("true"), seat: Some(1) }]);
    assert_eq!((session.seats(), session.turn().unwrap()), (2, 1));
    assert_eq!(session.view(1).unwrap(), json(r#"[1,{"moves":[["a","x"]],"secret":0}]"#));

    let mut host = rules.open().unwrap();
    let daily = host.daily("2026-10-23").unwrap();
    assert_eq!(
        host.conditions(&daily).map(|conditions| (conditions.seats, conditions.stake)),
        Ok((3, Some(5)))
    );
    host.load(r#"{"moves":[],"secret":0}"#).unwrap();
    assert!(host.redeal(2, &mut Chance::for_bot("", 0)).unwrap());
    assert_eq!(host.state().unwrap(), r#"{"moves":[],"secret":2}"#);
}

#[test]
fn a_throw_names_the_line_in_the_typescript() {
    for (body, words) in [
        ("throw new Error('the dragon woke');", "the dragon woke (rules.ts:7)"),
        ("throw 'a tantrum';", r#""a tantrum" (rules.ts:7)"#),
        ("throw null;", "null (rules.ts:7)"),
        ("\n\n(state as any).a.b.c = 1;", "(rules.ts:9)"),
        ("const é = '🐍🐍🐍🐍🐍🐍🐍🐍' +\n 2 ** 2 +\n Math.random() +\n 1;", "(rules.ts:9)"),
        ("try {} catch {}\ntype T = {\n a: 1\n};\nenum E {\nA }\nmissing();", "(rules.ts:13)"),
        ("return 5 as any;", "step must return"),
    ] {
        assert_stopped(&*game("", body, &PATIENT), "go", Reason::RulesFailed, &[words]);
    }
}

#[test]
fn a_replay_of_many_runs_fits_a_small_budget() {
    let budget = PATIENT.with_memory_bytes(4 << 20);
    let rules = game("let calls = 0;", "if (++calls === 150_000) throw 1;", &budget);
    let error = verify(&*rules, &["rest", "go"].repeat(150_000)).unwrap_err();
    assert_eq!((error.reason, error.step), (Reason::RulesFailed, Some(299_999)));
}

#[test]
fn the_seed_can_be_read_unless_it_is_a_secret() {
    let body = "state.result = [luck.seed, luck.stream('loot').seed];";
    assert_eq!(result_of(&*game("", body, &PATIENT)), r#"["1","1"]"#);
    let text = rules_text("", "try { luck.seed; } catch {}").replace("id:", "hidden: true, id:");
    let rules = read(&[("rules.ts", &text)]).unwrap().on_engine(&PATIENT).unwrap();
    assert_stopped(&*rules, "go", Reason::RulesFailed, &["luck.seed", "hidden", "(rules.ts:7)"]);
}

#[test]
fn is_action_admits_shapes_that_no_sample_shows() {
    let text = r#"export default {
      id: "say", version: 1, options: { name: { default: "", maxLength: 3 } },
      setup: (_, { name }) => ({ said: [name] }), actions: () => [{ pass: true }], scores: () => null,
      isAction: (value) => value.pass === true || typeof value.say === "string",
      allows: (_, { say }) => say !== "no", step(state, { say }) { state.said.push(say); },
    };"#;
    let rules = read(&[("rules.js", text)]).unwrap().on_engine(&PATIENT).unwrap();
    let start = |name| HostedSession::start_on(rules.open()?, Setup::new("1").option("name", name));
    assert_eq!(start("four").err().unwrap().reason, Reason::BadOptions);
    let mut session = start("🐍é7").unwrap();
    let mut act = |text| session.act_json(&Json::parse(text).unwrap()).map_err(|it| it.reason);
    for illegal in [r#"{"say":"no"}"#, r#"{"say":1}"#, "null"] {
        assert_eq!(act(illegal), Err(Reason::IllegalAction));
    }
    act(r#"{"say":"yes","loudly":true}"#).unwrap();
    assert_eq!(session.state_json().unwrap(), r#"{"said":["🐍é7","yes"]}"#);
}

#[test]
fn a_part_of_the_wrong_shape_is_refused_unless_the_rules_are_stored() {
    for (part, cause) in [
        ("boards: [[1, 2]]", "boards must be an object of boards"),
        ("boards: { best: { period: 'year' } }", r#"boards.best.period must be "day", "week""#),
        ("boards: { best: { period: 'day', issued: 1 } }", "boards.best.issued must be true or"),
        (
            "opponents: 'typo'",
            r#"opponents must be the name of one of its bots, or false, not "typo""#,
        ),
        ("tiebreak: 'time'", "tiebreak must be a function"),
    ] {
        let text = format!(
            "export default {{ id: 'g', version: 1, setup: () => ({{}}), actions: () => [], step() {{}},
               scores: () => null, {part} }};"
        );
        let source = read(&[("rules.js", &text)]).unwrap();
        assert_says(&source.on_engine(&PATIENT).err().unwrap(), &[cause]);
        let stored = sameluck_sandbox::Source::from_bytes(&source.to_bytes()).unwrap();
        let rules = stored.on_engine(&PATIENT).unwrap();
        assert!(rules.info().boards.is_empty() && rules.info().opponents.is_none());
    }
}

#[test]
fn a_run_that_diverges_is_pointed_to_sealing() {
    let mut session = start(&*game("", "state.result = 1;", &PATIENT), "1");
    session.act_json(&Json::text("go")).unwrap();
    let changed = game("", "state.result = 2;", &PATIENT);
    assert_says(
        &sameluck::verify_strictly(&*changed, &session.replay()).unwrap_err(),
        &["sealGame"],
    );
}
