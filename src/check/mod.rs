//! Finds what is wrong with a tree, and what the compiler needs to know of it.
//!
//! Unbound variables are the exception: whether a rule's variables are bound depends on how it is
//! called, so the compiler reports those as it assigns slots.

mod flow;
mod labels;
mod misreadings;
mod paths;
mod rules;
mod spelling;
mod usage;
mod vocabulary;

pub use flow::{Flow, Target, bound_by};
pub use rules::Strata;
pub use vocabulary::{FactKind, Meaning, Vocabulary, signature};

use crate::diagnostic::Problem;
use crate::syntax::tree::{Declaration, Declared, Plan};
use crate::syntax::walk::{Role, Visitor};

/// A plan with its flow graph.
pub struct Checked<'a> {
    pub plan: &'a Plan,
    pub flow: Flow,
}

impl<'a> Checked<'a> {
    /// Visits the head and the steps that can be reached.
    fn walk(&self, visit: Visitor<'a, '_>) {
        self.plan.walk_head(visit);
        self.flow.reachable(self.plan).for_each(|(_, step)| step.walk(visit));
    }
}

pub fn check<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    vocabulary: &Vocabulary<'a>,
    problems: &mut Vec<Problem>,
) -> Vec<Checked<'a>> {
    let plans: Vec<_> = (plans.into_iter())
        .filter_map(|plan| Some(Checked { plan, flow: Flow::new(plan, problems)? }))
        .collect();
    plans.iter().for_each(|checked| paths::check(checked, problems));
    usage::check(&plans, vocabulary, problems);
    spelling::check(&plans, vocabulary, problems);
    plans
}

/// Visits first facts, and the conditions of rules and maintenance goals. An `UNTIL` is visited as a plan.
fn walk_declarations<'a>(declarations: &'a [Declaration], visit: Visitor<'a, '_>) {
    for declaration in declarations {
        match &declaration.kind {
            Declared::Rule { body, .. } | Declared::Goal { keeps: Some(body), .. } => {
                body.walk(false, visit)
            }
            Declared::Initially(fact) => fact.walk(Role::Asserted, false, visit),
            _ => {}
        }
    }
}

/// A declaration with too many variables is reported and left out, as such a plan is.
pub fn is_small_enough(declaration: &Declaration, problems: &mut Vec<Problem>) -> bool {
    let mut variables = foldhash::HashSet::default();
    walk_declarations(std::slice::from_ref(declaration), &mut |node, _| {
        variables.extend(node.variable().map(|name| name.text))
    });
    if variables.len() > crate::limits::VARIABLES {
        let message =
            format!("a declaration may have at most {} variables", crate::limits::VARIABLES);
        problems
            .push(Problem::error(declaration.span, message).help("split it into several rules"));
    }
    variables.len() <= crate::limits::VARIABLES
}
