use sameluck::rules;
use sameluck_check::Checker;
use sameluck_games::guess::Guess;
use sameluck_games::memory::Memory;
use sameluck_games::snake::Snake;

use crate::assert_passes;

#[test]
fn a_pass_is_the_same_on_any_number_of_cores() {
    let run = |threads| {
        Checker::new(rules::<Memory>()).games(14).max_steps(10).threads(threads).run().unwrap()
    };
    let report = run(1);
    assert_passes(&report);
    assert_eq!(report.games, 14);
    assert_eq!(run(5), report);
}

#[test]
fn a_pass_says_what_it_could_not_test() {
    let report = Checker::new(rules::<Snake>()).games(2).max_steps(200).run().unwrap();
    let untested = report.coverage.iter().filter(|part| !part.tested).map(|part| part.check.name());
    assert_eq!(untested.collect::<Vec<_>>(), ["leak", "platform", "golden"]);
}

#[test]
fn one_call_passes_a_sound_game() {
    Checker::new(rules::<Guess>()).games(2).assert_sound();
}

#[test]
#[should_panic(expected = "so `version` must rise")]
fn one_call_fails_with_the_report() {
    let folder = tempfile::tempdir().unwrap();
    // The seed 4711 hides 37, so this takes one guess.
    let replay = r#"{"sameluck":1,"game":"guess","version":1,"seed":"4711","actions":[37],"result":{"scores":[2]}}"#;
    std::fs::write(folder.path().join("guess.json"), replay).unwrap();
    Checker::new(rules::<Guess>()).games(1).golden(folder.path()).assert_sound();
}
