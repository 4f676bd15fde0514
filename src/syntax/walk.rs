//! One walk over the tree, for every pass that only gathers.

use super::tree::*;

/// What a literal is there for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Invocation,
    Tested,
    Asserted,
    Executed,
    Achieved,
    /// Told to, requested of or asked of another agent.
    Sent,
}

#[derive(Debug, Clone, Copy)]
pub enum Node<'a> {
    Literal(&'a Literal, Role),
    /// An argument of a fact, where a word is only a word.
    Argument(&'a Expr),
    /// Part of a calculation, where a word may name a reading or a function.
    Operand(&'a Expr),
    /// A variable that is assigned, or stands in an unreadable line.
    Assigned(&'a Name),
}

impl<'a> Node<'a> {
    pub fn variable(self) -> Option<Name> {
        match self {
            Node::Argument(expr) | Node::Operand(expr) => {
                expr.variable().map(|text| Name { text: text.clone(), span: expr.span })
            }
            Node::Assigned(name) => Some(name.clone()),
            Node::Literal(..) => None,
        }
    }
}

/// Called with each node, and whether it lies under a negation or an aggregate.
pub type Visitor<'a, 'f> = &'f mut dyn FnMut(Node<'a>, bool);

impl Plan {
    pub fn walk_head<'a>(&'a self, visit: Visitor<'a, '_>) {
        if let Some(invocation) = &self.invocation {
            invocation.walk(Role::Invocation, false, visit);
        }
        for clause in &self.clauses {
            match &clause.kind {
                ClauseKind::Context(test) | ClauseKind::While(test) => test.walk(false, visit),
                ClauseKind::Utility(expr) => expr.walk(true, false, visit),
                ClauseKind::Broken(names) => assigned(names, visit),
                _ => {}
            }
        }
    }
}

fn assigned<'a>(names: &'a [Name], visit: Visitor<'a, '_>) {
    names.iter().for_each(|name| visit(Node::Assigned(name), false));
}

impl Step {
    pub fn walk<'a>(&'a self, visit: Visitor<'a, '_>) {
        if let Some(limit) = &self.within {
            limit.walk(true, false, visit);
        }
        match &self.verb {
            Verb::Query(test) | Verb::Wait(test) => test.walk(false, visit),
            Verb::Set(name, value) => {
                visit(Node::Assigned(name), false);
                value.walk(true, false, visit);
            }
            Verb::Execute(action) => action.walk(Role::Executed, false, visit),
            Verb::Achieve(_) | Verb::Parallel(..) => {
                for goal in self.verb.subgoals() {
                    goal.walk(Role::Achieved, false, visit);
                }
            }
            Verb::Sleep(time) => time.walk(true, false, visit),
            Verb::Ask(agent, question) => {
                agent.walk(true, false, visit);
                question.walk(Role::Sent, false, visit);
            }
            Verb::Effect(effect) => effect.walk(visit),
            Verb::ForEach(test, effect) => {
                test.walk(false, visit);
                effect.walk(visit);
            }
            Verb::Done | Verb::Fail => {}
            Verb::Broken(names) => assigned(names, visit),
        }
    }
}

impl Effect {
    fn walk<'a>(&'a self, visit: Visitor<'a, '_>) {
        match &self.kind {
            EffectKind::Assert => self.fact.walk(Role::Asserted, false, visit),
            EffectKind::Tell(agent) | EffectKind::Request(agent) => {
                agent.walk(true, false, visit);
                self.fact.walk(Role::Sent, false, visit);
            }
        }
    }
}

impl Literal {
    pub fn walk<'a>(&'a self, role: Role, closed: bool, visit: Visitor<'a, '_>) {
        let closed = closed || self.negated;
        visit(Node::Literal(self, role), closed);
        self.args_and_outputs().for_each(|arg| arg.walk(false, closed, visit));
    }
}

impl Condition {
    pub fn walk<'a>(&'a self, closed: bool, visit: Visitor<'a, '_>) {
        match &self.kind {
            ConditionKind::Literal(literal) => literal.walk(Role::Tested, closed, visit),
            ConditionKind::Compare(left, _, right) => {
                left.walk(true, closed, visit);
                right.walk(true, closed, visit);
            }
            ConditionKind::All(parts) | ConditionKind::Any(parts) => {
                parts.iter().for_each(|part| part.walk(closed, visit));
            }
            ConditionKind::Not(inner) => inner.walk(true, visit),
            ConditionKind::Pick(_, score, among) => {
                among.walk(true, visit);
                score.walk(true, true, visit);
            }
        }
    }

    /// Whether `test` is true of this condition or one inside it, calculations aside.
    pub fn contains(&self, test: fn(&ConditionKind) -> bool) -> bool {
        test(&self.kind)
            || match &self.kind {
                ConditionKind::All(parts) | ConditionKind::Any(parts) => {
                    parts.iter().any(|part| part.contains(test))
                }
                ConditionKind::Not(inner) | ConditionKind::Pick(_, _, inner) => {
                    inner.contains(test)
                }
                ConditionKind::Literal(_) | ConditionKind::Compare(..) => false,
            }
    }
}

impl Expr {
    pub fn walk<'a>(&'a self, calculating: bool, closed: bool, visit: Visitor<'a, '_>) {
        visit(if calculating { Node::Operand(self) } else { Node::Argument(self) }, closed);
        match &self.kind {
            ExprKind::Term(_, args) => {
                args.iter().for_each(|arg| arg.walk(calculating, closed, visit));
            }
            ExprKind::Group(inner) | ExprKind::Negate(inner) => inner.walk(true, closed, visit),
            ExprKind::Chain(first, rest) => {
                first.walk(true, closed, visit);
                rest.iter().for_each(|(_, next)| next.walk(true, closed, visit));
            }
            ExprKind::Count(among) => among.walk(true, visit),
            ExprKind::Total(_, each, among) => {
                among.walk(true, visit);
                each.walk(true, true, visit);
            }
            _ => {}
        }
    }
}
