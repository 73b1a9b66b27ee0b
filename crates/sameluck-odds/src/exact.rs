//! The stages from a game's rules to its odds: explore, test the key, add the seat's beliefs, and solve.
//!
//! Best play on the plain graph chooses by the whole state. That is right only if a seat's view tells
//! apart all the states in which it chooses. Otherwise a lone seat gets beliefs, and a game of several
//! seats is refused.

use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Json;
use sameluck::host::{Host, Rules};

use crate::beliefs::{Wanted, add_beliefs};
use crate::budget::Budget;
use crate::explore::{Exploration, Explorer, Secret};
use crate::horizon::Horizon;
use crate::keys::test_merge_key;
use crate::plan::{Plan, Views};
use crate::refusal::brief;
use crate::solve::{Solution, solve};
use crate::strategy::strategy;
use crate::survey::{Pool, find_unread};
use crate::{Cause, Decision, Policy, Promise, Refusal};

/// What a proof may take. A game that needs more with its shortcuts is not tried without them.
pub(crate) const PROOF_STATES: u32 = 30_000;

pub(crate) fn proof_runs(is_quick: bool) -> u64 {
    if is_quick { 500_000 } else { 50_000 }
}

pub(crate) struct Solved {
    pub solution: Solution,
    pub strategy: Vec<Decision>,
    pub states: u64,
    /// How often exploring has run the rules, and whether a run is cheap.
    pub runs: u64,
    pub is_quick: bool,
    /// Whether it is worth trying to prove.
    pub is_small: bool,
    /// The probability of reaching a state that was left unexplored, if one was.
    pub unexplored: Option<f64>,
    pub sees_whole_state: bool,
    /// Whether a `chance` was no fraction, so that floats were used.
    pub is_rounded: bool,
    pub rests_on: Vec<Promise>,
}

#[derive(Clone, Copy)]
pub(crate) struct SolveOptions {
    pub solves_secrets: bool,
    pub wants_strategy: bool,
    /// Whether floats may leave out states that are very unlikely.
    pub may_stop_early: bool,
    /// Whether to test the `mergeKey` of a [small](Solved::is_small) game too, which a proof may spare.
    pub always_tests_key: bool,
}

/// `once_explored` has the tests that can wait, so that a game that cannot be explored is refused for
/// that reason first.
pub(crate) fn solve_plan(
    rules: &Arc<dyn Rules>,
    mut plan: Plan,
    budget: &Budget,
    options: SolveOptions,
    once_explored: &mut dyn FnMut() -> Result<(), Refusal>,
) -> Result<Solved, Refusal> {
    if !plan.merges_by_key {
        plan.unread = find_unread(&mut *rules.open()?, &plan)?;
    }
    loop {
        budget.start_over();
        let refusal = match solve_once(rules, plan.clone(), budget, options, once_explored) {
            Ok(solved) => return Ok(solved),
            Err(refusal) => refusal,
        };
        let left_out = plan.unread.len();
        // A field that is only shown may be what tells two views apart.
        plan.unread.retain(|path| {
            refusal.cause != Cause::Clairvoyant && refusal.read_field.as_ref() != Some(path)
        });
        if plan.unread.len() == left_out {
            return Err(refusal);
        }
    }
}

