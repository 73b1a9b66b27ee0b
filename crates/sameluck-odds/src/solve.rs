//! Finds the best choices from the end backwards, then the endings' probabilities forwards.

use std::collections::HashSet;

use dashu_ratio::RBig;
use sameluck::Ranking;

use crate::budget::Budget;
use crate::components::Components;
use crate::fraction::{add_to, bytes_of, product};
use crate::graph::{Graph, START, StateId, Target};
use crate::loops::Loop;
use crate::{Cause, Refusal};

pub(crate) struct Solution {
    /// For each state, which of its choices is played.
    pub chosen: Vec<usize>,
    /// The probability of each of the graph's endings.
    pub endings: Vec<RBig>,
}

pub(crate) fn solve(
    graph: &Graph,
    seats: usize,
    ranking: Ranking,
    budget: &Budget,
) -> Result<Solution, Refusal> {
    let (components, count) = (Components::of(graph), graph.states.len());
    let mut chosen = vec![0; count];
    if graph.choices.len() > count {
        budget.take(count * seats * size_of::<RBig>())?;
        let means = vec![RBig::ZERO; count * seats];
        let mut chooser = Chooser { graph, budget, seats, ranking, means, chosen: &mut chosen };
        let mut done = 0;
        for members in components.iter() {
            budget.reach("solving", done, count);
            chooser.choose(members)?;
            done += members.len();
        }
    }
    let endings = weigh_endings(graph, &components, &chosen, budget)?;
    Ok(Solution { chosen, endings })
}

/// Lets each seat take the action that is best for its own mean score.
struct Chooser<'a> {
    graph: &'a Graph,
    budget: &'a Budget<'a>,
    seats: usize,
    ranking: Ranking,
    /// The mean score from each state on, for each seat.
    means: Vec<RBig>,
    chosen: &'a mut [usize],
}

impl Chooser<'_> {
    fn choose(&mut self, members: &[StateId]) -> Result<(), Refusal> {
        if let Some(tangle) = Loop::new(self.graph, self.budget, members) {
            return self.choose_in_loop(tangle, members);
        }
        let (graph, state) = (self.graph, members[0]);
        let (choice, best_mean) = self.best_choice(state);
        self.chosen[state as usize] = choice;
        if self.seats == 1 {
            return self.set_mean(state, 0, best_mean);
        }
        (0..self.seats).try_for_each(|seat| {
            self.set_mean(state, seat, self.mean(graph.outcomes(state, choice), seat))
        })
    }

    /// Policy iteration. It starts from choices that end the game and takes only strict gains, so
    /// a seat never stalls for ever. A seat moves only once all lower seats have their best reply,
    /// which always settles for one seat, and for two with opposed scores.
    fn choose_in_loop(&mut self, mut tangle: Loop, members: &[StateId]) -> Result<(), Refusal> {
        tangle.choose_ways_out(self.chosen)?;
        let mut tried = HashSet::<Vec<usize>>::new();
        while tried.insert(members.iter().map(|&state| self.chosen[state as usize]).collect()) {
            for (&state, row) in members.iter().zip(tangle.unroll(self.chosen)?).rev() {
                for seat in 0..self.seats {
                    let outcomes = row.iter().map(|(target, share)| (*target, share));
                    self.set_mean(state, seat, self.mean(outcomes, seat))?;
                }
            }
            let gains: Vec<_> = members.iter().filter_map(|&state| self.gain(state)).collect();
            let Some(mover) = gains.iter().map(|&(seat, ..)| seat).min() else { return Ok(()) };
            for (_, state, choice) in gains.into_iter().filter(|&(seat, ..)| seat == mover) {
                self.chosen[state as usize] = choice;
            }
        }
        Err(Cause::NoBestPlay.because(
            "best play does not settle: each seat's best reply changes another's, in a circle. \
             Name a player with --policy random or --policy BOT",
        ))
    }

    /// The seat, the state and a choice that beats the present one, if there is one.
    fn gain(&self, state: StateId) -> Option<(usize, StateId, usize)> {
        let (seat, (choice, mean)) =
            (self.graph.states[state as usize].seat, self.best_choice(state));
        let present = &self.means[state as usize * self.seats + seat];
        self.beats(&mean, present).then_some((seat, state, choice))
    }

    /// The first of the best choices, and its mean for the seat that chooses.
    fn best_choice(&self, state: StateId) -> (usize, RBig) {
        let seat = self.graph.states[state as usize].seat;
        (0..self.graph.choice_count(state))
            .map(|choice| (choice, self.mean(self.graph.outcomes(state, choice), seat)))
            .reduce(|best, next| if self.beats(&next.1, &best.1) { next } else { best })
            .expect("a running game has an action")
    }

    fn beats(&self, mean: &RBig, other: &RBig) -> bool {
        match self.ranking {
            Ranking::Highest => mean > other,
            Ranking::Lowest => mean < other,
        }
    }

    fn mean<'r>(&self, outcomes: impl Iterator<Item = (Target, &'r RBig)>, seat: usize) -> RBig {
        outcomes.fold(RBig::ZERO, |sum, (target, share)| match target {
            Target::State(next) => sum + share * &self.means[next as usize * self.seats + seat],
            Target::Ending(end) => sum + share * RBig::from(self.graph.endings[end as usize][seat]),
        })
    }

    fn set_mean(&mut self, state: StateId, seat: usize, mean: RBig) -> Result<(), Refusal> {
        let place = &mut self.means[state as usize * self.seats + seat];
        self.budget.give_back(bytes_of(place));
        *place = mean;
        self.budget.take(bytes_of(place))
    }
}

