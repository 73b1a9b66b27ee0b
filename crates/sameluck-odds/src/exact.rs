//! The stages from a game's rules to its odds: explore, check, add the seat's beliefs, and solve.
//!
//! Best play on the plain graph chooses by the whole state. That is right only if a seat's view tells
//! apart all the states in which it chooses. Otherwise a lone seat gets beliefs, and a game of several
//! seats is refused.

use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;
use sameluck::host::Rules;

use crate::beliefs::{Belief, add_beliefs};
use crate::budget::Budget;
use crate::explore::{Exploration, Explorer};
use crate::keys::{check_by_play, check_pairs};
use crate::refusal::brief;
use crate::solve::{Solution, solve};
use crate::survey::{BEFORE_SETUP, Plan, Pool, Survey};
use crate::{Cause, Policy, Refusal};

pub(crate) struct Solved {
    pub exploration: Exploration,
    pub beliefs: Vec<Belief>,
    pub solution: Solution,
    pub sees_whole_state: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct SolveOptions {
    pub in_floats: bool,
    pub solves_secrets: bool,
}

/// `plan.wants_views` says whether the strategy is wanted. `check_copies` runs only after exploring,
/// so that a game that cannot be explored is refused for that reason first.
pub(crate) fn solve_rules(
    rules: &Arc<dyn Rules>,
    mut plan: Plan,
    budget: &Budget,
    SolveOptions { in_floats, solves_secrets }: SolveOptions,
    check_copies: impl FnOnce() -> Result<(), Refusal>,
) -> Result<Solved, Refusal> {
    let (info, mut pool) = (rules.info(), Pool::new(rules, &plan.conditions, budget)?);
    let lacks_view = pool.host().abilities()?.lacks_view;
    // Only one state of each key is explored, and the others may have different views.
    let hides_by_keys = info.merge_key && !lacks_view && plan.policy == Policy::Best;
    let is_alone = plan.conditions.seats == 1;
    plan.wants_views |= !lacks_view;
    plan.wants_views &= !(hides_by_keys && is_alone);

    let mut explorer = Explorer::new(plan.clone(), budget, info.merge_key, in_floats);
    let refuses_secrets = !(is_alone && solves_secrets);
    explorer.stops_at_secret = refuses_secrets;
    let first = pool.survey(&plan, &BEFORE_SETUP.into())?;
    explorer.explore(&mut pool, &first, 0)?;
    let mut exploration = explorer.exploration;
    let has_choices = exploration.graph.has_choices();
    let sees_whole_state =
        has_choices && (lacks_view || shows_whole_state(&mut pool, &plan, &first, &exploration)?);
    if sees_whole_state && info.hidden {
        return Err(clairvoyant(
            "the game is hidden and has no view, so the player would see the whole state. Give it a view that leaves the secrets out",
        ));
    }
    if let Some((seat, view, [one, other])) =
        exploration.secret.as_ref().filter(|_| refuses_secrets)
    {
        let (view, one, other) = (view.brief(), brief(one), brief(other));
        return Err(clairvoyant(&format!(
            "seat {seat} has a choice in two states that share the view {view}, namely {one} and {other}, and \
             secrets are solved only for one seat against chance. Draw what is hidden only when it is revealed"
        )));
    }
    if has_choices && hides_by_keys && info.hidden && !is_alone {
        return Err(clairvoyant(
            "secrets are solved only for one seat against chance. Leave out the mergeKey",
        ));
    }
    check_copies()?;
    if info.merge_key {
        let played = check_by_play(pool.host(), &plan)?;
        check_pairs(
            &mut pool,
            &plan,
            std::mem::take(&mut exploration.pairs).into_values().chain(played),
        )?;
    }

    let mut beliefs = Vec::new();
    if has_choices && is_alone && (hides_by_keys || exploration.secret.is_some()) {
        beliefs = add_beliefs(&mut exploration, &mut pool, plan, budget, in_floats)?;
    }
    drop(pool);
    let solve = if in_floats { solve::<f64> } else { solve::<RBig> };
    let solution = solve(&exploration.graph, info.ranking, budget)?;
    Ok(Solved { exploration, beliefs, solution, sees_whole_state })
}

/// Rust rules cannot always say whether they have a view, so this looks whether views equal states.
fn shows_whole_state(
    pool: &mut Pool,
    plan: &Plan,
    first: &Survey,
    exploration: &Exploration,
) -> Result<bool, Refusal> {
    let is_state = |view: &Json, text| Json::parse(text).is_ok_and(|state| state == *view);
    let Some(running) = first.arrivals.iter().find_map(|arrival| arrival.running.as_ref()) else {
        return Ok(false);
    };
    let host = pool.host();
    host.load(&running.text)?;
    Ok(!host.abilities()?.has_view
        && (plan.wants_views || is_state(&host.view(0)?, &running.text))
        && exploration.choices.iter().all(|((_, view), choice)| is_state(view, &choice.text)))
}

fn clairvoyant(fault: &str) -> Refusal {
    Cause::Clairvoyant.because(format!(
        "best play would be clairvoyant: {fault}, or name a player with --policy random or --policy BOT"
    ))
}

/// Looks at up to `plan.limits.states` states, and gives the number of pairs that it has compared.
pub(crate) fn check_promises(
    rules: &Arc<dyn Rules>,
    plan: &Plan,
    budget: &Budget,
) -> Result<u64, Refusal> {
    let mut pool = Pool::new(rules, &plan.conditions, budget)?;
    let played = check_by_play(pool.host(), plan)?;
    if !rules.info().merge_key {
        return Ok(0);
    }
    let mut explorer = Explorer::new(plan.clone(), budget, true, false);
    // A game that is too large, or cannot be followed, still has the pairs that were found so far.
    _ = pool
        .survey(plan, &BEFORE_SETUP.into())
        .and_then(|first| explorer.explore(&mut pool, &first, 0));
    check_pairs(&mut pool, plan, explorer.exploration.pairs.into_values().chain(played))
}
