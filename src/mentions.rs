//! What plans say in so many words, so that the files that go with them can be checked against it.

use crate::Library;
use crate::diagnostic::{Diagnostics, Problem};
use crate::syntax::parse_file;
use crate::syntax::tree::{Declaration, Declared, Expr, ExprKind, Item, Name};
use crate::syntax::walk::{Node, Role};

/// A tested fact, an action or a function, with its arguments as they are written.
pub struct Mention<'a> {
    pub name: &'a Name,
    pub args: &'a [Expr],
    /// An action or a function, and not a fact.
    pub is_call: bool,
    library: &'a Library,
}

impl Mention<'_> {
    #[cfg(feature = "tom")]
    pub fn text(&self, expr: &Expr) -> &str {
        self.library.0.program.sources.text(expr.span)
    }

    /// Whether this is a word that may stand for something else: a constant, or a reading.
    pub fn is_alias(&self, expr: &Expr) -> bool {
        let program = &self.library.0.program;
        let is_reading = |word: &str| program.relations_named(word).any(|it| it.keys == Some(0));
        matches!(&expr.kind, ExprKind::Word(word)
            if program.constants.contains_key(word) || self.is_call && is_reading(word))
    }
}

impl Library {
    /// Reads the plans again, since a library keeps no syntax tree.
    pub(crate) fn check_mentions(
        &self,
        check: impl Fn(&Mention<'_>) -> Option<Problem>,
    ) -> Diagnostics {
        let (program, mut problems) = (&self.0.program, Vec::new());
        for &text in &program.texts {
            let file = parse_file(program.sources.text(text), text, &mut Vec::new());
            let visit = &mut |node: Node<'_>, _| {
                let (name, args, is_call) = match node {
                    Node::Literal(it, Role::Executed) => (&it.name, &it.args, true),
                    Node::Literal(it, Role::Invocation | Role::Tested) => {
                        (&it.name, &it.args, false)
                    }
                    Node::Operand(Expr { kind: ExprKind::Term(name, args), .. }) => {
                        (name, args, true)
                    }
                    _ => return,
                };
                problems.extend(check(&Mention { name, args, is_call, library: self }));
            };
            for item in &file.items {
                match item {
                    Item::Plan(plan) => {
                        plan.walk_head(visit);
                        plan.steps.iter().for_each(|step| step.walk(visit));
                    }
                    Item::Declaration(Declaration {
                        kind: Declared::Rule { body, .. }, ..
                    }) => body.walk(false, visit),
                    Item::Declaration(Declaration {
                        kind: Declared::Goal { keeps, until, .. },
                        ..
                    }) => keeps.iter().chain(until).for_each(|test| test.walk(false, visit)),
                    Item::Declaration(_) => {}
                }
            }
        }
        Diagnostics::new(program.sources.clone(), problems)
    }
}
