//! Works out values. No result is ever NaN or infinite.

use std::fmt::Write;

use rand::RngExt;

use super::{Reason, Solved, Solver, Stuck};
use crate::builtin::{self, Builtin};
use crate::program::*;
use crate::source::Span;
use crate::store::{Args, Content, Intern, Key, Row, Shape, Val, Values};
use crate::{Call, Exceeded, Host, Value, limits};

/// Reads a row of evaluated arguments as if it were a frame.
static IN_ORDER: [Operand; limits::ARGUMENTS] = {
    let mut operands = [Operand::slot(0); limits::ARGUMENTS];
    let mut slot = 0;
    while slot < limits::ARGUMENTS {
        operands[slot] = Operand::slot(slot as Slot);
        slot += 1;
    }
    operands
};

/// The commonest calculation, such as `$N - 1`, if it has an answer. It is worth no call.
#[inline(always)]
fn single_operation(computed: &Computed, slots: &[Val]) -> Option<Val> {
    let Computation::Arithmetic(Expr::Operand(left), rest) = &computed.kind else { return None };
    let [(operator, Expr::Operand(right))] = &**rest else { return None };
    Val::number(builtin::apply(left.get(slots).as_float(), *operator, right.get(slots).as_float()))
}

impl Total {
    #[inline(always)]
    pub fn combine(self, so_far: f64, next: f64) -> f64 {
        match self {
            Total::Sum => so_far + next,
            Total::Min => so_far.min(next),
            Total::Max => so_far.max(next),
        }
    }
}

