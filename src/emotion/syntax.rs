//! The statements of a personality file. Knows nothing of what their names mean.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{consumed, not, opt};
use nom::multi::{many0, separated_list1};
use nom::sequence::preceded;

use super::personality::{Judge, Selection};
use crate::diagnostic::Problem;
use crate::document::Grammar;
use crate::source::Span;
use crate::syntax::explain::Slip;
use crate::syntax::tokens::{Parsed, Reader, expect, keyword, number, one_keyword, symbol};
use crate::syntax::tree::Name;

pub struct Number {
    pub value: f64,
    pub span: Span,
}

pub type Pair = (Name, Number);

pub struct Statement {
    /// Of its keyword.
    pub span: Span,
    pub head: Head,
    pub partner: Vec<(Name, Option<Name>)>,
    pub clauses: Vec<Clause>,
}

pub enum Head {
    Chooses(Vec<Name>),
    Select(Selection),
    Judge(Judge),
    Emotions { on: bool, held: Option<Number> },
    Start(Vec<Pair>),
    Pace(Vec<Pair>),
    Weights(Name, Vec<Pair>),
    Desires(Vec<(Name, Option<Number>)>),
    Frustration(Name, Option<Number>),
    Action(Name, Vec<Name>),
    Event(Name),
    Role(Name),
}

