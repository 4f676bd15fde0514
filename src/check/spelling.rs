//! Names that are probably slips for other names.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Checked, Meaning, Vocabulary, walk_declarations};
use crate::diagnostic::Problem;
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
            Node::Operand(expr) | Node::Argument(expr)
                if matches!(vocabulary.meaning(expr), Meaning::Reading(_)) => {}
            Node::Literal(action, Role::Executed) => {
                actions.used(&action.name.text, action.name.span)
            }
            Node::Literal(fact, _) => facts.used(&fact.name.text, fact.name.span),
            Node::Argument(Expr { kind: ExprKind::Word(word), span })
            | Node::Operand(Expr { kind: ExprKind::Word(word), span }) => words.used(word, *span),
            _ => {}
        }
    }
    super::misreadings::check(&nodes, vocabulary, problems);
    for names in [facts, actions, resources] {
        names.report(SHORTEST_NAME, problems);
    }
    words.report(SHORTEST_WORD, problems);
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
            // `Pay` and `Say`, `Lost` and `Post`.
            let rhymes_easily = name.chars().count() < SHORTEST_WORD;
            let letters = lower
                .char_indices()
                .filter(|&(at, c)| long_enough && c.is_alphabetic() && (at > 0 || !rhymes_easily));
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
