//! Turns the solver's choices into a table of what a seat sees and what it should do.
//!
//! Without beliefs, each view has one state and so one action. With them, one view may call for
//! different actions, depending on what the seat saw earlier. Only then does a row carry that history.

use foldhash::HashMap;
use sameluck::Json;
use serde::Deserialize;

use crate::beliefs::Belief;
use crate::explore::Exploration;
use crate::{Decision, Moment};

#[derive(Deserialize)]
struct Observation {
    actions: Vec<Json>,
    events: Vec<Json>,
    view: Json,
}

/// `chosen` has an action's index for each state of the graph.
pub(crate) fn strategy(
    exploration: Exploration,
    beliefs: &[Belief],
    chosen: &[usize],
) -> Vec<Decision> {
    let mut strategy = if beliefs.is_empty() {
        Vec::from_iter(exploration.choices.into_iter().map(|((seat, view), choice)| {
            let action = choice.actions[chosen[choice.state as usize]].clone();
            Decision { seat, view, action, history: Vec::new() }
        }))
    } else {
        by_beliefs(beliefs, &chosen[exploration.graph.start as usize..])
    };
    strategy.sort_by(|a, b| (a.seat, &a.view).cmp(&(b.seat, &b.view)));
    strategy.dedup();
    strategy
}

/// A decision gets its history only where the view does not settle the action.
fn by_beliefs(beliefs: &[Belief], chosen: &[usize]) -> Vec<Decision> {
    let observation = |belief: &Belief| belief.observation.as_ref()?.to::<Observation>().ok();
    let decide = |(belief, &choice): (&Belief, &usize)| {
        Some((observation(belief)?.view, belief.actions.as_ref()?[choice].clone()))
    };
    let decisions = Vec::from_iter(beliefs.iter().zip(chosen).map(decide));
    let mut only_actions = HashMap::default();
    for (view, action) in decisions.iter().flatten() {
        only_actions.entry(view).or_insert(Some(action)).take_if(|known| *known != action);
    }
    let history = |last: usize| {
        let path =
            std::iter::successors(Some((last, chosen[last])), |&(index, _)| beliefs[index].origin);
        let mut moments = Vec::from_iter(path.filter_map(|(index, choice)| {
            let Observation { actions, events, view } = observation(&beliefs[index])?;
            let action = beliefs[index].actions.as_deref().unwrap_or(&actions).get(choice)?.clone();
            Some(Moment { events, view, actions, action })
        }));
        moments.reverse();
        moments
    };
    let decided =
        decisions.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
    Vec::from_iter(decided.map(|(index, (view, action))| Decision {
        seat: 0,
        view: view.clone(),
        action: action.clone(),
        history: if only_actions[view].is_some() { Vec::new() } else { history(index) },
    }))
}
