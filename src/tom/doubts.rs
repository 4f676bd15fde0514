//! Warnings that take the whole graph, or the plans that go with it.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::Theory;
use super::graph::Graph;
use super::read::{matches, walk};
use super::signed::Signed;
use crate::diagnostic::Problem;
use crate::mentions::Mention;
use crate::{Diagnostics, Library};

/// A state that stands in its own way leaves no extension, which looks like a player who is stopped.
pub fn self_defeat(graph: &Graph) -> Option<Problem> {
    // Each node twice: after an even number of inverse arrows, and after an odd number.
    let arrows = graph.arrows.edge_references().flat_map(|arrow| {
        let [from, to] = [arrow.source(), arrow.target()].map(|node| 2 * node.index() as u32);
        [0, 1].map(|parity| (from + parity, to + (parity ^ u32::from(!arrow.weight()))))
    });
    let on_odd_loop =
        kosaraju_scc(&DiGraph::<(), ()>::from_edges(arrows)).into_iter().filter_map(|mut nodes| {
            nodes.sort_unstable();
            let [first, second, ..] = nodes[..] else { return None };
            (first.index() ^ 1 == second.index()).then_some(first.index() / 2)
        });
    let state = graph.states.get(on_odd_loop.min()?)?;
    let message = format!("through a loop of links, `{}` stands in its own way", state.name);
    let help =
        "a situation that sets the loop off has no extension, and counts as one that cannot arise";
    Some(Problem::warning(state.span, message).help(help))
}

impl Theory {
    /// Warns of each `establish(…)` and `prevent(…)` in these plans that no answer can hold.
    pub fn check(&self, library: &Library) -> Diagnostics {
        library.check_mentions(|mention| never_asked(&self.model.graph, mention))
    }
}

fn never_asked(graph: &Graph, fact: &Mention<'_>) -> Option<Problem> {
    let (verb, [observation, _]) = (fact.name.text.as_str(), fact.args) else { return None };
    let mut is_plain = !fact.is_call && ["establish", "prevent"].contains(&verb);
    walk(observation, &mut |part| is_plain &= !fact.is_alias(part));
    let levers = (0..graph.levers.len()).map(|lever| Signed::new(lever, verb == "establish"));
    let states = levers.filter(|&lever| graph.cost(lever).is_some());
    let states = states.map(|lever| &graph.states[graph.effect(lever).index()]);
    if !is_plain || states.clone().any(|state| matches(observation, &[], &state.value)) {
        return None;
    }
    let problem =
        Problem::warning(observation.span, format!("the theory never asks to {verb} this"));
    let help = format!("list it there after MANIPULATE or {}", verb.to_uppercase());
    Some(problem.suggest(fact.text(observation), states.map(|state| state.name.as_str()), help))
}
