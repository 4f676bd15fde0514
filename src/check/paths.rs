//! What the paths through one plan show: dead steps, loops, slow `ON` blocks and stale queries.

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;

use super::{Checked, Flow, Target};
use crate::diagnostic::Problem;
use crate::syntax::tree::*;

pub fn check(checked: &Checked<'_>, problems: &mut Vec<Problem>) {
    let Checked { plan, flow } = checked;
    let mut in_handlers = fixedbitset::FixedBitSet::new();
    flow.handlers
        .iter()
        .flatten()
        .for_each(|&first| in_handlers.union_with(&flow.reached_from(first)));
    for at in in_handlers.ones().filter(|&at| plan.steps[at].verb.takes_time()) {
        let problem = Problem::error(plan.steps[at].span, "an ON block cannot take time");
        problems.push(problem.help("ASSERT a goal here, and let a plan for that goal do the work"));
    }
    for at in loops(flow, |at| in_handlers.contains(at)) {
        let problem = Problem::error(plan.steps[at].span, "an ON block cannot loop");
        problems.push(problem.help("use `FOR … DO`, or ASSERT a goal whose plan has the loop"));
    }
    // A loop with a SET in it is a calculation, and is meant to take no time.
    let spins =
        |verb: &Verb| !verb.takes_time() && !matches!(verb, Verb::Set(..) | Verb::Broken(_));
    let on_main_path = |at: usize| flow.bound[at].is_some() && !in_handlers.contains(at);
    for at in loops(flow, |at| on_main_path(at) && spins(&plan.steps[at].verb)) {
        let problem = Problem::warning(plan.steps[at].span, "this loop cannot wait")
            .label("it can spend the whole step budget of every tick")
            .help("use WAIT in place of QUERY, or put an action in the loop");
        problems.push(problem);
    }
    unreachable_steps(plan, flow, problems);
    stale_queries(plan, flow, problems);
}

/// The first step of each loop that stays among the steps for which `included` is true.
fn loops(flow: &Flow, included: impl Fn(usize) -> bool) -> Vec<usize> {
    let inside = flow
        .graph
        .filter_map(|node, ()| included(node.index()).then_some(node.index()), |_, ()| Some(()));
    let is_loop = |part: &Vec<NodeIndex>| part.len() > 1 || inside.contains_edge(part[0], part[0]);
    let first = |part: Vec<NodeIndex>| part.iter().map(|&node| inside[node]).min();
    kosaraju_scc(&inside).into_iter().filter(is_loop).filter_map(first).collect()
}

fn unreachable_steps(plan: &Plan, flow: &Flow, problems: &mut Vec<Problem>) {
    // Where an unreadable line leads is not known.
    if plan.steps.iter().any(|step| matches!(step.verb, Verb::Broken(_)))
        || plan.clauses.iter().any(|clause| matches!(clause.kind, ClauseKind::Broken(_)))
    {
        return;
    }
    for (at, step) in plan.steps.iter().enumerate().skip(1) {
        let before = &plan.steps[at - 1];
        let follows_dead_step = flow.targets[at - 1].contains(&Target::Step(at));
        if flow.bound[at].is_some() || follows_dead_step {
            continue;
        }
        let label = step.label.as_ref().map(|label| &label.text);
        let could_handle =
            !step.verb.takes_time() && flow.handlers[Ending::Failure as usize].is_none();
        let help = match label {
            Some(label) if before.is_numbered() && before.targets.is_none() => format!(
                "a numbered step with no brackets ends the plan; add `[{label}]` to the step above{}",
                if could_handle {
                    format!(", or `ON FAILURE [{label}]` above `=>`")
                } else {
                    String::new()
                }
            ),
            Some(label) if could_handle => {
                format!(
                    "if it should run when the plan fails, add `ON FAILURE [{label}]` above `=>`"
                )
            }
            Some(label) => format!("jump to [{label}] from another step, or remove it"),
            None => "the step above never comes here; give this one a label and jump to it".into(),
        };
        let name = label.map_or("this step".into(), |label| format!("step [{label}]"));
        let message = format!("{name} of plan `{}` is unreachable", plan.name.text);
        problems.push(Problem::warning(step.span, message).help(help));
    }
}

/// A second `QUERY Ripe $Fruit` looks like the first, yet only tests the fruit already found.
fn stale_queries(plan: &Plan, flow: &Flow, problems: &mut Vec<Problem>) {
    let variables = || {
        flow.reachable(plan).filter_map(|(at, step)| match (&step.verb, &flow.bound[at]) {
            (Verb::Query(Condition { kind: ConditionKind::Literal(literal), .. }), Some(bound)) => {
                let args = literal.args.iter().enumerate().filter(|_| !literal.negated);
                let variables =
                    args.filter_map(|(column, arg)| Some((column, arg, arg.variable()?)));
                let described = variables.map(|(column, arg, variable)| {
                    ((&literal.name.text, column, variable), arg.span, flow.has(bound, variable))
                });
                Some(described.collect::<Vec<_>>())
            }
            _ => None,
        })
    };
    let mut binders = HashMap::default();
    for (place, span, _) in variables().flatten().filter(|&(_, _, bound)| !bound) {
        binders.entry(place).or_insert(span);
    }
    for query in variables().filter(|query| query.iter().all(|&(_, _, bound)| bound)) {
        let found =
            query.iter().find_map(|(place, span, _)| Some((place.2, span, binders.get(place)?)));
        if let Some((variable, &span, &binder)) = found {
            let message = format!("this QUERY only tests the `{variable}` that was found before");
            let problem = Problem::warning(span, message)
                .note(binder, "it is bound here")
                .help("to find a new value, use another variable or jump back to the first QUERY");
            problems.push(problem);
        }
    }
}