/// Pours a probability of 1 into the start, and lets it run down the chosen actions.
fn weigh_endings(
    graph: &Graph,
    components: &Components,
    chosen: &[usize],
    budget: &Budget,
) -> Result<Vec<RBig>, Refusal> {
    let count = graph.states.len();
    budget.take(count * size_of::<RBig>())?;
    let mut flow = Flow {
        budget,
        states: vec![RBig::ZERO; count],
        endings: vec![RBig::ZERO; graph.endings.len()],
    };
    flow.states[START as usize] = RBig::ONE;
    let mut done = 0;
    for members in components.iter().rev() {
        budget.reach("summing", done, count);
        done += members.len();
        if members.iter().all(|&state| flow.states[state as usize].is_zero()) {
            continue;
        }
        let Some(mut tangle) = Loop::new(graph, budget, members) else {
            flow.pour(members[0], graph.outcomes(members[0], chosen[members[0] as usize]))?;
            continue;
        };
        for (&state, row) in members.iter().zip(tangle.unroll(chosen)?) {
            flow.pour(state, row.iter().map(|(target, share)| (*target, share)))?;
        }
    }
    Ok(flow.endings)
}

/// The probability that has reached each state and ending so far.
struct Flow<'a> {
    budget: &'a Budget<'a>,
    states: Vec<RBig>,
    endings: Vec<RBig>,
}

impl Flow<'_> {
    fn pour<'r>(
        &mut self,
        state: StateId,
        outcomes: impl Iterator<Item = (Target, &'r RBig)>,
    ) -> Result<(), Refusal> {
        let arrived = std::mem::take(&mut self.states[state as usize]);
        self.budget.give_back(bytes_of(&arrived) - bytes_of(&RBig::ZERO));
        let (mut last_share, mut part) = (&RBig::ZERO, RBig::ZERO);
        for (target, share) in outcomes {
            // Neighbours are often equally likely.
            if share != last_share {
                (last_share, part) = (share, product(&arrived, share));
            }
            let sum = match target {
                Target::State(next) => &mut self.states[next as usize],
                Target::Ending(ending) => &mut self.endings[ending as usize],
            };
            self.budget.give_back(bytes_of(sum));
            add_to(sum, part.clone());
            self.budget.take(bytes_of(sum))?;
        }
        Ok(())
    }
}
