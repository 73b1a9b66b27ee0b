//! What is still to come from single states, in floats, so that two of them can be compared.

use sameluck::Ranking;

use super::chain::{Chain, Model};
use super::choose::choose;
use super::components::ComponentSearch;
use crate::Refusal;
use crate::budget::Budget;
use crate::graph::{END, Edge, Graph, StateId};

/// A state from which play meets the unexplored more often than this has no known future.
const NEGLIGIBLE: f64 = 1e-13;

/// For each seat: the mean, the variance and the third central moment of the points still to come.
pub(crate) type Future = Vec<[f64; 3]>;

/// The future of each of `states`, unless it depends on what is unexplored.
pub(crate) fn futures(
    graph: &Graph,
    ranking: Ranking,
    budget: &Budget,
    states: &[StateId],
) -> Result<Vec<Option<Future>>, Refusal> {
    let count = graph.states.len();
    let model = Model::<f64>::new(graph, budget);
    let chosen = choose(&model, ranking, states)?.chosen;
    let chain = Chain::new(&model, &chosen, &mut ComponentSearch::new(count), states)?;

    // A choice may be wrong if any of its actions can lead to the unexplored.
    let is_open = reaches(graph, states, |state| graph.choice_count(state) == 0);
    let mut doubts = vec![0.0; count];
    chain.add_up(&mut doubts, |state| {
        f64::from(u8::from(is_open[state as usize] && graph.choice_count(state) != 1))
    })?;
    let known = |&state: &StateId| (doubts[state as usize] <= NEGLIGIBLE).then(Vec::new);
    let mut futures = Vec::from_iter(states.iter().map(known));

    for seat in 0..graph.seats() {
        let mut means = vec![0.0; count];
        let mut variances = vec![0.0; count];
        let mut skews = vec![0.0; count];
        chain.find_means(&mut means, seat)?;
        let deviation =
            |state: StateId, edge: &Edge| model.worth(edge, seat, &means) - means[state as usize];
        chain.add_up(&mut variances, |state| {
            model.weigh(chain.edges(state), |edge| deviation(state, edge).powi(2))
        })?;
        chain.add_up(&mut skews, |state| {
            model.weigh(chain.edges(state), |edge| {
                let later = variances.get(edge.target as usize).unwrap_or(&0.0);
                deviation(state, edge).powi(3) + 3.0 * deviation(state, edge) * later
            })
        })?;
        for (future, &state) in futures.iter_mut().zip(states) {
            let moments = [&means, &variances, &skews].map(|values| values[state as usize]);
            future.iter_mut().for_each(|future| future.push(moments));
        }
    }
    Ok(futures)
}

/// For each state that can be reached from `roots`, whether it or one after it is wanted.
pub(super) fn reaches(
    graph: &Graph,
    roots: &[StateId],
    is_wanted: impl Fn(StateId) -> bool,
) -> Vec<bool> {
    let components =
        ComponentSearch::new(graph.states.len()).components(roots, |state| graph.edges_from(state));
    let mut reaches = vec![false; graph.states.len()];
    for members in components.iter() {
        let any = members.iter().any(|&state| {
            let mut targets = graph.edges_from(state).iter().map(|edge| edge.target);
            is_wanted(state) || targets.any(|next| next != END && reaches[next as usize])
        });
        members.iter().for_each(|&state| reaches[state as usize] = any);
    }
    reaches
}
