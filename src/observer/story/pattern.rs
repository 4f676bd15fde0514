//! Facts with variables, which are kept as words that start with `$`.

use smol_str::SmolStr;

use crate::observer::UNKNOWN;
use crate::{Fact, Value};

type Bound<'a> = Vec<(&'a SmolStr, &'a Value)>;

fn variable(value: &Value) -> Option<&SmolStr> {
    if let Value::Word(word) = value { word.starts_with('$').then_some(word) } else { None }
}

fn fit<'a>(patterns: &'a [Value], values: &'a [Value], bound: &mut Bound<'a>) -> bool {
    let fits = |(pattern, value): (&'a Value, &'a Value)| match (variable(pattern), pattern, value)
    {
        (Some(name), ..) if name == UNKNOWN => true,
        (Some(name), ..) => {
            bound.push((name, value));
            bound.iter().all(|&(other, earlier)| other != name || earlier == value)
        }
        (_, Value::Term(pattern), Value::Term(term)) => {
            pattern.name == term.name && fit(&pattern.args, &term.args, bound)
        }
        _ => pattern == value,
    };
    patterns.len() == values.len() && patterns.iter().zip(values).all(fits)
}

/// The values of the pattern's variables, if the fact must be one that it describes.
pub fn bind<'a>(pattern: &'a Fact, fact: &'a Fact) -> Option<Bound<'a>> {
    let mut bound = Vec::new();
    let is_alike = (pattern.name(), pattern.args_in_name()) == (fact.name(), fact.args_in_name());
    (is_alike && fit(pattern.args(), fact.args(), &mut bound)).then_some(bound)
}

pub fn covers(pattern: &Fact, fact: &Fact) -> bool {
    bind(pattern, fact).is_some()
}

pub fn fill(pattern: &Fact, bound: &Bound<'_>) -> Fact {
    fn filled(value: &Value, bound: &Bound<'_>) -> Value {
        match (value, bound.iter().find(|(name, _)| variable(value) == Some(name))) {
            (_, Some((_, found))) => (*found).clone(),
            (Value::Term(term), _) => {
                Value::term(term.name.clone(), term.args.iter().map(|arg| filled(arg, bound)))
            }
            _ => value.clone(),
        }
    }
    let args = pattern.args().iter().map(|arg| filled(arg, bound)).collect();
    Fact::with_term_name(pattern.name().into(), pattern.args_in_name(), args)
}

pub fn is_plain(fact: &Fact) -> bool {
    fn plain(value: &Value) -> bool {
        match value {
            Value::Term(term) => term.args.iter().all(plain),
            _ => variable(value).is_none(),
        }
    }
    fact.args().iter().all(plain)
}
