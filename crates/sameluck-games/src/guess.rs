//! Guess the number in as few tries as possible.

use std::cmp::Ordering;

use sameluck::{
    Actions, Bot, Events, Game, GameOption, GeneratorSpec, Luck, Options, Range, Ranking, Snapshots,
};
use serde::{Deserialize, Serialize};

const MAX: Range = Range::new("max", 100, 10..=9999);

/// The state of a game of Guess.
#[derive(Debug, Serialize, Deserialize)]
pub struct Guess {
    secret: i64,
    known: Known,
}

/// All that the player knows.
#[derive(Debug, Serialize, Deserialize)]
struct Known {
    max: i64,
    /// The secret lies from `low` to `high`.
    low: i64,
    high: i64,
    guesses: i64,
    solved: bool,
}

#[derive(Serialize)]
struct Answered {
    guess: i64,
    answer: &'static str,
}

impl Game for Guess {
    const ID: &str = "guess";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&MAX];
    const HIDDEN: bool = true;
    const PUBLIC_RULES: bool = true;
    const RANKING: Ranking = Ranking::Lowest;
    type Action = i64;

    fn generator(_: &Options) -> GeneratorSpec {
        GeneratorSpec::mulberry32()
    }

    fn setup(luck: &mut Luck, options: &Options, _: &mut Events) -> Self {
        let max = options.get(&MAX);
        Self {
            secret: luck.int(1, max),
            known: Known { max, low: 1, high: max, guesses: 0, solved: false },
        }
    }

    fn actions(&self, legal: &mut Actions<i64>) {
        legal.extend(1..=self.known.max);
    }

    fn allows(&self, guess: &i64) -> bool {
        (1..=self.known.max).contains(guess)
    }

    fn step(&mut self, &guess: &i64, _: &mut Luck, events: &mut Events) {
        let known = &mut self.known;
        known.guesses += 1;
        let answer = match guess.cmp(&self.secret) {
            Ordering::Less => {
                known.low = known.low.max(guess + 1);
                "too-low"
            }
            Ordering::Greater => {
                known.high = known.high.min(guess - 1);
                "too-high"
            }
            Ordering::Equal => {
                (known.low, known.high, known.solved) = (guess, guess, true);
                "right"
            }
        };
        events.emit(Answered { guess, answer });
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.known.solved.then(|| vec![self.known.guesses])
    }

    fn view(&self, _: usize) -> impl Serialize {
        &self.known
    }

    fn redeal(&mut self, _: usize, luck: &mut Luck) {
        self.secret = luck.int(self.known.low, self.known.high);
    }

    fn bots() -> Vec<Bot<Self>> {
        vec![Bot::new("bisect", bisect)]
    }
}

fn bisect(known: &Known, _: &[i64], _: &mut Luck, _: &mut ()) -> i64 {
    known.low.midpoint(known.high)
}
