//! Reads the protocol's s-expressions in place. Each parser skips the white space before its token.
//!
//! ```
//! use mentalis::soccer::sexp::{named, number, rest, text};
//! use nom::Parser;
//!
//! let message = text(b"(speed 0.4 -12 (new \")\"))\0").unwrap();
//! let (_, (speed, direction, _)) = named("speed", (number, number, rest)).parse(message).unwrap();
//! assert_eq!((speed, direction), (0.4, -12.0));
//! ```

use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::combinator::{map_opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use std::str::FromStr;

/// The longest datagram that either end sends or reads, in bytes.
pub const MAX_DATAGRAM: usize = 8192;

/// How many lists deep [`skip`] and [`rest`] go before they refuse.
pub const MAX_DEPTH: usize = 32;

/// The text that is left, and what was read.
pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// A datagram up to its first NUL, if that is text.
pub fn text(datagram: &[u8]) -> Option<&str> {
    std::str::from_utf8(
        std::ffi::CStr::from_bytes_until_nul(datagram).map_or(datagram, |text| text.to_bytes()),
    )
    .ok()
}

/// An opening bracket.
#[inline]
pub fn open(input: &str) -> Parsed<'_, ()> {
    value((), char('(')).parse(input.trim_ascii_start())
}

/// A closing bracket.
#[inline]
pub fn close(input: &str) -> Parsed<'_, ()> {
    value((), char(')')).parse(input.trim_ascii_start())
}

/// A word or a number, as written.
#[inline]
pub fn atom(input: &str) -> Parsed<'_, &str> {
    let input = input.trim_ascii_start();
    // Bytes, since decoding characters would be most of the cost of reading a `see`.
    match input
        .bytes()
        .position(|byte| matches!(byte, 0..=b' ' | b'(' | b')' | b'"'))
        .unwrap_or(input.len())
    {
        0 => Err(nom::Err::Error(())),
        length => Ok((&input[length..], &input[..length])),
    }
}

/// Exactly this atom.
#[inline]
pub fn word<'a>(word: &'static str) -> impl Parser<&'a str, Output = (), Error = ()> {
    value((), verify(atom, move |found: &str| found == word))
}

/// An atom that spells a `T`, such as an integer or a side.
#[inline]
pub fn parsed<T: FromStr>(input: &str) -> Parsed<'_, T> {
    map_opt(atom, |atom| atom.parse().ok()).parse(input)
}

/// A finite number.
#[inline]
pub fn number(input: &str) -> Parsed<'_, f64> {
    verify(parsed, |number: &f64| number.is_finite()).parse(input)
}

/// The text between double quotes, which may hold brackets.
#[inline]
pub fn quoted(input: &str) -> Parsed<'_, &str> {
    delimited(char('"'), take_till(|letter| letter == '"'), char('"'))
        .parse(input.trim_ascii_start())
}

/// `(ITEMS)`.
#[inline]
pub fn list<'a, P>(items: P) -> impl Parser<&'a str, Output = P::Output, Error = ()>
where
    P: Parser<&'a str, Error = ()>,
{
    delimited(open, items, close)
}

/// `(NAME ITEMS)`.
#[inline]
pub fn named<'a, P>(
    name: &'static str,
    items: P,
) -> impl Parser<&'a str, Output = P::Output, Error = ()>
where
    P: Parser<&'a str, Error = ()>,
{
    list(preceded(word(name), items))
}

/// Any one expression, as written.
pub fn skip(input: &str) -> Parsed<'_, &str> {
    recognize(|input| expression(input, MAX_DEPTH)).parse(input.trim_ascii_start())
}

/// All expressions up to the closing bracket of the present list, as written.
pub fn rest(input: &str) -> Parsed<'_, &str> {
    recognize(many0_count(skip)).parse(input.trim_ascii_start())
}

fn expression(input: &str, depth: usize) -> Parsed<'_, ()> {
    let depth = depth.checked_sub(1).ok_or(nom::Err::Failure(()))?;
    let nested = list(many0_count(|input| expression(input, depth)));
    alt((value((), atom), value((), quoted), value((), nested))).parse(input)
}
