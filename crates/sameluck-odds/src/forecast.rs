//! Estimates how large a game is from games that are played by chance, so that nobody waits for a solve
//! that cannot finish.
//!
//! If many states are met once and few twice, many more were never met. Chao's estimator turns that into
//! a number of states, which on average is too low and never too high. It is far too low where some
//! states are much likelier than others, as the first ones of a game are. So it is applied separately to
//! the states of each length of key, which tends to go with the stage of the game. And an outcome of
//! probability p stands for 1/p runs of the rules in its state.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::Refusal;
use crate::budget::Budget;
use crate::plan::{Extent, Plan, Views};
use crate::size::{self, DrawOutline};
use crate::survey::{BEFORE_SETUP, LiveState, Pool};

const FIRST_STEPS: usize = 4000;
/// For quick rules, and for others.
const MAX_STEPS: [usize; 2] = [250_000, 60_000];
/// Sampling takes at most one step for so many runs that the solve is expected to take.
const RUNS_PER_STEP: f64 = 40.0;
/// It also ends once twice as many steps raise the estimate by less than this factor.
const SETTLED: f64 = 1.15;
/// An estimate that a large sample still raises is taken to rise like that for so many doublings more.
const FURTHER_DOUBLINGS: i32 = 4;
const GAMES_AT_ONCE: usize = 256;
const MAX_GAME_LENGTH: usize = 300;
const MAX_KEYS_TO_BLAME: usize = 2000;

/// One step of a game that was played by chance.
pub(crate) struct Step<'a> {
    pub game: usize,
    /// `None` before `setup`.
    pub from: Option<&'a LiveState>,
    /// An estimate of how often the rules must run to explore that state.
    pub runs: f64,
}

/// Plays games by the plan's policy, with chance in the place of best play.
pub(crate) struct Sampler {
    plan: Plan,
    games: usize,
    pub steps: usize,
    /// The draws of the step with the most outcomes.
    widest_draws: Vec<DrawOutline>,
}

impl Sampler {
    pub fn new(plan: &Plan) -> Self {
        let plan = Plan { extent: Extent::Sample, views: Views::None, ..plan.clone() };
        Self { plan, games: 0, steps: 0, widest_draws: Vec::new() }
    }

    /// Plays whole games until about so many steps have been played in all. False if the rules have
    /// failed, which is left for exploring to report.
    pub fn play_until(
        &mut self,
        pool: &mut Pool,
        steps: usize,
        mut on_step: impl FnMut(Step),
    ) -> bool {
        while self.steps < steps {
            let length = self.steps.checked_div(self.games).unwrap_or(MAX_GAME_LENGTH);
            let games = (steps - self.steps).div_ceil(length.max(1)).min(GAMES_AT_ONCE);
            if self.play(pool, games, &mut on_step).is_err() {
                return false;
            }
        }
        true
    }

    fn play(
        &mut self,
        pool: &mut Pool,
        games: usize,
        on_step: &mut impl FnMut(Step),
    ) -> Result<(), Refusal> {
        let mut running = Vec::from_iter((self.games..self.games + games).map(|game| (game, None)));
        self.games += games;
        for _ in 0..MAX_GAME_LENGTH {
            let text = |(_, state): &(_, Option<LiveState>)| {
                state.as_ref().map_or_else(|| BEFORE_SETUP.into(), |it| it.text.clone())
            };
            let survey = pool.survey(&self.plan, &Vec::from_iter(running.iter().map(text)))?;
            self.steps += running.len();
            let mut next = Vec::new();
            for ((game, from), visit) in running.iter().zip(&survey.visits) {
                for (arrival, probability) in survey.outcomes(visit.choices.start) {
                    let runs = 1.0 / survey.probabilities[probability].to_f64_fast();
                    on_step(Step { game: *game, from: from.as_ref(), runs });
                    let state = survey.arrivals[arrival].running.clone();
                    next.extend(state.map(|state| (*game, Some(state))));
                }
            }
            let width = |draws: &[DrawOutline]| draws.iter().map(|it| it.1 as f64).product::<f64>();
            if width(&survey.widest_draws) > width(&self.widest_draws) {
                self.widest_draws = survey.widest_draws;
            }
            running = next;
            if running.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Sightings {
    games: u32,
    last_game: Option<usize>,
    steps: u32,
    runs: f64,
}

/// The states whose keys have one length.
#[derive(Default)]
struct Stage {
    seen: f64,
    seen_once: f64,
    seen_twice: f64,
    runs: f64,
}

struct Estimate {
    /// The game almost surely has more.
    least_states: f64,
    runs: f64,
}

fn estimate(seen: &HashMap<Arc<str>, Sightings>) -> Estimate {
    let mut stages = BTreeMap::<usize, Stage>::new();
    for (key, sightings) in seen {
        let stage = stages.entry(key.len()).or_default();
        stage.seen += 1.0;
        stage.seen_once += f64::from(u8::from(sightings.games == 1));
        stage.seen_twice += f64::from(u8::from(sightings.games == 2));
        stage.runs += sightings.runs / f64::from(sightings.steps);
    }
    let mut estimate = Estimate { least_states: 0.0, runs: 0.0 };
    for Stage { seen, seen_once, seen_twice, runs } in stages.into_values() {
        let states = |twice: f64| seen + seen_once * (seen_once - 1.0) / (2.0 * twice);
        estimate.least_states += states(seen_twice + 3.0 * seen_twice.sqrt() + 5.0);
        estimate.runs += states(seen_twice + 1.0) * runs / seen;
    }
    estimate
}

/// Tells the budget how much work to expect, and refuses a game that has too many states.
pub(crate) fn forecast(pool: &mut Pool, plan: &Plan, budget: &Budget) -> Result<(), Refusal> {
    let max_steps = MAX_STEPS[usize::from(!pool.is_quick())];
    let mut sampler = Sampler::new(plan);
    let mut seen = HashMap::<Arc<str>, Sightings>::default();
    let mut keys = Vec::new();
    let mut steps = FIRST_STEPS;
    let mut runs_before = 0.0;
    loop {
        let has_played = sampler.play_until(pool, steps, |Step { game, from, runs }| {
            let key = from.map_or_else(|| BEFORE_SETUP.into(), |state| state.key.clone());
            keys.extend((keys.len() < MAX_KEYS_TO_BLAME).then(|| key.clone()));
            let sightings = seen.entry(key).or_default();
            sightings.games += u32::from(sightings.last_game.replace(game) != Some(game));
            sightings.steps += 1;
            sightings.runs += runs;
        });
        let Estimate { least_states, runs } = estimate(&seen);
        let is_large_sample = 2 * sampler.steps >= max_steps;
        let growth = if is_large_sample { (runs / runs_before).clamp(1.0, 2.0) } else { 1.0 };
        let allowance = growth.powi(FURTHER_DOUBLINGS);
        if least_states * allowance > f64::from(plan.limits.states) {
            let culprit = size::culprit_of_keys(plan, &keys);
            return Err(size::too_many_states(plan, &culprit, &sampler.widest_draws));
        }
        steps = max_steps.min(2 * sampler.steps);
        let is_worth_more = runs > SETTLED * runs_before && runs > RUNS_PER_STEP * steps as f64;
        if !has_played || !is_worth_more || sampler.steps >= max_steps {
            return budget.expect(runs * allowance, size::less_work(plan, &sampler.widest_draws));
        }
        runs_before = runs;
    }
}
