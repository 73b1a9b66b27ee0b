use std::fs;

use crate::broken::prelude::*;
use crate::broken::usual;

/// `SIDES` changes from the third step on, `SPARE` only pads the state, and `MOVES` limits the actions.
#[derive(Default, Serialize, Deserialize)]
struct Dice<const VERSION: u32, const SIDES: i64, const SPARE: u32 = 0, const MOVES: u32 = 3> {
    steps: u32,
    total: i64,
    spare: u32,
}

impl<const VERSION: u32, const SIDES: i64, const SPARE: u32, const MOVES: u32> Game
    for Dice<VERSION, SIDES, SPARE, MOVES>
{
    const ID: &str = "dice";
    const VERSION: u32 = VERSION;
    type Action = u32;
    usual!(@ setup);

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.extend(0..if self.steps == 1 { MOVES } else { 3 });
    }

    fn step(&mut self, _: &u32, luck: &mut Luck, _: &mut Events) {
        self.total += luck.int(1, if self.steps < 2 { 6 } else { SIDES });
        (self.steps, self.spare) = (self.steps + 1, SPARE);
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps == 12).then(|| vec![self.total])
    }
}

fn recorded() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (_, recorded) = checker::<Dice<1, 6>>().golden(folder.path()).record_golden().unwrap();
    assert_eq!(recorded.unwrap().file, folder.path().join("dice.jsonl"));
    folder
}

fn run<G: Game>(folder: &tempfile::TempDir) -> sameluck_check::Report {
    checker::<G>().games(1).golden(folder.path()).run().unwrap()
}

#[test]
fn a_changed_die_needs_a_new_version() {
    let folder = recorded();
    assert!(run::<Dice<1, 6>>(&folder).to_string().contains("golden   8 replays in"));
    let finding = run::<Dice<1, 6000>>(&folder).findings.remove(0);
    assert_eq!((finding.check.name(), finding.step), ("golden", Some(2)));
    assert!(
        finding.message.ends_with("breaks 8 of 8 replays, so `version` must rise"),
        "{finding}"
    );
    assert_eq!(finding.sides[0].draws[0].kind, "int");

    let raised = run::<Dice<2, 6000>>(&folder);
    assert_passes(&raised);
    let golden = raised.coverage.last().unwrap();
    assert!(!golden.tested && golden.detail.contains("no replay of version 2"), "{raised}");
}

#[test]
fn a_move_that_is_no_longer_legal_needs_a_new_version() {
    let finding = run::<Dice<1, 6, 0, 1>>(&recorded()).findings.remove(0);
    assert_eq!((finding.check.name(), finding.step), ("golden", Some(1)));
    assert_eq!(finding.replay.actions.steps(), 2);
}

#[test]
fn a_new_layout_of_the_state_breaks_nothing() {
    let report = run::<Dice<1, 6, 7>>(&recorded());
    assert_passes(&report);
    assert!(report.to_string().contains("8 end as recorded through other states"), "{report}");
}

#[test]
fn recording_again_says_what_it_hides() {
    let folder = recorded();
    let (_, recorded) = checker::<Dice<1, 6000>>().golden(folder.path()).record_golden().unwrap();
    assert_eq!(recorded.unwrap().broken, 8);
    assert_passes(&run::<Dice<1, 6000>>(&folder));
}

#[test]
fn a_damaged_file_is_an_error_and_no_pass() {
    let folder = recorded();
    fs::write(folder.path().join("mine.json"), "{\"sameluck\": 1,").unwrap();
    let error = checker::<Dice<1, 6>>().golden(folder.path()).run().unwrap_err();
    assert!(error.to_string().contains("mine.json:1"), "{error}");
}
