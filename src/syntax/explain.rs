//! Turns a stuck parser into a message in the author's words.

use super::header::DECLARATIONS;
use super::step::{A_VERB, VERBS};
use super::tokens::{Reader, Stuck, Why, word};
use crate::diagnostic::Problem;
use crate::limits;

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// A token where something else was expected.
pub struct Slip<'a> {
    pub expected: &'a str,
    pub line: &'a str,
    /// From the token to the end of the line.
    pub rest: &'a str,
    pub token: &'a str,
}

/// Adds the help that one kind of file has for a slip.
pub type Advice = fn(Problem, Slip) -> Problem;

pub fn explain<'a>(reader: &Reader<'a>, line: &str, stuck: Stuck<'a>) -> Problem {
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
        Why::Expected(what) if token.is_empty() => {
            let slip = Slip { expected: what, line, rest, token };
            (reader.advice)(error(format!("expected {what}")), slip)
        }
        Why::Expected(what) => {
            let shown: String = token.chars().take(40).flat_map(printable).collect();
            let problem = error(format!("expected {what}, found `{shown}`"));
            match advise_on_text(line, rest, token) {
                Some(help) => problem.help(help),
                None => (reader.advice)(problem, Slip { expected: what, line, rest, token }),
            }
        }
    }
}

/// Spells out characters that cannot be seen.
fn printable(c: char) -> Vec<char> {
    if c.is_ascii_graphic() { vec![c] } else { c.escape_debug().collect() }
}

/// Habits from other languages and editors, which are the same in every kind of file.
fn advise_on_text(line: &str, rest: &str, token: &str) -> Option<&'static str> {
    Some(match token {
        _ if ["--", "#", "/*"].iter().any(|mark| rest.starts_with(mark)) => {
            "a comment starts with `//`"
        }
        _ if line.contains("\\\"") => "inside a string, write `\"\"` for a quote",
        "'" => "strings take double quotes",
        "\0" => "the file may be UTF-16; save it as UTF-8",
        _ => return None,
    })
}

pub fn advise_on_plans(problem: Problem, Slip { expected, line, rest, token }: Slip) -> Problem {
    let has =
        |keyword: &str| line.split_whitespace().any(|word| word.eq_ignore_ascii_case(keyword));
    let starts_line = rest.len() == line.len();
    let help = match token {
        "" => return problem,
        _ if rest.starts_with("=>") => {
            "a plan has one `=>`, on a line of its own; a new plan starts with `@`"
        }
        _ if rest.starts_with("~=") || rest.starts_with("<>") || line.contains("~=") => {
            "\"is not equal to\" is `!=`"
        }
        "+" | "-" | "!" | "?" if starts_line => {
            "a plan is `@Name`, then its goal or event such as `SG_Go` or `~Seen`, then `=>` and steps"
        }
        _ if expected == A_VERB => return advise_on_step(problem, rest, token),
        "+" | "-" | "*" | "/" if expected == "`=`" => "write it out: `SET $X = $X + 1`",
        _ if expected == "a variable" => {
            "SET is for variables; to change a fact, ASSERT its new value"
        }
        _ if expected == "a condition" && has("wait") && token.parse::<f64>().is_ok() => {
            "to let time pass, write SLEEP"
        }
        _ if expected.starts_with("`]` after") => "write `[on success, on failure]`",
        "[" if has("on") => "a plan's endings are ON SUCCESS, ON FAILURE and ON DROP",
        "," if has("achieve") => "for several goals at once, write ACHIEVE ALL or ACHIEVE FIRST",
        "<" | ">" | "=" => "compare in a condition of its own: `Health $H AND $H > 5`",
        "+" | "-" | "*" | "/" | "%" => {
            "among arguments, put a calculation in parentheses: `Pay ($Price + 1)`"
        }
        "," => "separate arguments with spaces, and conditions with AND",
        ";" | "." => "each step has a line of its own, and nothing ends it",
        "!" => "`~` means \"no such fact\", and `!=` compares values",
        "&" | "|" => "join conditions with AND and OR",
        "$" => "a fact starts with its name; a variable can be compared, as in `$H > 5`",
        _ => return problem,
    };
    problem.help(help)
}

fn advise_on_step(problem: Problem, rest: &str, token: &str) -> Problem {
    let help = match token.to_ascii_uppercase().as_str() {
        "IF" | "ELSE" | "GOTO" | "JUMP" | "LOOP" => {
            "a step jumps by its brackets: `QUERY Armed [fight, flee]`"
        }
        "RETRACT" | "REMOVE" | "FORGET" => "to remove a fact, write `ASSERT ~` before it",
        "ON" | "WHILE" | "PRIORITY" | "UTILITY" | "INTERRUPTS" => "a clause goes above the `=>`",
        _ if rest[token.len()..].starts_with(':') => "a label goes in brackets: `[again] QUERY …`",
        _ => "to start an action, put EXECUTE before it",
    };
    let keywords =
        VERBS.iter().map(|verb| verb.0).chain(DECLARATIONS.iter().map(|declared| declared.0));
    problem.suggest(token, keywords, help)
}
