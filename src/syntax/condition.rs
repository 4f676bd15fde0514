//! Conditions: literals and comparisons, joined, negated and picked from.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, value};
use nom::multi::many0;
use nom::sequence::preceded;

use super::expression::Stop;
use super::tokens::*;
use super::tree::*;

/// Whether `AND` or `OR` comes next and joins conditions.
///
/// They are plain words too, as in `Wants bread and butter`. So unless they are in capitals, they
/// join only when what follows looks like a condition and not like one more argument.
fn at_connective(input: &str) -> bool {
    let Ok((rest, found)) = word(input.trim_start()) else { return false };
    if !["and", "or"].iter().any(|text| text.eq_ignore_ascii_case(found)) {
        return false;
    }
    let rest = rest.trim_start();
    let after_first = rest.trim_start_matches(|c| is_word_char(c) || "$.".contains(c));
    !rest.is_empty()
        && !rest.starts_with(['[', ')', ','])
        && (found.bytes().all(|b| b.is_ascii_uppercase())
            || rest.starts_with(|c: char| c.is_uppercase() || "~¬(".contains(c))
            || after_first.starts_with('(')
            || after_first.trim_start().starts_with(['<', '>', '=', '!', '*', '/', '%', '+', '-']))
}

/// Whether `DO` comes next and opens the second half of a `FOR` step.
fn at_do(input: &str) -> bool {
    (keyword("do"), |i| one_keyword(&super::step::VERBS, i)).parse(input).is_ok()
}

pub const BEFORE_DO: Stop = |input| at_connective(input) || at_do(input);
pub const BEFORE_UNTIL: Stop = |input| at_connective(input) || keyword("until")(input).is_ok();
pub const IN_CONDITION: Stop = at_connective;

impl<'a> Reader<'a> {
    fn test(&self, input: &str, rest: &'a str, kind: ConditionKind) -> Parsed<'a, Condition> {
        Ok((rest, Condition { span: self.between(input, rest), kind }))
    }

    pub fn condition(&self, input: &'a str, stop: Stop) -> Parsed<'a, Condition> {
        let all = |i| self.joined(i, "and", ConditionKind::All, &|i| self.single(i, stop));
        self.joined(input, "or", ConditionKind::Any, &all)
    }

    fn joined(
        &self,
        input: &'a str,
        connective: &'static str,
        join: fn(Vec<Condition>) -> ConditionKind,
        part: &dyn Fn(&'a str) -> Parsed<'a, Condition>,
    ) -> Parsed<'a, Condition> {
        let (rest, first) = part(input)?;
        let (rest, mut parts) =
            many0(preceded(keyword(connective), expect("a condition", part))).parse(rest)?;
        if parts.is_empty() {
            return Ok((rest, first));
        }
        parts.insert(0, first);
        self.test(input, rest, join(parts))
    }

    fn single(&self, input: &'a str, stop: Stop) -> Parsed<'a, Condition> {
        let literal = (|i| self.literal(i, stop)).map(ConditionKind::Literal);
        let (rest, kind) =
            alt((|i| self.pick(i, stop), |i| self.comparison(i), |i| self.bracketed(i), literal))
                .parse(input)?;
        self.test(input, rest, kind)
    }

    fn bracketed(&self, input: &'a str) -> Parsed<'a, ConditionKind> {
        let (rest, negation) = opt(one_of("~¬")).parse(input.trim_start())?;
        let (rest, inner) = self.parenthesised(rest, |i| self.condition(i, IN_CONDITION))?;
        Ok((
            rest,
            if negation.is_some() { ConditionKind::Not(Box::new(inner)) } else { inner.kind },
        ))
    }

    fn pick(&self, input: &'a str, stop: Stop) -> Parsed<'a, ConditionKind> {
        let picks =
            [("lowest", Pick::Lowest), ("highest", Pick::Highest), ("random", Pick::Random)];
        let (rest, pick) = one_keyword(&picks, input)?;
        let (rest, (score, ())) = (|i| self.calculation(i), keyword("where")).parse(rest)?;
        let (rest, among) = self.nested(rest, |i| self.condition(i, stop))?;
        Ok((rest, ConditionKind::Pick(pick, score, Box::new(among))))
    }

    fn comparison(&self, input: &'a str) -> Parsed<'a, ConditionKind> {
        use Comparison::*;
        let operator = alt((
            value(AtMost, symbol("<=")),
            value(AtLeast, symbol(">=")),
            value(Unequal, symbol("!=")),
            value(Less, symbol("<")),
            value(Greater, symbol(">")),
            value(Equal, alt((symbol("=="), symbol("=")))),
        ));
        (|i| self.calculation(i), operator, expect("a value", |i| self.calculation(i)))
            .map(|(left, operator, right)| ConditionKind::Compare(left, operator, right))
            .parse(input)
    }
}
