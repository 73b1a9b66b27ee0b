//! The graph with one choice fixed in each state, which leaves only chance: a Markov chain.
//!
//! A state's value is what it adds itself, plus the mean value of where it leads. Components are taken
//! from the end of the game backwards, so those values are known, except within a loop, whose equations
//! are solved together. A loop with no way out means that the game may never end, and is refused.

use foldhash::HashMap;

use super::components::{ComponentSearch, Components};
use super::loops::{Loop, Steps};
use super::number::Number;
use crate::budget::Budget;
use crate::graph::{END, Edge, Graph, NO_GAIN, StateId};
use crate::refusal::brief;
use crate::{Cause, Refusal};

/// A graph, with its probabilities as `N`.
pub(super) struct Model<'a, N> {
    pub graph: &'a Graph,
    pub budget: &'a Budget<'a>,
    probabilities: Vec<N>,
}

impl<'a, N: Number> Model<'a, N> {
    pub fn new(graph: &'a Graph, budget: &'a Budget) -> Self {
        Self { graph, budget, probabilities: graph.probabilities.iter().map(N::of).collect() }
    }

    pub fn probability(&self, edge: &Edge) -> &N {
        &self.probabilities[edge.probability as usize]
    }

    /// A number for each state.
    pub fn zeros(&self) -> Result<Vec<N>, Refusal> {
        self.budget.take(self.graph.states.len() * N::default().bytes())?;
        Ok(vec![N::default(); self.graph.states.len()])
    }

    pub fn set(&self, values: &mut [N], state: StateId, value: N) -> Result<(), Refusal> {
        self.budget.give_back(values[state as usize].bytes());
        values[state as usize] = value;
        self.budget.take(values[state as usize].bytes())
    }

    /// The mean of `value` over `edges`.
    pub fn weigh(&self, edges: &[Edge], value: impl Fn(&Edge) -> N) -> N {
        N::sum(edges.iter().map(|edge| self.probability(edge).times(&value(edge))))
    }

    pub fn gain(&self, edge: &Edge, seat: usize) -> N {
        match edge.gain {
            NO_GAIN => N::default(),
            gain => N::whole(self.graph.gains[gain as usize][seat]),
        }
    }

    /// What `seat` gains by `edge` and after it, if each state is worth its `means`.
    pub fn worth(&self, edge: &Edge, seat: usize, means: &[N]) -> N {
        let mut worth = after(edge, means);
        worth.add(self.gain(edge, seat));
        worth
    }

    pub fn never_ends(&self, state: StateId) -> Refusal {
        Cause::NeverEnds.because(format!(
            "the game may never end: play can reach the state {}, and then goes round for ever. \
             Give the rules a way to end from there, or try another --policy",
            brief(&self.graph.states[state as usize].label)
        ))
    }
}

fn after<N: Number>(edge: &Edge, values: &[N]) -> N {
    if edge.target == END { N::default() } else { values[edge.target as usize].clone() }
}

pub(super) fn is_loop(members: &[StateId], first_edges: &[Edge]) -> bool {
    members.len() > 1 || first_edges.iter().any(|edge| edge.target == members[0])
}

pub(super) fn indices_of(members: &[StateId]) -> HashMap<StateId, usize> {
    members.iter().copied().zip(0..).collect()
}

pub(super) struct Chain<'a, N: Number> {
    pub model: &'a Model<'a, N>,
    chosen: &'a [usize],
    components: Components,
    /// By the component's index.
    loops: HashMap<usize, Loop<N>>,
}

impl<'a, N: Number> Chain<'a, N> {
    /// Of the states that `search` finds from `roots`.
    pub fn new(
        model: &'a Model<N>,
        chosen: &'a [usize],
        search: &mut ComponentSearch,
        roots: &[StateId],
    ) -> Result<Self, Refusal> {
        let edges = |state: StateId| model.graph.outcomes(state, chosen[state as usize]);
        let components = search.components(roots, edges);
        let loops = HashMap::default();
        let mut chain = Self { model, chosen, components, loops };
        for (index, members) in chain.components.iter().enumerate() {
            if !is_loop(members, edges(members[0])) {
                continue;
            }
            let indices = indices_of(members);
            let outside = members.len();
            let step = |edge: &Edge| {
                (*indices.get(&edge.target).unwrap_or(&outside), model.probability(edge).clone())
            };
            let steps: Vec<Steps<N>> =
                members.iter().map(|&state| edges(state).iter().map(step).collect()).collect();
            if steps.iter().flatten().all(|step| step.0 != outside) {
                return Err(model.never_ends(members[0]));
            }
            let solved = chain.loops.entry(index).or_insert(Loop::new(&steps, model.budget)?);
            model.budget.take(solved.bytes())?;
        }
        Ok(chain)
    }

    pub fn edges(&self, state: StateId) -> &'a [Edge] {
        self.model.graph.outcomes(state, self.chosen[state as usize])
    }

    /// From the end of the game back to its start.
    pub fn components(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&[StateId], Option<&Loop<N>>)> + ExactSizeIterator {
        self.components.iter().enumerate().map(|(index, members)| (members, self.loops.get(&index)))
    }

    /// Sets each state's value to the mean total from there on, if each visit adds the state's `term`.
    /// The states outside the chain must have theirs.
    pub fn add_up(&self, values: &mut [N], term: impl Fn(StateId) -> N) -> Result<(), Refusal> {
        let model = self.model;
        let direct = |state, values: &[N]| {
            model.budget.tick();
            let mut total = model.weigh(self.edges(state), |edge| after(edge, values));
            total.add(term(state));
            total
        };
        for (members, component) in self.components() {
            let Some(component) = component else {
                model.set(values, members[0], direct(members[0], values))?;
                continue;
            };
            members.iter().try_for_each(|&state| model.set(values, state, N::default()))?;
            let terms = members.iter().map(|&state| direct(state, values)).collect();
            for (&state, total) in members.iter().zip(component.totals(terms, model.budget)?) {
                model.set(values, state, total)?;
            }
        }
        Ok(())
    }

    /// Sets each state's value to what `seat` gains from there on.
    pub fn find_means(&self, means: &mut [N], seat: usize) -> Result<(), Refusal> {
        self.add_up(means, |state| {
            self.model.weigh(self.edges(state), |edge| self.model.gain(edge, seat))
        })
    }
}

impl<N: Number> Drop for Chain<'_, N> {
    fn drop(&mut self) {
        self.model.budget.give_back(self.loops.values().map(Loop::bytes).sum());
    }
}
