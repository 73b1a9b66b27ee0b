//! A survey of a host that follows the branches by itself, as one of JavaScript rules does.
//!
//! A request has a line with the number of branches to follow. A line with the plan and one for each
//! state begin a survey; without them the last one goes on. A reply has these lines, with tabs
//! between their fields:
//!
//! | Line | Tells |
//! |---|---|
//! | `from SEAT POINTS ACTIONS VIEW` | the next visit |
//! | `move UNIT TIMES …` | its next action, and the probabilities that add up to its share |
//! | `to POINTS KEY STATE OBSERVATION`, `end SCORES` | an arrival; each reply counts them from 0 |
//! | `by UNIT ARRIVAL TIMES …` | where the move leads, and how likely |
//! | `place STATE ACTION` | where the obstacle, or the error of the next call, has come up |
//! | `obstacle JSON` | why the survey has ended |
//! | `more` | that it has not ended |
//!
//! The unit `52*0.1*!0.5` is 1/52 × 0.1 × (1 − 0.5).

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashu_ratio::RBig;
use foldhash::HashMap;
use sameluck::Json;
use sameluck::host::{Chance, Host, Script};
use serde_json::json;

use super::obstacle::Obstacle;
use super::{Arrival, OnWork, Running, SurveyBuilder, with_location};
use crate::fraction::{add_to, product, simplest};
use crate::{Cause, Policy, Refusal};

static SURVEY: Script = Script {
    name: "odds",
    modules: &[
        ("survey.js", include_str!("../../js/survey.js")),
        ("branches.js", include_str!("../../js/branches.js")),
    ],
};

/// Replies grow while they take less than this, which keeps them far from a sandbox's limit.
const QUICK_REPLY: Duration = Duration::from_millis(50);
const MAX_RUNS_PER_REPLY: u32 = 1 << 14;

/// False if the host cannot follow branches. `runs` is how many to ask for in one reply, and adapts
/// to the host's speed.
pub(super) fn survey(
    host: &mut dyn Host,
    chance: &mut Chance,
    runs: &mut u32,
    builder: &mut SurveyBuilder,
    states: &[Arc<str>],
    on_work: OnWork,
) -> Result<bool, Refusal> {
    let plan = builder.plan;
    let policy = match &plan.policy {
        Policy::Bot(name) => json!({ "bot": name }),
        policy => json!(policy.to_string()),
    };
    let asked = json!({
        "options": plan.options,
        "policy": policy,
        "tellsViews": plan.wants_views,
        "tellsSights": plan.wants_observations,
        "outcomes": plan.limits.outcomes,
    });
    let mut request = format!("{runs}\n{asked}\n{}", states.join("\n"));
    let (arrivals, probabilities, actions, location) = Default::default();
    let mut reader = Reader { builder, arrivals, probabilities, actions, location };
    let locate = |reader: &Reader, refusal| match &reader.location {
        Some((state, action)) => with_location(refusal, &states[*state], action.as_ref()),
        None => refusal,
    };
    loop {
        let started = Instant::now();
        let reply = host
            .run_script(&SURVEY, &request, chance)
            .map_err(|error| locate(&reader, error.into()))?;
        let Some(reply) = reply else { return Ok(false) };
        let was_quick = started.elapsed() < QUICK_REPLY;
        reader.arrivals.clear();
        for line in reply.lines() {
            reader.read(line, states.len()).map_err(|refusal| locate(&reader, refusal))?;
        }
        if !reply.ends_with("more") {
            return if reader.builder.survey.visits.len() == states.len() {
                Ok(true)
            } else {
                Err(damaged())
            };
        }
        on_work((*runs).into())?;
        *runs = if was_quick { MAX_RUNS_PER_REPLY.min(*runs * 2) } else { runs.div_ceil(2) };
        request = runs.to_string();
    }
}

