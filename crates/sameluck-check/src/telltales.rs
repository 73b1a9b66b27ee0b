//! `leak`: finds what a seat is shown for only one value of a secret, such as a prompt that appears
//! when a certain card is held.
//!
//! A *sign* is something that has just appeared in a seat's events, view or actions, or the turn. For
//! each sign this keeps the facts about secrets that were true every time it appeared. Most signs soon
//! have none left. For the few that do, the game is redealt many times at each appearance. If nothing
//! leaks, the real secret is as likely as any redealt one, so a fact that is true in one redeal of
//! eight is true in the real game with that chance too. The chances of all games are multiplied, and
//! the sign is reported if that gives less than one in a billion.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use sameluck::Json;
use sameluck::host::{Chance, Host, Rules};
use serde_json::Value;

use crate::checks::observe::Observed;
use crate::difference::{brief, for_each_leaf, path_of_pointer};
use crate::fault::Kind;
use crate::fields::value_of;
use crate::isolate::on_fresh_host;
use crate::plan::Plan;
use crate::sample::spread;
use crate::trace::Play;
use crate::{Check, CheckError, Finding, realm};

const CONVINCING_BITS: f64 = 30.0;
const REDEALS: u32 = 31;
const OTHER_GAMES: usize = 48;
/// A sign is looked into if redeals made its fact false in this many games.
const SUSPICIOUS_GAMES: usize = 4;
const SUSPECTS: usize = 12;
const MAX_APPEARANCES: usize = 96;
const MAX_SIGNS_A_FRAME: usize = 64;
const MAX_PLACES: usize = 128;
const FIRST_ITEMS: usize = 8;
/// After these games, new places of secrets are looked for only in passing.
const GAMES_FOR_PLACES: usize = 32;

