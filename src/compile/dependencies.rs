//! What conditions depend on: which changes make them worth solving again, and which of their
//! variables are readings.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::builtin::Builtin;
use crate::check::{FactKind, Meaning, Strata, Vocabulary, bound_by, signature};
use crate::program::{Signature, Watch, watch};
use crate::syntax::tree::*;
use crate::syntax::walk::{Node, Visitor};

pub struct Dependencies<'a> {
    vocabulary: &'a Vocabulary<'a>,
    bits: HashMap<Signature, Watch>,
    of_rules: HashMap<Signature, Watch>,
    /// For each rule, one bit for each argument that every clause fills with a reading.
    rule_readings: HashMap<Signature, u32>,
}

/// The variables bound so far, and those among them that are readings.
#[derive(Clone, Default)]
pub struct Readings {
    pub bound: HashSet<SmolStr>,
    pub readings: HashSet<SmolStr>,
}

impl<'a> Dependencies<'a> {
    pub fn new(vocabulary: &'a Vocabulary<'a>, strata: &Strata) -> Self {
        let mut found = Dependencies {
            vocabulary,
            bits: HashMap::default(),
            of_rules: HashMap::default(),
            rule_readings: HashMap::default(),
        };
        for group in &strata.groups {
            let clauses =
                || group.iter().flat_map(|rule| vocabulary.clauses(rule).unwrap_or_default());
            let watched = clauses().fold(0, |all, (head, body)| {
                let in_head = found
                    .watch(|visit| head.args.iter().for_each(|arg| arg.walk(false, false, visit)));
                all | in_head | found.of_condition(body)
            });
            found.of_rules.extend(group.iter().map(|rule| (rule.clone(), watched)));
            found.rule_readings.extend(group.iter().map(|rule| (rule.clone(), u32::MAX)));
            while clauses().filter(|(head, body)| found.learn_readings(head, body)).count() > 0 {}
        }
        found
    }

    /// Zero if nothing waits on this fact.
    pub fn bit_of(&self, signature: &Signature) -> Watch {
        self.bits.get(signature).copied().unwrap_or(0)
    }

    pub fn of_condition(&mut self, condition: &Condition) -> Watch {
        let rolls =
            condition.contains(|kind| matches!(kind, ConditionKind::Pick(Pick::Random, ..)));
        self.watch(|visit| condition.walk(false, visit)) | if rolls { watch::TICK } else { 0 }
    }

    pub fn watch<'t>(&mut self, walk: impl FnOnce(Visitor<'t, '_>)) -> Watch {
        let mut all = 0;
        walk(&mut |node, _| {
            all |= match node {
                Node::Literal(literal, crate::syntax::walk::Role::Tested) => {
                    self.of_fact(signature(literal))
                }
                Node::Operand(expr) => match self.vocabulary.meaning(expr) {
                    Meaning::Reading(fact) => self.of_fact(fact),
                    Meaning::Function(_) | Meaning::Builtin(Builtin::Random | Builtin::Now, _) => {
                        watch::TICK
                    }
                    _ => 0,
                },
                _ => 0,
            };
        });
        all
    }

    fn of_fact(&mut self, fact: Signature) -> Watch {
        match self.vocabulary.facts.get(&fact) {
            Some(FactKind::Predicate) => watch::TICK,
            Some(FactKind::Rule(_)) => self.of_rules.get(&fact).copied().unwrap_or(0),
            _ => {
                let next = watch::nth_relation(self.bits.len() as u32);
                *self.bits.entry(fact).or_insert(next)
            }
        }
    }

    /// Says whether this clause shows more of its rule's arguments not to be readings.
    fn learn_readings(&mut self, head: &Literal, body: &Condition) -> bool {
        let mut found = Readings::default();
        self.find_readings(body, &mut found);
        let columns = head.args.iter().enumerate().filter(|(_, arg)| self.varies(arg, &found));
        let columns = columns.fold(0, |all, (column, _)| all | 1 << column);
        let known = self.rule_readings.entry(signature(head)).or_default();
        std::mem::replace(known, *known & columns) & !columns != 0
    }

    /// A reading is the value of a single-valued fact, or is worked out from something that
    /// changes without any new match appearing. It does not tell one instance from another.
    pub fn find_readings(&self, condition: &Condition, found: &mut Readings) {
        match &condition.kind {
            ConditionKind::Literal(literal) if !literal.negated => {
                let fact = signature(literal);
                let values = self.vocabulary.keys(&fact).map(|keys| u32::MAX << keys);
                let columns = values.or(self.rule_readings.get(&fact).copied()).unwrap_or(0);
                for (column, arg) in literal.args.iter().enumerate() {
                    found.bind(arg, columns >> column & 1 != 0);
                }
            }
            ConditionKind::Compare(left, _, right) => {
                let varies = self.varies(left, found) || self.varies(right, found);
                found.bind(left, varies);
                found.bind(right, varies);
            }
            ConditionKind::All(parts) => {
                parts.iter().for_each(|part| self.find_readings(part, found))
            }
            ConditionKind::Any(parts) => {
                // What any branch can match in several ways tells instances apart.
                let in_branch = |part| {
                    let mut branch = found.clone();
                    self.find_readings(part, &mut branch);
                    branch.readings
                };
                found.readings = parts
                    .iter()
                    .map(in_branch)
                    .reduce(|all, next| &all & &next)
                    .unwrap_or_default();
                found.bound.extend(bound_by(condition));
            }
            ConditionKind::Pick(_, _, among) => self.find_readings(among, found),
            ConditionKind::Literal(_) | ConditionKind::Not(_) => {}
        }
    }

    fn varies(&self, expr: &Expr, found: &Readings) -> bool {
        let mut varies = false;
        expr.walk(true, false, &mut |node, closed| {
            varies |= closed
                || node.variable().is_some_and(|name| found.readings.contains(&name.text))
                || matches!(node, Node::Operand(part) if !matches!(
                    self.vocabulary.meaning(part),
                    Meaning::Itself | Meaning::Builtin(Builtin::Numeric(..) | Builtin::Text, _)
                ));
        });
        varies
    }
}

impl Readings {
    fn bind(&mut self, pattern: &Expr, is_reading: bool) {
        pattern.walk(false, false, &mut |node, closed| {
            if let Some(name) = node.variable().filter(|_| !closed)
                && self.bound.insert(name.text.clone())
                && is_reading
            {
                self.readings.insert(name.text);
            }
        });
    }
}
