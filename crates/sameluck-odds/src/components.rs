//! Tarjan's algorithm, without recursion, since a game may be thousands of steps deep.

use std::slice;

use crate::graph::{Edge, Graph, START, StateId, Target};

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

/// The states in groups that can all reach each other. A group leads only to earlier groups.
pub(crate) struct Components {
    states: Vec<StateId>,
    /// Where each group begins in `states`, and where the last one ends.
    bounds: Vec<usize>,
}

struct Visit<'a> {
    state: StateId,
    edges_left: slice::Iter<'a, Edge>,
    lowest_reached: u32,
}

impl Components {
    pub fn of(graph: &Graph) -> Self {
        let mut components = Self { states: Vec::new(), bounds: vec![0] };
        let mut numbers = vec![UNSEEN; graph.states.len()];
        let (mut unplaced, mut visits) = (Vec::new(), Vec::<Visit>::new());
        let (mut count, mut entering) = (0, Some(START));
        loop {
            if let Some(state) = entering.take() {
                count += 1;
                numbers[state as usize] = count;
                unplaced.push(state);
                let edges_left = graph.edges_from(state).iter();
                visits.push(Visit { state, edges_left, lowest_reached: count });
            }
            let Some(visit) = visits.last_mut() else { return components };
            if let Some(edge) = visit.edges_left.next() {
                if let Target::State(next) = edge.target {
                    match numbers[next as usize] {
                        UNSEEN => entering = Some(next),
                        number => visit.lowest_reached = visit.lowest_reached.min(number),
                    }
                }
                continue;
            }
            let (state, lowest_reached) = (visit.state, visit.lowest_reached);
            visits.pop();
            if lowest_reached == numbers[state as usize] {
                while numbers[state as usize] != PLACED {
                    let member = unplaced.pop().expect("the state is still on the stack");
                    numbers[member as usize] = PLACED;
                    components.states.push(member);
                }
                components.bounds.push(components.states.len());
            } else if let Some(parent) = visits.last_mut() {
                parent.lowest_reached = parent.lowest_reached.min(lowest_reached);
            }
        }
    }

    /// From the end of the game back to its start.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[StateId]> {
        self.bounds.windows(2).map(|bounds| &self.states[bounds[0]..bounds[1]])
    }
}
