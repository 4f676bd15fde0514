//! The lines above `=>`, and the declarations between plans.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::condition::{BEFORE_UNTIL, IN_CONDITION};
use super::expression::{NO_STOP, Stop};
use super::tokens::*;
use super::tree::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Keyword {
    Include,
    Constant,
    Initially,
    Action,
    Percept,
    Fact,
    Predicate,
    Function,
    Rule,
    Goal,
}

pub const DECLARATIONS: [(&str, Keyword); 10] = [
    ("INCLUDE", Keyword::Include),
    ("CONST", Keyword::Constant),
    ("INITIALLY", Keyword::Initially),
    ("ACTION", Keyword::Action),
    ("PERCEPT", Keyword::Percept),
    ("FACT", Keyword::Fact),
    ("PREDICATE", Keyword::Predicate),
    ("FUNCTION", Keyword::Function),
    ("RULE", Keyword::Rule),
    ("GOAL", Keyword::Goal),
];

const IN_DECLARATION: Stop =
    |input| ["needs", "if", "keeps", "until"].iter().any(|text| keyword(text)(input).is_ok());

impl<'a> Reader<'a> {
    /// A line is a clause only if the whole of it has that clause's shape. Otherwise it is a
    /// condition, so that facts may be called `On` or `Priority`.
    pub fn clause(&self, line: &'a str) -> Parsed<'a, Clause> {
        let endings =
            [("success", Ending::Success), ("failure", Ending::Failure), ("drop", Ending::Drop)];
        let repeats =
            [("ignore", Repeat::Ignore), ("queue", Repeat::Queue), ("restart", Repeat::Restart)];
        let condition = || |i| self.condition(i, IN_CONDITION);
        let priority = |input: &'a str| nom::character::complete::i32(input.trim_start());
        let utility = expect("a value", |i| self.calculation(i));
        let (rest, kind) = alt((
            preceded(keyword("while"), condition()).map(ClauseKind::While),
            (keyword("priority"), priority, end).map(|(_, level, _)| ClauseKind::Priority(level)),
            preceded((keyword("utility"), symbol("=")), utility).map(ClauseKind::Utility),
            value(ClauseKind::Interrupts, (keyword("interrupts"), end)),
            (keyword("on"), |i| one_keyword(&endings, i), |i| self.label(i))
                .map(|(_, ending, label)| ClauseKind::On(ending, label)),
            (keyword("on"), keyword("repeat"), |i| one_keyword(&repeats, i), end)
                .map(|(_, _, repeat, _)| ClauseKind::Repeat(repeat)),
            expect("a condition", condition()).map(ClauseKind::Context),
        ))
        .parse(line)?;
        Ok((rest, Clause { span: self.span_of(line), kind }))
    }

    pub fn declaration(&self, line: &'a str) -> Parsed<'a, Declaration> {
        let mut shape = expect("a name", |i| self.literal(i, IN_DECLARATION));
        let condition = |stop| expect("a condition", move |i| self.condition(i, stop));
        let what = "a plan, which starts with `@` and its name, or a declaration";
        let (rest, declared) = expect(what, |i| one_keyword(&DECLARATIONS, i))(line)?;
        let (rest, kind) = match declared {
            Keyword::Include => {
                let (after, text) = expect("a file name in quotes", string)(rest.trim_start())?;
                (after, Declared::Include(Name { text, span: self.between(rest, after) }))
            }
            Keyword::Constant => {
                let name = expect("a name", |i| self.name(i));
                (name, expect("`=`", symbol("=")), expect("a value", |i| self.calculation(i)))
                    .map(|(name, _, value)| Declared::Constant(name, value))
                    .parse(rest)?
            }
            Keyword::Initially => expect("a fact or a goal", |i| self.literal(i, NO_STOP))
                .map(Declared::Initially)
                .parse(rest)?,
            Keyword::Action => {
                let resources = many1(terminated(|i| self.name(i), opt(symbol(","))));
                (shape, opt(preceded(keyword("needs"), expect("a resource", resources))))
                    .map(|(shape, needs)| Declared::Action {
                        shape,
                        needs: needs.unwrap_or_default(),
                    })
                    .parse(rest)?
            }
            Keyword::Percept => shape.map(Declared::Percept).parse(rest)?,
            Keyword::Fact => shape.map(Declared::Fact).parse(rest)?,
            Keyword::Predicate => shape.map(Declared::Predicate).parse(rest)?,
            Keyword::Function => shape.map(Declared::Function).parse(rest)?,
            Keyword::Rule => (shape, expect("IF", keyword("if")), condition(IN_CONDITION))
                .map(|(head, (), body)| Declared::Rule { head, body })
                .parse(rest)?,
            Keyword::Goal => {
                let (rest, head) = shape(rest)?;
                let keeps = opt(preceded(keyword("keeps"), condition(BEFORE_UNTIL)));
                let until = opt(preceded(keyword("until"), condition(IN_CONDITION)));
                let (rest, (keeps, until)) = (keeps, until).parse(rest)?;
                if keeps.is_none() && until.is_none() {
                    return stuck(rest, Why::Expected("KEEPS or UNTIL"));
                }
                (rest, Declared::Goal { head, keeps, until })
            }
        };
        Ok((rest, Declaration { span: self.span_of(line), kind }))
    }
}
