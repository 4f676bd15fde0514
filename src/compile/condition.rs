//! Conditions to tests.

use foldhash::HashMap;

use super::Compiler;
use super::expression::{NOTHING, Place};
use crate::check::{Meaning, bound_by};
use crate::diagnostic::Problem;
use crate::program::*;
use crate::store::MOST_INDEXES;
use crate::syntax::tree::{self, Condition, ConditionKind, ExprKind, Literal};
use crate::syntax::walk::Node;

impl Compiler<'_> {
    pub fn tests(&mut self, condition: &Condition) -> Vec<Test> {
        match &condition.kind {
            ConditionKind::Literal(literal) if literal.negated => {
                vec![Test::Not(self.check(literal))]
            }
            ConditionKind::Literal(literal) => vec![self.literal(literal)],
            ConditionKind::Not(inner) => vec![Test::Not(self.closed(inner).into())],
            ConditionKind::Compare(left, comparison, right) => {
                vec![self.comparison(left, *comparison, right, condition)]
            }
            ConditionKind::All(parts) => parts.iter().flat_map(|part| self.tests(part)).collect(),
            ConditionKind::Any(parts) => self.alternatives(parts, condition),
            ConditionKind::Pick(pick, score, among) => {
                let solutions = self.solutions(among);
                let score = match pick {
                    Pick::Random => self.value(score, Place::Calculation),
                    _ => self.number(score),
                };
                vec![Test::Pick(*pick, Box::new((score, condition.span)), Box::new(solutions))]
            }
        }
    }

    /// Compiles something whose own variables are not seen outside it.
    pub fn enclosed<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (bound, filled) = (self.scope.bound.len(), self.scope.filled.len());
        let counting = std::mem::take(&mut self.scope.counting);
        let compiled = compile(self);
        self.scope.bound.truncate(bound);
        self.scope.filled.truncate(filled);
        self.scope.counting = counting;
        compiled
    }

    /// A `WHILE`, or what is negated. It binds nothing for later, so a new variable that it does
    /// not use again is a mistake.
    pub fn closed(&mut self, condition: &Condition) -> Vec<Test> {
        match &condition.kind {
            ConditionKind::Literal(literal) if !literal.negated => self.check(literal).into(),
            ConditionKind::Literal(_) => self.tests(condition),
            _ => {
                let mut uses: HashMap<_, Vec<_>> = HashMap::default();
                condition.walk(false, &mut |node, closed| {
                    if let Some(name) = node.variable() {
                        uses.entry(name.text.clone()).or_default().push((name, closed));
                    }
                });
                for single in uses.values() {
                    if let [(name, false)] = &single[..] {
                        self.require_value(name);
                    }
                }
                self.enclosed(|compiler| compiler.tests(condition))
            }
        }
    }

    /// Tests one literal without binding anything.
    fn check(&mut self, literal: &Literal) -> Box<[Test]> {
        self.require_values(literal);
        [self.enclosed(|compiler| compiler.literal(literal))].into()
    }

    pub fn require_values(&mut self, literal: &Literal) {
        for arg in &literal.args {
            arg.walk(false, false, &mut |node, closed| {
                if let (Node::Argument(_), Some(name), false) = (node, node.variable(), closed) {
                    self.require_value(&name);
                }
            });
        }
    }

    fn require_value(&mut self, variable: &tree::Name) {
        if self.scope.value_of(&variable.text).is_none() {
            let problem = self.unbound(variable);
            let help = problem.help.clone().unwrap_or_default();
            self.problems
                .push(problem.help(format!("to match anything, write `$_`; or else {help}")));
        }
    }

    pub fn solutions(&mut self, among: &Condition) -> Solutions {
        let may_repeat = among.contains(|kind| matches!(kind, ConditionKind::Any(_)));
        let first = self.scope.filled.len();
        let counting = std::mem::replace(&mut self.scope.counting, may_repeat);
        let tests = self.tests(among).into();
        self.scope.counting = counting;
        let mut binds = self.scope.filled[first..].to_vec();
        binds.sort_unstable();
        binds.dedup();
        Solutions { tests, binds: binds.into(), may_repeat }
    }

    fn alternatives(&mut self, parts: &[Condition], whole: &Condition) -> Vec<Test> {
        let (bound, first) = (self.scope.bound.len(), self.scope.filled.len());
        let mut branches = Vec::new();
        for part in parts {
            let start = self.scope.filled.len();
            branches.push((self.tests(part), start..self.scope.filled.len()));
            self.scope.bound.truncate(bound);
        }
        let mut all = self.scope.filled[first..].to_vec();
        all.sort_unstable();
        all.dedup();
        if self.scope.counting && all.len() > crate::limits::VARIABLES {
            let message = format!(
                "a condition may have at most {} variables and `$_`",
                crate::limits::VARIABLES
            );
            self.problems.push(Problem::error(whole.span, message));
        } else if self.scope.counting {
            for (tests, own) in &mut branches {
                let others =
                    all.iter().filter(|slot| !self.scope.filled[own.clone()].contains(slot));
                tests.extend(others.map(|&slot| Test::Match(NOTHING, Pattern::Bind(slot))));
            }
        }
        let mut in_all: Vec<_> = bound_by(whole).into_iter().collect();
        in_all.sort();
        for variable in in_all {
            if self.scope.value_of(&variable).is_none() {
                self.scope.bind(&variable);
            }
        }
        either(branches.into_iter().map(|(tests, _)| tests).collect())
    }

    fn comparison(
        &mut self,
        left: &tree::Expr,
        comparison: Comparison,
        right: &tree::Expr,
        whole: &Condition,
    ) -> Test {
        let sides = match (comparison, self.is_known(left), self.is_known(right)) {
            (Comparison::Equal, false, _) => return self.assignment(left, right),
            (Comparison::Equal, true, false) => return self.assignment(right, left),
            (Comparison::Equal | Comparison::Unequal, ..) => {
                self.refuse_bare_word(left, right);
                [left, right].map(|side| self.value(side, Place::Calculation))
            }
            _ => [left, right].map(|side| self.number(side)),
        };
        let [left, right] = sides;
        Test::Compare(left, comparison, right, whole.span)
    }

    /// `Mood = angry` needs one side to stand for something, or its answer never changes.
    fn refuse_bare_word(&mut self, left: &tree::Expr, right: &tree::Expr) {
        let vocabulary = self.vocabulary;
        let is_fixed = |side: &tree::Expr| match &side.kind {
            ExprKind::Word(word) => {
                !vocabulary.constants.contains_key(word.as_str())
                    && matches!(vocabulary.meaning(side), Meaning::Itself)
            }
            kind => matches!(kind, ExprKind::Number(_) | ExprKind::Text(_)),
        };
        if let (ExprKind::Word(word), true) = (&left.kind, is_fixed(left) && is_fixed(right)) {
            let help = if word.eq_ignore_ascii_case("priority") {
                "write `PRIORITY 3`, with no `=`".into()
            } else {
                format!("to read a fact's value, declare it as `FACT {word} -> $Value`")
            };
            let problem = Problem::error(
                left.span,
                format!("`{word}` is only a word here, so this always has the same answer"),
            );
            self.problems.push(problem.suggest(
                word,
                vocabulary.fact_names.keys().chain(vocabulary.constants.keys()).copied(),
                help,
            ));
        }
    }

    fn assignment(&mut self, pattern: &tree::Expr, value: &tree::Expr) -> Test {
        Test::Match(
            self.value(value, Place::Calculation),
            self.pattern(pattern, Place::Calculation),
        )
    }

    fn literal(&mut self, literal: &Literal) -> Test {
        let id = self.relation_of(literal).id as usize;
        match self.program.relations[id].source {
            Source::Beliefs => match self.lookup(literal) {
                lookup if lookup.key.len() == lookup.shape.width as usize => Test::Stored(lookup),
                lookup => Test::Find(lookup),
            },
            Source::Host(_) => {
                let callee =
                    self.callee(crate::check::signature(literal), "predicate", literal.name.span);
                self.program.relations[id].source = Source::Host(Some(callee));
                Test::Predicate(callee, self.values(&literal.args, Place::Argument), literal.span)
            }
            Source::Rules(_) => {
                let lookup = self.lookup(literal);
                let called =
                    self.strata.group_of.get(&self.program.relations[id].signature).copied();
                let rule = self.rule(lookup.shape.id, lookup.columns, Some(literal.span));
                Test::Derive {
                    rule,
                    lookup,
                    recursive: called.is_some() && called == self.scope.stratum,
                }
            }
        }
    }

    pub fn lookup(&mut self, literal: &Literal) -> Lookup {
        let shape = self.relation_of(literal);
        if literal.args.is_empty() {
            return Lookup { shape, columns: 1, key: [NOTHING].into(), rest: [].into() };
        }
        let (known, open): (Vec<_>, Vec<_>) =
            literal.args.iter().enumerate().partition(|(_, arg)| self.is_known(arg));
        let columns = known.iter().fold(0, |all, (column, _)| all | 1 << column);
        self.searched_by(shape.id, columns);
        let key = known.iter().map(|(_, arg)| self.value(arg, Place::Argument)).collect();
        let rest = open.iter().map(|&(column, arg)| (column, self.pattern(arg, Place::Argument)));
        let rest = rest.filter(|(_, pattern)| !matches!(pattern, Pattern::Any)).collect();
        Lookup { shape, columns, key, rest }
    }

    pub fn searched_by(&mut self, relation: u32, columns: u32) {
        let searched = &mut self.program.relations[relation as usize].searched;
        if !searched.contains(&columns) && searched.len() < MOST_INDEXES {
            searched.push(columns);
        }
    }
}

/// Lays out alternatives so that each is followed by whatever follows them all.
pub fn either(branches: Vec<Vec<Test>>) -> Vec<Test> {
    let last = branches.len().saturating_sub(1);
    let length = branches.iter().map(Vec::len).sum::<usize>() + 2 * last;
    let mut tests = Vec::with_capacity(length);
    for (number, branch) in branches.into_iter().enumerate() {
        tests.extend((number < last).then(|| Test::Either(branch.len() + 1)));
        tests.extend(branch);
        tests.extend((number < last).then(|| Test::Skip(length - tests.len() - 1)));
    }
    tests
}
