//! Arguments, literals and calculations.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{not, opt};
use nom::multi::{many0, separated_list0};
use nom::sequence::{preceded, terminated};

use super::condition::IN_CONDITION;
use super::tokens::*;
use super::tree::*;
use crate::limits;

/// Says whether the text ahead ends a literal's arguments, though it could be read as one more.
pub type Stop = fn(&str) -> bool;

pub const NO_STOP: Stop = |_| false;

impl<'a> Reader<'a> {
    fn expr(&self, input: &str, rest: &'a str, kind: ExprKind) -> Parsed<'a, Expr> {
        Ok((rest, Expr { span: self.between(input, rest), kind }))
    }

    pub fn literal(&self, input: &'a str, stop: Stop) -> Parsed<'a, Literal> {
        let (rest, negation) = opt(one_of("~¬")).parse(input.trim_start())?;
        let (rest, head) = self.word_or_term(rest, stop)?;
        let (name, mut args) = match head.kind {
            ExprKind::Word(text) => (Name { text, span: head.span }, Vec::new()),
            ExprKind::Term(name, args) if !args.is_empty() => (name, args),
            _ => return mismatch(input),
        };
        let in_name = args.len();
        let (rest, outer) = self.arguments(rest, stop)?;
        args.extend(outer);
        let outputs = |input| match self.arguments(input, stop)? {
            (_, outputs) if outputs.is_empty() => stuck(input, Why::Expected("a value after `->`")),
            found => Ok(found),
        };
        let (rest, outputs) = opt(preceded(symbol("->"), outputs)).parse(rest)?;
        let outputs = outputs.unwrap_or_default();
        if args.len() + outputs.len() > limits::ARGUMENTS {
            return stuck(input, Why::TooManyArguments);
        }
        let span = self.between(input, rest);
        Ok((rest, Literal { span, negated: negation.is_some(), name, in_name, args, outputs }))
    }

    fn arguments(&self, input: &'a str, stop: Stop) -> Parsed<'a, Vec<Expr>> {
        many0(|input: &'a str| {
            // Without the space, `$A-1` would quietly be two arguments.
            let glued = input.starts_with(['-', '+', '.']);
            if glued || stop(input) { mismatch(input) } else { self.argument(input, stop) }
        })
        .parse(input)
    }

    pub fn argument(&self, input: &'a str, stop: Stop) -> Parsed<'a, Expr> {
        alt((|i| self.group(i), |i| self.word_or_term(i, stop), |i| self.atom(i))).parse(input)
    }

    /// A word, a term, or a number that is spelled with a word's characters.
    fn word_or_term(&self, input: &'a str, stop: Stop) -> Parsed<'a, Expr> {
        let (after_name, name) = self.name(input)?;
        if let (rest, Some(number)) = opt(number).parse(input.trim_start())?
            && rest.len() <= after_name.len()
        {
            return self.expr(input, rest, ExprKind::Number(number));
        }
        let list = |i| separated_list0(symbol(","), |i| self.argument(i, stop)).parse(i);
        let spaced = !after_name.starts_with('(');
        match self.parenthesised(after_name, list) {
            // `Walk (max($A, 1))` passes a calculation, while `at (door)` is still a term.
            Ok((rest, args)) if !(spaced && is_one_call(&args)) => {
                if spaced && matches!(&args[..], [only] if !matches!(only.kind, ExprKind::Word(_)))
                {
                    self.spaced_terms.borrow_mut().push(self.between(input, rest));
                }
                self.expr(input, rest, ExprKind::Term(name, args))
            }
            Err(nom::Err::Failure(stuck)) if !(spaced && stuck.why == Why::NotATerm) => {
                Err(nom::Err::Failure(stuck))
            }
            Err(_) if !spaced => stuck(after_name, Why::NotATerm),
            _ => self.expr(input, after_name, ExprKind::Word(name.text)),
        }
    }

    fn atom(&self, input: &'a str) -> Parsed<'a, Expr> {
        let variable = (|i| self.variable(i)).map(|name| match name.text.as_str() {
            "$_" => ExprKind::Wildcard,
            _ => ExprKind::Variable(name.text),
        });
        let (rest, kind) =
            alt((variable, number.map(ExprKind::Number), string.map(ExprKind::Text)))
                .parse(input.trim_start())?;
        self.expr(input, rest, kind)
    }

    fn group(&self, input: &'a str) -> Parsed<'a, Expr> {
        let (rest, inner) = self.parenthesised(input, |i| self.calculation(i))?;
        self.expr(input, rest, ExprKind::Group(Box::new(inner)))
    }

    pub fn calculation(&self, input: &'a str) -> Parsed<'a, Expr> {
        use Operator::*;
        let product = |i| {
            self.chain(i, &[("*", Multiply), ("/", Divide), ("%", Remainder)], &|i| self.signed(i))
        };
        self.chain(input, &[("+", Add), ("-", Subtract)], &product)
    }

    fn chain(
        &self,
        input: &'a str,
        operators: &[(&'static str, Operator)],
        operand: &dyn Fn(&'a str) -> Parsed<'a, Expr>,
    ) -> Parsed<'a, Expr> {
        let operator = |input: &'a str| {
            let found = |&(text, operator)| Some((symbol(text)(input).ok()?.0, operator));
            operators.iter().find_map(found).map_or(mismatch(input), Ok)
        };
        let (rest, first) = operand(input)?;
        let operator = preceded(not(symbol("->")), operator);
        let (rest, others) = many0((operator, expect("a value", operand))).parse(rest)?;
        if others.is_empty() {
            return Ok((rest, first));
        }
        self.expr(input, rest, ExprKind::Chain(Box::new(first), others))
    }

    fn signed(&self, input: &'a str) -> Parsed<'a, Expr> {
        let negation = |input| {
            let (rest, inner) = preceded(symbol("-"), |i| self.operand(i)).parse(input)?;
            self.expr(input, rest, ExprKind::Negate(Box::new(inner)))
        };
        alt((|i| self.operand(i), negation)).parse(input)
    }

    fn operand(&self, input: &'a str) -> Parsed<'a, Expr> {
        alt((|i| self.atom(i), |i| self.group(i), |i| self.word_or_call(i))).parse(input)
    }

    fn word_or_call(&self, input: &'a str) -> Parsed<'a, Expr> {
        let (rest, name) = self.name(input)?;
        if symbol("(")(rest).is_err() {
            return self.expr(input, rest, ExprKind::Word(name.text));
        }
        let (rest, kind) = self.parenthesised(rest, |inside| self.call(name, inside))?;
        self.expr(input, rest, kind)
    }

    fn call(&self, name: Name, inside: &'a str) -> Parsed<'a, ExprKind> {
        let among =
            |i| self.condition(i, IN_CONDITION).map(|(rest, found)| (rest, Box::new(found)));
        if name.text.eq_ignore_ascii_case("count") {
            return terminated(among, not(symbol(","))).map(ExprKind::Count).parse(inside);
        }
        let (rest, mut args) =
            separated_list0(symbol(","), |i| self.calculation(i)).parse(inside)?;
        let totals = [("sum", Total::Sum), ("min", Total::Min), ("max", Total::Max)];
        if let (Ok((_, total)), Ok((rest, ())), 1) =
            (one_keyword(&totals, &name.text), keyword("where")(rest), args.len())
        {
            let (rest, among) = expect("a condition", among)(rest)?;
            return Ok((rest, ExprKind::Total(total, Box::new(args.remove(0)), among)));
        }
        Ok((rest, ExprKind::Term(name, args)))
    }
}

fn is_one_call(args: &[Expr]) -> bool {
    matches!(args, [Expr { kind: ExprKind::Term(..) | ExprKind::Group(_), .. }])
}