pub struct Clause {
    pub list: List,
    pub span: Span,
    pub pairs: Vec<Pair>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum List {
    Serves,
    Harms,
    Wants,
    Importance,
    Trust,
    SelfTrust,
    Skills,
}

/// Each list's keyword, and what it can be part of.
pub const LISTS: [(&str, List, &str); 7] = [
    ("SERVES", List::Serves, "an ACTION or an EVENT"),
    ("HARMS", List::Harms, "an EVENT"),
    ("WANTS", List::Wants, "an EVENT or a ROLE"),
    ("IMPORTANCE", List::Importance, "a ROLE"),
    ("TRUST", List::Trust, "a ROLE"),
    ("SELF_TRUST", List::SelfTrust, "a ROLE"),
    ("SKILLS", List::Skills, "a ROLE"),
];

const CONTINUATIONS: [&str; 9] =
    ["SERVES", "HARMS", "WANTS", "IMPORTANCE", "TRUST", "SELF_TRUST", "SKILLS", "PARTNER", "AND"];

type Read = for<'a> fn(&Reader<'a>, &'a str) -> Parsed<'a, Head>;

const STATEMENTS: [(&str, Read); 12] = [
    ("CHOOSES", |r, i| list(name(r, "a goal or event")).map(Head::Chooses).parse(i)),
    ("SELECT", |_, i| {
        let rules = [("highest", Selection::Highest), ("draw", Selection::Draw)];
        expect("HIGHEST or DRAW", |i| one_keyword(&rules, i)).map(Head::Select).parse(i)
    }),
    ("JUDGE", |_, i| {
        let rules = [("outcomes", Judge::Outcomes), ("actions", Judge::Actions)];
        expect("OUTCOMES or ACTIONS", |i| one_keyword(&rules, i)).map(Head::Judge).parse(i)
    }),
    ("EMOTIONS", |r, i| {
        let held = preceded(keyword("held"), expect(A_NUMBER, |i| fraction(r, i)));
        let switch = |i| one_keyword(&[("on", true), ("off", false)], i);
        let setting = alt((held.map(|at| (true, Some(at))), switch.map(|on| (on, None))));
        expect("ON, OFF or HELD", setting).map(|(on, held)| Head::Emotions { on, held }).parse(i)
    }),
    ("START", |r, i| pairs(r).map(Head::Start).parse(i)),
    ("PACE", |r, i| pairs(r).map(Head::Pace).parse(i)),
    ("WEIGHTS", |r, i| {
        (name(r, "the name of a set of weights"), pairs(r))
            .map(|(set, weights)| Head::Weights(set, weights))
            .parse(i)
    }),
    ("DESIRE", |r, i| list(desire(r)).map(Head::Desires).parse(i)),
    ("FRUSTRATION", |r, i| desire(r).map(|(name, start)| Head::Frustration(name, start)).parse(i)),
    ("ACTION", |r, i| {
        (name(r, "the action's name"), many0(|i| r.variable(i)))
            .map(|(name, arguments)| Head::Action(name, arguments))
            .parse(i)
    }),
    ("EVENT", |r, i| name(r, "the event's name").map(Head::Event).parse(i)),
    ("ROLE", |r, i| name(r, "the role's name").map(Head::Role).parse(i)),
];

const A_STATEMENT: &str = "a statement";
const A_NUMBER: &str = "a number";

pub const GRAMMAR: Grammar<Statement> =
    Grammar { statement, continuations: &CONTINUATIONS, advice };

enum Part {
    Partner((Name, Option<Name>)),
    List(Clause),
}

fn statement<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Statement> {
    let (rest, read) = expect(A_STATEMENT, |i| one_keyword(&STATEMENTS, i))(input)?;
    let span = reader.between(input, rest);
    let (rest, head) = read(reader, rest)?;
    let partner = (
        expect("one of the action's variables", |i| reader.variable(i)),
        opt(preceded(not(|i| one_keyword(&CONTINUATIONS.map(|word| (word, ())), i)), |i| {
            reader.name(i)
        })),
    );
    let partner = preceded(keyword("partner"), partner).map(Part::Partner);
    let lists = LISTS.map(|(word, list, _)| (word, list));
    let clause =
        (consumed(|i| one_keyword(&lists, i)), pairs(reader)).map(|((word, list), pairs)| {
            Part::List(Clause { list, span: reader.span_of(word.trim()), pairs })
        });
    let (rest, parts) = many0(alt((partner, clause))).parse(rest)?;
    let mut statement = Statement { span, head, partner: Vec::new(), clauses: Vec::new() };
    for part in parts {
        match part {
            Part::Partner(partner) => statement.partner.push(partner),
            Part::List(clause) => statement.clauses.push(clause),
        }
    }
    Ok((rest, statement))
}

fn name<'a>(reader: &Reader<'a>, what: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, Name> {
    expect(what, |i| reader.name(i))
}

fn desire<'a>(reader: &Reader<'a>) -> impl FnMut(&'a str) -> Parsed<'a, (Name, Option<Number>)> {
    |input| (name(reader, "a desire's name"), opt(|i| fraction(reader, i))).parse(input)
}

fn list<'a, T>(
    item: impl FnMut(&'a str) -> Parsed<'a, T>,
) -> impl FnMut(&'a str) -> Parsed<'a, Vec<T>> {
    let separator = alt(((symbol(","), opt(keyword("and"))).map(drop), keyword("and")));
    let mut items = separated_list1(separator, item);
    move |input| items.parse(input)
}

fn pairs<'a>(reader: &Reader<'a>) -> impl FnMut(&'a str) -> Parsed<'a, Vec<Pair>> {
    list(|i| (name(reader, "a name"), expect(A_NUMBER, |i| fraction(reader, i))).parse(i))
}

/// `0.25` or `1/4`. A division by zero is left for the check of its range.
fn fraction<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Number> {
    let plain = |i: &'a str| number(i.trim_start());
    let (rest, (above, below)) =
        (plain, opt(preceded(symbol("/"), expect(A_NUMBER, plain)))).parse(input)?;
    let value = above / below.unwrap_or(1.0) + 0.0;
    Ok((rest, Number { value, span: reader.between(input, rest) }))
}

fn advice(problem: Problem, Slip { expected, line, token, .. }: Slip) -> Problem {
    let has_decimal_comma = (line.as_bytes().windows(3))
        .any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit());
    let help = match token {
        _ if expected == A_STATEMENT => {
            let statements = STATEMENTS.map(|(word, _)| word);
            let help = format!(
                "a statement starts with {}; a list goes on in a line that starts with AND",
                statements.join(", ")
            );
            return problem.suggest(token, statements.into_iter().chain(CONTINUATIONS), help);
        }
        _ if has_decimal_comma => "a number has a decimal point: `0.5`",
        "" if line.ends_with(',') => "a list goes on in a line that starts with AND",
        "%" => "write a share as a number from 0 to 1",
        "=" | ":" => "write a name and then its number: `safety 0.5`",
        _ if expected == A_NUMBER && keyword("emotions")(line).is_ok() => {
            "write `EMOTIONS HELD 0.5`"
        }
        _ if expected == A_NUMBER => "each name in this list has a number: `safety 0.5`",
        _ if expected == "the end of the line" => {
            "separate a list's entries with commas; an action's arguments start with `$`"
        }
        _ => return problem,
    };
    problem.help(help)
}
