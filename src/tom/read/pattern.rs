//! Names with parameters, and the values that those range over.

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::Value;
use crate::syntax::tree::{Expr, ExprKind};

/// A value for each variable of a statement.
pub type Binding<'a> = [(&'a SmolStr, &'a Value)];

pub type Ranges = HashMap<SmolStr, Range>;

#[derive(Clone)]
pub struct Range {
    pub values: std::rc::Rc<[Value]>,
    /// The most bytes that one of them prints as.
    pub longest: usize,
}

/// Calls `visit` with the pattern and every part of it.
pub fn walk<'a>(pattern: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    visit(pattern);
    if let ExprKind::Term(_, args) = &pattern.kind {
        args.iter().for_each(|arg| walk(arg, visit));
    }
}

pub fn variables<'a>(patterns: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a SmolStr> {
    let (mut found, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for pattern in patterns {
        walk(pattern, &mut |part| found.extend(part.variable().filter(|name| seen.insert(*name))));
    }
    found
}

/// The name and the number of arguments.
pub fn shape(pattern: &Expr) -> (&SmolStr, usize) {
    match &pattern.kind {
        ExprKind::Term(name, args) => (&name.text, args.len()),
        ExprKind::Word(name) => (name, 0),
        _ => unreachable!("a state is read as a word or a term"),
    }
}

/// `None` if the pattern has a `$_`.
pub fn fill(pattern: &Expr, binding: &Binding<'_>) -> Option<Value> {
    match &pattern.kind {
        ExprKind::Variable(name) => {
            binding.iter().find(|(variable, _)| *variable == name).map(|&(_, value)| value.clone())
        }
        ExprKind::Term(name, args) => {
            let args = args.iter().map(|arg| fill(arg, binding)).collect::<Option<Vec<_>>>()?;
            Some(Value::term(name.text.clone(), args))
        }
        _ => crate::syntax::fact::plain_value(pattern).ok(),
    }
}

/// What has no value yet matches anything.
pub fn matches(pattern: &Expr, binding: &Binding<'_>, value: &Value) -> bool {
    match (&pattern.kind, value) {
        (ExprKind::Term(name, args), Value::Term(term)) => {
            (&name.text, args.len()) == (&term.name, term.args.len())
                && args.iter().zip(&term.args).all(|(arg, value)| matches(arg, binding, value))
        }
        _ => fill(pattern, binding).is_none_or(|own| own == *value),
    }
}

/// Each way to take one item from every list, with the last list changing fastest.
pub fn combinations<'a, T>(lists: &[&'a [T]]) -> impl Iterator<Item = Vec<&'a T>> {
    (0..count_combinations(lists)).map(|mut number| {
        let mut take = |list: &&'a [T]| {
            let item = &list[number % list.len()];
            number /= list.len();
            item
        };
        let mut items: Vec<_> = lists.iter().rev().map(&mut take).collect();
        items.reverse();
        items
    })
}

pub fn count_combinations<T>(lists: &[&[T]]) -> usize {
    lists.iter().fold(1, |count, list| count.saturating_mul(list.len()))
}
