//! A survey of JavaScript rules, whose branches are followed beside them by `js/survey.js`.
//!
//! A reply has these lines, with tabs between their fields:
//!
//! | Line | Tells |
//! |---|---|
//! | `from SEAT POINTS ACTIONS VIEW` | the next visit |
//! | `move UNIT TIMES …` | its next action, and the probabilities that add up to its share, unless that is 1 |
//! | `by UNIT ARRIVAL TIMES …` | where the move leads, and how likely |
//! | `go ARRIVAL` | a move with the share 1 that draws nothing |
//! | `to POINTS KEY STATE OBSERVATION`, `end SCORES` | an arrival; they are counted from 0 |
//! | `forget` | that the arrivals are counted from 0 again |
//! | `twin KEY STATE` | a state that was taken for an earlier arrival |
//! | `draws JSON` | the draws of the least likely sample so far |
//! | `place STATE ACTION` | where the obstacle, or the error of the next call, has come up |
//! | `obstacle JSON` | why the survey has ended |
//! | `ran RUNS SORTED USED_KEY` | how often the rules have run since the last reply, and the shortcuts so far |
//! | `more` | that the survey has not ended |
//!
//! The unit `52*0.1*!0.5*3/7` is 1/52 × 0.1 × (1 − 0.5) × 3/7.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashu_ratio::RBig;
use foldhash::HashMap;
use sameluck::Json;
use sameluck::host::{Chance, Host};

use super::answer::{Arrival, LiveState};
use super::builder::{CERTAIN, OnWork, Probability, SurveyBuilder, with_location};
use super::obstacle::Obstacle;
use super::script::{ask_script, damaged};
use crate::fraction::{add_to, meant, product, ratio};
use crate::{Cause, Refusal};

/// Replies grow while they are quick and shrink once they are slow, which keeps them far from a
/// sandbox's limit. The gap is wide, so that a busy machine does not make them tiny.
const QUICK_REPLY: Duration = Duration::from_millis(200);
const SLOW_REPLY: Duration = Duration::from_secs(2);
const MAX_RUNS_PER_REPLY: u64 = 1 << 16;

/// False if the host cannot follow branches. `runs` is how many to ask for in one reply, and adapts
/// to the host's speed.
pub(super) fn survey(
    host: &mut dyn Host,
    chance: &mut Chance,
    runs: &mut u64,
    builder: &mut SurveyBuilder,
    states: &[Arc<str>],
    on_work: OnWork,
) -> Result<bool, Refusal> {
    let mut task = Some(("survey", builder.plan, states));
    let mut reader = Reader {
        builder,
        states,
        on_work,
        arrivals: Vec::new(),
        units: HashMap::default(),
        actions: HashMap::default(),
        location: None,
    };
    loop {
        let started = Instant::now();
        let reply = ask_script(host, chance, task.take(), *runs);
        let Some(reply) = reply.map_err(|refusal| reader.locate(refusal))? else {
            return Ok(false);
        };
        let taken = started.elapsed();
        for line in reply.lines() {
            reader.read(line).map_err(|refusal| reader.locate(refusal))?;
            if reader.builder.survey.ends_at_wide_state {
                return Ok(true);
            }
        }
        if !reply.ends_with("more") {
            return if reader.builder.survey.visits.is_empty() { Err(damaged()) } else { Ok(true) };
        }
        if taken < QUICK_REPLY {
            *runs = MAX_RUNS_PER_REPLY.min(*runs * 2);
        } else if taken > SLOW_REPLY {
            *runs = runs.div_ceil(2);
        }
    }
}

struct Unit {
    value: RBig,
    multiples: HashMap<u64, Probability>,
}

