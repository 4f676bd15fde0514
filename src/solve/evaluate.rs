//! Works out values. No result is ever NaN or infinite.

use std::fmt::Write;
use std::ops::ControlFlow;

use rand::RngExt;
use smallvec::SmallVec;

use super::{Reason, Solved, Solver, Stuck};
use crate::builtin::{self, Builtin};
use crate::program::*;
use crate::source::Span;
use crate::store::{Content, Intern, Key, Row, Shape, Val, Values};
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

impl Solver<'_> {
    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, slots: &mut [Val]) -> Result<Val, Stuck> {
        match expr {
            Expr::Operand(operand) => Ok(operand.get(slots)),
            Expr::Computed(computed) => self.compute(computed, slots),
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, row: &mut Row, exprs: &[Expr], slots: &mut [Val]) -> Result<(), Stuck> {
        for expr in exprs {
            row.push(self.value(expr, slots)?);
        }
        Ok(())
    }

    pub fn row(&mut self, exprs: &[Expr], slots: &mut [Val]) -> Result<Row, Stuck> {
        let mut row = Row::new();
        self.fill(&mut row, exprs, slots).map(|()| row)
    }

    #[inline(always)]
    pub fn number(&mut self, expr: &Expr, span: Span, slots: &mut [Val]) -> Result<f64, Stuck> {
        let value = self.value(expr, slots)?;
        self.as_number(value, span)
    }

    #[inline(always)]
    pub(super) fn as_number(&mut self, value: Val, span: Span) -> Result<f64, Stuck> {
        value.as_number().ok_or_else(|| self.wrong_type(value, "a number", span))
    }

    #[cold]
    pub fn wrong_type(&mut self, value: Val, wanted: &str, span: Span) -> Stuck {
        let shown: String = self.values().export(value).to_string().chars().take(60).collect();
        self.invalid(span, format!("`{shown}` is not {wanted}"))
    }

    fn compute(
        &mut self,
        Computed { kind, span }: &Computed,
        slots: &mut [Val],
    ) -> Result<Val, Stuck> {
        self.deeper(|solver| match kind {
            Computation::Arithmetic(first, rest) => {
                let mut result = solver.number(first, *span, slots)?;
                for (operator, next) in rest {
                    let right = solver.number(next, *span, slots)?;
                    result = builtin::apply(result, *operator, right);
                    if !result.is_finite() {
                        return Err(
                            solver.invalid(*span, builtin::why_not_finite(*operator, right))
                        );
                    }
                }
                solver.finite(result, *span)
            }
            _ => solver.compute_other(kind, *span, slots),
        })
    }

    #[inline(always)]
    fn finite(&mut self, number: f64, span: Span) -> Result<Val, Stuck> {
        Val::number(number)
            .ok_or_else(|| self.invalid(span, builtin::why_not_finite(Operator::Add, 0.0)))
    }

    #[inline(never)]
    fn compute_other(
        &mut self,
        kind: &Computation,
        span: Span,
        slots: &mut [Val],
    ) -> Result<Val, Stuck> {
        let (Computation::Term(args)
        | Computation::Builtin(_, args)
        | Computation::Function(_, args)
        | Computation::Reading(_, args)) = kind
        else {
            return self.total(kind, span, slots);
        };
        let mut row = Row::new();
        self.fill(&mut row, args, slots)?;
        match kind {
            Computation::Builtin(builtin, _) => self.builtin(*builtin, &row, span),
            Computation::Function(callee, _) => self.function(*callee, &row, span),
            Computation::Reading(shape, _) => self.reading(*shape, &row, span),
            _ => self.intern(Content::Term(&row), span),
        }
    }

    fn intern(&mut self, content: Content<'_>, span: Span) -> Result<Val, Stuck> {
        self.spend(match content {
            Content::Term(parts) => 8 * parts.len(),
            Content::Word(text) | Content::Text(text) => 8 + text.len() / 4,
        })?;
        let interned = self.values_mut().intern(content);
        interned.map_err(|limit| self.reasoning.stuck(Some(span), Reason::Limit(limit)))
    }

    fn reading(&mut self, shape: Shape, keys: &[Val], span: Span) -> Result<Val, Stuck> {
        let value = |row: &[Val]| ControlFlow::Break(row[keys.len()]);
        let found = self.beliefs.each(&self.library.level, &shape, Key::prefix(keys), value);
        found.break_value().ok_or_else(|| self.reasoning.stuck(Some(span), Reason::Missing))
    }

    fn total(&mut self, kind: &Computation, span: Span, slots: &mut [Val]) -> Result<Val, Stuck> {
        let Computation::Total(total, each, among) = kind else { return Ok(Val::NOTHING) };
        let mut result = (*total == Total::Sum).then_some(0.0);
        self.each_solution(among, slots, &mut |solver, slots| {
            let next = solver.number(each, span, slots)?;
            result = Some(result.map_or(next, |so_far: f64| match total {
                Total::Sum => so_far + next,
                Total::Min => so_far.min(next),
                Total::Max => so_far.max(next),
            }));
            Ok(())
        })?;
        let result = result.ok_or_else(|| self.reasoning.stuck(Some(span), Reason::Missing))?;
        self.finite(result, span)
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Val], span: Span) -> Result<Val, Stuck> {
        let mut numbers = SmallVec::<[f64; 4]>::new();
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
