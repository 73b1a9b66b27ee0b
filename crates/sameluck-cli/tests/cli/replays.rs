//! `run`, `verify`, `show` and `diff`: their output and their exit status.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const SNAKE_GAMES: &str = include_str!("../../../../testdata/snake.jsonl");

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// The exit status, standard output and standard error. Standard input is the file `input`.
    fn run(&self, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
        if let Ok(input) = fs::File::open(self.0.path().join("input")) {
            command.stdin(input);
        }
        let output = command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }
}

fn run(arguments: &str) -> (i32, String, String) {
    Folder::with(&[]).run(arguments)
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn verify_accepts_the_known_games_and_rejects_a_changed_claim_or_action() {
    let changed = SNAKE_GAMES
        .replace("[3]", "[4]")
        .replace(r#"24","actions":["up"#, r#"24","actions":["down"#);
    let folder = Folder::with(&[("input", SNAKE_GAMES), ("changed", &changed)]);
    let (status, output, _) = folder.run("verify -");
    assert_eq!((status, output.lines().next()), (0, Some("-:1: valid: scores [3] after 42 steps")));
    let (status, output, _) = folder.run("verify changed input --json");
    let reasons: Vec<_> = lines(&output).iter().map(|verdict| verdict["reason"].clone()).collect();
    assert_eq!(
        (status, json!(reasons)),
        (1, json!(["wrong-result", "after-end", null, null, null, null]))
    );
}

#[test]
fn verdicts_keep_their_order_across_batches() {
    let replay = |n: usize| {
        json!({"sameluck": 1, "game": "guess", "version": 1, "seed": 4711, "actions": [1], "repeats": [n]}).to_string()
    };
    let file: Vec<_> = (1..=1500).map(replay).collect();
    let (_, output, _) = Folder::with(&[("input", &file.join("\n"))]).run("verify - --json");
    assert!(lines(&output).iter().map(|verdict| verdict["steps"].as_u64().unwrap()).eq(1..=1500));
}

#[test]
fn limits_can_be_changed() {
    let folder = Folder::with(&[("input", SNAKE_GAMES)]);
    for (flag, rejected) in [
        ("--max-steps 167", 1),
        ("--max-bytes 300", 2),
        ("--max-nesting 2", 3),
        ("--max-seed-length 4", 2),
    ] {
        assert_eq!(
            folder.run(&format!("verify - {flag}")).1.matches("over-limit").count(),
            rejected,
            "{flag}"
        );
    }
}

#[test]
fn what_run_records_verifies_strictly() {
    for game in [
        "snake --bot greedy",
        "guess --bot bisect --option max=9999",
        "memory --bot recall --option dealer=probing",
    ] {
        let (status, replay, _) = run(&format!("run {game}"));
        assert_eq!((status, lines(&replay)[0]["seed"].as_str().unwrap().len()), (0, 32));
        let (status, verdict, _) =
            Folder::with(&[("input", &replay)]).run("verify - --strict --json");
        assert_eq!(
            (status, &lines(&verdict)[0]["scores"]),
            (0, &lines(&replay)[0]["result"]["scores"])
        );
    }
}

#[test]
fn run_reports_an_illegal_action() {
    let (status, replay, error) = run(r#"run snake --seed 1 --actions ["up","jump"]"#);
    assert_eq!((status, &lines(&replay)[0]["actions"]), (1, &json!(["up"])));
    let legal = r#"legal actions: "up", "right", "down", "left", "none""#;
    assert_eq!(
        error,
        format!("rejected (illegal-action): step 1: \"jump\" is not legal; {legal}\n")
    );
}

#[test]
fn show_prints_the_state_or_a_view() {
    let folder = Folder::with(&[("input", &run("run guess --seed 4711 --actions [50,37]").1)]);
    let known = json!({"max": 100, "low": 1, "high": 49, "guesses": 1, "solved": false});
    assert_eq!(lines(&folder.run("show - --at 1").1), [json!({"secret": 37, "known": known})]);
    assert_eq!(lines(&folder.run("show - --at 1 --seat 0").1), [known]);
    assert_eq!(lines(&folder.run("show -").1)[0]["known"]["solved"], true);
}

#[test]
fn diff_names_the_first_place_where_replays_part() {
    let recorded = run("run guess --seed 4711 --actions [50,50,37]").1;
    let typed = r#"{"sameluck":1,"game":"guess","version":1,"seed":4711,"actions":[50,50,37]}"#;
    let other_digest = recorded
        .replace(lines(&recorded)[0]["checkpoints"][0][1].as_str().unwrap(), &"0".repeat(32));
    for (other, status, expected) in [
        (typed.to_owned(), 0, "the same game, in 3 steps"),
        (typed.replace("50,37", "37"), 1, "part at step 1\n  a: 50\n  b: 37\n"),
        (typed.replace(",37", ""), 1, "part at step 2\n  a: 37\n  b: (the replay has ended)\n"),
        (typed.replace("4711", "4712"), 1, "part at the seed"),
        (other_digest, 1, "part at the checkpoint after 0 steps"),
    ] {
        let output = Folder::with(&[("a", &recorded), ("b", &other)]).run("diff a b");
        assert!(output.0 == status && output.1.contains(expected), "{output:?}");
    }
}

#[test]
fn a_command_that_cannot_work_says_why_with_status_2() {
    let folder =
        Folder::with(&[("many", SNAKE_GAMES), ("one", SNAKE_GAMES.lines().next().unwrap())]);
    for (arguments, cause) in [
        ("verify missing", "cannot read missing"),
        ("verify .", "cannot read ."),
        ("run chess --bot random", "there is no game \"chess\""),
        ("run snake --bot clever", "bots: greedy, random"),
        ("run snake --actions up", "--actions takes a JSON list"),
        ("run guess --bot random --option max=5", "from 10 to 9999, not 5"),
        ("run guess --bot random --option max", "NAME=VALUE"),
        ("show many", "holds several replays"),
        ("show one --at 43", "has 42 steps"),
        ("show one --seat 1", "there is no seat 1"),
        ("serve --listen nowhere", "cannot listen on nowhere"),
        ("serve --listen 127.0.0.1:0 --db scores", "sqlite:PATH"),
        ("serve --listen 127.0.0.1:0 --static one", "one is not a folder"),
    ] {
        let (status, output, error) = folder.run(arguments);
        assert!(
            status == 2 && output.is_empty() && error.contains(cause),
            "{arguments}: {status} {error}"
        );
    }
}
