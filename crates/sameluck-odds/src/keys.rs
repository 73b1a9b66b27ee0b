//! Tests what `points` and `mergeKey` promise, since a wrong key would give a wrong answer.
//!
//! States with the same key must have the same future. The states that are held to that come from games
//! that are played by chance, from all that exploring has merged, and from where those lead in turn.
//! `twins.rs` compares them. Only a sample is tested, so passing is evidence and not proof.

use std::sync::Arc;

use foldhash::HashMap;
use sameluck::Events;
use sameluck::host::{Chance, Host};

use crate::budget::Budget;
use crate::explore::{Exploration, Explorer};
use crate::forecast::Sampler;
use crate::graph::StateId;
use crate::plan::Plan;
use crate::refusal::brief;
use crate::survey::Pool;
use crate::twins::{Rounds, broken_key, find_difference};
use crate::{Cause, Refusal};

/// `points` is tested in up to so many games, and so many steps in all.
const GAMES: u32 = 64;
const STEPS: u32 = 1500;
/// Of the runs that the test of the key may take, so many allow one step of a game played by chance.
const RUNS_PER_PLAYED_STEP: u64 = 50;
const MAX_PLAYED_STEPS: u64 = 20_000;
/// Of keys that exploring has not come to.
const MAX_UNEXPLORED_PAIRS: usize = 200;

/// Plays random games on the real generator, and compares the points with the scores at their ends.
pub(crate) fn test_points(host: &mut dyn Host, plan: &Plan) -> Result<(), Refusal> {
    let mut steps = 0..STEPS;
    for game in 0..GAMES {
        let seed = format!("keys:{game}");
        let mut chance = Chance::new(&seed, &plan.conditions.generator)?;
        host.setup(&plan.options, &mut chance, &mut Events::default())?;
        loop {
            let points = plan.conditions.for_each_seat("points", host.points()?)?;
            match plan.conditions.scores(host)? {
                Some(scores) if scores == points => break,
                Some(scores) => {
                    return Err(Cause::BrokenPromise.because(format!(
                        "points must equal scores at the end, but are {points:?} for the scores {scores:?} in the state {}",
                        brief(&host.state()?)
                    )));
                }
                None => {}
            }
            let Some(step) = steps.next() else { return Ok(()) };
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
    Ok(())
}

/// Tests the key of a game that has been explored, and gives the number of pairs that it has compared.
pub(crate) fn test_merge_key(
    explorer: &mut Explorer,
    pool: &mut Pool,
    budget: &Budget,
) -> Result<u64, Refusal> {
    let size = explorer.exploration.graph.size();
    let states = explorer.exploration.keys.len();
    let mut rounds = Rounds::new(states, pool.runs, pool.runs, pool.is_quick());
    let first_run = pool.runs;
    let mut pairs = add_played_states(explorer, pool, rounds.end - first_run);
    loop {
        let twins = rounds.next(&mut explorer.twins, pool.runs);
        for (original, text) in &twins {
            if explorer.exploration.graph.choice_count(*original) > 0 {
                pairs.push([*original, explorer.add_apart(text)]);
            }
        }
        let allowed = rounds.end.saturating_sub(first_run);
        budget.set_progress("testing", (pool.runs - first_run) as usize, allowed as usize);
        explorer.explore_added(pool, rounds.end)?;
        if twins.is_empty() {
            break;
        }
    }

    let graph = &explorer.exploration.graph;
    pairs.retain(|pair| pair.iter().all(|&state| graph.choice_count(state) > 0));
    let ranking = pool.host().info().ranking;
    if let Some(([one, other], difference)) = find_difference(graph, ranking, budget, &pairs)? {
        let texts = [explorer.text_of(pool, one)?, explorer.text_of(pool, other)?];
        return Err(broken_key(&texts, &format!("have different futures: {difference}")));
    }
    explorer.exploration.graph.shrink_to(&size);
    explorer.exploration.keys.truncate(states);
    Ok(pairs.len() as u64)
}

/// Offers the states of some games as twins. Where a key has not been explored, two of its states are
/// added at once, and those pairs are given.
fn add_played_states(explorer: &mut Explorer, pool: &mut Pool, runs: u64) -> Vec<[StateId; 2]> {
    let steps = (runs / RUNS_PER_PLAYED_STEP).min(MAX_PLAYED_STEPS);
    let mut unexplored = HashMap::<Arc<str>, Arc<str>>::default();
    let mut pairs = Vec::new();
    Sampler::new(&explorer.plan).play_until(pool, steps as usize, |step| {
        let Some(state) = step.from else { return };
        let Exploration { keys, graph, .. } = &explorer.exploration;
        let original = keys.get_index_of(&state.key).map(|index| index as StateId);
        if let Some(original) = original.filter(|&it| graph.choice_count(it) > 0) {
            return explorer.note_twin(original, &state.text);
        }
        let other = unexplored.insert(state.key.clone(), state.text.clone());
        if let Some(other) =
            other.filter(|it| *it != state.text && pairs.len() < MAX_UNEXPLORED_PAIRS)
        {
            pairs.push([explorer.add_apart(&other), explorer.add_apart(&state.text)]);
        }
    });
    pairs
}