fn solve_once(
    rules: &Arc<dyn Rules>,
    mut plan: Plan,
    budget: &Budget,
    SolveOptions { solves_secrets, wants_strategy, may_stop_early, always_tests_key }: SolveOptions,
    once_explored: &mut dyn FnMut() -> Result<(), Refusal>,
) -> Result<Solved, Refusal> {
    let info = rules.info();
    let mut pool = Pool::new(rules, &plan.conditions, budget)?;
    let lacks_view = pool.host().abilities()?.lacks_view;
    // Only one state of each key is explored, and the others may have different views.
    let hides_by_keys = plan.merges_by_key && !lacks_view && plan.policy == Policy::Best;
    let is_alone = plan.conditions.seats == 1;
    let refuses_secrets = !(is_alone && solves_secrets);
    plan.views = if hides_by_keys && is_alone || lacks_view && !wants_strategy {
        Views::None
    } else if wants_strategy {
        Views::Whole
    } else {
        Views::Outline
    };

    let mut explorer = Explorer::new(&plan);
    let horizon = || Horizon::new(budget, &plan, may_stop_early);
    explorer.explore(&mut pool, budget, horizon(), refuses_secrets)?;
    let runs = pool.runs;
    let has_choices = explorer.exploration.graph.has_choices();
    let sees_whole_state = has_choices
        && (lacks_view || shows_whole_state(pool.host(), &plan, &explorer.exploration)?);
    if sees_whole_state && info.hidden {
        return Err(clairvoyant(
            "the game is hidden and has no view, so the player would see the whole state. Give it a view that leaves the secrets out",
        ));
    }
    if let Some(secret) = explorer.exploration.secret.as_ref().filter(|_| refuses_secrets) {
        return Err(unsolved_secret(secret));
    }
    if has_choices && hides_by_keys && info.hidden && !is_alone {
        return Err(clairvoyant(
            "secrets are solved only for one seat against chance. Leave out the mergeKey",
        ));
    }
    once_explored()?;
    let is_quick = pool.is_quick();
    let is_small =
        runs <= proof_runs(is_quick) && explorer.exploration.keys.len() <= PROOF_STATES as usize;
    let tests_key = plan.merges_by_key && (always_tests_key || !is_small);
    if tests_key {
        test_merge_key(&mut explorer, &mut pool, budget)?;
    }

    let mut exploration = explorer.exploration;
    let mut beliefs = Vec::new();
    if has_choices && is_alone && (hides_by_keys || exploration.secret.is_some()) {
        let wanted = Wanted { strategy: wants_strategy, test_of_key: tests_key };
        beliefs = add_beliefs(&mut exploration, &mut pool, &plan, budget, horizon(), wanted)?;
    }
    drop(pool);
    exploration.keys = Default::default();
    let shortcuts = exploration.shortcuts;
    let solve = if plan.in_floats || shortcuts.rounded { solve::<f64> } else { solve::<RBig> };
    let solution = solve(&exploration.graph, info.ranking, budget)?;
    let promises = [
        (plan.merges_by_key, Promise::MergeKey),
        (shortcuts.used_key, Promise::TakeKey),
        (shortcuts.sorted, Promise::TakeOrder),
    ];
    Ok(Solved {
        states: (exploration.graph.states.len() - 1 - beliefs.len().min(1)) as u64,
        runs,
        is_quick,
        is_small,
        unexplored: exploration.unexplored,
        sees_whole_state,
        is_rounded: shortcuts.rounded,
        rests_on: promises.into_iter().filter_map(|(is_used, it)| is_used.then_some(it)).collect(),
        strategy: if wants_strategy {
            strategy(exploration, &beliefs, &solution.chosen)
        } else {
            Vec::new()
        },
        solution,
    })
}

/// Rust rules cannot always say whether they have a view, so this looks whether views equal states.
fn shows_whole_state(
    host: &mut dyn Host,
    plan: &Plan,
    exploration: &Exploration,
) -> Result<bool, Refusal> {
    let is_state = |view: &Json, text| Json::parse(text).is_ok_and(|state| state == *view);
    let Some(first) = &exploration.first_state else { return Ok(false) };
    host.load(first)?;
    Ok(!host.abilities()?.has_view
        && (plan.views != Views::None || is_state(&host.view(0)?, first))
        && exploration.choices.iter().all(|((_, view), choice)| is_state(view, &choice.text)))
}

fn unsolved_secret(Secret { seat, view, states }: &Secret) -> Refusal {
    clairvoyant(&format!(
        "seat {seat} has a choice in two states that share the view {}, namely {} and {}, and \
         secrets are solved only for one seat against chance. Draw what is hidden only when it is revealed",
        view.brief(),
        brief(&states[0]),
        brief(&states[1])
    ))
}

fn clairvoyant(fault: &str) -> Refusal {
    Cause::Clairvoyant.because(format!(
        "best play would be clairvoyant: {fault}, or name a player with --policy random or --policy BOT"
    ))
}
