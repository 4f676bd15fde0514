//! The lines below `=>`.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};

use super::condition::{BEFORE_DO, IN_CONDITION};
use super::expression::NO_STOP;
use super::tokens::*;
use super::tree::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Keyword {
    Query,
    Assert,
    Execute,
    Achieve,
    Wait,
    Set,
    Sleep,
    Tell,
    Request,
    Ask,
    For,
    Within,
    Done,
    Fail,
}

pub const VERBS: [(&str, Keyword); 14] = [
    ("QUERY", Keyword::Query),
    ("ASSERT", Keyword::Assert),
    ("EXECUTE", Keyword::Execute),
    ("ACHIEVE", Keyword::Achieve),
    ("WAIT", Keyword::Wait),
    ("SET", Keyword::Set),
    ("SLEEP", Keyword::Sleep),
    ("TELL", Keyword::Tell),
    ("REQUEST", Keyword::Request),
    ("ASK", Keyword::Ask),
    ("FOR", Keyword::For),
    ("WITHIN", Keyword::Within),
    ("DONE", Keyword::Done),
    ("FAIL", Keyword::Fail),
];

pub const A_VERB: &str = "a step such as QUERY, ASSERT, EXECUTE, ACHIEVE or WAIT";

impl<'a> Reader<'a> {
    pub fn step(&self, line: &'a str) -> Parsed<'a, Step> {
        let (rest, label) = opt(|i| self.label(i)).parse(line)?;
        let limit = expect("a length of time", |i| self.calculation(i));
        let (rest, within) = opt(preceded(keyword("within"), limit)).parse(rest)?;
        let (rest, verb) = expect(A_VERB, |i| self.verb(i))(rest)?;
        let (rest, targets) = opt(|i| self.targets(i)).parse(rest)?;
        Ok((rest, Step { span: self.span_of(line), label, within, verb, targets }))
    }

    /// Keeps what can still be read of a bad step, so that jumps to and from it stay known.
    pub fn broken_step(&self, line: &'a str) -> Step {
        let targets = line.rfind('[').filter(|&at| at > 0);
        Step {
            span: self.span_of(line),
            label: (line.strip_prefix('[')).and_then(|i| Some(self.name(i).ok()?.1)),
            within: None,
            verb: Verb::Broken(self.variables_in(line)),
            targets: targets.and_then(|at| Some(self.targets(&line[at..]).ok()?.1)),
        }
    }

    pub fn variables_in(&self, line: &'a str) -> Vec<Name> {
        let variable = |(at, _)| Some(self.variable(&line[at..]).ok()?.1);
        line.match_indices('$').filter_map(variable).collect()
    }

    pub fn label(&self, input: &'a str) -> Parsed<'a, Name> {
        let name = expect("a label", |i| self.name(i));
        delimited(symbol("["), name, expect("`]`", symbol("]"))).parse(input)
    }

    fn targets(&self, input: &'a str) -> Parsed<'a, [Option<Name>; 2]> {
        let target = || opt(|i| self.name(i));
        let both = (target(), opt(preceded(symbol(","), target())));
        delimited(symbol("["), both, expect("`]` after at most two targets", symbol("]")))
            .map(|(on_success, on_failure)| [on_success, on_failure.flatten()])
            .parse(input)
    }

    fn verb(&self, input: &'a str) -> Parsed<'a, Verb> {
        let condition = |stop| expect("a condition", move |i| self.condition(i, stop));
        let value = || expect("a value", |i| self.calculation(i));
        let (rest, verb) = one_keyword(&VERBS, input)?;
        match verb {
            Keyword::Query => condition(IN_CONDITION).map(Verb::Query).parse(rest),
            Keyword::Wait => condition(IN_CONDITION).map(Verb::Wait).parse(rest),
            Keyword::Execute => self.fact("an action").map(Verb::Execute).parse(rest),
            Keyword::Achieve => self.achieve(rest),
            Keyword::Sleep => value().map(Verb::Sleep).parse(rest),
            Keyword::Set => {
                let variable = expect("a variable", |i| self.variable(i));
                (variable, expect("`=`", symbol("=")), value())
                    .map(|(name, _, value)| Verb::Set(name, value))
                    .parse(rest)
            }
            Keyword::Ask => (self.addressee(), self.fact("a fact or a goal"))
                .map(|(agent, question)| Verb::Ask(agent, question))
                .parse(rest),
            Keyword::For => {
                let effect = expect("ASSERT, TELL or REQUEST", |i| self.effect(i));
                (condition(BEFORE_DO), expect("DO", keyword("do")), effect)
                    .map(|(among, (), effect)| Verb::ForEach(among, effect))
                    .parse(rest)
            }
            Keyword::Done => Ok((rest, Verb::Done)),
            Keyword::Fail => Ok((rest, Verb::Fail)),
            _ => (|i| self.effect(i)).map(Verb::Effect).parse(input),
        }
    }

    fn achieve(&self, input: &'a str) -> Parsed<'a, Verb> {
        match one_keyword(&[("all", Join::All), ("first", Join::First)], input) {
            Ok((rest, join)) => separated_list1(symbol(","), self.fact("a goal"))
                .map(|goals| Verb::Parallel(join, goals))
                .parse(rest),
            Err(_) => self.fact("a goal").map(Verb::Achieve).parse(input),
        }
    }

    fn effect(&self, input: &'a str) -> Parsed<'a, Effect> {
        let (rest, kind) = match one_keyword(&VERBS, input)? {
            (rest, Keyword::Assert) => (rest, EffectKind::Assert),
            (rest, Keyword::Tell) => self.addressee().map(EffectKind::Tell).parse(rest)?,
            (rest, Keyword::Request) => self.addressee().map(EffectKind::Request).parse(rest)?,
            _ => return mismatch(input),
        };
        let what = if matches!(kind, EffectKind::Request(_)) { "a goal" } else { "a fact" };
        let (rest, fact) = self.fact(what)(rest)?;
        Ok((rest, Effect { kind, fact }))
    }

    fn fact(&self, what: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, Literal> {
        expect(what, |i| self.literal(i, NO_STOP))
    }

    /// `sender()` and a single-valued fact's name work here without more parentheses.
    fn addressee(&self) -> impl FnMut(&'a str) -> Parsed<'a, Expr> {
        expect("an agent's name", |i| self.calculation(i))
    }
}