const TELLS: Kind = Kind {
    check: Check::Leak,
    advice: "Show the same for every value of the secret, as by prompting a seat that cannot respond, or show it only to a seat that knows. If it is meant to tell, `redeal` must keep what it has told.",
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sign {
    seat: usize,
    /// Who played the step.
    actor: Option<usize>,
    path: String,
    value: String,
    /// The seat's own action, which may say which of several secrets the sign is about.
    after: Option<Json>,
}

/// The signs of one frame, and the state before and after a redeal for their seat.
pub struct Sighting {
    pub frame: usize,
    pub signs: Vec<Sign>,
    pub states: [String; 2],
}

/// What is new to `seat` in the frame `at`.
pub fn signs(observed: &Observed, at: usize, seat: usize) -> Vec<Sign> {
    let frames = &observed.trace.frames;
    let answers_in = |at: usize| frames[at].answers.as_ref();
    let shown_in = |at: usize| {
        let mut shown = BTreeSet::new();
        let Some(answers) = answers_in(at) else { return shown };
        for_each_leaf(
            &format!("view({seat})"),
            &value_of(&answers.views[seat]),
            &mut |path, value| {
                shown.insert((path.to_owned(), value.to_string()));
            },
        );
        shown.extend(answers.turn.map(|turn| ("turn".to_owned(), turn.to_string())));
        let listed = spread(&answers.actions, FIRST_ITEMS).filter(|_| answers.turn == Some(seat));
        shown.extend(listed.map(|action| ("actions[]".to_owned(), action.to_string())));
        shown
    };
    let mut new = Vec::new();
    for event in frames[at].events.iter().filter(|event| event.seat.is_none_or(|only| only == seat))
    {
        let event = value_of(&event.event);
        let root =
            event["type"].as_str().map_or("event".to_owned(), |name| format!("event({name})"));
        for_each_leaf(&root, &event, &mut |path, value| {
            new.push((path.to_owned(), value.to_string()))
        });
    }
    let before = at.checked_sub(1);
    new.extend(shown_in(at).difference(&before.map(shown_in).unwrap_or_default()).cloned());

    let actor = before.and_then(|before| answers_in(before)?.turn);
    let own_action = before.filter(|_| actor == Some(seat)).map(|before| &observed.actions[before]);
    let mut signs = Vec::new();
    for (path, value) in new.into_iter().take(MAX_SIGNS_A_FRAME) {
        let sign = Sign { seat, actor, path, value, after: None };
        signs.extend(own_action.map(|action| Sign { after: Some(action.clone()), ..sign.clone() }));
        signs.push(sign);
    }
    signs
}

/// Where a state keeps a secret, as JSON pointers.
#[derive(Clone, PartialEq)]
enum Place {
    At(String),
    /// In any item of a list, since a hand has no order.
    Among {
        list: String,
        within: String,
    },
}

impl Place {
    fn values(&self, state: &Value) -> BTreeSet<String> {
        let values: Vec<_> = match self {
            Self::At(pointer) => Vec::from_iter(state.pointer(pointer)),
            Self::Among { list, within } => {
                let items = state.pointer(list).and_then(Value::as_array).into_iter().flatten();
                items.filter_map(|item| item.pointer(within)).collect()
            }
        };
        values.into_iter().map(Value::to_string).collect()
    }

    fn describe(&self, value: &str) -> String {
        match self {
            Self::At(pointer) => format!("{} is {value}", path_of_pointer("state", pointer)),
            Self::Among { list, within } => {
                let items = format!("{}[]", path_of_pointer("state", list));
                format!("{value} is among {}", path_of_pointer(&items, within))
            }
        }
    }
}

/// The index of a place, and a value there.
type Fact = (usize, String);

/// A sign that has so far always come with the same facts.
struct Suspect {
    /// Each fact, and in how many games the redeal made it false.
    facts: Vec<(Fact, usize)>,
    /// The game and the frame, once for each game. The first one chose the facts, so it is no evidence.
    appearances: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Telltales {
    games: Vec<(Plan, Vec<Json>)>,
    places: Vec<Place>,
    suspects: HashMap<Sign, Suspect>,
    cleared: HashSet<Sign>,
}

impl Telltales {
    pub fn add(&mut self, plan: &Plan, actions: &[Json], sightings: Vec<Sighting>) {
        let Some(last) = sightings.last() else { return };
        let game = self.games.len();
        self.games.push((plan.clone(), actions[..last.frame].to_vec()));
        for Sighting { frame, mut signs, states } in sightings {
            signs.retain(|sign| !self.cleared.contains(sign));
            if signs.is_empty() && game >= GAMES_FOR_PLACES {
                continue;
            }
            let states = states.map(|state| serde_json::from_str(&state).unwrap_or_default());
            if game < GAMES_FOR_PLACES || (game + frame).is_multiple_of(16) {
                self.find_places(&states, "", None);
            }
            let [real, redealt] = states.map(|state| self.facts_of(&state));
            // Until some secret is known, there is nothing to hold a sign against.
            for sign in signs.into_iter().filter(|_| !real.is_empty()) {
                let suspect = self.suspects.entry(sign.clone()).or_insert_with(|| Suspect {
                    facts: real.iter().map(|fact| (fact.clone(), 0)).collect(),
                    appearances: vec![(game, frame)],
                });
                suspect.facts.retain(|(fact, _)| real.contains(fact));
                let is_new_game = suspect.appearances.last().is_some_and(|last| last.0 != game);
                if suspect.facts.is_empty() {
                    self.suspects.remove(&sign);
                    self.cleared.insert(sign);
                } else if is_new_game && suspect.appearances.len() < MAX_APPEARANCES {
                    suspect.appearances.push((game, frame));
                    for (fact, denials) in &mut suspect.facts {
                        *denials += usize::from(!redealt.contains(fact));
                    }
                }
            }
        }
    }

    fn facts_of(&self, state: &Value) -> BTreeSet<Fact> {
        let places = self.places.iter().enumerate();
        places
            .flat_map(|(index, place)| place.values(state).into_iter().map(move |it| (index, it)))
            .collect()
    }

    /// Notes where the two states differ below `pointer`. `item` has the innermost list on the way
    /// there, and the length of the pointer to its item.
    fn find_places(&mut self, states: &[Value; 2], pointer: &str, item: Option<(&str, usize)>) {
        let [real, redealt] = states.each_ref().map(|state| state.pointer(pointer));
        match real {
            _ if real == redealt || self.places.len() >= MAX_PLACES => {}
            Some(Value::Object(entries)) => {
                for key in entries.keys() {
                    let key = key.replace('~', "~0").replace('/', "~1");
                    self.find_places(states, &format!("{pointer}/{key}"), item);
                }
            }
            Some(Value::Array(items)) => {
                for index in 0..items.len().min(FIRST_ITEMS) {
                    let inner = format!("{pointer}/{index}");
                    self.find_places(states, &inner, Some((pointer, inner.len())));
                }
            }
            _ => {
                let among = item.map(|(list, length)| Place::Among {
                    list: list.to_owned(),
                    within: pointer[length..].to_owned(),
                });
                for place in among.into_iter().chain([Place::At(pointer.to_owned())]) {
                    if !self.places.contains(&place)
                        && place.values(&states[0]) != place.values(&states[1])
                    {
                        self.places.push(place);
                    }
                }
            }
        }
    }

    /// Looks into the most suspicious signs, for at most about `time`.
    pub fn finding(
        &self,
        rules: &dyn Rules,
        time: Duration,
    ) -> Result<Option<Finding>, CheckError> {
        let mut suspects = Vec::new();
        for (sign, Suspect { facts, appearances }) in &self.suspects {
            let likeliest = facts.iter().max_by_key(|(_, denials)| denials);
            let likeliest = likeliest.filter(|(_, denials)| *denials >= SUSPICIOUS_GAMES);
            suspects.extend(
                likeliest.map(|(fact, denials)| (Reverse(denials), sign, fact, appearances)),
            );
        }
        if suspects.is_empty() {
            return Ok(None);
        }
        suspects.sort();
        suspects.truncate(SUSPECTS);
        // The earliest sign is the cause of the later ones.
        suspects.sort_by_key(|(.., appearances)| appearances[0].1);
        let started = Instant::now();
        on_fresh_host(rules, |host| {
            let telling = suspects.iter().find(|(_, sign, fact, appearances)| {
                let has_time = || started.elapsed() < time;
                has_time() && self.is_convincing(host, sign.seat, fact, appearances, &has_time)
            });
            Ok(telling.map(|(_, sign, fact, appearances)| self.report(sign, fact, appearances)))
        })
    }

    fn is_convincing(
        &self,
        host: &mut dyn Host,
        seat: usize,
        (place, value): &Fact,
        appearances: &[(usize, usize)],
        has_time: &dyn Fn() -> bool,
    ) -> bool {
        let holds = |host: &mut dyn Host| {
            let state = serde_json::from_str(&realm::whole_portrait(host).ok()?).ok()?;
            Some(self.places[*place].values(&state).contains(value))
        };
        // A redeal may give its secrets another form than play does, such as a hand that is not
        // sorted. So a fact counts as no rarer than it is in other games at the same step.
        let frame = appearances[0].1;
        let others = self.games.iter().rev().filter(|(_, actions)| actions.len() >= frame);
        let elsewhere = others.take(OTHER_GAMES).take_while(|_| has_time()).filter_map(|game| {
            go_to(host, game, frame)?;
            holds(host)
        });
        let usual_share = share_of(elsewhere);

        let mut bits = 0.0;
        for (done, &(game, frame)) in appearances.iter().enumerate().skip(1) {
            let most_to_come = (appearances.len() - done) as f64 * -usual_share.log2();
            if bits + most_to_come < CONVINCING_BITS
                || !has_time()
                || go_to(host, &self.games[game], frame).is_none()
            {
                return false;
            }
            let mut luck = Chance::for_bot(&format!("{}\0telltale", self.games[game].0.seed), 0);
            let redealt = (0..REDEALS).map_while(|_| {
                host.redeal(seat, &mut luck).ok()?;
                holds(host)
            });
            bits -= share_of(redealt).max(usual_share).log2();
            if bits >= CONVINCING_BITS {
                return true;
            }
        }
        false
    }

    fn report(
        &self,
        sign: &Sign,
        (place, value): &Fact,
        appearances: &[(usize, usize)],
    ) -> Finding {
        let after = sign.after.as_ref().map(|action| format!(" after {}", action.brief()));
        let message = format!(
            "{} is {}{} only when {}. That held in {} games, yet `redeal` says that seat {} has not seen it",
            sign.path,
            brief(&sign.value),
            after.unwrap_or_default(),
            self.places[*place].describe(&brief(value)),
            appearances.len(),
            sign.seat,
        );
        let &(game, frame) =
            appearances.iter().min_by_key(|(_, frame)| frame).unwrap_or(&appearances[0]);
        let (plan, actions) = &self.games[game];
        let finding = TELLS.at(frame, message).with_path(&sign.path).into_finding(plan, actions);
        Finding { replay_suffices: false, ..finding }
    }
}

fn go_to(host: &mut dyn Host, (plan, actions): &(Plan, Vec<Json>), frame: usize) -> Option<()> {
    let mut play = Play::new(host, plan).ok()?;
    play.set_up(plan).ok()?;
    play.play(&actions[..frame].iter().collect()).ok()?.then_some(())
}

/// The share of cases in which a fact holds, with the real game as one more in which it does.
fn share_of(cases: impl Iterator<Item = bool>) -> f64 {
    let cases: Vec<_> = cases.chain([true]).collect();
    cases.iter().filter(|&&holds| holds).count() as f64 / cases.len() as f64
}
