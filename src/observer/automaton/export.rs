//! States and moves in the host's terms.

use super::{Automaton, Frame, Move};
use crate::Fact;
use crate::observer::Belief;
use crate::observer::guess::Term;
use crate::program::*;

impl Automaton {
    fn fact(&self, signature: &Signature, args: &[Term]) -> Fact {
        let args = args[..signature.arity].iter().map(|arg| arg.export(self.values()));
        Fact::with_term_name(signature.name.clone(), signature.in_name, args.collect())
    }

    pub fn action(&self, one: &Move) -> Fact {
        self.call(one.callee(), &one.args)
    }

    pub fn call(&self, callee: u32, args: &[Term]) -> Fact {
        self.fact(&self.program().callees[callee as usize].signature, args)
    }

    pub fn goal(&self, frame: &Frame) -> Fact {
        self.fact(&self.program().relation(relation_of(frame.goal)).signature, &frame.slots)
    }

    /// The facts and negated facts that the plan's context and `WHILE`s require, outside any `OR`.
    pub fn beliefs(&self, frame: &Frame) -> Vec<Belief> {
        let mut beliefs = Vec::new();
        self.required(&self.program().plan(frame.plan).head, &frame.slots, &mut beliefs);
        if beliefs.len() > 1 {
            let mut met = foldhash::HashSet::default();
            beliefs.retain(|belief| met.insert(belief.to_string()));
        }
        beliefs
    }

    fn required(&self, tests: &[Test], slots: &[Term], beliefs: &mut Vec<Belief>) {
        let mut optional_until = 0;
        for (at, test) in tests.iter().enumerate() {
            match test {
                Test::Either(length) | Test::Skip(length) => {
                    optional_until = optional_until.max(at + 1 + length)
                }
                _ if at < optional_until => {}
                Test::Pick(_, _, among) => self.required(&among.tests, slots, beliefs),
                Test::Not(inner) => match &inner[..] {
                    [Test::Not(twice)] => self.required(twice, slots, beliefs),
                    [only] => beliefs.extend(self.tested(only, slots, false)),
                    _ => {}
                },
                _ => beliefs.extend(self.tested(test, slots, true)),
            }
        }
    }

    fn tested(&self, test: &Test, slots: &[Term], holds: bool) -> Option<Belief> {
        let program = self.program();
        let fact = match test {
            Test::Stored(lookup) | Test::Find(lookup) | Test::Derive { lookup, .. } => {
                let mut args = lookup.given(lookup.key.iter().map(|key| written(key, slots)));
                lookup.rest.iter().for_each(|(at, pattern)| args[*at] = matched(pattern, slots));
                self.fact(&program.relation(lookup.shape.id).signature, &args)
            }
            Test::Predicate(callee, args, _) => {
                let args: Vec<_> = args.iter().map(|arg| written(arg, slots)).collect();
                self.fact(&program.callees[*callee as usize].signature, &args)
            }
            _ => return None,
        };
        Some(Belief { fact, holds })
    }
}

/// An argument as far as it can be told with no calculation.
fn written(expr: &Expr, slots: &[Term]) -> Term {
    match expr {
        Expr::Operand(operand) => {
            let (slot, constant) = operand.parts();
            slots.get(slot as usize).cloned().unwrap_or(Term::Known(constant))
        }
        Expr::Computed(computed) => match &computed.kind {
            Computation::Term(parts) => {
                Term::Parts(parts.iter().map(|it| written(it, slots)).collect())
            }
            _ => Term::Unset,
        },
    }
}

fn matched(pattern: &Pattern, slots: &[Term]) -> Term {
    match pattern {
        Pattern::Bind(slot) => slots[*slot as usize].clone(),
        Pattern::Any => Term::Unset,
        Pattern::Is(value) => written(value, slots),
        Pattern::Term(parts) => Term::Parts(parts.iter().map(|it| matched(it, slots)).collect()),
    }
}
