//! What every release has stored still opens, with the same numbers.

use std::fs;

use sameluck::rng::{AnyGenerator, Generator, Kind};
use sameluck::{HostedSession, Replay};
use serde_json::Value;

/// The lines of one file of each release.
fn lines_by_release(name: &str) -> Vec<Vec<String>> {
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/releases"));
    let read = |release: fs::DirEntry| fs::read_to_string(release.path().join(name)).unwrap();
    let files = Vec::from_iter(releases.unwrap().map(Result::unwrap).map(read));
    assert!(!files.is_empty());
    files.iter().map(|file| file.lines().map(String::from).collect()).collect()
}

#[test]
fn replays_verify_and_saves_play_on_to_their_end() {
    let catalog = sameluck_games::catalog();
    let [replays, saves] =
        ["replays.jsonl", "saves.jsonl"].map(|name| lines_by_release(name).concat());
    assert_eq!(replays.len(), saves.len());
    for (replay, save) in replays.iter().zip(saves) {
        let replay = Replay::parse(replay).unwrap();
        let rules = catalog.find(&replay.game, replay.version).unwrap();
        let scores = sameluck::verify(&**rules, &replay).unwrap().scores;
        assert_eq!(Some(&scores), replay.claim.as_ref());
        for open in [HostedSession::resume_on, HostedSession::restore_on] {
            let mut session = open(rules.open().unwrap(), &save).unwrap();
            assert_eq!(session.steps(), replay.actions.steps() / 2);
            for action in replay.actions.expanded().skip(session.steps() as usize) {
                session.act_json(action).unwrap();
            }
            assert_eq!(session.scores(), scores.as_deref(), "{}", replay.game);
        }
    }
}

#[test]
fn generators_continue_from_their_states() {
    for line in lines_by_release("generators.jsonl").concat() {
        let case: Value = serde_json::from_str(&line).unwrap();
        let words = |list: &Value| serde_json::from_value::<Vec<u32>>(list.clone()).unwrap();
        let kind = Kind::from_name(case["state"]["generator"].as_str().unwrap()).unwrap();
        let mut generator =
            AnyGenerator::from_state(kind, &words(&case["state"]["state"])).unwrap();
        let expected = words(&case["words"]);
        assert_eq!(Vec::from_iter(expected.iter().map(|_| generator.word())), expected);
    }
}
