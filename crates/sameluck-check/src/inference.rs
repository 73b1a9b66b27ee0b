//! `leak`: a statistical test that nothing a seat is shown gives away a secret.
//!
//! A secret is whatever `redeal` changes. A redeal cannot change an event that was already sent, or
//! an id that names a card, so comparing views within one game misses such leaks.
//!
//! This test learns rules for guessing a secret field from a shown one, and tries them on other
//! games: can a rule tell the real secret from the redealt one? If nothing leaks, the two are
//! equally likely given all that the seat has seen, so a rule is right at most half the time. A
//! rule is dropped at its first mistake, and reported once it has been right in 24 games. By chance
//! that happens to one rule in 2^24, or 16 million.

use std::collections::{BTreeMap, HashMap};

use sameluck::{Event, Json};
use serde_json::Value;

use crate::difference::{brief, field};
use crate::fault::Kind;
use crate::plan::Plan;
use crate::{Check, Finding};

const CONVINCING_GAMES: usize = 24;
/// Of a list, only these first items and the last are looked at one by one.
const FIRST_ITEMS: usize = 3;
const MAX_FIELDS: usize = 64;

const IN_EVENT: Kind = Kind {
    check: Check::Leak,
    advice: "Send a secret only to the seat that may see it, with `emit(event, seat)`, or leave it out. If every seat may know it, `redeal` must keep it.",
};
const IN_VIEW: Kind = Kind {
    check: Check::Leak,
    advice: "An id that is given before the shuffle names its card. Give ids after it, or leave them out of the view.",
};

/// Paths, each with the JSON text of its value.
type Fields = Vec<(String, String)>;

/// What one seat was shown in one frame, and what a redeal then changed.
pub struct Clue {
    frame: usize,
    seat: usize,
    /// Who played the step. It says whose card an event is about.
    actor: Option<usize>,
    in_events: Fields,
    in_view: Fields,
    /// A path, its real value, and the redealt one.
    secrets: Vec<(String, [String; 2])>,
    /// The same for all the values of a list, since a hand may be sorted.
    lists: Vec<(String, [Vec<String>; 2])>,
}

impl Clue {
    pub fn new(
        (frame, seat, actor): (usize, usize, Option<usize>),
        events: &[Event],
        view: Option<&Json>,
        states: [&str; 2],
    ) -> Self {
        let mut in_events = Fields::new();
        let mut in_view = Fields::new();
        let mut counts = HashMap::new();
        for event in events.iter().filter(|event| event.seat.is_none_or(|only| only == seat)) {
            let event: Value = event.event.to().unwrap_or_default();
            let name = event.get("type").and_then(Value::as_str);
            in_events.extend(name.map(|name| {
                (
                    format!("event #{}'s type", counts.values().sum::<usize>() + 1),
                    Json::text(name).to_string(),
                )
            }));
            let root = name.map_or("event".to_owned(), |name| format!("event({name})"));
            let earlier: &mut usize = counts.entry(root.clone()).or_default();
            let root = if *earlier > 0 { format!("{root}#{}", *earlier + 1) } else { root };
            *earlier += 1;
            collect(root, &event, &mut in_events);
        }
        view.inspect(|it| {
            collect(format!("view({seat})"), &it.to().unwrap_or_default(), &mut in_view)
        });
        let [(real, real_lists), (redealt, mut redealt_lists)] = states.map(|state| {
            let state = serde_json::from_str(state).unwrap_or_default();
            let mut fields = Fields::new();
            let mut lists = BTreeMap::new();
            collect("state".to_owned(), &state, &mut fields);
            collect_lists("state", None, &state, &mut lists);
            (fields, lists)
        });
        let mut redealt: HashMap<_, _> = redealt.into_iter().collect();
        let secrets = real.into_iter().filter_map(|(path, real)| {
            redealt.remove(&path).filter(|other| *other != real).map(|other| (path, [real, other]))
        });
        let lists = real_lists.into_iter().filter_map(|(path, real)| {
            redealt_lists
                .remove(&path)
                .filter(|other| *other != real)
                .map(|other| (path, [real, other]))
        });
        in_events.truncate(MAX_FIELDS);
        in_view.truncate(MAX_FIELDS);
        let secrets = secrets.take(MAX_FIELDS).collect();
        let lists = lists.take(MAX_FIELDS).collect();
        Self { frame, seat, actor, in_events, in_view, secrets, lists }
    }
}

fn collect(path: String, value: &Value, fields: &mut Fields) {
    match value {
        Value::Object(parts) => {
            parts.iter().for_each(|(key, part)| collect(field(&path, key), part, fields))
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().take(FIRST_ITEMS) {
                collect(format!("{path}[{index}]"), item, fields);
            }
            items.last().inspect(|item| collect(format!("{path}.at(-1)"), item, fields));
        }
        _ => fields.push((path, value.to_string())),
    }
}

