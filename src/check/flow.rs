//! A plan's steps as a graph: where each leads, which can be reached, and what is bound there.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;
use smol_str::SmolStr;

use super::labels::Labels;
use crate::diagnostic::Problem;
use crate::limits;
use crate::syntax::tree::*;
use crate::syntax::walk::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Step(usize),
    Done,
    Fail,
}

pub struct Flow {
    /// Node `n` is step `n`.
    pub graph: DiGraph<(), ()>,
    /// For each step, where it goes on success and on failure.
    pub targets: Vec<[Target; 2]>,
    /// The first step of the block for each [`Ending`].
    pub handlers: [Option<usize>; 3],
    /// Sorted. The sets below hold indices into this.
    pub variables: Vec<SmolStr>,
    /// Bound by the invocation and the context.
    pub head: FixedBitSet,
    /// Bound on every path to each step. `None` if no path leads there.
    pub bound: Vec<Option<FixedBitSet>>,
    /// Bound on every path on which the plan succeeds.
    pub at_success: Option<FixedBitSet>,
}

impl Flow {
    pub fn new(plan: &Plan, problems: &mut Vec<Problem>) -> Option<Flow> {
        let mut variables = BTreeSet::new();
        let mut gather =
            |node: Node<'_>, _| variables.extend(node.variable().map(|name| name.text));
        plan.walk_head(&mut gather);
        plan.steps.iter().for_each(|step| step.walk(&mut gather));
        if variables.len() > limits::VARIABLES {
            let message = format!("a plan may have at most {} variables", limits::VARIABLES);
            problems.push(Problem::error(plan.name.span, message).help("split it into sub-goals"));
            return None;
        }
        let mut labels = Labels::new(plan, problems);
        let handlers = labels.handlers();
        let targets: Vec<_> =
            (0..plan.steps.len()).map(|at| labels.targets(at, &handlers)).collect();
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = targets.iter().map(|_| graph.add_node(())).collect();
        for (from, target) in nodes.iter().zip(&targets).flat_map(|(&n, both)| both.map(|t| (n, t)))
        {
            if let Target::Step(to) = target {
                graph.add_edge(from, nodes[to], ());
            }
        }
        let mut flow = Flow {
            graph,
            bound: vec![None; targets.len()],
            targets,
            handlers,
            variables: variables.into_iter().collect(),
            head: FixedBitSet::new(),
            at_success: None,
        };
        flow.head = flow.set_of(bound_by_head(plan));
        flow.spread_bindings(plan);
        Some(flow)
    }

    fn set_of(&self, names: HashSet<SmolStr>) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.variables.len());
        set.extend(names.iter().filter_map(|name| self.variables.binary_search(name).ok()));
        set
    }

    pub fn has(&self, set: &FixedBitSet, variable: &SmolStr) -> bool {
        self.variables.binary_search(variable).is_ok_and(|index| set.contains(index))
    }

    pub fn reachable<'p>(&self, plan: &'p Plan) -> impl Iterator<Item = (usize, &'p Step)> {
        plan.steps.iter().enumerate().filter(|&(at, _)| self.bound[at].is_some())
    }

    /// The steps that a path from `first` can come to, `first` included.
    pub fn reached_from(&self, first: usize) -> FixedBitSet {
        let mut search = Dfs::new(&self.graph, NodeIndex::new(first));
        while search.next(&self.graph).is_some() {}
        search.discovered
    }

    fn spread_bindings(&mut self, plan: &Plan) {
        if plan.steps.is_empty() {
            return;
        }
        let binds: Vec<_> =
            plan.steps.iter().map(|step| self.set_of(bound_by_step(step))).collect();
        let main_path = self.reached_from(0);
        // Lowest first, which for plans written top to bottom visits most steps once.
        let mut changed: BTreeSet<_> = self.handlers.into_iter().flatten().chain([0]).collect();
        changed.iter().for_each(|&entry| self.bound[entry] = Some(self.head.clone()));
        while let Some(at) = changed.pop_first() {
            let before = self.bound[at].clone().unwrap_or_default();
            for (target, bound) in self.targets[at].into_iter().zip([&before | &binds[at], before])
            {
                match target {
                    Target::Step(next) if narrow(&mut self.bound[next], &bound) => {
                        changed.insert(next);
                    }
                    Target::Done if main_path.contains(at) => {
                        narrow(&mut self.at_success, &bound);
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Takes one more path into account, and says whether that changed anything.
fn narrow(known: &mut Option<FixedBitSet>, on_path: &FixedBitSet) -> bool {
    let changes = known.as_ref().is_none_or(|known| !known.is_subset(on_path));
    known.get_or_insert_with(|| on_path.clone()).intersect_with(on_path);
    changes
}

fn variables_of<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> HashSet<SmolStr> {
    let mut names = HashSet::default();
    for expr in exprs {
        expr.walk(false, false, &mut |node, closed| {
            names.extend(node.variable().filter(|_| !closed).map(|name| name.text));
        });
    }
    names
}

fn in_all(sets: impl Iterator<Item = HashSet<SmolStr>>) -> HashSet<SmolStr> {
    sets.reduce(|common, next| &common & &next).unwrap_or_default()
}

/// The variables that have a value once `condition` has held.
pub fn bound_by(condition: &Condition) -> HashSet<SmolStr> {
    match &condition.kind {
        ConditionKind::Literal(literal) if !literal.negated => variables_of(&literal.args),
        ConditionKind::Literal(_) | ConditionKind::Not(_) => HashSet::default(),
        ConditionKind::Compare(left, _, right) => variables_of([left, right]),
        ConditionKind::All(parts) => parts.iter().flat_map(bound_by).collect(),
        ConditionKind::Any(parts) => in_all(parts.iter().map(bound_by)),
        ConditionKind::Pick(_, _, among) => bound_by(among),
    }
}

fn texts(names: &[Name]) -> HashSet<SmolStr> {
    names.iter().map(|name| name.text.clone()).collect()
}

fn bound_by_head(plan: &Plan) -> HashSet<SmolStr> {
    let mut names = variables_of(plan.invocation.iter().flat_map(|invocation| &invocation.args));
    for clause in &plan.clauses {
        match &clause.kind {
            ClauseKind::Context(condition) => names.extend(bound_by(condition)),
            ClauseKind::Broken(found) => names.extend(texts(found)),
            _ => {}
        }
    }
    names
}

fn bound_by_step(step: &Step) -> HashSet<SmolStr> {
    let outputs = step.verb.subgoals().iter().map(|goal| variables_of(&goal.outputs));
    match &step.verb {
        Verb::Query(condition) | Verb::Wait(condition) => bound_by(condition),
        Verb::Set(name, _) => texts(std::slice::from_ref(name)),
        Verb::Ask(_, question) => variables_of(question.args_and_outputs()),
        Verb::Parallel(Join::First, _) => in_all(outputs),
        Verb::Broken(names) => texts(names),
        _ => outputs.flatten().collect(),
    }
}
