//! Lets each seat take the action that is best for its own mean score.
//!
//! This is backward induction: components are taken from the end of the game, so the worth of every
//! action is known when a state's turn comes. In a loop the states depend on each other. There the
//! choices are evaluated and improved in turns, until no seat can gain by changing one.

use std::collections::HashSet;

use sameluck::Ranking;

use super::chain::{Chain, Model, indices_of, is_loop};
use super::components::ComponentSearch;
use super::number::Number;
use crate::graph::StateId;
use crate::{Cause, Refusal};

pub(super) struct Choices {
    /// For each state, which of its choices is played.
    pub chosen: Vec<usize>,
    /// The most by which an action seemed to beat the chosen one, and was taken for a tie.
    pub slack: f64,
}

struct Chooser<'a, N> {
    model: &'a Model<'a, N>,
    ranking: Ranking,
    search: ComponentSearch,
    /// For each seat, the mean gain from each state on.
    means: Vec<Vec<N>>,
    choices: Choices,
}

/// For the states that can be reached from `roots`.
pub(super) fn choose<N: Number>(
    model: &Model<N>,
    ranking: Ranking,
    roots: &[StateId],
) -> Result<Choices, Refusal> {
    let graph = model.graph;
    let count = graph.states.len();
    let choices = Choices { chosen: vec![0; count], slack: 0.0 };
    if !graph.has_choices() {
        return Ok(choices);
    }
    let mut search = ComponentSearch::new(count);
    let components = search.components(roots, |state| graph.edges_from(state));
    let means = (0..graph.seats()).map(|_| model.zeros()).collect::<Result<_, _>>()?;
    let mut chooser = Chooser { model, ranking, search, means, choices };
    let mut done = 0;
    for members in components.iter() {
        model.budget.set_progress("solving", done, count);
        done += members.len();
        if is_loop(members, graph.edges_from(members[0])) {
            chooser.choose_in_loop(members)?;
        } else {
            chooser.choose_in(members[0])?;
        }
    }
    model.budget.give_back(chooser.means.iter().flatten().map(N::bytes).sum());
    Ok(chooser.choices)
}

impl<N: Number> Chooser<'_, N> {
    fn choose_in(&mut self, state: StateId) -> Result<(), Refusal> {
        let present = self.mean(state, 0, self.seat(state));
        let (choice, mut best) = self.improve(state, 0, present);
        self.choices.chosen[state as usize] = choice;
        (0..self.means.len()).try_for_each(|seat| {
            let is_own = seat == self.seat(state);
            let mean =
                if is_own { std::mem::take(&mut best) } else { self.mean(state, choice, seat) };
            self.model.set(&mut self.means[seat], state, mean)
        })
    }

    /// Policy iteration. It starts from choices that end the game and takes only strict gains, so
    /// a seat never stalls for ever. A seat moves only once all lower seats have their best reply,
    /// which always settles for one seat, and for two with opposed scores.
    fn choose_in_loop(&mut self, members: &[StateId]) -> Result<(), Refusal> {
        self.choose_ways_out(members)?;
        let mut tried = HashSet::<Vec<usize>>::new();
        while tried
            .insert(members.iter().map(|&state| self.choices.chosen[state as usize]).collect())
        {
            let chain = Chain::new(self.model, &self.choices.chosen, &mut self.search, members)?;
            for (seat, means) in self.means.iter_mut().enumerate() {
                chain.find_means(means, seat)?;
            }
            drop(chain);
            let gains = Vec::from_iter(members.iter().filter_map(|&state| {
                let seat = self.seat(state);
                let present = self.choices.chosen[state as usize];
                let (choice, _) =
                    self.improve(state, present, self.means[seat][state as usize].clone());
                (choice != present).then_some((seat, state, choice))
            }));
            let Some(mover) = gains.iter().map(|&(seat, ..)| seat).min() else { return Ok(()) };
            for (_, state, choice) in gains.into_iter().filter(|&(seat, ..)| seat == mover) {
                self.choices.chosen[state as usize] = choice;
            }
        }
        Err(Cause::NoBestPlay.because(
            "best play does not settle: each seat's best reply changes another's, in a circle. \
             Name a player with --policy random or --policy BOT",
        ))
    }

    /// Gives each member a choice by which it leaves the loop sooner or later.
    fn choose_ways_out(&mut self, members: &[StateId]) -> Result<(), Refusal> {
        let graph = self.model.graph;
        let indices = indices_of(members);
        let mut entrances = vec![Vec::new(); members.len()];
        let mut ways_out = Vec::new();
        for (index, &state) in members.iter().enumerate() {
            for choice in 0..graph.choice_count(state) {
                for edge in graph.outcomes(state, choice) {
                    let list =
                        indices.get(&edge.target).map_or(&mut ways_out, |&to| &mut entrances[to]);
                    list.push((index, choice));
                }
            }
        }
        if ways_out.is_empty() {
            return Err(self.model.never_ends(members[0]));
        }
        let mut has_way_out = vec![false; members.len()];
        while let Some((index, choice)) = ways_out.pop() {
            if !std::mem::replace(&mut has_way_out[index], true) {
                self.choices.chosen[members[index] as usize] = choice;
                ways_out.append(&mut entrances[index]);
            }
        }
        Ok(())
    }

    /// The first of the best choices with its mean, or the `present` one if none beats its `mean`.
    fn improve(&mut self, state: StateId, present: usize, mean: N) -> (usize, N) {
        let mut best = (present, mean);
        for choice in (0..self.model.graph.choice_count(state)).filter(|&choice| choice != present)
        {
            let mean = self.mean(state, choice, self.seat(state));
            let (more, less) = match self.ranking {
                Ranking::Highest => (&mean, &best.1),
                Ranking::Lowest => (&best.1, &mean),
            };
            if more.exceeds(less) {
                best = (choice, mean);
            } else if !N::IS_EXACT {
                self.choices.slack = self.choices.slack.max(more.minus(less).approximate());
            }
        }
        best
    }

    fn seat(&self, state: StateId) -> usize {
        self.model.graph.states[state as usize].seat as usize
    }

    fn mean(&self, state: StateId, choice: usize, seat: usize) -> N {
        let edges = self.model.graph.outcomes(state, choice);
        self.model.weigh(edges, |edge| self.model.worth(edge, seat, &self.means[seat]))
    }
}