struct Reader<'a, 'plan> {
    builder: &'a mut SurveyBuilder<'plan>,
    /// The survey's index of each arrival of this reply.
    arrivals: Vec<usize>,
    /// By unit, and then by how many of it.
    probabilities: HashMap<String, (RBig, HashMap<String, RBig>)>,
    /// Parsed lists of actions by their text, since most visits offer the same ones.
    actions: HashMap<String, Arc<[Json]>>,
    location: Option<(usize, Option<Json>)>,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &str, states: usize) -> Result<(), Refusal> {
        let mut fields = line.split('\t');
        let [name, first, second, third, fourth] =
            [(); 5].map(|()| fields.next().unwrap_or_default());
        let mut words = first.split(' ');
        match name {
            "from" => {
                let seat = self.builder.plan.conditions.seat(parse(first)?)?;
                let (points, actions) = (self.points("points", second)?, self.actions(third)?);
                self.builder.visit(seat, points, actions, json_if_any(fourth)?);
            }
            "move" => {
                let mut share = RBig::ZERO;
                while let Some((unit, times)) = words.next().zip(words.next()) {
                    add_to(&mut share, probability(&mut self.probabilities, unit, times)?.clone());
                }
                self.builder.begin_move(share);
            }
            "to" => {
                let text = Arc::<str>::from(third);
                let key = if second.is_empty() { text.clone() } else { second.into() };
                let running = Some(Running { key, text, observation: json_if_any(fourth)? });
                let arrival = Arrival { points: self.points("points", first)?, running };
                self.arrivals.push(self.builder.arrive(arrival)?);
            }
            "end" => {
                let arrival = Arrival { points: self.points("scores", first)?, running: None };
                self.arrivals.push(self.builder.arrive(arrival)?);
            }
            "by" => {
                let unit = words.next().unwrap_or_default();
                while let Some((arrival, times)) = words.next().zip(words.next()) {
                    let arrival =
                        self.arrivals.get(parse::<usize>(arrival)?).ok_or_else(damaged)?;
                    self.builder.add(*arrival, probability(&mut self.probabilities, unit, times)?);
                }
            }
            "place" => {
                self.location = Some((parse::<usize>(first)?.min(states - 1), json_if_any(second)?))
            }
            "obstacle" => {
                let obstacle: Obstacle = serde_json::from_str(first).map_err(|_| damaged())?;
                return Err(obstacle.explain(self.builder.plan));
            }
            "more" => {}
            _ => return Err(damaged()),
        }
        Ok(())
    }

    /// Points that are not told are `-`.
    fn points(&self, source: &str, field: &str) -> Result<Vec<i64>, Refusal> {
        if field == "-" {
            return Ok(Vec::new());
        }
        let points = field.split_terminator(',').map(parse).collect::<Result<_, _>>()?;
        Ok(self.builder.plan.conditions.for_each_seat(source, points)?)
    }

    fn actions(&mut self, field: &str) -> Result<Option<Arc<[Json]>>, Refusal> {
        if !field.is_empty() && !self.actions.contains_key(field) {
            let actions: Vec<Json> = serde_json::from_str(field).map_err(|_| damaged())?;
            self.actions.insert(field.to_owned(), actions.into());
        }
        Ok(self.actions.get(field).cloned())
    }
}

fn probability<'a>(
    known: &'a mut HashMap<String, (RBig, HashMap<String, RBig>)>,
    unit: &str,
    times: &str,
) -> Result<&'a RBig, Refusal> {
    if !known.contains_key(unit) {
        let mut factors = unit.split('*');
        let mut value: RBig = parse(&format!("1/{}", factors.next().unwrap_or_default()))?;
        for factor in factors {
            let hit = Some(parse(factor.trim_start_matches('!'))?)
                .filter(|hit| (0.0..=1.0).contains(hit));
            let hit = simplest(hit.ok_or_else(damaged)?);
            value *= if factor.starts_with('!') { RBig::ONE - hit } else { hit };
        }
        known.insert(unit.to_owned(), (value, HashMap::default()));
    }
    let (unit, multiples) = known.get_mut(unit).expect("it has just been added");
    if !multiples.contains_key(times) {
        multiples.insert(times.to_owned(), product(unit, &parse(times)?));
    }
    Ok(&multiples[times])
}

fn parse<T: std::str::FromStr>(word: &str) -> Result<T, Refusal> {
    word.parse().map_err(|_| damaged())
}

fn json_if_any(field: &str) -> Result<Option<Json>, Refusal> {
    let json = (!field.is_empty()).then(|| Json::parse(field)).transpose();
    json.map_err(|error| {
        Cause::RulesFailed.because(format!("a view or event is not JSON: {error}"))
    })
}

fn damaged() -> Refusal {
    Cause::RulesFailed.because("the rules have changed a built-in object that exact odds rely on")
}
