//! Spot checks of what `points` and `mergeKey` promise, since a wrong key would give a wrong answer.
//!
//! States with the same key must have the same future. So two such states are played side by side,
//! along every branch of one step. If each action leads to the same keys and gains, equally often,
//! the check goes on with a pair of the states that it led to. If not, the key may still be right,
//! since different keys can have the same future. Then the rest of both games is solved and compared.
//!
//! Only a sample is checked, so passing is evidence and not proof.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::HashMap;
use sameluck::host::{Chance, Host};
use sameluck::rng::cyrb128;
use sameluck::{Events, Json, Ranking};

use crate::budget::Budget;
use crate::explore::Explorer;
use crate::refusal::brief;
use crate::solve::solve;
use crate::survey::{Plan, Pool, StatePair, Survey};
use crate::{Cause, Limits, Policy, Refusal};

/// Random play is up to so many games, and so many steps in all.
const GAMES: u32 = 64;
const STEPS: u32 = 1500;
/// The side-by-side check ends after about this many runs of the rules.
const RUNS: u64 = 200_000;
/// The fixed cost of a survey, counted in runs.
const RUNS_PER_SURVEY: u64 = 100;
const STEPS_PER_PAIR: usize = 50;
/// How often the rest of two games is solved, and how large it may be.
const SOLUTIONS: u32 = 8;
const STATES_PER_SOLUTION: u32 = 20_000;

/// Plays random games on the real generator, and gives the pairs of their states that share a key.
pub(crate) fn check_by_play(host: &mut dyn Host, plan: &Plan) -> Result<Vec<StatePair>, Refusal> {
    let (has_points, has_keys) = (host.info().points, host.info().merge_key);
    let (mut steps, mut known, mut pairs) = (0..STEPS, HashMap::default(), Vec::new());
    for game in 0..GAMES {
        let seed = format!("keys:{game}");
        let mut chance = Chance::new(&seed, &plan.conditions.generator)?;
        host.setup(&plan.options, &mut chance, &mut Events::default())?;
        loop {
            let points = has_points
                .then(|| plan.conditions.for_each_seat("points", host.points()?))
                .transpose()?;
            if let Some(scores) = plan.conditions.scores(host)? {
                let Some(points) = points.filter(|points| *points != scores) else { break };
                return Err(Cause::BrokenPromise.because(format!(
                    "points must equal scores at the end, but are {points:?} for the scores {scores:?} in the state {}",
                    brief(&host.state()?)
                )));
            }
            if has_keys {
                let (text, mut actions) = (Arc::<str>::from(host.state()?), host.actions()?);
                actions.sort();
                let offer = (plan.conditions.turn(host)?, actions);
                let (other, its_offer) =
                    known.entry(host.merge_key()?).or_insert((text.clone(), offer.clone()));
                let pair = [other.clone(), text];
                if *its_offer != offer {
                    return Err(broken(&pair, "do not offer the same actions"));
                }
                pairs.extend((pair[0] != pair[1]).then_some(pair));
            }
            let Some(step) = steps.next() else { return Ok(pairs) };
            // A failure here is no fault, since the real policy may never reach this state.
            let action = host.bot("random", &mut Chance::for_bot(&seed, step.into()));
            if action
                .and_then(|action| host.step(&action, &mut chance, &mut Events::default()))
                .is_err()
            {
                break;
            }
        }
    }
    Ok(pairs)
}

/// Gives the number of pairs of states whose steps it has compared.
pub(crate) fn check_pairs(
    pool: &mut Pool,
    plan: &Plan,
    all: impl Iterator<Item = StatePair>,
) -> Result<u64, Refusal> {
    let policy = if plan.policy == Policy::Random { Policy::Best } else { plan.policy.clone() };
    let plan = Plan { policy, wants_views: false, ..plan.clone() };
    let mut check = Check { pool, plan, runs: 0, solutions: 0, compared: 0 };
    for first in all {
        let mut next = Some(first);
        for _ in 0..STEPS_PER_PAIR {
            let Some(pair) = next.filter(|_| check.runs < RUNS) else { break };
            next = check.compare(&pair)?;
        }
    }
    Ok(check.compared)
}

struct Check<'a, 'pool> {
    pool: &'a mut Pool<'pool>,
    plan: Plan,
    runs: u64,
    solutions: u32,
    compared: u64,
}

/// By key and gains: the probability, and a state.
type Outcomes = BTreeMap<(Option<Arc<str>>, Vec<i64>), (RBig, Option<Arc<str>>)>;

