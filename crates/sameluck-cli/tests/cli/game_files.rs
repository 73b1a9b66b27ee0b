//! Games from files: `--game`, GAME as a path, the budgets and the exit status.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

const UNRULY: &str = r#"export default {
  id: "unruly", version: 1, setup: () => ({}), scores: () => null,
  actions: () => ["rest", "spin", "recurse", "take 20 MiB", "throw", "log", "flood"],
  step(_: object, action: string) {
    if (action === "spin") for (;;) {}
    if (action === "recurse") (function dive() { dive(); })();
    if (action === "take 20 MiB") new Uint8Array(20 << 20);
    if (action === "throw") throw new Error("the dragon woke");
    if (action === "log") console.log("hand:", { cards: [1] }, "\x1b[2J");
    if (action === "flood") for (let i = 0; i < 3000; i++) console.error("x".repeat(999));
  },
};"#;

struct Ran {
    status: i32,
    output: String,
    errors: String,
}

impl Ran {
    fn verdicts(&self, key: &str) -> Value {
        let verdict = |line| serde_json::from_str::<Value>(line).unwrap()[key].clone();
        self.output.lines().map(verdict).collect()
    }
}

/// Runs in a folder with three versions of `UNRULY`, and these replays in `runs.jsonl`.
fn sameluck(arguments: &[&str], replays: &[Value]) -> Ran {
    let folder = TempDir::new().unwrap();
    let lines: String = replays.iter().map(|replay| format!("{replay}\n")).collect();
    for (name, text) in [
        ("unruly.ts", UNRULY),
        ("changed.ts", &UNRULY.replace("dragon", "troll")),
        ("second.ts", &UNRULY.replace("version: 1", "version: 2")),
        ("broken.js", "\nexport default {;"),
        ("empty.wasm", ""),
        ("runs.jsonl", &lines),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
    let ran = command.args(arguments).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: ran.status.code().unwrap(), output: text(ran.stdout), errors: text(ran.stderr) }
}

fn replay(version: u32, action: &str) -> Value {
    json!({"sameluck": 1, "game": "unruly", "version": version, "seed": "1", "actions": [action]})
}

fn verify(flags: &[&str], actions: &[&str]) -> Ran {
    let replays: Vec<_> = actions.iter().map(|action| replay(1, action)).collect();
    sameluck(
        &[&["verify", "runs.jsonl", "--json", "--game", "unruly.ts"], flags].concat(),
        &replays,
    )
}

#[test]
fn snake_from_a_file_accepts_the_recorded_games_and_plays_like_the_bundled_one() {
    let recorded = format!("{REPOSITORY}/testdata/snake.jsonl");
    let play = |game: &str| sameluck(&["run", game, "--seed", "4", "--bot", "greedy"], &[]);
    for file in ["examples/snake/rules.ts", "crates/sameluck-games/modules/snake.wasm"] {
        let file = format!("{REPOSITORY}/{file}");
        let ran = sameluck(&["verify", &recorded, "--json", "--game", &file], &[]);
        assert_eq!((ran.status, ran.verdicts("scores")), (0, json!([[3], [15], [26]])));
        let played = play(&file);
        assert_eq!((played.status, played.output), (0, play("snake").output));
    }
}

#[test]
fn a_file_replaces_the_bundled_game_of_its_id_and_version() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a.ts");
    let recorded = format!("{REPOSITORY}/testdata/snake.jsonl");
    let snake = fs::read_to_string(format!("{REPOSITORY}/examples/snake/rules.ts")).unwrap();
    fs::write(&file, snake.replace("snake.eaten++", "snake.eaten += 2")).unwrap();
    let ran = sameluck(&["verify", &recorded, "--json", "--game", file.to_str().unwrap()], &[]);
    assert_eq!((ran.status, ran.verdicts("valid")), (1, json!([false, false, false])));
}

#[test]
fn verifying_carries_on_after_each_fault() {
    let ran = verify(&["--memory-budget", "16"], &["recurse", "take 20 MiB", "throw", "rest"]);
    let reasons = json!(["over-limit", "over-limit", "rules-failed", null]);
    assert_eq!((ran.status, ran.verdicts("reason")), (1, reasons));
    assert!(ran.output.contains("the dragon woke (unruly.ts:8)"), "{}", ran.output);
    assert_eq!(verify(&[], &["take 20 MiB"]).status, 0);
}

#[test]
fn running_out_of_time_is_no_verdict() {
    let ran = verify(&["--time-budget", "1.5"], &["spin"]);
    assert_eq!((ran.status, ran.output.as_str()), (2, ""));
    assert!(ran.errors.contains("time budget of 1.5 s"), "{}", ran.errors);
    for flag in ["--time-budget=0", "--time-budget=NaN", "--time-budget=-1", "--memory-budget=0"] {
        let ran = verify(&[flag], &["rest"]);
        assert!(ran.status == 2 && ran.errors.contains("invalid value"), "{flag}: {}", ran.errors);
    }
}

#[test]
fn console_goes_to_standard_error_up_to_a_cap() {
    let ran = verify(&[], &["log"]);
    assert_eq!(ran.verdicts("valid"), json!([true]));
    assert_eq!(ran.errors, "hand: {\"cards\":[1]}  [2J\n");
    let ran = verify(&[], &["flood", "flood"]);
    assert_eq!((ran.status, ran.errors.matches("stops here").count()), (0, 1));
    assert!((1 << 20..(1 << 20) + 100).contains(&ran.errors.len()));
}

#[test]
fn each_replay_meets_the_version_that_it_names() {
    let arguments =
        ["verify", "runs.jsonl", "--json", "--game", "unruly.ts", "--game", "second.ts"];
    let ran = sameluck(&arguments, &[1, 2, 3].map(|version| replay(version, "rest")));
    assert_eq!(ran.verdicts("reason"), json!([null, null, "wrong-version"]));
}

#[test]
fn a_file_that_cannot_be_loaded_is_status_2() {
    for (ran, words) in [
        (verify(&["--game", "changed.ts"], &["rest"]), "both version 1 of unruly"),
        (verify(&["--game", "broken.js"], &["rest"]), "broken.js:2:17: syntax error"),
        (verify(&["--game", "empty.wasm"], &["rest"]), "empty.wasm: this is not a WebAssembly"),
        (sameluck(&["run", "gone.ts", "--bot", "random"], &[]), "gone.ts: no such file"),
        (sameluck(&["run", "runs.jsonl", "--bot", "random"], &[]), ".js, .mjs, .ts, .mts or .wasm"),
    ] {
        assert_eq!((ran.status, ran.output.as_str()), (2, ""));
        assert!(ran.errors.contains(words), "{}", ran.errors);
    }
}
