//! Text that is valid, and almost surely does not mean what its author thinks.
//!
//! Any word can be a name or an argument, so a misplaced keyword or call is no syntax error.

use foldhash::{HashMap, HashSet};

use super::{Meaning, Vocabulary};
use crate::builtin::BUILTINS;
use crate::diagnostic::{Problem, closest};
use crate::syntax::tree::*;
use crate::syntax::walk::{Node, Role};

pub fn check(nodes: &[Node<'_>], vocabulary: &Vocabulary<'_>, problems: &mut Vec<Problem>) {
    let literals = || {
        nodes.iter().filter_map(|node| {
            if let Node::Literal(literal, role) = *node { Some((literal, role)) } else { None }
        })
    };
    let facts = || literals().filter(|&(_, role)| role != Role::Executed).map(|(fact, _)| fact);
    let fact_names: HashSet<_> = facts().map(|fact| fact.name.text.as_str()).collect();
    problems.extend(
        facts()
            .filter(|fact| !vocabulary.fact_names.contains_key(fact.name.text.as_str()))
            .filter_map(keyword_as_name),
    );
    problems.extend(
        literals().filter_map(|(literal, role)| keyword_as_argument(literal, role, &fact_names)),
    );
    problems.extend(nodes.iter().filter_map(|&node| inert(node, vocabulary)));

    let plain = facts().rev().filter(|fact| fact.in_name == 0);
    let plain: HashMap<_, _> =
        plain.map(|fact| ((&fact.name.text, fact.args.len()), fact.span)).collect();
    for fact in facts().filter(|fact| fact.in_name > 0) {
        if let Some(&other) = plain.get(&(&fact.name.text, fact.args.len())) {
            let problem =
                Problem::warning(fact.span, "with these parentheses, this is another fact");
            problems.push(problem.note(other, "than this one").help("write both the same way"));
        }
    }
}

fn keyword_as_name(fact: &Literal) -> Option<Problem> {
    let meant = match fact.name.text.as_str() {
        "NOT" | "not" | "Not" if !fact.args.is_empty() => "`~` before the fact",
        "PRIORITY" => "`PRIORITY 2`, with a whole number",
        "UTILITY" => "`UTILITY = $Gain - $Cost`",
        "INTERRUPT" | "INTERRUPTS" => "`INTERRUPTS`, on a line of its own",
        "ON" => "`ON FAILURE [label]` or `ON REPEAT QUEUE`",
        "WHILE" => "`WHILE Armed`, with a condition, below the invocation",
        "WHEN" | "IF" | "AND" => "the condition alone",
        "OR" => "both conditions on one line",
        "QUERY" | "EXECUTE" | "ASSERT" | "ACHIEVE" | "WAIT" | "SET" => "a step below `=>`",
        "UNTIL" | "KEEPS" | "NEEDS" => "part of a GOAL or ACTION declaration",
        _ => return None,
    };
    let message = format!("`{}` is read as the name of a fact here", fact.name.text);
    Some(Problem::warning(fact.name.span, message).help(format!("did you mean {meant}?")))
}

fn keyword_as_argument(
    literal: &Literal,
    role: Role,
    fact_names: &HashSet<&str>,
) -> Option<Problem> {
    literal.args.windows(2).find_map(|pair| {
        let ExprKind::Word(word) = &pair[0].kind else { return None };
        let upper = word.to_ascii_uppercase();
        let in_capitals = *word == upper;
        let before_a_fact = matches!(&pair[1].kind, ExprKind::Word(next)
            if fact_names.contains(next.as_str()) || literal.name.text.starts_with(char::is_lowercase));
        let help = match upper.as_str() {
            "AND" | "OR" if role == Role::Tested && before_a_fact => format!("to join conditions before a lower-case name, write `{upper}`"),
            "AND" | "OR" if in_capitals || role == Role::Invocation && before_a_fact => "only conditions can be joined; give the rest a line of its own".into(),
            "WITHIN" if in_capitals || matches!(pair[1].kind, ExprKind::Number(_)) => "a time-out goes before the step: `WITHIN 2 WAIT Open`".into(),
            "WHILE" | "UNTIL" | "IF" | "WHEN" | "THEN" | "NEEDS" | "WHERE" if in_capitals => "if it is meant as one, write it in lower case".into(),
            _ => return None,
        };
        Some(Problem::warning(pair[0].span, format!("`{word}` is read as an argument here")).help(help))
    })
}

/// A word or term that is not worked out, though it looks as if it would be.
fn inert(node: Node<'_>, vocabulary: &Vocabulary<'_>) -> Option<Problem> {
    let (Node::Argument(expr) | Node::Operand(expr)) = node else { return None };
    let is_argument = matches!(node, Node::Argument(_));
    match (&expr.kind, vocabulary.meaning(expr)) {
        (ExprKind::Word(word), Meaning::Itself) if is_subtraction(word, expr, vocabulary) => {
            let problem = Problem::error(expr.span, format!("`{word}` is one word"));
            Some(
                problem
                    .help("to subtract, put spaces around the `-`")
                    .replacement(word.replace('-', " - ")),
            )
        }
        (ExprKind::Word(word), Meaning::Reading(_)) if is_argument => {
            let problem = Problem::warning(
                expr.span,
                format!("`{word}` is only a word here, not that fact's value"),
            );
            Some(problem.help(format!("read the value first, as in `SET $Value = {word}`")))
        }
        (ExprKind::Term(name, _), Meaning::Itself) if !is_argument && name.text.len() > 4 => {
            let functions = vocabulary
                .functions
                .keys()
                .copied()
                .chain(BUILTINS.iter().map(|builtin| builtin.0));
            let meant = closest(&name.text, functions)?;
            let problem = Problem::warning(
                name.span,
                format!("`{}` is no function, so this makes a term", name.text),
            );
            Some(problem.help(format!("did you mean `{meant}`?")).replacement(meant))
        }
        (ExprKind::Term(..), Meaning::Itself) => None,
        (ExprKind::Term(name, args), meaning) if is_argument => {
            // `floor(2)` is a fair term. A name that the library itself gives a value is not.
            let may_be_meant = matches!(meaning, Meaning::Builtin(..)) && !args.is_empty();
            let report = if may_be_meant { Problem::warning } else { Problem::error };
            let problem = report(
                expr.span,
                format!("among arguments, `{}(…)` is a term and is not worked out", name.text),
            );
            Some(problem.help("for its value, put parentheses around it, with a space before them"))
        }
        _ => None,
    }
}

fn is_subtraction(word: &str, whole: &Expr, vocabulary: &Vocabulary<'_>) -> bool {
    let has_value = |part: &str| {
        let alone = Expr { kind: ExprKind::Word(part.into()), span: whole.span };
        vocabulary.constants.contains_key(part)
            || matches!(vocabulary.meaning(&alone), Meaning::Reading(_))
    };
    word.contains('-')
        && !vocabulary.constants.contains_key(word)
        && word.split('-').any(has_value)
        && word.split('-').all(|part| has_value(part) || part.parse::<f64>().is_ok())
}