struct Reader<'a, 'plan> {
    builder: &'a mut SurveyBuilder<'plan>,
    states: &'a [Arc<str>],
    on_work: OnWork<'a>,
    /// The survey's index of each arrival that the script has told.
    arrivals: Vec<usize>,
    units: HashMap<String, Unit>,
    /// Parsed lists of actions by their text, since most visits offer the same ones.
    actions: HashMap<String, Arc<[Json]>>,
    location: Option<(usize, Option<Json>)>,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &str) -> Result<(), Refusal> {
        let mut fields = line.split('\t');
        let mut next = || fields.next().unwrap_or_default();
        match next() {
            "go" => {
                let arrival = self.arrival(next())?;
                self.builder.begin_move(RBig::ONE);
                self.builder.add(arrival, CERTAIN);
            }
            "from" => {
                let seat = self.builder.plan.conditions.seat(parse(next())?)?;
                let points = self.points("points", next())?;
                let actions = self.actions(next())?;
                self.builder.visit(seat, points, actions, json_if_any(next())?);
            }
            "move" => {
                let share = self.share(next())?;
                self.builder.begin_move(share);
            }
            "by" => {
                let mut words = next().split(' ');
                let unit = words.next().unwrap_or_default();
                while let Some((arrival, times)) = words.next().zip(words.next()) {
                    let probability = self.probability(unit, times)?;
                    self.builder.add(self.arrival(arrival)?, probability);
                }
            }
            "to" => {
                let points = self.points("points", next())?;
                let key = next();
                let text = Arc::<str>::from(next());
                let running = Some(LiveState {
                    key: if key.is_empty() { text.clone() } else { key.into() },
                    text,
                    observation: json_if_any(next())?,
                    is_apart: self.builder.keeps_states_apart(),
                });
                self.arrivals.push(self.builder.arrive(Arrival { points, running })?);
            }
            "end" => {
                let arrival = Arrival { points: self.points("scores", next())?, running: None };
                self.arrivals.push(self.builder.arrive(arrival)?);
            }
            "forget" => self.arrivals.clear(),
            "twin" => self.builder.add_twin([next().into(), next().into()]),
            "draws" => self.builder.survey.widest_draws = from_json(next())?,
            "place" => self.location = Some((parse(next())?, json_if_any(next())?)),
            "obstacle" => match next() {
                "\"Shareable\"" => self.builder.stop_at_wide_state(),
                obstacle => return Err(from_json::<Obstacle>(obstacle)?.explain(self.builder.plan)),
            },
            "ran" => {
                let runs = parse(next())?;
                let survey = &mut self.builder.survey;
                survey.runs += runs;
                survey.shortcuts.sorted = parse(next())?;
                survey.shortcuts.used_key = parse(next())?;
                (self.on_work)(runs)?;
            }
            "more" => {}
            _ => return Err(damaged()),
        }
        Ok(())
    }

    fn locate(&self, refusal: Refusal) -> Refusal {
        match &self.location {
            Some((state, action)) if *state < self.states.len() => {
                with_location(refusal, &self.states[*state], action.as_ref())
            }
            _ => refusal,
        }
    }

    fn arrival(&self, word: &str) -> Result<usize, Refusal> {
        self.arrivals.get(parse::<usize>(word)?).copied().ok_or_else(damaged)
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
            self.actions.insert(field.to_owned(), from_json::<Vec<Json>>(field)?.into());
        }
        Ok(self.actions.get(field).cloned())
    }

    fn share(&mut self, field: &str) -> Result<RBig, Refusal> {
        if field.is_empty() {
            return Ok(RBig::ONE);
        }
        let mut share = RBig::ZERO;
        let mut words = field.split(' ');
        while let Some((unit, times)) = words.next().zip(words.next()) {
            let probability = self.probability(unit, times)?;
            add_to(&mut share, self.builder.value(probability));
        }
        Ok(share)
    }

    fn probability(&mut self, unit: &str, times: &str) -> Result<Probability, Refusal> {
        let times = parse(times)?;
        let Some(Unit { value, multiples }) = self.units.get_mut(unit) else {
            let value = self.value_of_unit(unit)?;
            let probability = self.builder.known(product(&value, &RBig::from(times)));
            let multiples = HashMap::from_iter([(times, probability.clone())]);
            self.units.insert(unit.to_owned(), Unit { value, multiples });
            return Ok(probability);
        };
        let multiple = || self.builder.known(product(value, &RBig::from(times)));
        Ok(multiples.entry(times).or_insert_with(multiple).clone())
    }

    fn value_of_unit(&mut self, unit: &str) -> Result<RBig, Refusal> {
        let mut factors = unit.split('*');
        let mut value = ratio(1, parse::<u64>(factors.next().unwrap_or_default())?.max(1));
        for factor in factors {
            if let Some((times, out_of)) = factor.split_once('/') {
                value *= ratio(parse(times)?, parse::<u64>(out_of)?.max(1));
                continue;
            }
            let hit = Some(parse(factor.trim_start_matches('!'))?);
            let hit = meant(hit.filter(|hit| (0.0..=1.0).contains(hit)).ok_or_else(damaged)?);
            self.builder.survey.shortcuts.rounded |= hit.is_rounded;
            value *= if factor.starts_with('!') { RBig::ONE - hit.fraction } else { hit.fraction };
        }
        Ok(value)
    }
}

fn parse<T: std::str::FromStr>(word: &str) -> Result<T, Refusal> {
    word.parse().map_err(|_| damaged())
}

fn from_json<T: serde::de::DeserializeOwned>(field: &str) -> Result<T, Refusal> {
    serde_json::from_str(field).map_err(|_| damaged())
}

fn json_if_any(field: &str) -> Result<Option<Json>, Refusal> {
    let json = (!field.is_empty()).then(|| Json::parse(field)).transpose();
    json.map_err(|error| {
        Cause::RulesFailed.because(format!("a view or event is not JSON: {error}"))
    })
}
