//! `sameluck lint`: its output and its exit status.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const DICE: &str = "export function roll() {\n  return 1 + Math.floor(Math.random() * 6);\n}\n";

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("src")).unwrap();
    for (name, text) in [
        ("src/game.ts", "export { roll } from './dice.js';"),
        ("src/dice.ts", DICE),
        ("fair.js", "export const roll = (luck) => luck.int(1, 6);"),
        ("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n"),
        ("src/lib.rs", "\npub fn now() { std::time::Instant::now(); }"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn command(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
    command.current_dir(folder).arg("lint").args(arguments);
    command
}

/// The exit status, standard output and standard error.
fn lint(arguments: &[&str]) -> (i32, String, String) {
    let output = command(&project(), arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn clean_rules_pass() {
    assert_eq!(lint(&["fair.js"]), (0, "0 findings in 1 file\n".into(), String::new()));
    assert_eq!(lint(&["fair.js", "--json"]).1, "{\"findings\":[],\"files\":1}\n");
}

#[test]
fn a_finding_is_printed_with_its_source_line() {
    let expected = "src/dice.ts:2:30: random: `Math.random` is chance that the seed does not \
        decide; draw from the `luck` argument\n    return 1 + Math.floor(Math.random() * 6);\n\n\
        1 finding in 2 files\n";
    assert_eq!(lint(&["src/game.ts"]), (1, expected.into(), String::new()));
}

#[test]
fn both_languages_have_one_json_shape() {
    let (status, output, _) = lint(&["--json", "src/lib.rs", "src/game.ts"]);
    let report: Value = serde_json::from_str(&output).unwrap();
    let findings = report["findings"].as_array().unwrap();
    let places = findings.iter().map(|found| json!([found["rule"], found["file"], found["line"]]));
    let expected = [json!(["random", "src/dice.ts", 2]), json!(["time", "src/lib.rs", 2])];
    assert_eq!((status, places.collect::<Vec<_>>()), (1, expected.to_vec()));
    assert!(findings.iter().all(|found| found["message"].is_string()));
}

#[test]
fn a_missing_file_is_status_2_and_hides_no_finding() {
    let (status, output, errors) = lint(&["gone.ts", "src/dice.ts"]);
    assert_eq!((status, errors.as_str()), (2, "error: gone.ts: no such file or folder\n"));
    assert!(output.contains("Math.random"), "{output}");
}

#[test]
fn rust_without_cargo_is_status_2() {
    let folder = project();
    let output =
        command(&folder, &["."]).env("CARGO", folder.path().join("gone")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("linting Rust needs cargo"));
}

#[test]
fn a_closed_pipe_is_no_pass() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = command(&project(), &["src/dice.ts"]).stdout(Stdio::from(writer)).status();
    assert_eq!(status.unwrap().code(), Some(1));
}
