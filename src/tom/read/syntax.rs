//! The statements of a theory file.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::diagnostic::Problem;
use crate::document::Grammar;
use crate::limits;
use crate::source::Span;
use crate::syntax::explain::Slip;
use crate::syntax::expression::NO_STOP;
use crate::syntax::tokens::*;
use crate::syntax::tree::{Expr, ExprKind, Name};
use crate::tom::formula::{DefaultRule, Formula};
use crate::tom::graph::Kind;

pub const GRAMMAR: Grammar<Statement> =
    Grammar { statement, continuations: &["if", "and", "or"], advice };

pub struct Statement {
    pub span: Span,
    pub says: Says,
}

pub enum Says {
    Range(Vec<Name>, Vec<Expr>),
    States(Kind, Vec<Expr>, Option<Condition>),
    Choice(Vec<Expr>),
    Levers { directions: &'static [bool], observations: Vec<Expr>, cost: Option<(f64, Span)> },
    Aims { wanted: bool, conditions: Vec<Condition> },
    Fact(Formula<Expr>),
    Default(DefaultRule<Expr>),
}

/// Alternatives, each a conjunction.
pub type Condition = Vec<Vec<Test>>;

pub enum Test {
    State { pattern: Expr, positive: bool },
    Compare { sides: [Expr; 2], equal: bool },
}

#[derive(Clone, Copy)]
enum Keyword {
    For,
    State(Kind),
    Choice,
    Lever(&'static [bool]),
    Aim(bool),
    Fact,
    Default,
}

const KEYWORDS: [(&str, Keyword); 14] = [
    ("FOR", Keyword::For),
    ("OBSERVATION", Keyword::State(Kind::Observation)),
    ("BELIEF", Keyword::State(Kind::Belief)),
    ("DESIRE", Keyword::State(Kind::Desire)),
    ("INTENTION", Keyword::State(Kind::Intention)),
    ("ACTION", Keyword::State(Kind::Action)),
    ("CHOICE", Keyword::Choice),
    ("MANIPULATE", Keyword::Lever(&[true, false])),
    ("ESTABLISH", Keyword::Lever(&[true])),
    ("PREVENT", Keyword::Lever(&[false])),
    ("AVOID", Keyword::Aim(false)),
    ("ENSURE", Keyword::Aim(true)),
    ("FACT", Keyword::Fact),
    ("DEFAULT", Keyword::Default),
];

const A_KEYWORD: &str = "a keyword such as OBSERVATION, BELIEF or AVOID";
const A_STATE: &str = "the name of a state";
const A_FORMULA: &str = "a formula";
const A_COLON: &str = "`:` before the justifications";
const A_SLASH: &str = "`/` before the conclusion";

fn statement<'a>(reader: &Reader<'a>, line: &'a str) -> Parsed<'a, Statement> {
    let (rest, first) = expect(A_KEYWORD, |i| one_keyword(&KEYWORDS, i))(line)?;
    let states = |i| list(i, A_STATE, comma, |i| state(reader, i));
    let (rest, says) = match first {
        Keyword::For => (
            |i| list(i, "a variable such as `$Item`", comma, |i| reader.variable(i)),
            expect("IN, and then its values", keyword("in")),
            |i| list(i, "a value", comma, |i| reader.argument(i, NO_STOP)),
        )
            .map(|(variables, (), values)| Says::Range(variables, values))
            .parse(rest)?,
        Keyword::State(kind) => (states, opt(preceded(keyword("if"), |i| condition(reader, i))))
            .map(|(states, condition)| Says::States(kind, states, condition))
            .parse(rest)?,
        Keyword::Choice => {
            let (rest, options) =
                list(rest, A_STATE, |i| comma(i).or(or(i)), |i| state(reader, i))?;
            (rest, Says::Choice(options))
        }
        Keyword::Lever(directions) => {
            let amount = |input: &'a str| {
                let (rest, cost) = number(input.trim_start())?;
                Ok((rest, (cost, reader.between(input, rest))))
            };
            (states, opt(preceded(keyword("cost"), expect("a number", amount))))
                .map(|(observations, cost)| Says::Levers { directions, observations, cost })
                .parse(rest)?
        }
        Keyword::Aim(wanted) => {
            let (rest, conditions) = list(rest, A_STATE, comma, |i| condition(reader, i))?;
            (rest, Says::Aims { wanted, conditions })
        }
        Keyword::Fact => expect(A_FORMULA, |i| formula(reader, i)).map(Says::Fact).parse(rest)?,
        Keyword::Default => (|i| default(reader, i)).map(Says::Default).parse(rest)?,
    };
    Ok((rest, Statement { span: reader.span_of(line), says }))
}

fn comma(input: &str) -> Parsed<'_, ()> {
    value((), symbol(",")).parse(input)
}

