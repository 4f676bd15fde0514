//! Constructs that are other constructs in disguise.

use crate::check::Vocabulary;
use crate::syntax::tree::*;

/// `PRIORITY Urgent` reads as a condition until the constants are known.
pub fn named_priority(plan: &mut Plan, vocabulary: &Vocabulary<'_>) {
    for clause in &mut plan.clauses {
        if let Some(level) = vocabulary.priority(clause) {
            clause.kind = ClauseKind::Priority(level);
        }
    }
}

/// A goal's `UNTIL` is a plan that outranks and interrupts all others, and has nothing left to do
/// but retire the goal. A maintenance goal stays, to be repaired another time.
pub fn until_as_plan(declaration: &Declaration) -> Option<Plan> {
    let Declared::Goal { head, keeps, until: Some(until) } = &declaration.kind else { return None };
    let span = declaration.span;
    let mut head = head.clone();
    // With `$_`, the step below would retire the goal's siblings too.
    name_wildcards(&mut head.args, &mut 0);
    let fact = Literal { negated: true, outputs: Vec::new(), ..head.clone() };
    let verb = match keeps {
        Some(_) => Verb::Done,
        None => Verb::Effect(Effect { kind: EffectKind::Assert, fact }),
    };
    let clauses = [
        ClauseKind::Context(until.clone()),
        ClauseKind::Priority(i32::MAX),
        ClauseKind::Interrupts,
    ];
    (head.is_goal() && !head.negated).then(|| Plan {
        name: Name { text: format!("{} is achieved", head.name.text).into(), span },
        clauses: clauses.map(|kind| Clause { span, kind }).into(),
        steps: vec![Step { span, label: None, within: None, verb, targets: None }],
        invocation: Some(head),
    })
}

fn name_wildcards(args: &mut [Expr], count: &mut usize) {
    for arg in args {
        match &mut arg.kind {
            ExprKind::Wildcard => {
                *count += 1;
                arg.kind = ExprKind::Variable(format!("$_#{count}").into());
            }
            ExprKind::Term(_, inner) => name_wildcards(inner, count),
            _ => {}
        }
    }
}