/// `any` is `path` with the index of its innermost list left out.
fn collect_lists(
    path: &str,
    any: Option<&str>,
    value: &Value,
    lists: &mut BTreeMap<String, Vec<String>>,
) {
    match value {
        Value::Object(parts) => parts.iter().for_each(|(key, part)| {
            collect_lists(
                &field(path, key),
                any.map(|any| field(any, key)).as_deref(),
                part,
                lists,
            );
        }),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| {
            collect_lists(&format!("{path}[{index}]"), Some(&format!("{path}[]")), item, lists);
        }),
        _ => lists.entry(any.unwrap_or(path).to_owned()).or_default().push(value.to_string()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rule {
    /// What is shown says what the secret is.
    Names,
    /// The secret says what is shown, as a card says its suit.
    Follows,
    /// What is shown is one of a secret list.
    IsAmong,
}

/// How a rule has done so far.
#[derive(Default)]
struct Record {
    /// For each value: the other that came with it, and the game in which it first did.
    learnt: HashMap<String, (String, usize)>,
    won_games: usize,
    last_won: Option<usize>,
}

impl Record {
    /// Notes that `guessed` came with `given`. False if another value came with it before.
    fn learn(&mut self, given: &str, guessed: &str, game: usize) -> bool {
        if !self.learnt.contains_key(given) {
            self.learnt.insert(given.to_owned(), (guessed.to_owned(), game));
        }
        self.learnt[given].0 == guessed
    }

    /// One game's frames repeat each other, so only what another game taught counts.
    fn guess(&self, given: &str, game: usize) -> Option<&str> {
        self.learnt
            .get(given)
            .filter(|(_, taught_by)| *taught_by != game)
            .map(|(it, _)| it.as_str())
    }

    /// Whether the rule is now convincing. One whose guess is always the same has read nothing
    /// from what is shown.
    fn win(&mut self, game: usize) -> bool {
        self.won_games += usize::from(self.last_won.replace(game) != Some(game));
        let mut guesses = self.learnt.values().map(|(guess, _)| guess);
        self.won_games >= CONVINCING_GAMES
            && guesses.next().is_some_and(|one| guesses.any(|it| it != one))
    }
}

/// The record of each guessing rule, keyed by the numbers of its shown and its secret field.
#[derive(Default)]
pub struct Inference {
    numbers: HashMap<(usize, Option<usize>, String), u32>,
    /// `None` once a rule has been wrong.
    records: HashMap<(Rule, u32, u32), Option<Record>>,
    found: Vec<Kind>,
    pub games: usize,
}

impl Inference {
    /// Learns from one game, and gives the leaks that it has made certain.
    pub fn add(&mut self, plan: &Plan, actions: &[Json], clues: &[Clue]) -> Vec<Finding> {
        self.games += usize::from(!clues.is_empty());
        let mut findings = Vec::new();
        for clue in clues {
            for (kind, actor, shown) in
                [(IN_EVENT, clue.actor, &clue.in_events), (IN_VIEW, None, &clue.in_view)]
            {
                if self.found.contains(&kind) {
                    continue;
                }
                let Some((path, message)) = self.weigh(clue, actor, shown, kind == IN_EVENT) else {
                    continue;
                };
                self.found.push(kind);
                let finding =
                    kind.at(clue.frame, message).with_path(&path).into_finding(plan, actions);
                findings.push(Finding { replay_suffices: false, ..finding });
            }
        }
        findings
    }

    /// The path of what gives a secret away, and a sentence that says so.
    fn weigh(
        &mut self,
        clue: &Clue,
        actor: Option<usize>,
        shown: &Fields,
        is_event: bool,
    ) -> Option<(String, String)> {
        let game = self.games;
        let seat = clue.seat;
        let mut number = |path: &String| {
            let next = self.numbers.len() as u32;
            *self.numbers.entry((seat, actor, path.clone())).or_insert(next)
        };
        let shown: Vec<_> = shown.iter().map(|(path, value)| (number(path), path, value)).collect();
        let secrets: Vec<_> =
            clue.secrets.iter().map(|(path, values)| (number(path), path, values)).collect();
        let lists = clue.lists.iter().filter(|_| is_event);
        let lists: Vec<_> = lists.map(|(path, values)| (number(path), path, values)).collect();

        // `judge` says whether the rule has picked the real secret, or `None` if it was wrong.
        let mut convinces = |key, judge: &dyn Fn(&mut Record) -> Option<bool>| {
            let slot = self.records.entry(key).or_insert_with(|| Some(Record::default()));
            let Some(record) = slot else { return false };
            match judge(record) {
                Some(true) => return record.win(game),
                Some(false) => {}
                None => *slot = None,
            }
            false
        };
        for (ours, path, value) in shown {
            let named = secrets.iter().find(|&&(theirs, _, [real, redealt])| {
                let names = |it: &mut Record| {
                    it.learn(value, real, game).then(|| it.guess(value, game).is_some())
                };
                let follows = |it: &mut Record| {
                    let rules_out = it.guess(redealt, game).is_some_and(|other| other != value);
                    it.learn(real, value, game).then(|| rules_out && it.guess(real, game).is_some())
                };
                convinces((Rule::Names, ours, theirs), &names)
                    || convinces((Rule::Follows, ours, theirs), &follows)
            });
            let named = named.map(|(_, secret, [real, _])| {
                format!("gives away {secret}, which is {}", brief(real))
            });
            let among = || {
                let found = lists.iter().find(|&&(theirs, _, [real, redealt])| {
                    let is_among = |it: &mut Record| {
                        (it.learn(value, value, game) && real.contains(value))
                            .then(|| !redealt.contains(value))
                    };
                    convinces((Rule::IsAmong, ours, theirs), &is_among)
                });
                found.map(|(_, secret, _)| format!("is always among {secret}"))
            };
            if let Some(how) = named.or_else(among) {
                let message = format!(
                    "{path} is {} and {how}. That held in every game, yet `redeal` says that seat {seat} has not seen it",
                    brief(value)
                );
                return Some((path.clone(), message));
            }
        }
        None
    }
}
