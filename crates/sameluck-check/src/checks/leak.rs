//! `leak`: no seat is shown the seed, a generator or anything that `redeal` changes.
//!
//! `redeal` draws again all that a seat has not seen. So that seat's view and legal actions must be
//! the same after it, and any difference depends on a secret. The seed and the generators are found
//! by searching views and events for their values.

use std::collections::BTreeMap;

use sameluck::Json;
use sameluck::host::{Chance, Host};
use serde::Deserialize;
use serde_json::Value;

use super::Case;
use super::observe::{Observed, observe};
use super::replay::set_up_unrelated;
use crate::difference::{self, for_each_leaf};
use crate::effort::Effort;
use crate::fault::{Checked, Kind, Stop, found};
use crate::inference::Clue;
use crate::isolate::on_fresh_host;
use crate::plan::{Plan, Player};
use crate::trace::Answers;
use crate::{Check, Drawn};

/// Smaller numbers are ignored: games are full of them, and a generator's state seldom holds one.
const SMALLEST_WORD: u32 = 1_000_000;
/// The seeds of a check are this long. A replay's may be short enough to occur by accident.
const SHORTEST_SEED: usize = 32;
const CONFIRMING_GAMES: usize = 32;
const REDEALS_IF_THOROUGH: usize = 4;
const REDEALS_IF_IDLE: u64 = 32;
/// A sealed game is played again from its start for each redeal.
const SEALED_FRAMES: usize = 4;
/// Clues are gathered in the first games: from the events of these frames, and the views of fewer.
const GAMES_FOR_CLUES: usize = 160;
const FRAMES_FOR_EVENTS: usize = 24;
const FRAMES_FOR_VIEWS: usize = 3;

const SEED: Kind = Kind {
    check: Check::Leak,
    advice: "Whoever knows the seed or a generator's state can work out every later draw.",
};
const SHOWS: Kind = Kind {
    check: Check::Leak,
    advice: "Either the seat is shown something that it should not know, or `redeal` changes something that the seat has seen.",
};
const REDEAL_FAILS: Kind = Kind {
    check: Check::Rules,
    advice: "`redeal` must work for every seat in every running game.",
};

/// What one game showed about `view` and `redeal`.
#[derive(Clone, Copy, Default)]
pub struct Secrecy {
    pub redeals: u64,
    pub lacks_redeal: bool,
    pub redeal_changes: bool,
    pub view_differs_from_state: bool,
}

impl Secrecy {
    pub fn add(&mut self, other: Self) {
        self.redeals += other.redeals;
        self.lacks_redeal |= other.lacks_redeal;
        self.redeal_changes |= other.redeal_changes;
        self.view_differs_from_state |= other.view_differs_from_state;
    }
}

/// A game that has ended may show all, so it is not redealt.
pub fn check_redeals(case: &Case, secrecy: &mut Secrecy, clues: &mut Vec<Clue>) -> Checked {
    let Case { plan, effort, observed, .. } = *case;
    let (is_sealed, parts) = (!plan.info.loads_state(), &plan.info.abilities);
    let covered = || observed.answered().filter(|&(at, ..)| effort.covers(plan, at));
    secrecy.view_differs_from_state = covered().any(|(_, state, answers)| {
        let differs = |state| answers.views.iter().any(|view| *view != state);
        if is_sealed { !parts.lacks_view } else { Json::parse(state).is_ok_and(differs) }
    });
    secrecy.lacks_redeal = parts.lacks_redeal;
    let mut frames: Vec<_> = covered().filter(|(.., answers)| answers.scores.is_none()).collect();
    if is_sealed && effort == Effort::Sampled {
        let stride = frames.len().div_ceil(SEALED_FRAMES).max(1);
        frames = frames.into_iter().skip(plan.index % stride).step_by(stride).collect();
    }
    if parts.lacks_redeal || (is_sealed && parts.lacks_view) {
        return Ok(());
    }
    let attempts = if effort == Effort::Sampled { 1 } else { REDEALS_IF_THOROUGH };
    let gathers = effort == Effort::Sampled && plan.index < GAMES_FOR_CLUES;
    on_fresh_host(case.rules, |host| {
        // Sound rules may build their tables in `setup`.
        set_up_unrelated(host, plan);
        for (position, &(at, _, answers)) in frames.iter().enumerate() {
            for (seat, attempt) in (0..answers.views.len())
                .flat_map(|seat| (0..attempts).map(move |attempt| (seat, attempt)))
            {
                // Not seeded by the frame, so that shrinking keeps the redeal that showed a leak.
                let shift = if attempt == 0 { at } else { 0 };
                let seed = format!("{}\0redeal\0{seat}\0{attempt}", plan.seed);
                let events = &observed.trace.frames[at].events;
                let view = (position < FRAMES_FOR_VIEWS).then(|| &answers.views[seat]);
                let has_clue =
                    view.is_some() || (position < FRAMES_FOR_EVENTS && !events.is_empty());
                let redeal = Redeal { case, at, seat, answers, reads_states: gathers && has_clue };
                let states = redeal.check(host, Chance::for_bot(&seed, shift as u64), secrecy)?;
                if secrecy.lacks_redeal {
                    return Ok(());
                }
                if let Some([real, redealt]) = states.filter(|_| redeal.reads_states) {
                    let before = at.checked_sub(1).map(|at| &observed.trace.frames[at]);
                    let actor = before.and_then(|frame| frame.answers.as_ref()?.turn);
                    clues.push(Clue::new((at, seat, actor), events, view, [&real, &redealt]));
                }
            }
        }
        // A redeal can give the same state by chance, so try more before saying it changes nothing.
        let first = covered().next().filter(|(.., answers)| answers.scores.is_none());
        for attempt in 0..REDEALS_IF_IDLE {
            let Some((at, _, answers)) = first.filter(|_| !secrecy.redeal_changes) else {
                break;
            };
            let seat = attempt as usize % answers.views.len();
            let redeal = Redeal { case, at, seat, answers, reads_states: false };
            found(redeal.check(host, Chance::for_bot(&plan.seed, attempt), secrecy).map(drop))?;
        }
        Ok(())
    })
}

