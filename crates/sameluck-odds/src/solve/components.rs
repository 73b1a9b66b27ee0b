//! Finds the strongly connected components: the groups of states that can all reach each other.
//!
//! This is Tarjan's algorithm. A depth-first search numbers the states as it meets them. A state that
//! can reach no open state with a lower number is the first of its component, which is complete when
//! the search leaves it. So each component comes out after all those that it leads to. There is no
//! recursion, since a game may be thousands of steps deep.

use std::slice;

use crate::graph::{END, Edge, StateId};

const UNSEEN: u32 = 0;
const ASSIGNED: u32 = u32::MAX;

/// The states by component. A component leads only to earlier ones. Within
/// one, a state comes before the one that the search reached it from.
pub(super) struct Components {
    states: Vec<StateId>,
    /// Where each component begins in `states`, and where the last one ends.
    bounds: Vec<usize>,
}

impl Components {
    /// From the end of the game back to its start.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[StateId]> + ExactSizeIterator {
        self.bounds.windows(2).map(|bounds| &self.states[bounds[0]..bounds[1]])
    }
}

struct Visit<'a> {
    state: StateId,
    edges_left: slice::Iter<'a, Edge>,
    lowest_reached: u32,
}

/// The order in which a search has met each state. A later search enters no state that an earlier
/// one has assigned to a component, unless it is among its roots.
pub(super) struct ComponentSearch(Vec<u32>);

impl ComponentSearch {
    pub fn new(states: usize) -> Self {
        Self(vec![UNSEEN; states])
    }

    pub fn components<'a>(
        &mut self,
        roots: &[StateId],
        edges: impl Fn(StateId) -> &'a [Edge],
    ) -> Components {
        let numbers = &mut self.0;
        let mut components = Components { states: Vec::new(), bounds: vec![0] };
        roots.iter().for_each(|&root| numbers[root as usize] = UNSEEN);
        let mut finished = Vec::<StateId>::new();
        let mut visits = Vec::<Visit>::new();
        let mut count = 0;
        let mut roots = roots.iter().rev().copied();
        let mut entering = None;
        loop {
            if visits.is_empty() {
                entering = roots.find(|&root| numbers[root as usize] == UNSEEN);
            }
            if let Some(state) = entering.take() {
                count += 1;
                numbers[state as usize] = count;
                visits.push(Visit {
                    state,
                    edges_left: edges(state).iter(),
                    lowest_reached: count,
                });
            }
            let Some(visit) = visits.last_mut() else { return components };
            if let Some(&Edge { target, .. }) = visit.edges_left.find(|edge| edge.target != END) {
                match numbers[target as usize] {
                    UNSEEN => entering = Some(target),
                    number => visit.lowest_reached = visit.lowest_reached.min(number),
                }
                continue;
            }
            let state = visit.state;
            let lowest_reached = visit.lowest_reached;
            visits.pop();
            finished.push(state);
            if lowest_reached == numbers[state as usize] {
                let older = finished.iter().rposition(|&it| numbers[it as usize] < lowest_reached);
                for member in finished.drain(older.map_or(0, |older| older + 1)..) {
                    numbers[member as usize] = ASSIGNED;
                    components.states.push(member);
                }
                components.bounds.push(components.states.len());
            } else if let Some(parent) = visits.last_mut() {
                parent.lowest_reached = parent.lowest_reached.min(lowest_reached);
            }
        }
    }
}
