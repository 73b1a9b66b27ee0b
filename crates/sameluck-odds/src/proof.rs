//! Solves a game by the shortcuts that it promises are safe, and then tries to do without them.
//!
//! A `mergeKey`, the key of a `take` and a sorted deck all rest on the rules' word. If the game is small
//! enough, it is solved again with none of them, and that figure is proved. Otherwise the promises are
//! tested, and the answer says that it rests on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use sameluck::host::Rules;

use crate::budget::Budget;
use crate::copies::spot_check;
use crate::dealing::{SoundDealing, WORK_PER_CALL, sound_dealing};
use crate::exact::{PROOF_STATES, SolveOptions, Solved, proof_runs, solve_plan};
use crate::explore::Explorer;
use crate::horizon::Horizon;
use crate::keys::{test_merge_key, test_points};
use crate::open_game::OpenGame;
use crate::plan::{Dealing, Plan};
use crate::survey::Pool;
use crate::{Cause, Limits, Promise, Refusal};

/// Dealing that cannot be proved is tested with this much work for each run that the solve took.
const WORK_PER_RUN: u64 = 20;
const LEAST_WORK: u64 = 3_000_000;
const MOST_WORK: u64 = 20_000_000;

pub(crate) fn solve_rules(
    rules: &Arc<dyn Rules>,
    open_game: &mut OpenGame,
    plan: &Plan,
    budget: &Budget,
    options: SolveOptions,
) -> Result<Solved, Refusal> {
    let solve = |sound: &SoundDealing, open_game: &mut OpenGame, always_tests_key| {
        let mut once_explored = || {
            spot_check(&**rules, open_game)?;
            if plan.merges_by_key && rules.info().points {
                test_points(&mut *open_game.host, plan)?;
            }
            Ok(())
        };
        let plan = Plan { dealing: sound.dealing, ..plan.clone() };
        let options = SolveOptions { always_tests_key, ..options };
        let solved = solve_plan(rules, plan, budget, options, &mut once_explored);
        solved.map_err(|refusal| match &sound.reason {
            Some(reason) if refusal.cause == Cause::TooLarge => {
                refusal.within(format_args!("{reason}, so each item must be dealt by itself"))
            }
            _ => refusal,
        })
    };
    let sound = sound_dealing(&mut *open_game.host, plan, WORK_PER_CALL)?;
    let mut solved = solve(&sound, open_game, false)?;
    if solved.is_small && !solved.rests_on.is_empty() {
        let proved = prove(rules, plan, options, &solved)?;
        let is_confirmed = proved.as_ref().is_some_and(|proved| agree(&solved, proved));
        if plan.merges_by_key && !is_confirmed {
            // The test shows where a wrong key goes wrong.
            solved = solve(&sound, open_game, true)?;
        }
        if let Some(proved) = proved {
            solved = Solved {
                states: if is_confirmed { solved.states } else { proved.states },
                ..proved
            };
        }
    }
    if solved.rests_on.iter().all(|promise| *promise == Promise::MergeKey) {
        return Ok(solved);
    }
    let work = (WORK_PER_RUN * solved.runs).clamp(LEAST_WORK, MOST_WORK);
    let surer = sound_dealing(&mut *open_game.host, plan, work)?;
    if surer == sound { Ok(solved) } else { solve(&surer, open_game, true) }
}

/// An answer that rests on no promise, or else only on the order of what is left, if one can be had quickly.
fn prove(
    rules: &Arc<dyn Rules>,
    plan: &Plan,
    options: SolveOptions,
    solved: &Solved,
) -> Result<Option<Solved>, Refusal> {
    let most_runs = proof_runs(solved.is_quick);
    let limits = Limits { states: PROOF_STATES, outcomes: most_runs, ..plan.limits.clone() };
    let options = SolveOptions { may_stop_early: false, ..options };
    let has_keyed_script = solved.is_quick && solved.rests_on.contains(&Promise::TakeKey);
    for dealing in [Dealing::Real].into_iter().chain(has_keyed_script.then_some(Dealing::ByValues))
    {
        let plan = Plan { dealing, merges_by_key: false, limits: limits.clone(), ..plan.clone() };
        let budget = Budget::new(&limits, most_runs, &|_| ());
        match solve_plan(rules, plan, &budget, options, &mut || Ok(())) {
            Ok(proved) => return Ok(Some(proved)),
            Err(refusal) if refusal.cause == Cause::RulesFailed => return Err(refusal),
            Err(_) => {}
        }
    }
    Ok(None)
}

/// Whether both have the same scores, each as likely but for rounding.
fn agree(one: &Solved, other: &Solved) -> bool {
    let endings = [one, other].map(|solved| {
        let endings = solved.solution.endings.as_ref().ok()?.iter();
        Some(BTreeMap::from_iter(endings.map(|(scores, share)| (scores, share.to_f64_fast()))))
    });
    let [Some(ours), Some(theirs)] = endings else { return false };
    ours.keys().eq(theirs.keys())
        && ours.values().zip(theirs.values()).all(|(a, b)| (a - b).abs() <= 1e-12 * a)
}

/// Tests the game's promises on up to `plan.limits.states` states, without solving it. Gives the number
/// of pairs of states that it has compared.
pub(crate) fn test_promises(
    rules: &Arc<dyn Rules>,
    plan: &Plan,
    budget: &Budget,
) -> Result<u64, Refusal> {
    let mut pool = Pool::new(rules, &plan.conditions, budget)?;
    if rules.info().points {
        test_points(pool.host(), plan)?;
    }
    let dealing = sound_dealing(pool.host(), plan, 5 * WORK_PER_CALL)?.dealing;
    if !plan.merges_by_key {
        return Ok(0);
    }
    let plan = Plan { dealing, ..plan.clone() };
    let mut explorer = Explorer::new(&plan);
    // A game that is too large, or cannot be followed, still has the twins that were found so far.
    _ = explorer.explore(&mut pool, budget, Horizon::new(budget, &plan, false), false);
    match test_merge_key(&mut explorer, &mut pool, budget) {
        Err(refusal) if refusal.cause != Cause::BrokenPromise => Ok(0),
        compared => compared,
    }
}
