//! Facts and patterns that a host gives as text.

use super::expression::NO_STOP;
use super::file::whole_line;
use super::tokens::{Reader, expect};
use super::tree::*;
use crate::source::Span;
use crate::value::Arguments;
use crate::{Error, Fact, Value};

/// A fact in which some arguments are left open.
#[derive(Debug, Clone, PartialEq)]
pub struct Template {
    /// Holds a placeholder wherever an argument is open.
    pub fact: Fact,
    /// One bit for each open argument.
    pub open: u32,
}

pub fn parse_fact(text: &str) -> Result<Fact, Error> {
    read(text, false).map(|template| template.fact)
}

/// As [`parse_fact`], but any argument may be `$_`.
pub fn parse_template(text: &str) -> Result<Template, Error> {
    read(text, true)
}

fn read(text: &str, wildcards: bool) -> Result<Template, Error> {
    let refuse = |span: Span, reason: String| Error::Syntax {
        text: text.chars().take(60).collect(),
        column: text.get(..span.start as usize).map_or(0, |before| before.chars().count()) + 1,
        reason,
    };
    let reader = Reader::new(text, Span::default());
    let literal = whole_line(&reader, text, |reader, line| {
        expect("a fact, which starts with its name", |i| reader.literal(i, NO_STOP))(line)
    })
    .map_err(|problem| refuse(problem.span, problem.message))?;
    if literal.negated {
        return Err(refuse(literal.span, "leave out the `~`, and remove the fact instead".into()));
    }
    if let Some(output) = literal.outputs.first() {
        return Err(refuse(output.span, "a fact is written without `->`".into()));
    }
    let mut open = 0;
    let mut args = Arguments::new();
    for (column, arg) in literal.args.iter().enumerate() {
        if wildcards && matches!(arg.kind, ExprKind::Wildcard) {
            open |= 1 << column;
            args.push(Value::Number(0.0));
        } else {
            let reason =
                "expected a plain value; only `forget` and `query` take `$_`, as a whole argument";
            args.push(plain_value(arg).map_err(|span| refuse(span, reason.into()))?);
        }
    }
    Ok(Template { fact: Fact::with_term_name(literal.name.text, literal.in_name, args), open })
}

/// The value that `expr` spells out, or the span of a part that is not plain.
pub fn plain_value(expr: &Expr) -> Result<Value, Span> {
    Ok(match &expr.kind {
        ExprKind::Number(number) => Value::Number(*number + 0.0),
        ExprKind::Word(word) => Value::Word(word.clone()),
        ExprKind::Text(text) => Value::Text(text.clone()),
        ExprKind::Term(name, args) => {
            let args = args.iter().map(plain_value).collect::<Result<Vec<_>, _>>()?;
            Value::term(name.text.clone(), args)
        }
        _ => return Err(expr.span),
    })
}
