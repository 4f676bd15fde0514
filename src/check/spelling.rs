//! Names that are probably slips for other names.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Checked, Meaning, Vocabulary, walk_declarations};
use crate::builtin::BUILTINS;
use crate::diagnostic::{Problem, closest};
use crate::source::Span;
use crate::syntax::tree::*;
use crate::syntax::walk::{Node, Role};

/// Short words differ by one letter all the time (`hall`, `wall`), and names less often.
const SHORTEST_NAME: usize = 3;
const SHORTEST_WORD: usize = 5;
const LONGEST: usize = 64;

pub fn check<'a>(plans: &[Checked<'a>], vocabulary: &Vocabulary<'a>, problems: &mut Vec<Problem>) {
    let mut nodes = Vec::new();
    for checked in plans {
        let mut variables = Spellings::default();
        checked.walk(&mut |node, _| {
            node.variable().inspect(|name| variables.used(&name.text, name.span));
            nodes.push(node);
        });
        variables.report(usize::MAX, problems);
        checked
            .plan
            .context()
            .for_each(|condition| misshapen_clause(condition, vocabulary, problems));
    }
    walk_declarations(vocabulary.declarations, &mut |node, _| nodes.push(node));
    let [mut facts, mut actions, mut words, mut resources] = <[Spellings; 4]>::default();
    vocabulary.fact_names.values().for_each(|literal| facts.declared(&literal.name));
    vocabulary.action_names.values().for_each(|literal| actions.declared(&literal.name));
    vocabulary.resources.iter().for_each(|name| resources.used(&name.text, name.span));
    for declaration in vocabulary.declarations {
        if let Declared::Constant(name, _) = &declaration.kind {
            words.declared(name);
        }
    }
    for &node in &nodes {
        match node {
            Node::Literal(action, Role::Executed) => {
                actions.used(&action.name.text, action.name.span)
            }
            Node::Literal(fact, _) => facts.used(&fact.name.text, fact.name.span),
            Node::Argument(Expr { kind: ExprKind::Word(word), span })
            | Node::Operand(Expr { kind: ExprKind::Word(word), span }) => words.used(word, *span),
            _ => {}
        }
    }
    problems.extend(nodes.iter().filter_map(|&node| misread(node, vocabulary, &facts)));
    stray_parentheses(&nodes, problems);
    for names in [facts, actions, resources] {
        names.report(SHORTEST_NAME, problems);
    }
    words.report(SHORTEST_WORD, problems);
}

/// A line with a clause's keyword and not its shape is a condition, which capitals suggest was not meant.
fn misshapen_clause(line: &Condition, vocabulary: &Vocabulary<'_>, problems: &mut Vec<Problem>) {
    let ConditionKind::Literal(literal) = &line.kind else { return };
    let shape = match literal.name.text.as_str() {
        "PRIORITY" => "`PRIORITY 2`, with a whole number",
        "UTILITY" => "`UTILITY = $Gain - $Cost`",
        "ON" => "`ON FAILURE [label]` or `ON REPEAT QUEUE`",
        "WHILE" => "`WHILE Armed`, with a condition",
        "QUERY" | "EXECUTE" | "ASSERT" | "ACHIEVE" | "WAIT" | "SET" => "a step below `=>`",
        "UNTIL" | "KEEPS" | "NEEDS" => "part of a GOAL or ACTION declaration",
        "NOT" => "`~` before the fact",
        _ => return,
    };
    if !vocabulary.fact_names.contains_key(literal.name.text.as_str()) {
        let message =
            format!("this line is read as a condition on a fact called `{}`", literal.name.text);
        problems.push(Problem::warning(line.span, message).help(format!("did you mean {shape}?")));
    }
}

