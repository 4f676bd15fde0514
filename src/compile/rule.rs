//! Rules, each compiled once for every set of arguments that it is called with.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Compiler;
use super::condition::either;
use super::expression::Place;
use super::scope::Scope;
use crate::check::bound_by;
use crate::diagnostic::{Problem, Severity};
use crate::program::*;
use crate::source::Span;
use crate::store::RelationId;
use crate::syntax::tree::{self, Condition, ConditionKind, Literal};
use crate::syntax::walk::Node;

/// A rule that has been called, and has its id but not yet its tests.
pub struct Unbuilt {
    id: RuleId,
    relation: RelationId,
    call: Option<Span>,
}

const MOST_FORMS: usize = 64;

impl Compiler<'_> {
    /// The form of a rule in which the `given` arguments are known.
    pub fn rule(&mut self, relation: RelationId, given: u32, call: Option<Span>) -> RuleId {
        let id = self.program.rules.len() as RuleId;
        let Relation { source, shape, .. } = &mut self.program.relations[relation as usize];
        let Source::Rules(forms) = source else { return id };
        if let Some(&known) =
            forms.iter().find(|&&form| self.program.rules[form as usize].given == given)
        {
            return known;
        }
        if let (Some(call), MOST_FORMS..) = (call, forms.len()) {
            let message =
                format!("a rule may be called with at most {MOST_FORMS} sets of known arguments");
            self.problems.push(Problem::error(call, message));
            return forms[0];
        }
        forms.push(id);
        self.program.rules.push(Rule { width: shape.width as usize, given, ..Rule::default() });
        self.unbuilt_rules.push(Unbuilt { id, relation, call });
        id
    }

    pub fn rules(&mut self) {
        let strata = self.strata;
        let relations: Vec<_> =
            strata.groups.iter().flatten().map(|rule| self.relation(rule.clone())).collect();
        // With every argument given, so that even a rule which nothing uses is checked.
        for shape in &relations {
            self.rule(shape.id, ((1u64 << shape.width) - 1) as u32, None);
        }
        self.build_called_rules();
        // With none given where that is possible, since the host or another agent may ask anything.
        for shape in relations {
            let (problems, rules) = (self.problems.len(), self.program.rules.len());
            self.rule(shape.id, 0, None);
            let built = self.build_called_rules();
            if self.problems.drain(problems..).any(|problem| problem.severity == Severity::Error) {
                self.program.rules.truncate(rules);
                for relation in built {
                    if let Source::Rules(forms) =
                        &mut self.program.relations[relation as usize].source
                    {
                        forms.retain(|&form| (form as usize) < rules);
                    }
                }
            }
        }
    }

    /// Returns the relations whose rules it built.
    fn build_called_rules(&mut self) -> Vec<RelationId> {
        let mut built = Vec::new();
        while let Some(Unbuilt { id, relation, call }) = self.unbuilt_rules.pop() {
            let Rule { width, given, .. } = self.program.rules[id as usize];
            let signature = self.program.relation(relation).signature.clone();
            let (first_problem, mut slots) = (self.problems.len(), 0);
            let clauses = self.vocabulary.clauses(&signature).unwrap_or_default().iter().map(
                |(head, body)| {
                    self.scope = Scope::with_arguments(width as u32);
                    self.scope.stratum = self.strata.group_of.get(&signature).copied();
                    let tests = self.clause(head, body, given, call.is_some());
                    slots = self.scope.slots_needed.max(slots);
                    tests
                },
            );
            let tests = either(clauses.collect()).into();
            self.program.rules[id as usize] = Rule { width, given, slots, tests };
            if let Some(call) = call.filter(|_| given.count_ones() as usize != width) {
                let in_rule = self.problems.split_off(first_problem).into_iter();
                self.problems.extend(
                    in_rule.map(|problem| problem.note(call, "when the rule is used like this")),
                );
            }
            built.push(relation);
        }
        built
    }

    fn clause(
        &mut self,
        head: &Literal,
        body: &Condition,
        given: u32,
        is_called: bool,
    ) -> Vec<Test> {
        let column_value = |column: usize| Expr::Operand(Operand::slot(column as Slot));
        let is_given = |column: usize| given >> column & 1 != 0;
        let mut picked = HashSet::default();
        find_picked(body, &mut HashSet::default(), &mut picked);
        let is_picked = |arg: &tree::Expr| {
            mentions(arg, |node| node.variable().is_some_and(|name| picked.contains(&name.text)))
        };
        let from_picks: Vec<_> =
            head.args.iter().enumerate().filter(|(_, arg)| is_picked(arg)).collect();
        if let Some((_, arg)) = from_picks
            .iter()
            .find(|&&(column, _)| is_given(column) && is_called && from_picks.len() > 1)
        {
            let problem = Problem::error(
                arg.span,
                "this is given, and could either narrow the pick or be tested against it",
            );
            self.problems.push(
                problem.help("to pick for each of its values, bind it in the rule before the pick"),
            );
        }
        // A calculation may need what the body binds. A pick must see all its matches, whatever is given.
        let waits_for_body =
            |arg| mentions(arg, |node| matches!(node, Node::Operand(_))) || is_picked(arg);
        let (before, after): (Vec<_>, Vec<_>) = head
            .args
            .iter()
            .enumerate()
            .partition(|&(column, arg)| is_given(column) && !waits_for_body(arg));
        let mut tests = Vec::new();
        for (column, arg) in before {
            tests.extend(self.argument(column, arg));
        }
        tests.extend(self.tests(body));
        for (column, arg) in after {
            let place = match is_given(column) {
                true => Pattern::Is(column_value(column)),
                false => Pattern::Bind(column as Slot),
            };
            tests.push(Test::Match(self.value(arg, Place::Argument), place));
        }
        tests
    }

    /// Matches an argument that is already in its slot. A new variable just takes that slot.
    pub fn argument(&mut self, column: usize, arg: &tree::Expr) -> Option<Test> {
        if let Some(variable) = arg.variable() {
            self.scope.homes.entry(variable.clone()).or_insert(column as Slot);
        }
        match self.pattern(arg, Place::Argument) {
            Pattern::Any => None,
            Pattern::Bind(slot) if slot as usize == column => None,
            pattern => Some(Test::Match(Expr::Operand(Operand::slot(column as Slot)), pattern)),
        }
    }
}

fn mentions(arg: &tree::Expr, is_sought: impl Fn(Node<'_>) -> bool) -> bool {
    let mut found = false;
    arg.walk(false, false, &mut |node, _| found |= is_sought(node));
    found
}

/// Gathers the variables that get their first value from `LOWEST` or `HIGHEST`.
fn find_picked(condition: &Condition, bound: &mut HashSet<SmolStr>, picked: &mut HashSet<SmolStr>) {
    match &condition.kind {
        ConditionKind::All(parts) => {
            return parts.iter().for_each(|part| find_picked(part, bound, picked));
        }
        ConditionKind::Any(parts) => {
            parts.iter().for_each(|part| find_picked(part, &mut bound.clone(), picked))
        }
        ConditionKind::Pick(..) => picked.extend(bound_by(condition).difference(bound).cloned()),
        _ => {}
    }
    bound.extend(bound_by(condition));
}
