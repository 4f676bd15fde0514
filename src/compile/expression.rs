//! Values to work out, and patterns to match against them.

use super::Compiler;
use crate::Value;
use crate::builtin::{BUILTINS, Builtin};
use crate::check::{Meaning, signature};
use crate::diagnostic::{Problem, counted};
use crate::program::*;
use crate::source::Span;
use crate::store::{Content, Intern, Row, Val};
use crate::syntax::tree::{self, ExprKind, Name};
use crate::syntax::walk::Node;

/// Whether a word or term may name a reading or a function.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Argument,
    Calculation,
}

pub const NOTHING: Expr = Expr::Operand(Operand::constant(Val::NOTHING));

fn computed(kind: Computation, span: Span) -> Expr {
    Expr::Computed(Box::new(Computed { kind, span }))
}

impl Compiler<'_> {
    /// Reports a problem, and gives a stand-in so that compiling goes on to find the others.
    pub fn refuse(&mut self, problem: Problem) -> Expr {
        self.problems.push(problem);
        NOTHING
    }

    fn constant(&mut self, value: &Value, span: Span) -> Expr {
        match (&self.program.symbols).import(value) {
            Ok(val) => Expr::Operand(Operand::constant(val)),
            Err(error) => self.refuse(Problem::error(span, error.to_string())),
        }
    }

    pub fn meaning_at(&self, expr: &tree::Expr, place: Place) -> Meaning<'_> {
        if place == Place::Calculation { self.vocabulary.meaning(expr) } else { Meaning::Itself }
    }

    pub fn value(&mut self, expr: &tree::Expr, place: Place) -> Expr {
        let span = expr.span;
        let kind = match &expr.kind {
            ExprKind::Number(number) => return self.constant(&Value::Number(*number), span),
            ExprKind::Text(text) => return self.constant(&Value::Text(text.clone()), span),
            ExprKind::Word(text) => {
                return self.named(expr, &Name { text: text.clone(), span }, &[], place);
            }
            ExprKind::Term(name, args) => return self.named(expr, name, args, place),
            ExprKind::Variable(text) => {
                return match self.scope.value_of(text) {
                    Some(slot) => Expr::Operand(Operand::slot(slot)),
                    None => self.refuse(self.unbound(&Name { text: text.clone(), span })),
                };
            }
            ExprKind::Wildcard => {
                let problem = Problem::error(span, "`$_` has no value, and one is needed here");
                return self
                    .refuse(problem.help("write a word, or a variable that a condition binds"));
            }
            ExprKind::Group(inner) => return self.group(inner, span, place),
            ExprKind::Negate(inner) => {
                let zero = self.constant(&Value::Number(0.0), span);
                Computation::Arithmetic(zero, [(Operator::Subtract, self.number(inner))].into())
            }
            ExprKind::Chain(first, rest) => {
                let first = self.number(first);
                Computation::Arithmetic(
                    first,
                    rest.iter().map(|(op, e)| (*op, self.number(e))).collect(),
                )
            }
            ExprKind::Count(among) => self.enclosed(|compiler| {
                let one = compiler.constant(&Value::Number(1.0), span);
                Computation::Total(Total::Sum, one, compiler.solutions(among))
            }),
            ExprKind::Total(total, each, among) => self.enclosed(|compiler| {
                let solutions = compiler.solutions(among);
                Computation::Total(*total, compiler.number(each), solutions)
            }),
        };
        computed(kind, span)
    }

    pub fn values(&mut self, exprs: &[tree::Expr], place: Place) -> Box<[Expr]> {
        exprs.iter().map(|expr| self.value(expr, place)).collect()
    }

    /// The arguments of a fact or goal. One with none still has a column.
    pub fn row(&mut self, args: &[tree::Expr]) -> Box<[Expr]> {
        if args.is_empty() { [NOTHING].into() } else { self.values(args, Place::Argument) }
    }

    /// A value for arithmetic. One that can never be a number is refused now.
    pub fn number(&mut self, expr: &tree::Expr) -> Expr {
        let value = self.value(expr, Place::Calculation);
        let never = match &value {
            Expr::Operand(operand) => operand
                .as_constant()
                .is_some_and(|val| val != Val::NOTHING && val.as_number().is_none()),
            Expr::Computed(computed) => matches!(computed.kind, Computation::Term(_)),
        };
        if !never {
            return value;
        }
        let vocabulary = self.vocabulary;
        let known = (vocabulary.constants.keys().chain(vocabulary.functions.keys()))
            .chain(vocabulary.fact_names.keys())
            .copied()
            .chain(BUILTINS.iter().map(|builtin| builtin.0));
        let problem = match &expr.kind {
            ExprKind::Word(word) if word.starts_with(|c: char| c.is_ascii_digit()) => {
                Problem::error(expr.span, format!("`{word}` is not a number"))
                    .help("a number has no unit; time goes by the game's clock")
            }
            ExprKind::Word(word) if word.contains('-') => {
                Problem::error(expr.span, format!("`{word}` is one word"))
                    .help("put spaces around the `-`")
            }
            ExprKind::Word(word) if vocabulary.functions.contains_key(word.as_str()) => {
                Problem::error(expr.span, format!("`{word}` is a function"))
                    .help(format!("call it with parentheses: `{word}()`"))
            }
            ExprKind::Word(word) => {
                let help = format!(
                    "declare `CONST {word} = …`, or a single-valued `FACT {word} -> $Value`"
                );
                Problem::error(expr.span, format!("`{word}` is not a number"))
                    .suggest(word, known, help)
            }
            ExprKind::Term(Name { text, span }, _) => {
                let help = format!(
                    "declare `FUNCTION {text} …`, or a single-valued `FACT {text} … -> $Value`"
                );
                Problem::error(*span, format!("there is no function `{text}`"))
                    .suggest(text, known, help)
            }
            _ => Problem::error(expr.span, "this is not a number"),
        };
        self.refuse(problem)
    }

    fn group(&mut self, inner: &tree::Expr, span: Span, place: Place) -> Expr {
        if let (ExprKind::Term(name, _), Meaning::Itself, Place::Argument) =
            (&inner.kind, self.vocabulary.meaning(inner), place)
        {
            let message =
                format!("these parentheses hold a calculation, but `{}` is no function", name.text);
            let help = "for a term inside a term, remove the space before the `(`";
            return self.refuse(Problem::error(span, message).help(help));
        }
        self.value(inner, Place::Calculation)
    }

    fn named(&mut self, expr: &tree::Expr, name: &Name, args: &[tree::Expr], place: Place) -> Expr {
        let wrong_count = |wanted: String| {
            Problem::error(expr.span, format!("`{}` takes {wanted}, not {}", name.text, args.len()))
        };
        let kind = match self.meaning_at(expr, place) {
            Meaning::Itself => return self.data(expr, name, args, place),
            Meaning::Reading(fact) => {
                Computation::Reading(self.relation(fact), self.values(args, place))
            }
            Meaning::Function(declared) if declared.args.len() != args.len() => {
                let problem = wrong_count(counted(declared.args.len(), "argument"));
                return self.refuse(problem.note(declared.span, "as declared here"));
            }
            Meaning::Function(declared) => {
                let signature = Signature { in_name: args.len(), ..signature(declared) };
                Computation::Function(
                    self.callee(signature, "function", name.span),
                    self.values(args, place),
                )
            }
            Meaning::Builtin(Builtin::Random, _) if ![0, 2].contains(&args.len()) => {
                return self.refuse(wrong_count(
                    "no arguments, or the lowest and highest whole number".into(),
                ));
            }
            Meaning::Builtin(_, counts) if !counts.contains(&args.len()) => {
                let (least, most) = counts.into_inner();
                let from = if least == most { String::new() } else { format!("{least} to ") };
                return self.refuse(wrong_count(from + &counted(most, "argument")));
            }
            Meaning::Builtin(Builtin::Text, _) => {
                Computation::Builtin(Builtin::Text, self.values(args, place))
            }
            Meaning::Builtin(builtin, _) => {
                self.program.uses_sender |= matches!(builtin, Builtin::Sender);
                self.program.uses_clock |= matches!(builtin, Builtin::Now);
                self.program.uses_own_name |= matches!(builtin, Builtin::Me);
                Computation::Builtin(builtin, args.iter().map(|arg| self.number(arg)).collect())
            }
        };
        computed(kind, expr.span)
    }

    /// A word, a constant or a term.
    fn data(&mut self, expr: &tree::Expr, name: &Name, args: &[tree::Expr], place: Place) -> Expr {
        let word = Value::Word(name.text.clone());
        if matches!(expr.kind, ExprKind::Word(_)) {
            return self.constant(
                self.vocabulary.constants.get(name.text.as_str()).unwrap_or(&word),
                name.span,
            );
        }
        let mut parts = vec![self.constant(&word, name.span)];
        parts.extend(self.values(args, place));
        let Some(fixed) = parts.iter().map(Expr::as_constant).collect::<Option<Row>>() else {
            return computed(Computation::Term(parts.into()), expr.span);
        };
        match (&self.program.symbols).intern(Content::Term(&fixed)) {
            Ok(val) => Expr::Operand(Operand::constant(val)),
            Err(exceeded) => self.refuse(Problem::error(expr.span, exceeded.to_string())),
        }
    }

    /// Whether `expr` can be worked out with the variables bound so far.
    pub fn is_known(&self, expr: &tree::Expr) -> bool {
        let mut known = true;
        expr.walk(false, false, &mut |node, closed| {
            let open = match node {
                Node::Argument(part) | Node::Operand(part) => match &part.kind {
                    ExprKind::Variable(name) => self.scope.value_of(name).is_none(),
                    kind => matches!(kind, ExprKind::Wildcard),
                },
                _ => false,
            };
            known &= closed || !open;
        });
        known
    }

    pub fn pattern(&mut self, expr: &tree::Expr, place: Place) -> Pattern {
        match &expr.kind {
            ExprKind::Wildcard if self.scope.counting => {
                let slot = self.scope.temporary();
                self.scope.filled.push(slot);
                Pattern::Bind(slot)
            }
            ExprKind::Wildcard => Pattern::Any,
            ExprKind::Variable(name) if !self.is_known(expr) => {
                Pattern::Bind(self.scope.bind(name))
            }
            ExprKind::Term(name, args)
                if !self.is_known(expr)
                    && matches!(self.meaning_at(expr, place), Meaning::Itself) =>
            {
                let name = Pattern::Is(self.constant(&Value::Word(name.text.clone()), name.span));
                Pattern::Term(
                    [name]
                        .into_iter()
                        .chain(args.iter().map(|arg| self.pattern(arg, place)))
                        .collect(),
                )
            }
            _ => Pattern::Is(self.value(expr, place)),
        }
    }

    pub fn unbound(&self, variable: &Name) -> Problem {
        let name = &variable.text;
        let problem = Problem::error(variable.span, format!("`{name}` may have no value here"));
        let bound = self.scope.bound.iter().map(|(name, _)| name.as_str());
        let help = "bind it in the invocation or the context, or by a step on every path to here (an ON block starts afresh)";
        // Every two-character variable is one slip from every other.
        problem.suggest(
            name,
            bound.filter(|other| name.len() > 2 || other.eq_ignore_ascii_case(name)),
            help,
        )
    }
}
