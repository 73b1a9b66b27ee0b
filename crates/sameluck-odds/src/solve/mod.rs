//! From a [`Graph`] to its figures.
//!
//! `choose` picks the best action in each state. That leaves only chance: a Markov `chain`. `flow`
//! then finds the probability of each final score. Where the scores cannot be listed, or floats are
//! used, the mean and variance are computed here, backwards from the end of the game.
//!
//! Each stage takes the graph's strongly connected `components` in order, so that what a state depends
//! on is already known. Only a component with a cycle needs equations, which `loops` solves.

mod chain;
mod choose;
mod components;
mod flow;
mod futures;
mod loops;
mod number;

use dashu_ratio::RBig;
use sameluck::Ranking;

use crate::budget::Budget;
use crate::graph::{Graph, StateId};
use crate::{Cause, Refusal, Unlisted};
use chain::{Chain, Model};
use components::ComponentSearch;
pub(crate) use futures::{Future, futures};
use number::Number;

pub(crate) struct Solution {
    /// For each state, which of its choices is played.
    pub chosen: Vec<usize>,
    /// Each list of final scores, with its probability.
    pub endings: Result<Vec<(Vec<i64>, RBig)>, Unlisted>,
    /// For each seat, unless the endings give them exactly.
    pub moments: Vec<Moments>,
}

pub(crate) struct Moments {
    pub mean: RBig,
    pub variance: RBig,
    /// How far rounding can have moved the mean.
    pub error: f64,
    /// The largest mean gain from any state on.
    pub scale: f64,
}

pub(crate) fn solve<N: Number>(
    graph: &Graph,
    ranking: Ranking,
    budget: &Budget,
) -> Result<Solution, Refusal> {
    let model = Model::<N>::new(graph, budget);
    let choose::Choices { chosen, slack } = choose::choose(&model, ranking, &[graph.start])?;
    let chain =
        Chain::new(&model, &chosen, &mut ComponentSearch::new(graph.states.len()), &[graph.start])?;
    let endings = match flow::endings(&chain)? {
        Ok(endings) => {
            let exactly = |(scores, share)| Ok((scores, fraction(share)?));
            Ok(endings.into_iter().map(exactly).collect::<Result<_, Refusal>>()?)
        }
        Err(cause) => Err(cause),
    };
    let seats = if N::IS_EXACT && endings.is_ok() { 0 } else { graph.seats() };
    let moments = (0..seats).map(|seat| moments(&chain, seat, slack)).collect::<Result<_, _>>()?;
    drop(chain);
    Ok(Solution { chosen, endings, moments })
}

fn moments<N: Number>(chain: &Chain<N>, seat: usize, slack: f64) -> Result<Moments, Refusal> {
    let model = chain.model;
    let start = model.graph.start as usize;
    let mut means = model.zeros()?;
    let mut totals = model.zeros()?;
    chain.find_means(&mut means, seat)?;
    // The steps' deviations are uncorrelated, so their variances add up.
    let deviation =
        |state: StateId, edge: &_| model.worth(edge, seat, &means).minus(&means[state as usize]);
    let squared = |number: N| number.times(&number);
    chain.add_up(&mut totals, |state| {
        model.weigh(chain.edges(state), |edge| squared(deviation(state, edge)))
    })?;
    let variance = fraction(totals[start].clone())?;
    let mut error = 0.0;
    if !N::IS_EXACT {
        // The mean's error is the sum, over the states visited, of the residual of each one's equation.
        // The residual is itself computed in floats, so one rounding is added for each operation.
        chain.add_up(&mut totals, |state| {
            let edges = chain.edges(state);
            let own = means[state as usize].approximate().abs();
            let size = |edge: &_| {
                model.gain(edge, seat).approximate().abs()
                    + model.worth(edge, seat, &means).approximate().abs()
                    + own
            };
            let size: f64 =
                edges.iter().map(|edge| model.probability(edge).approximate() * size(edge)).sum();
            let off = model.weigh(edges, |edge| deviation(state, edge)).approximate().abs();
            N::from_float(off + (edges.len() + 4) as f64 * f64::EPSILON * size + slack)
        })?;
        error = 2.0 * totals[start].approximate();
    }
    let scale = means.iter().map(|mean| mean.approximate().abs()).fold(0.0, f64::max);
    model.budget.give_back(means.iter().chain(&totals).map(N::bytes).sum());
    Ok(Moments { mean: fraction(means.swap_remove(start))?, variance, error, scale })
}

fn fraction<N: Number>(number: N) -> Result<RBig, Refusal> {
    number.into_fraction().ok_or_else(|| {
        Cause::TooLarge.because("the figures are beyond floats, so leave out --float")
    })
}

/// For each state, whether a choice can follow. One can after a state that is unexplored.
pub(crate) fn leads_to_choice(graph: &Graph) -> Vec<bool> {
    futures::reaches(graph, &[graph.start], |state| graph.choice_count(state) != 1)
}