fn and(input: &str) -> Parsed<'_, ()> {
    alt((keyword("and"), value((), alt((symbol("&"), symbol("∧")))))).parse(input)
}

fn or(input: &str) -> Parsed<'_, ()> {
    alt((keyword("or"), value((), alt((symbol("|"), symbol("∨")))))).parse(input)
}

fn not(input: &str) -> Parsed<'_, &str> {
    alt((symbol("~"), symbol("¬"))).parse(input)
}

/// One or more of `item`, which messages call `what`.
fn list<'a, T>(
    input: &'a str,
    what: &'static str,
    separator: fn(&str) -> Parsed<'_, ()>,
    item: impl Fn(&'a str) -> Parsed<'a, T>,
) -> Parsed<'a, Vec<T>> {
    let (rest, first) = expect(what, &item)(input)?;
    let (rest, mut items) = many0(preceded(separator, expect(what, &item))).parse(rest)?;
    items.insert(0, first);
    Ok((rest, items))
}

/// `name` or `name(arguments)`. Unlike in a plan, a `:` ends the name, so a default needs no spaces.
fn state<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Expr> {
    let start = input.trim_start();
    let (_, whole) = word(start)?;
    let (text, rest) = start.split_at(whole.find(':').unwrap_or(whole.len()));
    // As a name, `true` would quietly be a state that nothing derives.
    if ["if", "and", "or", "not", "true", "false"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
    {
        return mismatch(input);
    }
    let (_, name) = reader.name(text)?;
    if symbol("(")(rest).is_err() {
        return Ok((rest, Expr { span: name.span, kind: ExprKind::Word(name.text) }));
    }
    let arguments = |i| list(i, "an argument", comma, |i| reader.argument(i, NO_STOP));
    let (rest, args) = match reader.parenthesised(rest, arguments) {
        Err(nom::Err::Error(Stuck { rest, .. })) => stuck(rest, Why::Expected("`,` or `)`")),
        other => other,
    }?;
    if args.len() > limits::ARGUMENTS {
        return stuck(input, Why::TooManyArguments);
    }
    Ok((rest, Expr { span: reader.between(input, rest), kind: ExprKind::Term(name, args) }))
}

fn condition<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Condition> {
    list(input, A_STATE, or, |i| list(i, A_STATE, and, |i| test(reader, i)))
}

fn test<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Test> {
    let argument = |i| reader.argument(i, NO_STOP);
    if input.trim_start().starts_with('$') {
        let equal =
            alt((value(false, symbol("!=")), value(true, alt((symbol("=="), symbol("="))))));
        return (argument, expect("`=` or `!=`", equal), expect("a value", argument))
            .map(|(left, equal, right)| Test::Compare { sides: [left, right], equal })
            .parse(input);
    }
    (opt(not), expect(A_STATE, |i| state(reader, i)))
        .map(|(inverse, pattern)| Test::State { pattern, positive: inverse.is_none() })
        .parse(input)
}

fn formula<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Formula<Expr>> {
    let joined = |(rest, mut parts): (_, Vec<_>), join: fn(_) -> _| {
        (rest, if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    };
    let all = |i| Ok(joined(list(i, A_FORMULA, and, |i| operand(reader, i))?, Formula::All));
    let (rest, left) = joined(list(input, A_FORMULA, or, all)?, Formula::Any);
    let Ok((rest, _)) = alt((symbol("->"), symbol("→"))).parse(rest) else {
        return Ok((rest, left));
    };
    let (rest, right) = reader.nested(rest, |i| formula(reader, i))?;
    Ok((rest, Formula::Implies([left, right].into())))
}

fn operand<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, Formula<Expr>> {
    let negated = |i| reader.nested(i, expect(A_FORMULA, |i| operand(reader, i)));
    alt((
        preceded(not, negated).map(Formula::negated),
        |i| reader.parenthesised(i, |i| formula(reader, i)),
        (|i| state(reader, i)).map(Formula::State),
    ))
    .parse(input)
}

fn default<'a>(reader: &Reader<'a>, input: &'a str) -> Parsed<'a, DefaultRule<Expr>> {
    let formula = |i| formula(reader, i);
    let prerequisite = alt((
        symbol(":").map(|_| None),
        (formula, expect(A_COLON, symbol(":"))).map(|(found, _)| Some(found)),
    ));
    let justifications = alt((
        symbol("/").map(|_| Vec::new()),
        (|i| list(i, A_FORMULA, comma, formula), expect(A_SLASH, symbol("/"))).map(|found| found.0),
    ));
    (prerequisite, justifications, formula)
        .map(|(prerequisite, justifications, conclusion)| DefaultRule {
            prerequisite,
            justifications,
            conclusion,
        })
        .parse(input)
}

fn advice(problem: Problem, Slip { expected, line, rest, token }: Slip) -> Problem {
    let is_lever = matches!(one_keyword(&KEYWORDS, line), Ok((_, Keyword::Lever(_))));
    let help = match token {
        _ if expected == A_KEYWORD => {
            let keywords = KEYWORDS.map(|(keyword, _)| keyword);
            let all = format!("a line starts with one of {}", keywords.join(", "));
            return problem.suggest(token, keywords, all);
        }
        _ if [A_COLON, A_SLASH].contains(&expected) => {
            "a default is `DEFAULT prerequisite : justification / conclusion`"
        }
        "" if line.ends_with(',') => "a list ends with its line; repeat the keyword on the next",
        "" if line.rsplit(' ').next().is_some_and(|last| and(last).or(or(last)).is_ok()) => {
            "to go on in the next line, move this word to its start"
        }
        "," if is_lever => "a line has one COST, at its end",
        _ if token.contains("..") || rest.starts_with("..") => {
            "list each value: `FOR $N IN 1, 2, 3`"
        }
        _ if token.eq_ignore_ascii_case("not") => "\"not\" is written `~`",
        _ if token.eq_ignore_ascii_case("true") => {
            "leave it out: `DEFAULT : calm / calm`, `DESIRE rest`"
        }
        "!" | "-" if !rest.starts_with("->") => "\"not\" is written `~`",
        "~" | "¬" if is_lever => "for one direction only, write ESTABLISH or PREVENT",
        "~" | "¬" if expected == A_STATE => "a `~` belongs in a condition: `BELIEF safe IF ~seen`",
        "(" if expected == A_STATE => {
            "a condition takes no parentheses; give that part a BELIEF of its own"
        }
        "$" if expected != A_STATE => "parameters go in parentheses: `near($Item)`",
        ":" | "-" | "<" | "=" if !is_lever => "a link is written `BELIEF state IF condition`",
        "," => "join conditions with AND or OR",
        "." | ";" => "each statement has a line of its own, and nothing ends it",
        _ if is_lever && token.starts_with(|c: char| c.is_ascii_digit()) => {
            "a cost is written `COST 2`"
        }
        _ if token.starts_with(is_word_char) && expected == "the end of the line" => {
            "separate names with commas, join conditions with AND, and put parameters in parentheses"
        }
        _ => return problem,
    };
    problem.help(help)
}
