//! Calculations and patterns. `None` is a value or a match that cannot be had.

use std::fmt::Write;

use super::{Case, Guesser, Term};
use crate::builtin::{self, Builtin};
use crate::program::*;
use crate::store::{Content, Intern, Shape, Val};

impl Guesser<'_> {
    pub fn operand(&mut self, operand: Operand, case: &mut Case) -> Term {
        let (slot, constant) = operand.parts();
        let Some(term) = case.slots.get_mut(slot as usize) else { return Term::Known(constant) };
        if *term == Term::Unset {
            *term = case.bindings.fresh();
        }
        case.bindings.apply(term, &mut self.values_mut())
    }

    pub fn row(&mut self, exprs: &[Expr], case: &mut Case) -> Option<Vec<Term>> {
        exprs.iter().map(|expr| self.value(expr, case)).collect()
    }

    pub fn value(&mut self, expr: &Expr, case: &mut Case) -> Option<Term> {
        let computed = match expr {
            Expr::Operand(operand) => return Some(self.operand(*operand, case)),
            Expr::Computed(computed) => computed,
        };
        let value = match &computed.kind {
            Computation::Reading(shape, keys) => self.reading(shape, keys, case),
            _ if self.is_vague => Some(self.perhaps_a_fault(case)),
            Computation::Term(parts) => {
                let term = Term::Parts(self.row(parts, case)?.into());
                Some(case.bindings.apply(&term, &mut self.values_mut()))
            }
            Computation::Arithmetic(first, rest) => {
                let operands = std::iter::once(first).chain(rest.iter().map(|(_, next)| next));
                self.calculate(operands, case, |numbers| {
                    let step = |so_far: f64, ((operator, _), &next): (&(Operator, Expr), _)| {
                        Some(builtin::apply(so_far, *operator, next)).filter(|n| n.is_finite())
                    };
                    rest.iter().zip(&numbers[1..]).try_fold(numbers[0], step).unwrap_or(f64::NAN)
                })
            }
            Computation::Builtin(Builtin::Numeric(_, function), args) => {
                self.calculate(args.iter(), case, function)
            }
            Computation::Builtin(Builtin::Text, args) => self.text(args, case),
            Computation::Builtin(..) | Computation::Function(..) => {
                Some(self.perhaps_a_fault(case))
            }
            Computation::Total(total, each, among) => self.total(*total, each, among, case),
        };
        self.may_fault |= value.is_none() && !matches!(computed.kind, Computation::Reading(..));
        value
    }

    pub(super) fn perhaps_a_fault(&mut self, case: &mut Case) -> Term {
        self.may_fault = true;
        case.unknown()
    }

    fn calculate<'e>(
        &mut self,
        operands: impl Iterator<Item = &'e Expr>,
        case: &mut Case,
        function: impl FnOnce(&[f64]) -> f64,
    ) -> Option<Term> {
        let mut numbers = Vec::new();
        for operand in operands {
            match self.value(operand, case)?.known() {
                Some(val) => numbers.push(val.as_number()?),
                None => return Some(self.perhaps_a_fault(case)),
            }
        }
        Val::number(function(&numbers)).map(Term::Known)
    }

    fn text(&mut self, args: &[Expr], case: &mut Case) -> Option<Term> {
        let mut text = String::new();
        for arg in self.row(args, case)? {
            let Some(val) = arg.known().filter(|_| text.len() <= crate::limits::TEXT_BYTES) else {
                return Some(self.perhaps_a_fault(case));
            };
            let part = self.values().export(val);
            match part.as_str() {
                Some(characters) => text.push_str(characters),
                None => write!(text, "{part}").ok()?,
            }
        }
        self.values_mut().intern(Content::Text(&text)).ok().map(Term::Known)
    }

    fn reading(&mut self, shape: &Shape, keys: &[Expr], case: &mut Case) -> Option<Term> {
        let mut args = self.row(keys, case)?;
        let value = case.bindings.fresh();
        if args.iter().any(|key| key.known().is_none()) {
            return Some(case.unknown());
        }
        args.push(value);
        let (rows, is_all) = self.known_rows(shape.id, &args);
        match rows.last() {
            Some(&value) => Some(Term::Known(value)),
            None => (!is_all).then(|| case.unknown()),
        }
    }

    /// Unknown, unless every solution is known.
    fn total(
        &mut self,
        total: Total,
        each: &Expr,
        among: &Solutions,
        case: &mut Case,
    ) -> Option<Term> {
        let mut seen = foldhash::HashSet::default();
        let mut result = (total == Total::Sum).then_some(0.0);
        let Ok(found) = self.solve_apart(&among.tests, case) else {
            return Some(self.perhaps_a_fault(case));
        };
        for mut one in found {
            let next = self.value(each, &mut one).and_then(|next| next.known()?.as_number());
            let binds = among.binds.iter().map(|&slot| one.slots[slot as usize].known());
            let binds: Option<Vec<_>> = binds.collect();
            let (Some(next), Some(binds), true) = (next, binds, one.is_sure) else {
                return Some(self.perhaps_a_fault(case));
            };
            if !among.may_repeat || seen.insert(binds) {
                result = Some(result.map_or(next, |so_far: f64| total.combine(so_far, next)));
            }
        }
        Val::number(result?).map(Term::Known)
    }

    pub(super) fn unify(&self, left: &Term, right: &Term, case: &mut Case) -> Option<()> {
        case.is_sure &= case.bindings.unify(left, right, self.values())?;
        Some(())
    }

    pub(super) fn matches(
        &mut self,
        pattern: &Pattern,
        value: Term,
        case: &mut Case,
    ) -> Option<()> {
        match pattern {
            Pattern::Any => {}
            Pattern::Bind(slot) if self.depth == 0 && self.pinned.contains(slot) => {
                let own = self.operand(Operand::slot(*slot), case);
                self.unify(&own, &value, case)?;
            }
            Pattern::Bind(slot) => case.slots[*slot as usize] = value,
            Pattern::Is(wanted) => {
                let wanted = self.value(wanted, case)?;
                self.unify(&wanted, &value, case)?;
            }
            Pattern::Term(patterns) => {
                let parts = case.bindings.follow(&value).parts(self.values());
                let parts = parts.filter(|parts| parts.len() == patterns.len()).or_else(|| {
                    let parts: std::sync::Arc<[_]> =
                        patterns.iter().map(|_| case.unknown()).collect();
                    self.unify(&value, &Term::Parts(parts.clone()), case).map(|()| parts)
                })?;
                for (pattern, part) in patterns.iter().zip(&*parts) {
                    self.matches(pattern, part.clone(), case)?;
                }
            }
        }
        Some(())
    }

    /// Keeps the case unless the comparison must be false.
    pub(super) fn compare(
        &mut self,
        [left, right]: [&Expr; 2],
        comparison: Comparison,
        case: &mut Case,
    ) -> Option<()> {
        let (left, right) = (self.value(left, case)?, self.value(right, case)?);
        match (comparison, left.known().zip(right.known())) {
            (Comparison::Equal, _) => self.unify(&left, &right, case)?,
            (Comparison::Unequal, _) => {
                match case.bindings.clone().unify(&left, &right, self.values()) {
                    Some(true) => return None,
                    Some(false) => case.is_sure = false,
                    None => {}
                }
            }
            (_, None) => drop(self.perhaps_a_fault(case)),
            (_, Some((left, right))) => {
                let numbers = left.as_number().zip(right.as_number());
                self.may_fault |= numbers.is_none();
                numbers.filter(|&(left, right)| comparison.orders(left, right))?;
            }
        }
        Some(())
    }
}
