//! `sameluck odds` on bundled games, TypeScript and WebAssembly.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

/// A call on a coin, which is tossed after the call.
const COIN: &str = r#"
type State = { coin: number | null; net: number | null };
const PAYS = 1;
export default {
  id: "coin",
  version: 1,
  stake: () => 1,
  setup: (luck): State => ({ coin: null, net: null }),
  actions: () => [0, 1],
  step(state: State, call: number, luck) {
    const coin = state.coin ?? Number(luck.chance(0.4));
    state.net = coin === call ? PAYS : -1;
  },
  view: () => ({}),
  scores: (state: State) => (state.net === null ? null : [state.net]),
  bots: {
    mixed: (view, actions, luck) => luck.weighted([3, 1]),
    diary: (view, actions, luck, memory) => (memory.last = 1),
  },
};
"#;

/// The exit status, standard output and standard error.
fn odds(arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("coin.ts", COIN.to_owned()),
        ("generous.ts", COIN.replace("PAYS = 1", "PAYS = 2")),
        ("face-down.ts", COIN.replace("coin: null,", "coin: luck.below(2),")),
        ("own-luck.ts", COIN.replace("luck.chance(0.4)", "luck.seed.length % 2")),
        ("continuous.ts", COIN.replace("luck.chance(0.4)", "luck.next() < 0.4")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for id in ["blackjack", "craps", "crazy-eights"] {
        fs::write(folder.path().join(format!("{id}.wasm")), sameluck_games::module(id).unwrap())
            .unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
    let output =
        command.current_dir(&folder).arg("odds").args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[track_caller]
fn answer(arguments: &str) -> Value {
    let (status, out, errors) = odds(&format!("{arguments} --json"));
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn bundled_games_and_modules_give_exact_fractions() {
    assert_eq!(answer("craps")["expected"], json!(["-7/495"]));
    assert_eq!(answer("craps.wasm --option bet=dont-pass")["expected"], json!(["-3/220"]));
    let five_number = answer("roulette --option wheel=american --option bet=top-line");
    assert_eq!(five_number["house_edge"], json!(["3/38"]));
    assert!(odds("craps").1.contains("house edge          1.414141%  7/495\n"));
    assert!(odds("craps --csv").1.contains("\ncraps,bet=pass,best,exact,0,mean,,-7/495,-0.01414"));
}

#[test]
fn typescript_rules_are_solved_for_each_policy() {
    assert_eq!(answer("coin.ts")["expected"], json!(["1/5"]));
    assert_eq!(answer("generous.ts")["expected"], json!(["4/5"]));
    assert_eq!(answer("coin.ts --policy random")["expected"], json!(["0"]));
    assert_eq!(answer("coin.ts --policy mixed")["expected"], json!(["1/10"]));
    assert_eq!(answer("face-down.ts")["expected"], json!(["0"]));
    assert_eq!(answer("face-down.ts --policy mixed")["expected"], json!(["0"]));
}

#[test]
fn the_strategy_is_printed_on_request() {
    assert_eq!(answer("coin.ts").get("strategy"), None);
    assert_eq!(
        answer("coin.ts --strategy")["strategy"],
        json!([{"seat": 0, "view": {}, "action": 0}])
    );
    assert!(odds("coin.ts --strategy").1.ends_with("The best action for each view:\n{}  0\n"));
    assert_eq!(odds("coin.ts --strategy --csv").1, "seat,view,action\n0,{},0\n");
}

#[test]
fn a_refusal_names_its_cause_and_the_way_out() {
    for (arguments, words) in [
        ("guess --max-states 1000", ["state.secret", "mergeKey"]),
        ("continuous.ts", ["luck.next", "--simulate"]),
        ("own-luck.ts", ["luck.seed", "--simulate"]),
        ("coin.ts --policy diary", ["keeps a memory", "--simulate"]),
        ("crazy-eights", ["too large for exact odds", "--simulate"]),
        ("crazy-eights.wasm", ["too large for exact odds", "--simulate"]),
        ("craps --max-states 3", ["more than 3 states", "--max-states"]),
        ("craps --max-outcomes 35", ["more than 35 ways", "--max-outcomes"]),
        ("blackjack --max-memory 1", ["1 MiB", "--max-memory"]),
        ("blackjack.wasm --policy basic --max-steps 1", ["more than 1 steps", "--max-steps"]),
        ("craps --policy nobody", ["no bot", "random"]),
        ("craps --option bet=field", ["field", "dont-pass"]),
        ("craps --simulate 0", ["at least 30 games", "not 0"]),
        ("craps --strategy --policy random", ["--strategy", "--policy"]),
    ] {
        let (status, out, errors) = odds(arguments);
        assert_eq!((status, &*out), (2, ""), "{arguments}");
        assert!(words.iter().all(|word| errors.contains(word)), "{arguments}: {errors}");
    }
}

#[test]
fn a_simulation_is_labelled_and_its_interval_holds_the_mean() {
    for (arguments, policy, mean) in [("coin.ts", "best", 0.2), ("continuous.ts", "random", 0.0)] {
        let estimate = answer(&format!("{arguments} --simulate 1000 --seed 7"));
        assert_eq!((&estimate["exact"], &estimate["policy"]), (&json!(false), &json!(policy)));
        let bound = |end: usize| estimate["interval"][0][end].as_f64().unwrap();
        assert!(bound(0) < mean && mean < bound(1), "{estimate}");
    }
    let (_, out, errors) = odds("continuous.ts --simulate 30");
    assert!(out.contains("An estimate") && errors.contains("random has played instead"));
    assert!(errors.contains("--policy best"), "{errors}");
    let (_, _, why) = odds("continuous.ts --simulate 30 --policy best");
    assert!(why.contains("best play needs the exact solution"), "{why}");
}

#[test]
fn a_simulation_plays_the_games_that_run_plays() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/ours/pig.ts");
    for game in ["memory", "crazy-eights", script] {
        let sameluck = |arguments: &[&str]| -> Value {
            let output = Command::new(env!("CARGO_BIN_EXE_sameluck")).args(arguments).output();
            serde_json::from_slice(&output.unwrap().stdout).unwrap()
        };
        let score = |n| {
            let replay =
                sameluck(&["run", game, "--bot", "random", "--seed", &format!("odds:{n}")]);
            replay["result"]["scores"][0].as_i64().unwrap()
        };
        let estimate =
            sameluck(&["odds", game, "--policy", "random", "--simulate", "32", "--json"]);
        let sum: i64 = (0..32).map(score).sum();
        assert_eq!(estimate["mean"][0].as_f64(), Some(sum as f64 / 32.0), "{game}");
    }
}

#[test]
fn no_wrong_figure_is_given_in_silence() {
    let folder = tempfile::tempdir().unwrap();
    let run = |parts: &str, flags: &[&str]| {
        let file = folder.path().join("game.js");
        let usual =
            "id: 'g', version: 1, actions: () => [0], scores: (s) => (s.left ? null : [s.best])";
        fs::write(&file, format!("export default {{ {usual}, {parts} }};")).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_sameluck"))
            .arg("odds")
            .arg(file)
            .args(flags)
            .output()
            .unwrap();
        format!(
            "{} {}",
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        )
    };
    let lowest = |start: &str| {
        format!(
            "setup() {{ {start} }}, step(s, _, luck) {{ s.best = Math.min(s.best, luck.int(1, 6)); s.left--; }}"
        )
    };
    let call = "setup: (luck) => ({ die: luck.int(1, 6), left: 1 }), actions: () => [1, 2, 3, 4, 5, 6], step(s, call) { s.best = +(call === s.die); s.left--; }";
    let prize = "setup: () => ({ left: 1 }), step(s, _, luck) { s.best = luck.ratio(1, 1000) ? 499 : luck.int(-1, 0); s.left--; }";
    let aliased = "setup() { const hand = { n: 0 }; return { hand, active: hand, left: 2 }; }, step(s) { s.active.n++; s.best = s.hand.n; s.left--; }";
    for (parts, flags, status, part) in [
        (&*lowest("return { best: Infinity, left: 2 };"), &[][..], 2, "state.best is Infinity"),
        (&lowest("return { best: 9, left: 2, seen: new Map() };"), &[], 2, "state.seen"),
        (
            &lowest(
                "const card = {}; return { best: 9, left: 2, card, same: card, none: undefined };",
            ),
            &[],
            0,
            "91/36",
        ),
        (aliased, &[], 2, "state.active is also state.hand"),
        (&format!("hidden: true, {call}"), &[], 2, "has no view"),
        (&format!("hidden: true, {call}"), &["--policy", "random"], 0, "1/6"),
        (call, &[], 0, "The player sees the whole state"),
        (prize, &["--simulate", "1000"], 0, "cannot be trusted"),
        (prize, &["--simulate", "1000", "--json"], 0, r#""reliable":false"#),
    ] {
        let said = run(parts, flags);
        assert!(said.starts_with(&format!("{status} ")) && said.contains(part), "{parts}: {said}");
    }
}
