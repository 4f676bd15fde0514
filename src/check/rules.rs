//! Which rules depend on which, and whether they have one meaning.

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::{Vocabulary, signature};
use crate::diagnostic::Problem;
use crate::program::Signature;
use crate::syntax::tree::Declared;
use crate::syntax::walk::Node;

/// Derived facts in groups. A group depends only on itself and on earlier groups.
pub struct Strata {
    pub groups: Vec<Vec<Signature>>,
    pub group_of: HashMap<Signature, usize>,
}

impl Strata {
    pub fn new(vocabulary: &Vocabulary<'_>, problems: &mut Vec<Problem>) -> Self {
        let mut graph = DiGraph::new();
        let mut nodes = HashMap::default();
        for declaration in vocabulary.declarations {
            let Declared::Rule { head, body } = &declaration.kind else { continue };
            let mut node = |graph: &mut DiGraph<_, _>, of: Signature| {
                *nodes.entry(of.clone()).or_insert_with(|| graph.add_node(of))
            };
            let from = node(&mut graph, signature(head));
            let mut depend = |used, closed: bool| {
                if let Node::Literal(used, _) = used
                    && vocabulary.clauses(&signature(used)).is_some()
                {
                    let to = node(&mut graph, signature(used));
                    graph.add_edge(from, to, closed.then_some(used.span));
                }
            };
            body.walk(false, &mut depend);
            head.args.iter().for_each(|arg| arg.walk(false, false, &mut depend));
        }
        let groups: Vec<Vec<_>> = (kosaraju_scc(&graph).iter())
            .map(|group| group.iter().map(|&node| graph[node].clone()).collect())
            .collect();
        let numbered = groups.iter().enumerate();
        let group_of: HashMap<_, _> = numbered
            .flat_map(|(number, group)| group.iter().map(move |of| (of.clone(), number)))
            .collect();
        for edge in graph.edge_references() {
            let (head, used) = (&graph[edge.source()], &graph[edge.target()]);
            if let Some(span) = edge.weight().filter(|_| group_of[head] == group_of[used]) {
                let message =
                    format!("`{}` depends on itself through a negation or a total", head.name);
                let problem = Problem::error(span, message)
                    .label(format!("this needs all of `{}`, which needs `{}`", used.name, head.name))
                    .help("negate, count or pick from only those facts that do not depend on this rule");
                problems.push(problem);
            }
        }
        Strata { groups, group_of }
    }
}
