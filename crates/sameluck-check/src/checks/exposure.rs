//! `leak`: no view or event holds the seed, a generator's state or, in a hidden game, the sealed
//! clock. It searches them for those values.

use std::collections::BTreeMap;

use sameluck::Json;
use sameluck::host::Chance;
use serde::Deserialize;
use serde_json::Value;

use super::Case;
use super::observe::{Observed, observe};
use crate::Check;
use crate::difference::{self, for_each_leaf};
use crate::effort::Effort;
use crate::fault::{Checked, Kind};
use crate::isolate::on_fresh_host;
use crate::plan::{Plan, Player};
use crate::realm::Clock;

/// Smaller numbers are ignored: games are full of them, and a generator's state seldom holds one.
const SMALLEST_WORD: u32 = 1_000_000;
/// The seeds of a check are this long. A replay's may be short enough to occur by accident.
const SHORTEST_SEED: usize = 32;
const CONFIRMING_GAMES: usize = 32;
/// A time this near the clock, such as a deadline, was computed from it.
const NEAR_MILLISECONDS: i64 = 86_400_000;
const THE_CLOCK: &str = "the clock";

const CLOCK: Kind = Kind {
    check: Check::Leak,
    advice: "The date follows from the seed, and a generator that is seeded from it gives its secrets away to whoever sees it. Show the time since the start, as performance.now() gives it.",
};
const SEED: Kind = Kind {
    check: Check::Leak,
    advice: "Whoever knows the seed or a generator's state can work out every later draw.",
};

/// No view or event holds the seed, or a word of a generator as it stands or as it started.
pub fn check(case: &Case) -> Checked {
    for exposure in exposures(case.plan, case.observed) {
        if exposure.is_certain || recurs(case, &exposure.path)? {
            let Exposure { at, path, value, secret, .. } = exposure;
            let kind = if secret == THE_CLOCK { CLOCK } else { SEED };
            return Err(kind
                .at(at, format!("{path} is {value}, which holds {secret}"))
                .with_path(&path)
                .into());
        }
    }
    Ok(())
}

/// One word is only 32 bits, so the same field must give it away under another seed too.
fn recurs(case: &Case, path: &str) -> Checked<bool> {
    let bots = &case.plan.info.bots;
    let max_steps = case.observed.actions.len();
    for attempt in 0..CONFIRMING_GAMES {
        let player = match attempt % 2 {
            0 => Player::Script(case.observed.actions.clone()),
            _ => Player::Bot {
                name: bots[attempt / 2 % bots.len()].clone(),
                max_steps: 2 * max_steps + 64,
            },
        };
        let plan = Plan { player, ..case.plan.reseeded(attempt) };
        let observed = on_fresh_host(case.rules, |host| observe(host, &plan, Effort::Sampled))?;
        if exposures(&plan, &observed).any(|exposure| exposure.path == path) {
            return Ok(true);
        }
    }
    Ok(false)
}

struct Exposure {
    at: usize,
    path: String,
    value: String,
    secret: String,
    is_certain: bool,
}

fn exposures<'a>(plan: &'a Plan, observed: &'a Observed) -> impl Iterator<Item = Exposure> + 'a {
    // Rules that may read the seed have it from a challenge that tells it to every player.
    let mut draws = observed.trace.frames.iter().flat_map(|frame| &frame.draws);
    let is_secret = plan.seed.len() >= SHORTEST_SEED && !draws.any(|draw| draw.kind == "seed");
    let holds_seed = move |text: &str| is_secret && text.contains(&plan.seed);
    observed.answered().flat_map(move |(at, _, answers)| {
        let views = answers.views.iter().enumerate().map(|(seat, view)| (Some(seat), view));
        let events = observed.trace.frames[at].events.iter().map(|event| (None, &event.event));
        let mut exposures = Vec::new();
        let mut words = None;
        let mut secret_in = |text: &str| {
            if holds_seed(text) {
                return Some(("the seed".to_owned(), true));
            }
            if observed.clock.as_ref().is_some_and(|clock| shows(clock, text)) {
                return Some((THE_CLOCK.to_owned(), false));
            }
            large_numbers(text).find_map(|number| {
                let words = words.get_or_insert_with(|| {
                    words_of([0, at, at + 1].map(|at| &observed.chances[at]))
                });
                Some((words.get(&number)?.clone(), false))
            })
        };
        for (seat, json) in views.chain(events) {
            if secret_in(json.as_str()).is_none() {
                continue;
            }
            let root = seat.map_or("event".to_owned(), |seat| format!("view({seat})"));
            for_each_leaf(&root, &json.to().unwrap_or(Value::Null), &mut |path, value| {
                let value = value.to_string();
                if let Some((secret, is_certain)) = secret_in(&value).or_else(|| secret_in(path)) {
                    let path = path.to_owned();
                    let value = difference::brief(&value);
                    exposures.push(Exposure { at, path, value, secret, is_certain });
                }
            });
        }
        exposures
    })
}

/// Whether `text` has the time as a date, in seconds or milliseconds, or cut to 32 bits as a seed is.
fn shows(Clock { milliseconds, texts }: &Clock, text: &str) -> bool {
    let is_near = |time: i64| time.abs_diff(*milliseconds) <= NEAR_MILLISECONDS as u64;
    let decimals =
        text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|it| it.parse::<i64>().ok());
    // An id is often the time in base 16 or 36, with a counter behind it.
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let in_ids = words.flat_map(|word| {
        [(11, 16), (8, 36), (9, 36)]
            .map(|(digits, base)| i64::from_str_radix(word.get(..digits)?, base).ok())
    });
    texts.iter().any(|date| text.contains(date))
        || decimals
            .flat_map(|number| [number, number.saturating_mul(1000)])
            .chain(in_ids.flatten())
            .any(is_near)
        || large_numbers(text).any(|word| word == *milliseconds as u32)
}

/// The 32-bit words written in `text`, signed or not.
fn large_numbers(text: &str) -> impl Iterator<Item = u32> {
    let numbers = text.split(|letter: char| !letter.is_ascii_digit() && letter != '-');
    numbers.filter(|digits| digits.len() >= 7).filter_map(|digits| {
        let number: i64 = digits.parse().ok()?;
        let word = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned)).ok()?;
        (number.unsigned_abs() >= SMALLEST_WORD.into()).then_some(word)
    })
}

/// Each word of these generators, with what to call it.
fn words_of(chances: [&Chance; 3]) -> BTreeMap<u32, String> {
    #[derive(Deserialize)]
    struct Positions {
        main: Position,
        streams: BTreeMap<String, Position>,
    }
    #[derive(Deserialize)]
    struct Position {
        state: Vec<u32>,
    }

    let mut words = BTreeMap::new();
    for Positions { main, streams } in
        chances.iter().filter_map(|chance| chance.positions().to().ok())
    {
        let streams = streams
            .into_iter()
            .map(|(name, at)| (format!("the stream {}", Json::text(&name).brief()), at));
        for (name, position) in streams.chain([("the main generator".to_owned(), main)]) {
            words.extend(
                position.state.into_iter().map(|word| (word, format!("the state of {name}"))),
            );
        }
    }
    words
}