impl Check<'_, '_> {
    /// Compares one step from both states, and gives a pair that it leads to, to compare next.
    fn compare(&mut self, pair: &StatePair) -> Result<Option<StatePair>, Refusal> {
        self.runs += 2 * RUNS_PER_SURVEY;
        // A step that cannot be followed is no fault, since the policy may never reach it.
        let [Ok(one), Ok(other)] = pair.each_ref().map(|state| self.pool.survey(&self.plan, state))
        else {
            self.runs += RUNS / 8;
            return Ok(None);
        };
        self.runs += one.runs + other.runs;
        self.compared += 1;
        let (ours, theirs) = (choices(&one), choices(&other));
        if one.visits[0].seat != other.visits[0].seat || !ours.keys().eq(theirs.keys()) {
            return Err(broken(pair, "do not offer the same actions"));
        }
        let mut next = Vec::new();
        for ((action, &ours), &theirs) in ours.iter().zip(theirs.values()) {
            let (left, right) = (self.outcomes(&one, ours), self.outcomes(&other, theirs));
            let shares =
                |outcomes: &Outcomes| Vec::from_iter(outcomes.values().map(|it| it.0.clone()));
            if left.keys().eq(right.keys()) && shares(&left) == shares(&right) {
                let states = left.into_values().zip(right.into_values());
                next.extend(
                    states
                        .filter_map(|(one, other)| Some([one.1?, other.1?]))
                        .filter(|it| it[0] != it[1]),
                );
            } else if let Some(difference) = self.difference((&one, ours), (&other, theirs)) {
                let after =
                    action.as_ref().map(|it| format!(" after {}", it.brief())).unwrap_or_default();
                return Err(broken(pair, &format!("have different futures{after}: {difference}")));
            }
        }
        let [pick, ..] = cyrb128(&self.compared.to_string());
        Ok((pick as usize).checked_rem(next.len()).map(|index| next.swap_remove(index)))
    }

    fn outcomes(&self, survey: &Survey, choice: usize) -> Outcomes {
        let mut outcomes = Outcomes::new();
        for (arrival, probability) in survey.outcomes(choice) {
            let (arrival, running) =
                (&survey.arrivals[arrival], survey.arrivals[arrival].running.as_ref());
            let gains =
                (0..self.plan.conditions.seats).map(|seat| arrival.gain(&survey.visits[0], seat));
            let outcome = (running.map(|it| it.key.clone()), gains.collect());
            outcomes.insert(
                outcome,
                (survey.probabilities[probability].clone(), running.map(|it| it.text.clone())),
            );
        }
        outcomes
    }

    /// How the points to come differ, as far as that can be found out.
    fn difference(&mut self, one: (&Survey, usize), other: (&Survey, usize)) -> Option<String> {
        self.solutions += 1;
        let policy = if self.plan.policy == Policy::Best {
            Policy::Random
        } else {
            self.plan.policy.clone()
        };
        let limits = Limits { states: STATES_PER_SOLUTION, ..self.plan.limits.clone() };
        let plan = Plan { policy, limits, ..self.plan.clone() };
        let may_solve = self.solutions <= SOLUTIONS;
        let mut future = |(first, choice): (&Survey, usize)| {
            let budget = Budget::new(&plan.limits, &|_| ());
            let mut explorer = Explorer::new(plan.clone(), &budget, true, true);
            may_solve.then(|| explorer.explore(self.pool, first, choice).ok())??;
            let solution =
                solve::<f64>(&explorer.exploration.graph, Ranking::Highest, &budget).ok()?;
            let figures =
                solution.moments.iter().map(|it| [&it.mean, &it.variance].map(RBig::to_f64_fast));
            Some(Vec::from_iter(figures))
        };
        let Some((ours, theirs)) = future(one).and_then(|ours| Some((ours, future(other)?))) else {
            return self.difference_in_one_step(one, other);
        };
        let mut figures = ours
            .iter()
            .flatten()
            .zip(theirs.iter().flatten())
            .zip(["mean", "variance"].iter().cycle());
        let ((ours, theirs), name) =
            figures.find(|((a, b), _)| (*a - *b).abs() > 1e-7 * (1.0 + a.abs()))?;
        Some(format!(
            "the points still to come have the {name} {ours:.6} in one and {theirs:.6} in the other"
        ))
    }

    fn difference_in_one_step(
        &self,
        one: (&Survey, usize),
        other: (&Survey, usize),
    ) -> Option<String> {
        let [ours, theirs] = [one, other].map(|(survey, choice)| {
            let mut by_gains = BTreeMap::<_, RBig>::new();
            for ((key, gains), (probability, _)) in self.outcomes(survey, choice) {
                *by_gains.entry((key.is_some(), gains)).or_default() += probability;
            }
            by_gains
        });
        (ours != theirs)
            .then(|| "the next step gains other points, or ends the game in other cases".to_owned())
    }
}

/// The first visit's choices, by their action if it has several.
fn choices(survey: &Survey) -> BTreeMap<Option<Json>, usize> {
    let visit = &survey.visits[0];
    let action = |index: usize| visit.actions.as_ref().map(|actions| actions[index].clone());
    visit.choices.clone().enumerate().map(|(index, choice)| (action(index), choice)).collect()
}

fn broken([one, other]: &StatePair, fault: &str) -> Refusal {
    let fields = crate::size::culprit("state", &[one.clone(), other.clone()]);
    Cause::BrokenPromise.because(format!(
        "two states have the same mergeKey, but {fault}. They differ in {fields}: {} and {}. Put into \
         the key all that the rules and the bot still go by, and count every win in points",
        brief(one),
        brief(other)
    ))
}
