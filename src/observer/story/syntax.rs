//! The statements of a scene file.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::preceded;

use crate::diagnostic::Problem;
use crate::document::Grammar;
use crate::source::Span;
use crate::syntax::condition::IN_CONDITION;
use crate::syntax::explain::Slip;
use crate::syntax::expression::{NO_STOP, Stop};
use crate::syntax::tokens::*;
use crate::syntax::tree::{GOAL_PREFIX, Literal, Name};

pub struct Statement {
    /// Of its keyword.
    pub span: Span,
    pub kind: Stated,
}

pub enum Stated {
    Scene(Name),
    Role(Name),
    Plans(Name),
    /// Conjunctions of goals, each preferred to the next.
    Goals(Vec<Vec<Literal>>),
    Means(Literal, Vec<Literal>),
    Knows(Literal),
    Forbidden(Literal),
    Obliged(Literal),
    Initially(Literal),
    Complete(Name),
    When(Vec<Literal>, Name),
    After(Literal, Name),
    Suspecting(Literal, Name),
}

pub const GRAMMAR: Grammar<Statement> =
    Grammar { statement, continuations: &["and", "over", "means", "goto"], advice };

const A_STATEMENT: &str = "a statement such as SCENE, ROLE or GOAL";

type Rest = for<'a> fn(&Reader<'a>, &'a str) -> Parsed<'a, Stated>;

const STATEMENTS: [(&str, Rest); 12] = [
    ("SCENE", |reader, i| name(reader, "the scene's name").map(Stated::Scene).parse(i)),
    ("ROLE", |reader, i| name(reader, "the role's name").map(Stated::Role).parse(i)),
    ("PLANS", plans),
    ("GOAL", goals),
    ("KNOWS", |reader, i| one(reader, "a fact", NO_STOP).map(Stated::Knows).parse(i)),
    ("FORBIDDEN", |reader, i| one(reader, "an action", NO_STOP).map(Stated::Forbidden).parse(i)),
    ("OBLIGED", |reader, i| one(reader, "an action", NO_STOP).map(Stated::Obliged).parse(i)),
    ("INITIALLY", |reader, i| one(reader, "a fact", NO_STOP).map(Stated::Initially).parse(i)),
    ("COMPLETE", |reader, i| name(reader, "a fact's name").map(Stated::Complete).parse(i)),
    ("WHEN", |reader, i| {
        let (rest, (facts, to)) = (all(reader, "a fact", BEFORE_GOTO), goto(reader)).parse(i)?;
        Ok((rest, Stated::When(facts, to)))
    }),
    ("AFTER", |reader, i| {
        let (rest, (action, to)) =
            (one(reader, "an action", BEFORE_GOTO), goto(reader)).parse(i)?;
        Ok((rest, Stated::After(action, to)))
    }),
    ("SUSPECTING", |reader, i| {
        let (rest, (goal, to)) = (one(reader, "a goal", BEFORE_GOTO), goto(reader)).parse(i)?;
        Ok((rest, Stated::Suspecting(goal, to)))
    }),
];

/// `goto`, `over` and `means` are plain words too, unless what follows them says otherwise.
const BEFORE_GOTO: Stop = |input| {
    let is_last =
        (keyword("goto"), nom::character::complete::space0, word, end).parse(input).is_ok();
    IN_CONDITION(input) || is_last || word(input.trim_start()).is_ok_and(|(_, it)| it == "GOTO")
};
const IN_GOALS: Stop = |input| {
    let joint = one_keyword(&[("over", ()), ("means", ())], input);
    let is_in_capitals =
        |rest: &str| !input[..input.len() - rest.len()].contains(char::is_lowercase);
    IN_CONDITION(input)
        || joint.is_ok_and(|(rest, ())| {
            is_in_capitals(rest) || rest.trim_start().starts_with(GOAL_PREFIX)
        })
};

fn statement<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Statement> {
    let (rest, read) = expect(A_STATEMENT, |i| one_keyword(&STATEMENTS, i))(input)?;
    let span = reader.between(input, rest);
    read(reader, rest).map(|(rest, kind)| (rest, Statement { span, kind }))
}

fn name<'a>(reader: &Reader<'a>, what: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, Name> {
    expect(what, |i| reader.name(i))
}

fn one<'a>(
    reader: &Reader<'a>,
    what: &'static str,
    stop: Stop,
) -> impl FnMut(&'a str) -> Parsed<'a, Literal> {
    expect(what, move |i| reader.literal(i, stop))
}

fn all<'a>(
    reader: &Reader<'a>,
    what: &'static str,
    stop: Stop,
) -> impl FnMut(&'a str) -> Parsed<'a, Vec<Literal>> {
    move |input| {
        let more = many0(preceded(keyword("and"), one(reader, what, stop)));
        let (rest, (first, mut all)) = (one(reader, what, stop), more).parse(input)?;
        all.insert(0, first);
        Ok((rest, all))
    }
}

fn goto<'a>(reader: &Reader<'a>) -> impl Parser<&'a str, Output = Name, Error = Stuck<'a>> {
    preceded(expect("GOTO and a scene", keyword("goto")), name(reader, "a scene's name"))
}

fn plans<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Stated> {
    let (rest, text) = expect("a file's name in quotes", string)(input.trim_start())?;
    Ok((rest, Stated::Plans(Name { text, span: reader.between(input, rest) })))
}

fn goals<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Stated> {
    let goals = || all(reader, "a goal", IN_GOALS);
    let (rest, mut first) = goals()(input)?;
    if first.len() == 1
        && let (rest, Some(parts)) = opt(preceded(keyword("means"), goals())).parse(rest)?
    {
        return Ok((rest, Stated::Means(first.remove(0), parts)));
    }
    let (rest, mut chain) = many0(preceded(keyword("over"), goals())).parse(rest)?;
    chain.insert(0, first);
    Ok((rest, Stated::Goals(chain)))
}

fn advice(problem: Problem, Slip { expected, token, .. }: Slip<'_>) -> Problem {
    let keywords = STATEMENTS.map(|(keyword, _)| keyword);
    match token {
        "@" => problem.help("plans go in a file of their own, which a role names with PLANS"),
        _ if expected == A_STATEMENT => {
            problem.suggest(token, keywords, format!("the statements are {}", keywords.join(", ")))
        }
        _ if token.eq_ignore_ascii_case("or") => problem.help("write a line for each alternative"),
        "," => problem.help("write a line for each, and separate arguments with spaces"),
        _ => problem,
    }
}
