//! Backtracking search through the tests of a condition.

use rand::RngExt;
use smallvec::SmallVec;

use super::{Reason, Solved, Solver, Stuck};
use crate::program::*;
use crate::source::Span;
use crate::store::{Args, Key, Row, Val};

type Visit<'f, 's, T> = &'f mut dyn FnMut(&mut Solver<'s>, &mut [Val]) -> Result<T, Stuck>;

/// Hears of each solution, and returns whether to stop there. `None` stops at the first.
pub type Found<'f, 's> = Option<Visit<'f, 's, bool>>;

impl Comparison {
    /// Whether two numbers stand in this order. It is not for `=` and `!=`.
    #[inline(always)]
    pub fn orders(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Greater => left > right,
            _ => left >= right,
        }
    }
}

impl<'s> Solver<'s> {
    /// Whether there is a solution. The first one is left in `slots`.
    #[inline(always)]
    pub fn holds(&mut self, tests: &[Test], slots: &mut [Val]) -> Solved {
        self.solve(tests, slots, &mut None)
    }

    /// Tests that offer no choice are done here, in the caller's own frame.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        mut tests: &[Test],
        slots: &mut [Val],
        found: &mut Found<'_, 's>,
    ) -> Solved {
        while let Some((test, rest)) = tests.split_first() {
            let passed = match test {
                Test::Compare(left, comparison, right, span) => {
                    self.compare(left, *comparison, right, span, slots)
                }
                Test::Match(value, pattern) => {
                    self.value(value, slots).and_then(|value| self.matches(pattern, value, slots))
                }
                Test::Stored(lookup) => self.is_stored(lookup, slots),
                Test::Find(lookup) => return self.find(lookup, rest, slots, found),
                _ => return self.branch(test, rest, slots, found),
            };
            if !passed.or_else(|stuck| self.false_if_missing(stuck))? {
                return Ok(false);
            }
            tests = rest;
        }
        found.as_mut().map_or(Ok(true), |found| found(self, slots))
    }

    #[inline(never)]
    pub(super) fn solve_rest(
        &mut self,
        tests: &[Test],
        slots: &mut [Val],
        found: &mut Found<'_, 's>,
    ) -> Solved {
        self.enter()?;
        let solved = self.solve(tests, slots, found);
        self.leave(solved)
    }

    #[inline(never)]
    fn branch<'t>(
        &mut self,
        mut test: &'t Test,
        mut rest: &'t [Test],
        slots: &mut [Val],
        found: &mut Found<'_, 's>,
    ) -> Solved {
        // A loop, so that a long row of alternatives or negations uses no more stack than one.
        loop {
            let passed = match test {
                Test::Not(inner) => self.solve_rest(inner, slots, &mut None).map(|held| !held),
                Test::Either(length) => {
                    self.spend(1)?;
                    if self.solve_rest(rest, slots, found)? {
                        return Ok(true);
                    }
                    rest = &rest[*length..];
                    Ok(true)
                }
                Test::Skip(length) => {
                    rest = &rest[*length..];
                    Ok(true)
                }
                Test::Derive { rule, lookup, recursive } => {
                    return self.derive(*rule, lookup, *recursive, rest, slots, found);
                }
                Test::Predicate(callee, args, span) => self
                    .row(args, slots)
                    .and_then(|args| self.predicate(*callee, &args, Some(*span))),
                Test::Pick(pick, score, among) => self.pick(*pick, score, among, slots),
                _ => self.solve_rest(std::slice::from_ref(test), slots, &mut None),
            };
            if !passed.or_else(|stuck| self.false_if_missing(stuck))? {
                return Ok(false);
            }
            match rest {
                [] | [Test::Find(_), ..] => return self.solve_rest(rest, slots, found),
                [next, later @ ..] => (test, rest) = (next, later),
            }
        }
    }

    #[cold]
    pub(super) fn false_if_missing(&mut self, stuck: Stuck) -> Solved {
        match self.reasoning.workspace().cause {
            Some((_, Reason::Missing)) => Ok(false),
            _ => Err(stuck),
        }
    }

    #[inline(never)]
    fn is_stored(&mut self, lookup: &Lookup, slots: &mut [Val]) -> Solved {
        let mut row = Args::new();
        self.fill(&mut row, &lookup.key, slots)?;
        Ok(self.beliefs.contains(&self.library.level, &lookup.shape, &row))
    }

    #[inline(never)]
    fn find(
        &mut self,
        lookup: &Lookup,
        rest: &[Test],
        slots: &mut [Val],
        found: &mut Found<'_, 's>,
    ) -> Solved {
        let is_last = rest.is_empty() && found.is_none();
        self.each_match(lookup, slots, |solver, slots, _| {
            if is_last { Ok(true) } else { solver.solve_rest(rest, slots, found) }
        })
    }

    /// Binds the pattern to each stored fact that matches, oldest first, until `visit` says to stop.
    #[inline(always)]
    pub fn each_match(
        &mut self,
        lookup: &Lookup,
        slots: &mut [Val],
        mut visit: impl FnMut(&mut Self, &mut [Val], &[Val]) -> Solved,
    ) -> Solved {
        let mut values = Args::new();
        if let Err(stuck) = self.fill(&mut values, &lookup.key, slots) {
            return self.false_if_missing(stuck);
        }
        let key = Key { columns: lookup.columns, values: &values };
        let (beliefs, library) = (self.beliefs, self.library);
        for row in beliefs.rows(&library.level, &lookup.shape, key) {
            if self.bind_row(lookup, row, slots)? && visit(self, slots, row)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    pub(super) fn bind_row(&mut self, lookup: &Lookup, row: &[Val], slots: &mut [Val]) -> Solved {
        self.spend(1)?;
        for (column, pattern) in &lookup.rest {
            if !self
                .matches(pattern, row[*column], slots)
                .or_else(|stuck| self.false_if_missing(stuck))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn matches(&mut self, pattern: &Pattern, value: Val, slots: &mut [Val]) -> Solved {
        match pattern {
            Pattern::Bind(slot) => slots[*slot as usize] = value,
            Pattern::Any => {}
            Pattern::Is(wanted) => return Ok(self.value(wanted, slots)? == value),
            Pattern::Term(patterns) => return self.matches_term(patterns, value, slots),
        }
        Ok(true)
    }

    #[inline(never)]
    fn matches_term(&mut self, patterns: &[Pattern], value: Val, slots: &mut [Val]) -> Solved {
        let node = self.values().node(value).filter(|node| node.parts.len() == patterns.len());
        let Some(parts) = node.map(|node| Row::from_slice(&node.parts)) else { return Ok(false) };
        self.enter()?;
        let mut each =
            patterns.iter().zip(parts).map(|(pattern, part)| self.matches(pattern, part, slots));
        let matched = each.find(|matched| !matches!(matched, Ok(true))).unwrap_or(Ok(true));
        self.leave(matched)
    }

    #[inline(always)]
    fn compare(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        span: &Span,
        slots: &mut [Val],
    ) -> Solved {
        let (left, right) = (self.value(left, slots)?, self.value(right, slots)?);
        if let Comparison::Equal | Comparison::Unequal = comparison {
            return Ok((left == right) == (comparison == Comparison::Equal));
        }
        let (left, right) = (self.as_number(left, *span)?, self.as_number(right, *span)?);
        Ok(comparison.orders(left, right))
    }

    /// Visits every solution once.
    pub fn each_solution(
        &mut self,
        among: &Solutions,
        slots: &mut [Val],
        visit: Visit<'_, 's, ()>,
    ) -> Result<(), Stuck> {
        // A solution whose reading is missing is left out, as it would be by a comparison.
        let mut visit = |solver: &mut Self, slots: &mut [Val]| {
            solver.spend(1)?;
            visit(solver, slots).map(|()| false).or_else(|stuck| solver.false_if_missing(stuck))
        };
        if !among.may_repeat {
            return self.solve_rest(&among.tests, slots, &mut Some(&mut visit)).map(drop);
        }
        self.with_set(|solver, seen| {
            let mut once = |solver: &mut Self, slots: &mut [Val]| {
                solver.spend(among.binds.len())?;
                let (_, is_new) = seen.insert(among.binds.iter().map(|&slot| slots[slot as usize]));
                if is_new { visit(solver, slots) } else { Ok(false) }
            };
            solver.solve_rest(&among.tests, slots, &mut Some(&mut once)).map(drop)
        })
    }

    #[inline(never)]
    fn pick(
        &mut self,
        pick: Pick,
        (score, span): &(Expr, Span),
        among: &Solutions,
        slots: &mut [Val],
    ) -> Solved {
        let mut best: Option<f64> = None;
        let mut kept = SmallVec::<[Val; 16]>::new();
        self.with_set(|solver, drawn| {
            solver.each_solution(among, slots, &mut |solver, slots| {
                let value = solver.value(score, slots)?;
                let rank = match pick {
                    Pick::Lowest => -solver.as_number(value, *span)?,
                    Pick::Highest => solver.as_number(value, *span)?,
                    // Each different value draws one lot, so all are equally likely.
                    Pick::Random if drawn.insert([value]).1 => solver.reasoning.dice.random(),
                    Pick::Random => return Ok(()),
                };
                if best.is_none_or(|best| rank > best) {
                    best = Some(rank);
                    kept.clear();
                    kept.extend(among.binds.iter().map(|&slot| slots[slot as usize]));
                }
                Ok(())
            })
        })?;
        among.binds.iter().zip(kept).for_each(|(&slot, value)| slots[slot as usize] = value);
        Ok(best.is_some())
    }
}