struct Redeal<'a> {
    case: &'a Case<'a>,
    at: usize,
    seat: usize,
    answers: &'a Answers,
    reads_states: bool,
}

impl Redeal<'_> {
    /// Gives the state before and after, if it has read them.
    fn check(
        &self,
        host: &mut dyn Host,
        mut chance: Chance,
        secrecy: &mut Secrecy,
    ) -> Checked<Option<[String; 2]>> {
        let Self { case, at, seat, answers, reads_states } = *self;
        let failed =
            |call: &'static str| move |error| -> Stop { REDEAL_FAILS.failed(at, call, error) };
        case.go_to(host, at).map_err(failed("loading"))?;
        let real = (reads_states || !secrecy.redeal_changes).then(|| host.state());
        let real = real.transpose().map_err(failed("saving"))?;
        chance.watch(Vec::new());
        if !host.redeal(seat, &mut chance).map_err(failed("redeal"))? {
            secrecy.lacks_redeal = true;
            return Ok(None);
        }
        secrecy.redeals += 1;
        let states = real.map(|real| host.state().map(|redealt| [real, redealt]));
        let states = states.transpose().map_err(failed("saving after redeal"))?;
        if let Some([real, redealt]) = states.as_ref().filter(|_| !secrecy.redeal_changes) {
            secrecy.redeal_changes = difference::in_texts("state", real, redealt).is_some();
        }
        let view = host.view(seat).map_err(failed("view after redeal"))?;
        let mut difference =
            difference::between(&format!("view({seat})"), &answers.views[seat], &view);
        if difference.is_none() && answers.turn == Some(seat) {
            let actions = host.actions().map_err(failed("actions after redeal"))?;
            difference = difference::between("actions", &answers.actions, &actions);
        }
        let Some(difference) = difference else { return Ok(states) };
        let draws: Vec<_> = chance.take_log().into_iter().map(Drawn::of).collect();
        let after = format!("after a redeal for seat {seat}");
        Err(SHOWS.differs(at, difference, [("as dealt", &[]), (&after, &draws)]).into())
    }
}

/// No view or event holds the seed, or a word of a generator as it stands or as it started.
pub fn check_seed(case: &Case) -> Checked {
    for exposure in exposures(case.plan, case.observed) {
        if exposure.is_certain || recurs(case, &exposure.path)? {
            let Exposure { at, path, value, secret, .. } = exposure;
            return Err(SEED
                .at(at, format!("{path} is {value}, which holds {secret}"))
                .with_path(&path)
                .into());
        }
    }
    Ok(())
}

/// One word is only 32 bits, so the same field must give it away under another seed too.
fn recurs(case: &Case, path: &str) -> Checked<bool> {
    let (bots, max_steps) = (&case.plan.info.bots, case.observed.actions.len());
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
        let (mut exposures, mut words) = (Vec::new(), None);
        let mut secret_in = |text: &str| {
            if holds_seed(text) {
                return Some(("the seed".to_owned(), true));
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
                    let (path, value) = (path.to_owned(), difference::brief(&value));
                    exposures.push(Exposure { at, path, value, secret, is_certain });
                }
            });
        }
        exposures
    })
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
