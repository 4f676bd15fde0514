//! What compiled conditions, calculations and steps read and write.

use crate::builtin::Builtin;
use crate::program::*;
use crate::store::RelationId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Reads(Slot),
    Binds(Slot),
    Relation(RelationId),
    Rule(RuleId),
    /// Something that facts alone do not settle: the host, the clock, the dice, or a tie in a pick.
    Chance,
}

impl Effect {
    /// The relation of the agent's own facts that it changes.
    pub fn written(&self) -> Option<RelationId> {
        match self {
            Effect::Add(id, _) => Some(*id),
            Effect::Remove(fact) => Some(fact.shape.id),
            Effect::Send(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Uses(pub Vec<Use>);

impl Uses {
    pub fn of_tests(tests: &[Test]) -> Self {
        let mut uses = Uses::default();
        uses.tests(tests);
        uses
    }

    pub fn of_exprs(exprs: &[Expr]) -> Self {
        let mut uses = Uses::default();
        uses.exprs(exprs);
        uses
    }

    /// Leaves out what cannot change which action comes next.
    pub fn of_step(op: &Op) -> Self {
        let mut uses = Uses::default();
        match op {
            Op::Holds(fact) => {
                uses.0.push(Use::Relation(fact.shape.id));
                uses.operand(fact.first);
                fact.rest.iter().for_each(|&operand| uses.operand(operand));
            }
            Op::Execute(action) => action.args.iter().for_each(|&operand| uses.operand(operand)),
            Op::Achieve(goal) => uses.exprs(&goal.args),
            Op::Parallel(_, goals) => goals.iter().for_each(|goal| uses.exprs(&goal.args)),
            Op::Query(tests) | Op::Wait(tests, _) => uses.tests(tests),
            Op::Set(assignments) => assignments.iter().for_each(|(_, value)| uses.expr(value)),
            Op::Effect(effect) if let Effect::Add(_, args) = &**effect => uses.exprs(args),
            Op::Effect(effect) if let Effect::Remove(fact) = &**effect => uses.exprs(&fact.key),
            _ => {}
        }
        uses
    }

    /// The slots whose earlier values matter.
    pub fn inputs(&self) -> impl Iterator<Item = Slot> {
        let bound: foldhash::HashSet<_> = self.bound().collect();
        self.0.iter().filter_map(move |found| match found {
            Use::Reads(slot) if !bound.contains(slot) => Some(*slot),
            _ => None,
        })
    }

    pub fn bound(&self) -> impl Iterator<Item = Slot> {
        self.0
            .iter()
            .filter_map(|found| if let Use::Binds(slot) = found { Some(*slot) } else { None })
    }

    fn tests(&mut self, tests: &[Test]) {
        for test in tests {
            match test {
                Test::Stored(lookup) | Test::Find(lookup) => {
                    self.0.push(Use::Relation(lookup.shape.id));
                    self.lookup(lookup);
                }
                Test::Derive { rule, lookup, .. } => {
                    self.0.push(Use::Rule(*rule));
                    self.lookup(lookup);
                }
                Test::Compare(left, _, right, _) => [left, right].iter().for_each(|e| self.expr(e)),
                Test::Match(value, pattern) => {
                    self.expr(value);
                    self.pattern(pattern);
                }
                Test::Not(inner) => self.tests(inner),
                Test::Predicate(_, args, _) => {
                    self.0.push(Use::Chance);
                    self.exprs(args);
                }
                Test::Pick(_, score, among) => {
                    self.0.push(Use::Chance);
                    self.tests(&among.tests);
                    self.expr(&score.0);
                }
                Test::Either(_) | Test::Skip(_) => {}
            }
        }
    }

    fn lookup(&mut self, lookup: &Lookup) {
        self.exprs(&lookup.key);
        lookup.rest.iter().for_each(|(_, pattern)| self.pattern(pattern));
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Bind(slot) => self.0.push(Use::Binds(*slot)),
            Pattern::Any => {}
            Pattern::Is(value) => self.expr(value),
            Pattern::Term(parts) => parts.iter().for_each(|part| self.pattern(part)),
        }
    }

    fn operand(&mut self, operand: Operand) {
        self.0.extend(operand.as_constant().is_none().then(|| Use::Reads(operand.parts().0)));
    }

    fn exprs(&mut self, exprs: &[Expr]) {
        exprs.iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        let computed = match expr {
            Expr::Operand(operand) => return self.operand(*operand),
            Expr::Computed(computed) => computed,
        };
        match &computed.kind {
            Computation::Arithmetic(first, rest) => {
                self.expr(first);
                rest.iter().for_each(|(_, next)| self.expr(next));
            }
            Computation::Term(args)
            | Computation::Builtin(Builtin::Numeric(..) | Builtin::Text, args) => self.exprs(args),
            Computation::Builtin(_, args) | Computation::Function(_, args) => {
                self.0.push(Use::Chance);
                self.exprs(args);
            }
            Computation::Reading(shape, keys) => {
                self.0.push(Use::Relation(shape.id));
                self.exprs(keys);
            }
            Computation::Total(_, each, among) => {
                self.tests(&among.tests);
                self.expr(each);
            }
        }
    }
}
