//! Turns a stuck parser into a message in the author's words.

use super::header::DECLARATIONS;
use super::step::{A_VERB, VERBS};
use super::tokens::{Reader, Stuck, Why, word};
use crate::diagnostic::Problem;
use crate::limits;

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub fn explain<'a>(reader: &Reader<'a>, stuck: Stuck<'a>) -> Problem {
    let rest = stuck.rest.trim_start();
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let token = word(rest).map_or(&rest[..first], |(_, token)| token);
    let error = |message: String| Problem::error(reader.span_of(token), message);
    match stuck.why {
        Why::UnclosedQuote => Problem::error(reader.span_of(rest), "this string is never closed")
            .help(
                "add a `\"` before the end of the line; inside a string, write `\"\"` for a quote",
            ),
        Why::UnclosedParenthesis => {
            error("this `(` is never closed".into()).help("add a `)` before the end of the line")
        }
        Why::NotATerm => error("these parentheses do not hold a term's arguments".into()).help(
            "separate them with commas; before a calculation, put a space: `Pay ($Price + 1)`",
        ),
        Why::TooDeep => error(format!("this is nested more than {} deep", limits::NESTING))
            .help("name the inner parts with variables or rules"),
        Why::TooLong => error(crate::Exceeded::Text.to_string()),
        Why::InexactNumber => error("this number is too large to hold exactly".into())
            .help("if it is an id, put it in quotes"),
        Why::TooManyArguments => error(crate::Exceeded::Arguments.to_string())
            .help("group some of them in a term, such as `at(3, 4)`"),
        Why::Expected(_) if rest.starts_with(CURLY_QUOTES) => {
            error(format!("`{token}` is a curly quote"))
                .help("strings take straight quotes: `\"`")
                .replacement("\"")
        }
        Why::Expected(what) if token.is_empty() => error(format!("expected {what}")),
        Why::Expected(what) => {
            let shown: String = token.chars().take(40).flat_map(printable).collect();
            advise(error(format!("expected {what}, found `{shown}`")), what, rest, token)
        }
    }
}

/// Spells out characters that cannot be seen.
fn printable(c: char) -> Vec<char> {
    if c.is_ascii_graphic() { vec![c] } else { c.escape_debug().collect() }
}

fn advise(problem: Problem, expected: &str, rest: &str, token: &str) -> Problem {
    if rest.starts_with("=>") {
        return problem
            .help("a plan has one `=>`, on a line of its own; a new plan starts with `@`");
    }
    if expected == A_VERB {
        let keywords = VERBS.iter().map(|verb| verb.0).chain(DECLARATIONS.iter().map(|d| d.0));
        return problem.suggest(token, keywords, "to start an action, put EXECUTE before it");
    }
    match token {
        "<" | ">" | "=" => {
            problem.help("compare in a condition of its own: `Health $H AND $H > 5`")
        }
        "+" | "-" | "*" | "/" | "%" => {
            problem.help("among arguments, put a calculation in parentheses: `Pay ($Price + 1)`")
        }
        "," if !expected.starts_with("`]`") => {
            problem.help("separate arguments with spaces, and conditions with AND")
        }
        "#" | ";" => problem.help("a comment starts with `//`"),
        "!" => problem.help("`~` means \"no such fact\", and `!=` compares values"),
        "&" | "|" => problem.help("join conditions with AND and OR"),
        "$" => {
            problem.help("a fact starts with its name; a variable can be compared, as in `$H > 5`")
        }
        "\0" => problem.help("the file may be UTF-16; save it as UTF-8"),
        _ => problem,
    }
}
