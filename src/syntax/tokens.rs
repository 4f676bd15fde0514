//! The state shared by the line parsers, and the smallest pieces they read.

use std::cell::{Cell, RefCell};

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize, value};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{fold_many0, many0_count};
use nom::{Offset, Parser};
use smol_str::SmolStr;

use super::explain::{Advice, advise_on_plans};
use super::tree::Name;
use crate::limits;
use crate::source::Span;

/// Why reading stopped, and the text that was left.
#[derive(Debug, Clone, Copy)]
pub struct Stuck<'a> {
    pub rest: &'a str,
    pub why: Why,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Why {
    Expected(&'static str),
    UnclosedQuote,
    UnclosedParenthesis,
    NotATerm,
    TooDeep,
    TooLong,
    InexactNumber,
    TooManyArguments,
}

impl<'a> ParseError<&'a str> for Stuck<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Stuck { rest, why: Why::Expected("something else") }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub type Parsed<'a, T> = nom::IResult<&'a str, T, Stuck<'a>>;

/// Another reading of the text may still work.
pub fn mismatch<T>(rest: &str) -> Parsed<'_, T> {
    Err(nom::Err::Error(Stuck::from_error_kind(rest, ErrorKind::Fail)))
}

/// No other reading can work.
pub fn stuck<T>(rest: &str, why: Why) -> Parsed<'_, T> {
    Err(nom::Err::Failure(Stuck { rest: rest.trim_start(), why }))
}

/// Commits to `parser`, and names what it reads for the error message.
pub fn expect<'a, T>(
    what: &'static str,
    mut parser: impl Parser<&'a str, Output = T, Error = Stuck<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => stuck(input, Why::Expected(what)),
        other => other,
    }
}

pub fn is_word_char(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub fn identifier(input: &str) -> Parsed<'_, &str> {
    take_while1(is_word_char)(input)
}

/// Letters and digits, which `-`, `.`, `:` and `'` may join: `north-gate`, `4-4-2`.
pub fn word(input: &str) -> Parsed<'_, &str> {
    recognize((identifier, many0_count((one_of("-.:'"), identifier)))).parse(input)
}

pub fn symbol<'a>(text: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| tag(text)(input.trim_start())
}

pub fn keyword<'a>(text: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| one_keyword(&[(text, ())], input)
}

/// The meaning of whichever keyword comes next, in any letter case.
pub fn one_keyword<'a, T: Copy>(table: &[(&str, T)], input: &'a str) -> Parsed<'a, T> {
    let (rest, found) = word(input.trim_start())?;
    match table.iter().find(|(text, _)| text.eq_ignore_ascii_case(found)) {
        Some(&(_, meaning)) => Ok((rest, meaning)),
        None => mismatch(input),
    }
}

pub fn end(input: &str) -> Parsed<'_, ()> {
    if input.trim_start().is_empty() { Ok(("", ())) } else { mismatch(input) }
}

pub fn number(input: &str) -> Parsed<'_, f64> {
    // Every whole number up to here has an `f64` of its own; beyond it, two ids could become one.
    const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
    let digits =
        alt((recognize((digit1, opt((char('.'), digit1)))), recognize((char('.'), digit1))));
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    let (rest, text) = recognize((opt(one_of("+-")), digits, opt(exponent))).parse(input)?;
    let (Ok(number), false) = (text.parse::<f64>(), rest.starts_with(is_word_char)) else {
        return mismatch(input);
    };
    let whole = text.trim_start_matches(['+', '-']);
    let inexact = whole.bytes().all(|b| b.is_ascii_digit())
        && !whole.parse::<u64>().is_ok_and(|whole| whole <= EXACT);
    if inexact || !number.is_finite() {
        let starts_a_word = word(input).is_ok_and(|(after, _)| after.len() < rest.len());
        return if starts_a_word { mismatch(input) } else { stuck(input, Why::InexactNumber) };
    }
    Ok((rest, number))
}

/// `"…"`, where `""` stands for one quote.
pub fn string(input: &str) -> Parsed<'_, SmolStr> {
    let (inside, _) = char('"')(input)?;
    let piece = alt((is_not("\"\r\n"), value("\"", tag("\"\""))));
    let (rest, text) = fold_many0(piece, String::new, |text, piece| text + piece).parse(inside)?;
    match rest.strip_prefix('"') {
        None => stuck(input, Why::UnclosedQuote),
        Some(_) if text.len() > limits::TEXT_BYTES => stuck(input, Why::TooLong),
        Some(rest) => Ok((rest, text.into())),
    }
}

/// Reads the lines of one text. Every `&str` that its methods take is a slice of that text.
pub struct Reader<'a> {
    text: &'a str,
    origin: Span,
    depth: Cell<usize>,
    /// Alternatives are tried in turn, which nesting could make exponential.
    attempts: Cell<usize>,
    /// Where `name (value)` was read as a term, though it looks like two arguments.
    pub spaced_terms: RefCell<Vec<Span>>,
    pub advice: Advice,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, origin: Span) -> Self {
        Reader {
            text,
            origin,
            depth: Cell::new(0),
            attempts: Cell::new(0),
            spaced_terms: RefCell::default(),
            advice: advise_on_plans,
        }
    }

    pub fn begin_line(&self, line: &str) {
        self.attempts.set(limits::NESTING * (line.len() + 16));
    }

    pub fn span_of(&self, slice: &str) -> Span {
        let start = self.origin.start as usize + self.text.offset(slice);
        Span::new(self.origin.file, start..start + slice.len())
    }

    /// The span of what was read from `input` to leave `rest`, without the space around it.
    pub fn between(&self, input: &str, rest: &str) -> Span {
        self.span_of(input[..input.len() - rest.len()].trim())
    }

    pub fn name_of(&self, slice: &str) -> Name {
        Name { text: slice.into(), span: self.span_of(slice) }
    }

    pub fn name(&self, input: &'a str) -> Parsed<'a, Name> {
        let (rest, text) = word(input.trim_start())?;
        if text.len() > limits::TEXT_BYTES {
            return stuck(input, Why::TooLong);
        }
        Ok((rest, self.name_of(text)))
    }

    pub fn variable(&self, input: &'a str) -> Parsed<'a, Name> {
        let name = expect("a variable's name after `$`", identifier);
        recognize((char('$'), name)).map(|text| self.name_of(text)).parse(input.trim_start())
    }

    /// Every recursion of the grammar goes through here.
    pub fn nested<T>(
        &self,
        input: &'a str,
        parser: impl FnOnce(&'a str) -> Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        if self.depth.get() >= limits::NESTING || self.attempts.get() == 0 {
            return stuck(input, Why::TooDeep);
        }
        self.attempts.update(|left| left - 1);
        self.depth.update(|depth| depth + 1);
        let result = parser(input);
        self.depth.update(|depth| depth - 1);
        result
    }

    /// `( … )`. A missing `)` is final once nothing else could follow.
    pub fn parenthesised<T>(
        &self,
        input: &'a str,
        inside: impl FnOnce(&'a str) -> Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        let (rest, _) = symbol("(")(input)?;
        let (rest, found) = self.nested(rest, inside)?;
        match symbol(")")(rest) {
            Ok((rest, _)) => Ok((rest, found)),
            Err(_) if rest.trim_start().chars().next().is_none_or(|next| next == '[') => {
                stuck(input, Why::UnclosedParenthesis)
            }
            Err(_) => mismatch(rest),
        }
    }
}
