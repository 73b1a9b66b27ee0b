//! `rules`.

use sameluck::{Bot, GameOption, Range};

use super::prelude::*;

#[derive(Default, Serialize, Deserialize)]
struct OffByOne<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for OffByOne<BROKEN> {
    usual!(setup, step, scores);

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.extend(0..=self.steps * 100);
    }

    fn allows(&self, &action: &u32) -> bool {
        if BROKEN { action < 200 } else { action <= self.steps * 100 }
    }
}

caught!(a_listed_action_is_refused: OffByOne, "rules", Some(1), None, "200 is listed, and then refused");

#[derive(Default, Serialize, Deserialize)]
struct Stalemate<const BROKEN: bool> {
    steps: u32,
    coins_spent: u32,
}

impl<const BROKEN: bool> Game for Stalemate<BROKEN> {
    usual!(setup);

    fn actions(&self, legal: &mut Actions<u32>) {
        legal.extend((0..3).filter(|_| self.coins_spent < 3));
    }

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        self.steps += 1;
        self.coins_spent += u32::from(action == 1);
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps >= 12 || (!BROKEN && self.coins_spent == 3)).then(|| vec![0])
    }
}

caught!(a_running_game_with_no_action: Stalemate, "rules", Some(2), None, "lists no action");

/// Only the smallest board fills up.
#[derive(Default, Serialize, Deserialize)]
struct SmallBoard<const BROKEN: bool> {
    steps: u32,
    cells: Vec<u32>,
}

const SIZE: Range = Range::new("size", 20, 2..=40);

impl<const BROKEN: bool> Game for SmallBoard<BROKEN> {
    usual!(actions, scores);
    const OPTIONS: &[&dyn GameOption] = &[&SIZE];

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self { steps: 0, cells: vec![0; options.get(&SIZE) as usize] }
    }

    fn step(&mut self, &action: &u32, _: &mut Luck, _: &mut Events) {
        let last = self.cells.len() - 1;
        self.cells[if BROKEN { action as usize } else { last.min(action as usize) }] += 1;
        self.steps += 1;
    }
}

#[test]
fn a_panic_under_one_option() {
    let place = Place { check: "rules", step: Some(0), path: None, says: "index out of bounds" };
    let broken = || checker::<SmallBoard<true>>().games(60);
    let finding = assert_caught(broken(), checker::<SmallBoard<false>>().games(60), place);
    assert_eq!(finding.replay.options.get(&SIZE), 2);
    assert!(finding.message.contains("rules.rs:"), "{finding}");
    assert_passes(&broken().options(Options::default()).run().unwrap());
}

/// Its repaired twin ends only after the cap.
#[derive(Default, Serialize, Deserialize)]
struct Endless<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for Endless<BROKEN> {
    usual!(setup, actions, step);

    fn scores(&self) -> Option<Vec<i64>> {
        (!BROKEN && self.steps == 200).then(|| vec![0])
    }
}

caught!(a_game_that_never_ends: Endless, "rules", None, None, "no game ends");

#[test]
fn a_cap_that_is_reached_is_reported() {
    let report = checker::<Endless<false>>().run().unwrap();
    assert!(report.notes[0].starts_with("12 games reached the cap of 50 steps"), "{report}");
}

#[derive(Default, Serialize, Deserialize)]
struct TwoScores<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for TwoScores<BROKEN> {
    usual!(setup, actions, step);

    fn scores(&self) -> Option<Vec<i64>> {
        (self.steps == 4).then(|| vec![0; if BROKEN { 2 } else { 1 }])
    }
}

caught!(more_scores_than_seats: TwoScores, "rules", Some(3), None, "2 score(s) for 1 seat(s)");

#[derive(Default, Serialize, Deserialize)]
struct Cheat<const BROKEN: bool> {
    steps: u32,
}

impl<const BROKEN: bool> Game for Cheat<BROKEN> {
    usual!(setup, actions, step, scores);

    fn bots() -> Vec<Bot<Self>> {
        let climb = |game: &Self, _: &[u32], _: &mut Luck, _: &mut ()| {
            if BROKEN { game.steps } else { game.steps % 3 }
        };
        vec![Bot::new("climb", climb)]
    }
}

caught!(a_bot_that_cheats: Cheat, "rules", Some(2), None, "the bot climb chose 3");
