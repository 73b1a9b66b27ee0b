//! The engine on small games with known answers, and on the bundled ones.

mod casino;
mod choices;
mod decks;
mod draws;
mod estimates;
mod formats;
mod keys;
mod refusals;
mod secrets;

use sameluck_odds::{Cause, Question};
use serde::{Deserialize, Serialize};

/// The state of every toy game. Its view leaves out the secret.
#[derive(Default, Serialize, Deserialize)]
struct Toy {
    at: i64,
    secret: i64,
    score: Option<i64>,
}

/// A question about a one-seat game whose actions are 0 up to `$actions`.
macro_rules! toy {
    ($actions:expr, $step:expr) => {
        $crate::toy!(|_| $crate::Toy::default(), $actions, $step)
    };
    ($setup:expr, $actions:expr, $step:expr $(, $extra:item)*) => {{
        use sameluck::{Actions, Events, Game, Luck, Options};
        use $crate::Toy;

        #[derive(serde::Serialize, serde::Deserialize)]
        struct Rules(Toy);

        impl Game for Rules {
            const ID: &str = "toy";
            const VERSION: u32 = 1;
            type Action = i64;

            fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
                let setup: fn(&mut Luck) -> Toy = $setup;
                Self(setup(luck))
            }

            fn actions(&self, legal: &mut Actions<i64>) {
                legal.extend(0..$actions);
            }

            fn step(&mut self, action: &i64, luck: &mut Luck, _: &mut Events) {
                let step: fn(&mut Toy, i64, &mut Luck) = $step;
                step(&mut self.0, *action, luck);
            }

            fn scores(&self) -> Option<Vec<i64>> {
                self.0.score.map(|score| vec![score])
            }

            fn view(&self, _: usize) -> impl serde::Serialize {
                self.0.at
            }

            $($extra)*
        }

        sameluck_odds::Question::new(sameluck::rules::<Rules>())
    }};
}
use toy;

#[track_caller]
fn mean(question: &Question) -> String {
    question.solve().unwrap().seats[0].mean().to_string()
}

#[track_caller]
fn assert_refused(question: &Question, cause: Cause, words: &[&str]) {
    let refusal = question.solve().unwrap_err();
    assert_eq!(refusal.cause, cause, "{refusal}");
    for word in words {
        assert!(refusal.message.contains(word), "no {word:?} in: {refusal}");
    }
}