impl Solver<'_> {
    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, slots: &mut [Val]) -> Result<Val, Stuck> {
        match expr {
            Expr::Operand(operand) => Ok(operand.get(slots)),
            Expr::Computed(computed) => {
                single_operation(computed, slots).map_or_else(|| self.compute(computed, slots), Ok)
            }
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, row: &mut Args, exprs: &[Expr], slots: &mut [Val]) -> Result<(), Stuck> {
        for expr in exprs {
            row.push(self.value(expr, slots)?);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn row(&mut self, exprs: &[Expr], slots: &mut [Val]) -> Result<Row, Stuck> {
        exprs.iter().map(|expr| self.value(expr, slots)).collect()
    }

    #[inline(always)]
    pub fn number(&mut self, expr: &Expr, span: Span, slots: &mut [Val]) -> Result<f64, Stuck> {
        let value = self.value(expr, slots)?;
        self.as_number(value, span)
    }

    #[inline(always)]
    pub(super) fn as_number(&mut self, value: Val, span: Span) -> Result<f64, Stuck> {
        value.as_number().ok_or_else(|| self.not_a_number(value, span))
    }

    #[cold]
    fn not_a_number(&mut self, value: Val, span: Span) -> Stuck {
        let shown: String = self.values().export(value).to_string().chars().take(60).collect();
        self.invalid(span, format!("`{shown}` is not a number"))
    }

    #[inline(never)]
    fn compute(&mut self, computed: &Computed, slots: &mut [Val]) -> Result<Val, Stuck> {
        let (span, mut args) = (computed.span, Args::new());
        self.enter()?;
        let result = match &computed.kind {
            Computation::Arithmetic(first, rest) => self.arithmetic(first, rest, span, slots),
            Computation::Reading(shape, keys) => {
                self.fill(&mut args, keys, slots).and_then(|()| self.reading(shape, &args, span))
            }
            Computation::Builtin(builtin, exprs) => self
                .fill(&mut args, exprs, slots)
                .and_then(|()| self.builtin(*builtin, &args, span)),
            Computation::Function(callee, exprs) => {
                self.row(exprs, slots).and_then(|args| self.function(*callee, &args, span))
            }
            Computation::Term(parts) => {
                self.row(parts, slots).and_then(|parts| self.intern(Content::Term(&parts), span))
            }
            Computation::Total(total, each, among) => self.total(*total, each, among, span, slots),
        };
        self.leave(result)
    }

    #[inline(always)]
    fn arithmetic(
        &mut self,
        first: &Expr,
        rest: &[(Operator, Expr)],
        span: Span,
        slots: &mut [Val],
    ) -> Result<Val, Stuck> {
        let mut result = self.number(first, span, slots)?;
        for (operator, next) in rest {
            let right = self.number(next, span, slots)?;
            result = builtin::apply(result, *operator, right);
            if !result.is_finite() {
                return Err(self.invalid(span, builtin::why_not_finite(*operator, right)));
            }
        }
        self.finite(result, span)
    }

    #[inline(always)]
    fn finite(&mut self, number: f64, span: Span) -> Result<Val, Stuck> {
        Val::number(number)
            .ok_or_else(|| self.invalid(span, builtin::why_not_finite(Operator::Add, 0.0)))
    }

    #[inline(never)]
    fn intern(&mut self, content: Content<'_>, span: Span) -> Result<Val, Stuck> {
        self.spend(match content {
            Content::Term(parts) => 8 * parts.len(),
            Content::Word(text) | Content::Text(text) => 8 + text.len() / 4,
        })?;
        let interned = self.values_mut().intern(content);
        interned.map_err(|limit| self.reasoning.stuck(Some(span), Reason::Limit(limit)))
    }

    fn reading(&mut self, shape: &Shape, keys: &[Val], span: Span) -> Result<Val, Stuck> {
        let found = self.beliefs.rows(&self.library.level, shape, Key::prefix(keys)).next();
        found
            .map(|row| row[keys.len()])
            .ok_or_else(|| self.reasoning.stuck(Some(span), Reason::Missing))
    }

    #[inline(never)]
    fn total(
        &mut self,
        total: Total,
        each: &Expr,
        among: &Solutions,
        span: Span,
        slots: &mut [Val],
    ) -> Result<Val, Stuck> {
        let mut result = (total == Total::Sum).then_some(0.0);
        self.each_solution(among, slots, &mut |solver, slots| {
            let next = solver.number(each, span, slots)?;
            result = Some(result.map_or(next, |so_far| total.combine(so_far, next)));
            Ok(())
        })?;
        let result = result.ok_or_else(|| self.reasoning.stuck(Some(span), Reason::Missing))?;
        self.finite(result, span)
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, args: &[Val], span: Span) -> Result<Val, Stuck> {
        let mut numbers = arrayvec::ArrayVec::<f64, { limits::ARGUMENTS }>::new();
        if let Builtin::Numeric(..) | Builtin::Random = builtin {
            for &arg in args {
                numbers.push(self.as_number(arg, span)?);
            }
        }
        let (name, result) = match builtin {
            Builtin::Numeric(name, function) => (name, function(&numbers)),
            Builtin::Random => ("random", self.random(&numbers)),
            Builtin::Now => ("now", self.now()),
            Builtin::Text => return self.text(args, span),
            Builtin::Me => {
                let name = self.reasoning.workspace().name;
                return name.ok_or_else(|| {
                    self.invalid(span, "this agent has no name; put it in a world")
                });
            }
            Builtin::Sender if self.sender == Val::NOTHING => {
                return Err(self.reasoning.stuck(Some(span), Reason::Missing));
            }
            Builtin::Sender => return Ok(self.sender),
        };
        Val::number(result).ok_or_else(|| {
            let call = Value::term(name, numbers.iter().map(|&number| number.into()));
            self.invalid(span, format!("`{call}` has no answer that is a finite number"))
        })
    }

    /// NaN if there is no whole number between the bounds.
    fn random(&mut self, bounds: &[f64]) -> f64 {
        let &[lowest, highest] = bounds else { return self.reasoning.dice.random() };
        let range = lowest.ceil() as i64..=highest.floor() as i64;
        if range.is_empty() { f64::NAN } else { self.reasoning.dice.random_range(range) as f64 }
    }

    fn text(&mut self, parts: &[Val], span: Span) -> Result<Val, Stuck> {
        let mut text = BoundedText(smol_str::SmolStrBuilder::new(), 0);
        let written = parts.iter().map(|&part| self.values().export(part)).try_for_each(|part| {
            match part.as_str() {
                Some(characters) => text.write_str(characters),
                None => write!(text, "{part}"),
            }
        });
        written.map_err(|_| self.reasoning.stuck(Some(span), Reason::Limit(Exceeded::Text)))?;
        self.intern(Content::Text(&text.0.finish()), span)
    }

    fn ask_host<T>(
        &mut self,
        callee: CalleeId,
        args: &[Val],
        span: Option<Span>,
        ask: impl FnOnce(&mut dyn Host, Call<'_>) -> Option<T>,
    ) -> Result<T, Stuck> {
        self.spend(1)?;
        let call = Call {
            callee: &self.program.callees[callee as usize],
            operands: &IN_ORDER[..args.len()],
            slots: args,
            values: Values { symbols: &self.program.symbols, heap: &self.reasoning.heap },
            library: self.program.identity,
        };
        let answer =
            ask(self.host, call).ok_or_else(|| format!("the host has no answer for `{call}`"));
        answer.map_err(|why| self.reasoning.stuck(span, Reason::Other(why)))
    }

    pub fn predicate(&mut self, callee: CalleeId, args: &[Val], span: Option<Span>) -> Solved {
        self.ask_host(callee, args, span, |host, call| host.predicate(call))
    }

    #[inline(never)]
    fn function(&mut self, callee: CalleeId, args: &[Val], span: Span) -> Result<Val, Stuck> {
        let answer = self.ask_host(callee, args, Some(span), |host, call| host.function(call))?;
        let imported = self.values_mut().import(&answer);
        imported.map_err(|error| {
            self.invalid(span, format!("the host's answer cannot be used: {error}"))
        })
    }
}

/// Stops at the limit, however large the term being written out.
struct BoundedText(smol_str::SmolStrBuilder, usize);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.1 += text.len();
        if self.1 > limits::TEXT_BYTES { Err(std::fmt::Error) } else { self.0.write_str(text) }
    }
}