/// `Gold ($N)` and `Gold $N` are different facts, which is easily missed.
fn stray_parentheses(nodes: &[Node<'_>], problems: &mut Vec<Problem>) {
    let facts = || {
        nodes.iter().filter_map(|node| match node {
            Node::Literal(fact, role) if *role != Role::Executed => Some(fact),
            _ => None,
        })
    };
    let plain: HashMap<_, _> = facts()
        .rev()
        .filter(|fact| fact.in_name == 0)
        .map(|fact| ((&fact.name.text, fact.args.len()), fact.span))
        .collect();
    for fact in facts().filter(|fact| fact.in_name > 0) {
        if let Some(&other) = plain.get(&(&fact.name.text, fact.args.len())) {
            let problem =
                Problem::warning(fact.span, "with these parentheses, this is another fact")
                    .note(other, "than this one");
            problems.push(problem.help("leave them out, unless they hold an operator or a call"));
        }
    }
}

/// Plain data that looks meant to be something more.
fn misread(node: Node<'_>, vocabulary: &Vocabulary<'_>, facts: &Spellings) -> Option<Problem> {
    match node {
        Node::Literal(literal, Role::Tested) => literal.args.windows(2).find_map(|pair| {
            let (ExprKind::Word(word), ExprKind::Word(next)) = (&pair[0].kind, &pair[1].kind)
            else {
                return None;
            };
            let connective = word.to_ascii_uppercase();
            let joins = ["AND", "OR"].contains(&connective.as_str());
            let lower_case_names = literal.name.text.starts_with(char::is_lowercase);
            (joins && (lower_case_names || facts.0.contains_key(next))).then(|| {
                Problem::warning(pair[0].span, format!("`{word}` is read as an argument here"))
                    .help(format!(
                        "to join conditions before a lower-case name, write `{connective}`"
                    ))
                    .replacement(connective.as_str())
            })
        }),
        Node::Argument(expr @ Expr { kind: ExprKind::Word(word), .. }) => {
            matches!(vocabulary.meaning(expr), Meaning::Reading(_)).then(|| {
                Problem::warning(
                    expr.span,
                    format!("`{word}` is only a word here, not that fact's value"),
                )
                .help(format!("read the value first, as in `SET $Value = {word}`"))
            })
        }
        Node::Operand(expr @ Expr { kind: ExprKind::Term(name, _), .. })
            if matches!(vocabulary.meaning(expr), Meaning::Itself)
                && name.text.len() >= SHORTEST_WORD =>
        {
            let functions =
                vocabulary.functions.keys().copied().chain(BUILTINS.iter().map(|b| b.0));
            let meant = closest(&name.text, functions)?;
            let message = format!("`{}` is no function, so this makes a term", name.text);
            Some(
                Problem::warning(name.span, message)
                    .help(format!("did you mean `{meant}`?"))
                    .replacement(meant),
            )
        }
        _ => None,
    }
}

struct Spelling {
    uses: usize,
    declared: bool,
    first: Span,
}

#[derive(Default)]
struct Spellings(HashMap<SmolStr, Spelling>);

impl Spellings {
    fn used(&mut self, name: &SmolStr, span: Span) {
        self.0
            .entry(name.clone())
            .or_insert(Spelling { uses: 0, declared: false, first: span })
            .uses += 1;
    }

    fn declared(&mut self, name: &Name) {
        self.0.insert(name.text.clone(), Spelling { uses: 0, declared: true, first: name.span });
    }

    /// Warns of each name that is close to a more trusted one: declared, used more, or used first.
    ///
    /// Names are found by their forms with one letter left out, so the cost is linear in their number.
    fn report(self, shortest: usize, problems: &mut Vec<Problem>) {
        let mut names: Vec<_> = self.0.iter().filter(|(name, _)| name.len() <= LONGEST).collect();
        names.sort_by_key(|(_, spelling)| {
            (!spelling.declared, usize::MAX - spelling.uses, spelling.first)
        });
        let mut trusted: HashMap<(String, Gap), (&SmolStr, Span)> = HashMap::default();
        for (name, spelling) in names {
            let lower = name.to_lowercase();
            let long_enough = name.trim_start_matches(GOAL_PREFIX).chars().count() >= shortest;
            let letters = lower.char_indices().filter(|(_, c)| long_enough && c.is_alphabetic());
            let shortened: Vec<_> = letters
                .map(|(at, c)| ([&lower[..at], &lower[at + c.len_utf8()..]].concat(), at))
                .collect();
            let same_or_longer = [Gap::None, Gap::Anywhere].map(|gap| (lower.clone(), gap));
            let changed_or_shorter = (shortened.iter())
                .flat_map(|(form, at)| [Gap::At(*at), Gap::None].map(|gap| (form.clone(), gap)));
            let near = same_or_longer
                .into_iter()
                .chain(changed_or_shorter)
                .find_map(|key| trusted.get(&key));
            if let Some(&(meant, at)) = near.filter(|_| !spelling.declared) {
                let how =
                    if meant.to_lowercase() == lower { "only by case" } else { "by one letter" };
                let problem = Problem::warning(
                    spelling.first,
                    format!("`{name}` differs from `{meant}` {how}"),
                )
                .note(at, format!("`{meant}` is here"))
                .help(format!("did you mean `{meant}`?"));
                problems.push(problem.replacement(meant.as_str()));
            }
            let gaps = shortened
                .into_iter()
                .flat_map(|(form, at)| [(form.clone(), Gap::At(at)), (form, Gap::Anywhere)]);
            for key in gaps.chain([(lower, Gap::None)]) {
                trusted.entry(key).or_insert((name, spelling.first));
            }
        }
    }
}

/// Where a letter was left out of a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gap {
    None,
    At(usize),
    Anywhere,
}
