//! Follows every hidden path from some states to the next action, and weighs where they lead.

use std::collections::VecDeque;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef, Walker};

use super::state::{Phase, State};
use super::steps::{Stepper, Target, Way};
use super::table::StateTable;
use crate::observer::odds;

/// Loops are gone round until this little weight is left in them, or this often.
const NEGLIGIBLE: f64 = 1e-3;
const SWEEPS: usize = 64;

const START: usize = 0;
const DONE: usize = 1;
const GIVEN_UP: usize = 2;
const FIRST_STATE: usize = 3;

pub struct Reached {
    /// The states in which an action starts. With `ends`, their weights add up to one.
    pub actions: Vec<(State, Way)>,
    pub ends: f64,
    /// Whether the plan can succeed by its own jumps, with no more actions.
    pub may_finish: bool,
    pub is_cut_short: bool,
}

/// Takes what it does from `budget`, and leaves the least likely paths if that runs out.
pub fn search(stepper: &mut Stepper<'_>, starts: Vec<(State, f64)>, budget: &mut usize) -> Reached {
    let (mut graph, mut states) = (DiGraph::<(), Way>::new(), StateTable::default());
    (0..FIRST_STATE).for_each(|_| _ = graph.add_node(()));
    starts.into_iter().for_each(|(state, weight)| stepper.go(state, Way::scripted(weight)));
    let (mut pending, mut from) = ([VecDeque::new(), VecDeque::new()], (START, 0));
    let mut is_cut_short = false;
    loop {
        let total: f64 = stepper.found.iter().map(|(_, way)| way.weight).sum();
        let mut work = std::mem::take(&mut stepper.guesser.work) / 4;
        for (target, way) in stepper.found.drain(..) {
            let to = match target {
                Target::Done => DONE,
                Target::GivenUp => GIVEN_UP,
                Target::State(state) => {
                    work += state.size();
                    let (is_action, count) = (state.stack.phase == Phase::Showing, states.len());
                    let id = states.intern(state);
                    if states.len() > count {
                        graph.add_node(());
                        let line = from.1.max(usize::from(!way.is_scripted));
                        pending[line].extend((!is_action).then_some((id, line)));
                    }
                    FIRST_STATE + id as usize
                }
            };
            let way = way.times(1.0 / total.max(odds::LEAST));
            graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to), way);
        }
        *budget = budget.saturating_sub(work);
        // Depth first, so that a search which is cut short has got to some actions.
        let Some((id, line)) = pending.iter_mut().find_map(VecDeque::pop_back) else { break };
        if *budget == 0 {
            is_cut_short = true;
            break;
        }
        from = (FIRST_STATE + id as usize, line);
        stepper.follow(&states[id]);
    }
    let ways = weigh(&graph);
    let ends = ways[DONE].weight + ways[GIVEN_UP].weight;
    let reached = states.into_states().zip(ways[FIRST_STATE..].iter().copied());
    let mut actions: Vec<_> =
        reached.filter(|(state, _)| state.stack.phase == Phase::Showing).collect();
    let total = (ends + actions.iter().map(|(_, way)| way.weight).sum::<f64>()).max(odds::LEAST);
    actions.iter_mut().for_each(|(_, way)| way.weight = (way.weight / total).max(odds::LEAST));
    Reached { actions, ends: ends / total, may_finish: ways[DONE].is_scripted, is_cut_short }
}

/// For each node with no way out: the weight of all paths to it, and the best marks of any.
fn weigh(graph: &DiGraph<(), Way>) -> Vec<Way> {
    let order: Vec<_> = DfsPostOrder::new(graph, NodeIndex::new(START)).iter(graph).collect();
    let mut ways = vec![Way { weight: 0.0, is_scripted: false, doubt: 0 }; graph.node_count()];
    ways[START] = Way::SURE;
    for sweep in 0.. {
        let (mut moved, mut has_new_marks) = (0.0_f64, false);
        for &node in order.iter().rev().filter(|&&node| graph.edges(node).next().is_some()) {
            let from = ways[node.index()];
            ways[node.index()].weight = 0.0;
            moved = moved.max(from.weight);
            for edge in graph.edges(node) {
                let (to, by) = (&mut ways[edge.target().index()], edge.weight());
                let is_scripted = to.is_scripted || from.is_scripted && by.is_scripted;
                let doubt = to.doubt.max(from.doubt.min(by.doubt));
                has_new_marks |= (is_scripted, doubt) != (to.is_scripted, to.doubt);
                *to = Way { weight: to.weight + from.weight * by.weight, is_scripted, doubt };
            }
        }
        if !has_new_marks && (moved < NEGLIGIBLE || sweep >= SWEEPS) {
            break;
        }
    }
    ways
}
