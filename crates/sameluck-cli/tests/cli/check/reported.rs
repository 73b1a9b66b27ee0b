//! Faults that other games have shipped with, each beside its repair.

use std::fs;

use super::{CHECK, Project};

/// A project whose `game.js` is a file of `broken/reported`, with the texts of `changes` replaced.
fn project(name: &str, changes: &[(&str, &str)]) -> Project {
    let path = format!("{}/tests/broken/reported/{name}.js", env!("CARGO_MANIFEST_DIR"));
    let change = |code: String, &(old, new): &(&str, &str)| {
        assert!(code.contains(old), "{old}");
        code.replace(old, new)
    };
    let project = Project(tempfile::tempdir().unwrap());
    let code = changes.iter().fold(fs::read_to_string(path).unwrap(), change);
    fs::write(project.0.path().join("game.js"), code).unwrap();
    project
}

const CHECK_40: &str = "sameluck check game.js --games 40";

#[test]
fn a_secret_in_an_event_or_an_id_is_a_leak() {
    for (name, path, repair) in [
        ("public-event", "event(drew).card", ("card });", "card }, s.turn);")),
        ("secret-choice", "event(chose).sign", ("sign });", "sign }, 0);")),
        (
            "telling-id",
            "backs",
            (
                "RANKS.map((rank, id) => ({ id, rank })));",
                "[...RANKS]).map((rank, id) => ({ id, rank }));",
            ),
        ),
    ] {
        let (status, report) = project(name, &[]).report(CHECK_40);
        let finding = &report["findings"][0];
        assert!(status == 1 && finding["check"] == "leak", "{report:#}");
        assert!(finding["message"].as_str().unwrap().contains(path), "{report:#}");
        let (status, output) = project(name, &[repair]).shell(CHECK_40);
        assert_eq!(status, 0, "{output}");
    }
}

#[test]
fn a_card_that_is_announced_as_it_is_played_is_no_leak() {
    let played = "const card = s.hands[s.turn].splice(i, 1)[0]; emit({ type: 'played', rank: card.rank }); s.points[s.turn] += card";
    let changes = [
        ("step(s, i)", "step(s, i, _luck, emit)"),
        ("s.points[s.turn] += s.hands[s.turn].splice(i, 1)[0]", played),
        (".map((c) => c.id)", ".length"),
    ];
    let (status, output) = project("telling-id", &changes).shell(CHECK_40);
    assert!(status == 0 && output.contains("event(played).rank"), "{output}");
}

#[test]
fn a_loop_that_pays_for_ever_is_noted() {
    let says = "without bound";
    let (_, output) = project("endless-score", &[]).shell(CHECK_40);
    assert!(output.contains(says), "{output}");
    let repair = ("if (s.up) s.points += 10;", "s.points += s.up ? 10 : -10;");
    let (status, output) = project("endless-score", &[repair]).shell(CHECK_40);
    assert!(status == 0 && !output.contains(says), "{output}");
}

#[test]
fn an_object_that_the_page_can_change_gets_a_warning() {
    let frozen = ("{ sparks: 4 }", "Object.freeze({ sparks: 4 })");
    for command in ["sameluck lint game.js", CHECK_40] {
        let (status, output) = project("page-setting", &[]).shell(command);
        assert!(status == 0 && output.contains("`settings`"), "{output}");
        assert!(!project("page-setting", &[frozen]).shell(command).1.contains("`settings`"));
    }
}

#[test]
fn a_careless_comparator_is_named_by_its_line() {
    let boolean = "a.speed > b.speed";
    for command in ["sameluck lint game.js", CHECK_40] {
        for comparator in [boolean, "(a.speed > b.speed ? 1 : -1)"] {
            let (status, output) =
                project("boolean-comparator", &[(boolean, comparator)]).shell(command);
            assert!(status == 1 && output.contains("game.js:12"), "{output}");
        }
        let (status, output) =
            project("boolean-comparator", &[(boolean, "a.speed - b.speed")]).shell(command);
        assert_eq!(status, 0, "{output}");
    }
}

#[test]
fn a_rejected_run_is_diagnosed() {
    let player = project("page-setting", &[("sparks: 4", "sparks: 1")]);
    let (_, replay) = player.shell("sameluck run game.js --seed 1 --bot random");
    let server = project("page-setting", &[]);
    fs::write(server.0.path().join("run.json"), replay).unwrap();
    assert_eq!(server.shell("sameluck verify run.json --strict --game game.js").0, 1);
    let (status, output) = server.shell("sameluck check game.js --replay run.json");
    assert_eq!(status, 1);
    for says in ["diverged within the steps 0 to 4", "\"turns\":5", "a setting that the rules read"]
    {
        assert!(output.contains(says), "{says}: {output}");
    }
}

#[test]
fn golden_replays_that_broke_are_kept_unless_forced() {
    let project = Project::new("rules", "changesItsDie", false);
    let golden = || fs::read(project.0.path().join("golden/fixture.jsonl")).unwrap();
    let check = |flags| project.shell(&format!("{CHECK} --one-platform {flags}"));
    assert_eq!(check("--require-golden").0, 1);
    assert_eq!((check("--record-golden").0, check("--require-golden").0), (0, 0));

    let recorded = golden();
    project.choose("rules", "changesItsDie", true);
    let (status, output) = check("--record-golden");
    assert!(status == 1 && output.contains("--force") && golden() == recorded, "{output}");
    assert_eq!((check("--record-golden --force").0, check("").0), (0, 0));
    assert!(golden() != recorded);
}
