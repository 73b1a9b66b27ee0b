//! `sameluck check`: broken TypeScript games and their repaired twins, its output and its flags.

mod cheats;
mod reported;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sameluck");

/// A folder with the fixtures, and a `game.ts` that is one of them.
struct Project(TempDir);

impl Project {
    fn new(file: &str, name: &str, broken: bool) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.add("base");
        project.add(file);
        project.choose(file, name, broken);
        project
    }

    fn add(&self, file: &str) {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/broken");
        let file = format!("{file}.ts");
        fs::copy(fixtures.join(&file), self.0.path().join(file)).unwrap();
    }

    fn choose(&self, file: &str, name: &str, broken: bool) {
        let game =
            format!("import {{ {name} }} from './{file}.ts';\nexport default {name}({broken});");
        fs::write(self.0.path().join("game.ts"), game).unwrap();
    }

    /// Runs a line as a user would type it, and gives the status and both outputs.
    fn shell(&self, line: &str) -> (i32, String) {
        let ours = Path::new(PROGRAM).parent().unwrap().to_owned();
        let usual = env::var_os("PATH").unwrap();
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&usual))).unwrap();
        let output = Command::new("sh")
            .args(["-c", line])
            .env("PATH", path)
            .current_dir(&self.0)
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn report(&self, line: &str) -> (i32, Value) {
        let (status, output) = self.shell(&format!("{line} --json"));
        (status, serde_json::from_str(&output).expect(&output))
    }
}

const CHECK: &str = "sameluck check game.ts --games 4 --max-steps 20";

/// `place` is the check, the step and the path.
fn assert_caught(file: &str, name: &str, place: Value, says: &str) {
    let project = Project::new(file, name, true);
    // Starting Node takes longer than the check, so only some games pay for it.
    let needs_node = file == "rules" || file == "leaks";
    let check = format!("{CHECK}{}", if needs_node { "" } else { " --one-platform" });
    let place_in = |report: &Value| {
        let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
        json!([finding["check"], finding["step"], finding["path"]])
    };
    let (status, report) = project.report(&check);
    assert_eq!((status, place_in(&report)), (1, place.clone()), "{report:#}");
    let finding = &report["findings"][0];
    assert!(finding["message"].as_str().unwrap().contains(says), "{report:#}");
    let saved =
        fs::read_to_string(project.0.path().join(finding["file"].as_str().unwrap())).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&saved).unwrap(), finding["replay"]);

    let (status, again) = project.report(finding["command"].as_str().unwrap());
    assert_eq!((status, place_in(&again)), (1, place), "{again:#}");

    project.choose(file, name, false);
    let (status, output) = project.shell(&check);
    assert_eq!(status, 0, "{output}");
    assert_eq!(output.contains("played in Node and in QuickJS"), needs_node, "{output}");
}

macro_rules! caught {
    ($($file:ident { $($name:ident: $place:tt $says:literal)* })*) => {$(
        #[allow(non_snake_case, reason = "a test has its game's name")]
        mod $file {
            use super::*;
            $(#[test]
            fn $name() {
                assert_caught(stringify!($file), stringify!($name), json!($place), $says);
            })*
        }
    )*};
}

caught! {
    desyncs {
        shufflesAConstant: ["setup", null, "state.order"] "when set up again"
        playsOnAConstant: ["replay", null, "state.purse.gold"] "is 5 in the first play"
        countsIdsInTheModule: ["replay", 0, "state.enemies[0].id"] "0 in the first play, and 1 when played again"
        sortsInView: ["purity", 1, "state.hand[0]"] "9 before `view`, and 8 after `view`"
        reversesInActions: ["purity", null, "state.moves[0]"] "after `actions`"
        paysInAllows: ["purity", null, "state.gold"] "after `allows`"
        awardsInScores: ["purity", 3, "state.points"] "0 before `scores`, and 10 after `scores`"
    }
    saves {
        holdsNaN: ["resume", 2, "state.rates[1]"] "is NaN"
        holdsUndefined: ["resume", 2, "state.top"] "is undefined"
        holdsAMap: ["resume", 2, "state.seen"] "is a Map"
        holdsAClass: ["resume", null, "state.party[\"first hero\"]"] "is a Hero"
        holdsABigInt: ["resume", 2, "state.board"] "is a bigint"
        holdsACycle: ["resume", 2, "state.room.doors[0].from"] "is a way back to state.room"
        sharesRows: ["resume", 0, "state.rows[1][0]"] ", because state.rows[0] and state.rows[1] are one object, first at setup"
        findsByIdentity: ["resume", 0, "state.place"] "state.hand[1] and state.chosen are one object"
        keepsAnOptionInTheModule: ["resume", 0, "state.gold"] "is 2 in one sitting, and 1 after"
        keepsAComboInTheModule: ["resume", 2, "state.points"] "1 in one sitting, and 0 after resuming"
    }
    leaks {
        showsTheNextCard: ["leak", 1, "view(0).next"] "after a redeal for seat 0"
        redealsACopy: ["leak", null, null] "`redeal` changed nothing"
        lacksARedeal: ["leak", null, null] "has no `redeal`"
    }
    rules {
        throwsOnAnEmptyPile: ["rules", 1, null] "rules.ts:8"
        rollsWithMathRandom: ["rules", 2, null] "Math.random"
        neverEnds: ["rules", null, null] "no game ends"
        sortsByCoin: ["platform", 2, "state.deck"] "in Node"
        savesAnErrorMessage: ["platform", 2, "state.problem"] "in QuickJS"
    }
}

#[test]
fn golden_replays_lie_beside_the_game_and_catch_a_change() {
    let project = Project::new("rules", "changesItsDie", false);
    let check =
        "mkdir -p elsewhere && cd elsewhere && sameluck check ../game.ts --games 1 --one-platform";
    assert!(project.shell(check).1.contains("--record-golden records"));
    assert_eq!(project.shell(&format!("{check} --record-golden")).0, 0);
    assert_eq!(project.shell("sameluck verify --strict --game game.ts golden/fixture.jsonl").0, 0);
    assert_eq!(project.shell(check).0, 0);

    project.choose("rules", "changesItsDie", true);
    let (status, report) = project.report(check);
    let finding = &report["findings"][0];
    assert_eq!((status, &finding["check"], &finding["step"]), (1, &json!("golden"), &json!(2)));
}

#[test]
fn a_broken_game_records_nothing() {
    let project = Project::new("saves", "holdsNaN", true);
    assert_eq!(project.shell(&format!("{CHECK} --one-platform --record-golden")).0, 1);
    assert!(!project.0.path().join("golden").exists());
}

#[test]
fn a_modules_golden_replays_lie_in_its_crate() {
    let project = Project(tempfile::tempdir().unwrap());
    let build = project.0.path().join("crate/target/release");
    fs::create_dir_all(&build).unwrap();
    fs::write(build.join("guess.wasm"), sameluck_games::module("guess").unwrap()).unwrap();
    fs::write(project.0.path().join("crate/Cargo.toml"), "").unwrap();
    let (status, output) = project.shell(
        "sameluck check crate/target/release/guess.wasm --games 1 --option max=10 --record-golden",
    );
    assert_eq!(status, 0, "{output}");
    assert!(project.0.path().join("crate/golden/guess.jsonl").is_file());
}

#[test]
fn sharing_that_does_no_harm_is_a_note() {
    let (status, output) =
        Project::new("saves", "findsByIdentity", false).shell(&format!("{CHECK} --one-platform"));
    assert_eq!(status, 0);
    assert!(output.contains("Note: state.hand[1] and state.chosen are one object"), "{output}");
}

#[test]
fn a_table_that_setup_builds_is_no_fault() {
    let (status, output) = Project::new("leaks", "buildsATableOnce", false).shell(CHECK);
    assert_eq!(status, 0, "{output}");
}

#[test]
fn a_text_option_and_a_minus_zero_are_no_faults() {
    for name in ["hasATextOption", "keepsMinusZero"] {
        let check = "sameluck check game.ts --games 12 --one-platform";
        let (status, output) = Project::new("oddities", name, false).shell(check);
        assert_eq!(status, 0, "{name}: {output}");
    }
}

#[test]
fn a_stack_overflow_is_called_that() {
    let (status, output) = Project::new("oddities", "recursesDeeply", true).shell(CHECK);
    assert!(status == 1 && output.starts_with("rules: at step 2"), "{output}");
    assert!(output.contains("deep recursion") && !output.contains("chance"), "{output}");
}

#[test]
fn the_report_says_when_the_seed_changes_nothing() {
    for name in ["digsTheSameWells", "neverUsesItsDraw"] {
        for broken in [true, false] {
            let project = Project::new("oddities", name, broken);
            let (status, output) = project.shell(&format!("{CHECK} --one-platform"));
            let says_so = output.contains("the seed changes nothing");
            assert_eq!((status, says_so), (0, broken), "{name}: {output}");
        }
    }
}

#[test]
fn without_node_the_report_says_so() {
    let project = Project::new("saves", "holdsNaN", false);
    let (status, output) = project.shell(&format!("PATH= '{PROGRAM}' check game.ts --games 1"));
    assert_eq!(status, 0);
    assert!(output.split_once("Not tested:").unwrap().1.contains("platform Node is not installed"));
}

#[test]
fn what_stops_the_work_is_status_2() {
    let project = Project::new("saves", "holdsNaN", false);
    let spin =
        "import { base } from './base.ts'; export default { ...base, step() { for (;;); } };";
    fs::write(project.0.path().join("spin.ts"), spin).unwrap();
    for (line, says) in [
        ("sameluck check chess", "there is no game \"chess\""),
        ("sameluck check guess --games 0", "--games"),
        ("sameluck check guess --record-golden", "name one with --golden"),
        (
            "sameluck run snake --bot random | sameluck check guess --replay -",
            "there is no game \"snake\"",
        ),
        ("sameluck check spin.ts --time-budget 0.5 --one-platform", "time budget"),
    ] {
        let (status, output) = project.shell(line);
        assert!(status == 2 && output.contains(says), "{line}: {output}");
    }
}
