//! What a statement's facts must look like, and whether any plan knows them.

use crate::check::signature;
use crate::diagnostic::{Problem, closest};
use crate::observer::{Belief, UNKNOWN};
use crate::program::{Op, Signature, trigger_id};
use crate::source::Span;
use crate::syntax::fact::plain_value;
use crate::syntax::tree::{Expr, ExprKind, Literal, Name};
use crate::{Fact, Library, Value};

/// What may stand for an argument.
#[derive(Clone, Copy)]
pub enum Open<'a> {
    Nothing,
    Wildcards,
    /// Any variable too.
    Variables,
    /// The variables of this goal too.
    VariablesOf(&'a Literal),
}

fn value(expr: &Expr, open: Open<'_>) -> Result<Value, Span> {
    let mentions = |head: &Literal, name| {
        let mut found = false;
        for arg in &head.args {
            arg.walk(false, false, &mut |node, _| {
                found |= node.variable().is_some_and(|own| own.text == name)
            });
        }
        found
    };
    match (&expr.kind, open) {
        (_, Open::Nothing) => plain_value(expr),
        (ExprKind::Wildcard, _) => Ok(UNKNOWN.into()),
        (ExprKind::Variable(name), Open::Variables) => Ok(Value::Word(name.clone())),
        (ExprKind::Variable(name), Open::VariablesOf(head)) if mentions(head, name.clone()) => {
            Ok(Value::Word(name.clone()))
        }
        (ExprKind::Term(name, args), _) => {
            let args: Result<Vec<_>, _> = args.iter().map(|arg| value(arg, open)).collect();
            Ok(Value::term(name.text.clone(), args?))
        }
        _ => plain_value(expr),
    }
}

pub struct Checker<'a>(pub &'a mut Vec<Problem>);

impl Checker<'_> {
    pub fn belief(&mut self, literal: &Literal, open: Open<'_>) -> Belief {
        let help = match open {
            Open::Nothing => "write a word, a number, a string or a term",
            Open::VariablesOf(_) => "a variable must stand in the goal before MEANS too",
            _ => "write a word, a number, a string or a term, or `$_` for anything",
        };
        let args = literal.args.iter().map(|arg| {
            value(arg, open).unwrap_or_else(|span| {
                self.0.push(Problem::error(span, "this is not a plain value").help(help));
                UNKNOWN.into()
            })
        });
        let fact = Fact::with_term_name(literal.name.text.clone(), literal.in_name, args.collect());
        if let Some(output) = literal.outputs.first() {
            self.0.push(Problem::error(output.span, "a scene's facts are written without `->`"));
        }
        Belief { fact, holds: !literal.negated }
    }

    pub fn positive(&mut self, literal: &Literal, open: Open<'_>) -> Fact {
        if literal.negated {
            self.0.push(Problem::error(literal.span, "a goal or action cannot be negated"));
        }
        self.belief(literal, open).fact
    }

    pub fn goal(&mut self, literal: &Literal, open: Open<'_>) -> Fact {
        if !literal.is_goal() {
            let problem = Problem::error(literal.name.span, "a goal's name starts with `SG_`");
            self.0.push(problem.replacement(format!("SG_{}", literal.name.text)));
        }
        self.positive(literal, open)
    }

    /// A goal that the role's agents will be given.
    pub fn has_plans(&mut self, goal: &Literal, role: &str, library: &Library) {
        let program = &library.0.program;
        let pursued = program.relations.iter().filter(|relation| {
            relation.is_goal
                && !program.trigger(trigger_id(relation.shape.id, false)).plans.is_empty()
        });
        let pursued: Vec<_> = pursued.map(|relation| &relation.signature).collect();
        if goal.is_goal() && !pursued.contains(&&signature(goal)) {
            let message = format!("the role `{role}` has no plan for `{}`", signature(goal));
            let help = "name a file with such a plan after PLANS";
            self.0.push(offer(Problem::error(goal.name.span, message), goal, &pursued, help));
        }
    }

    pub fn is_known(&mut self, literal: &Literal, known: &Vocabulary, what: &str) {
        if !known.all.contains(&signature(literal)) {
            let message = format!("no role's plans have the {what} `{}`", signature(literal));
            let problem = Problem::warning(literal.name.span, message);
            let known: Vec<_> = known.listed.iter().collect();
            self.0.push(offer(problem, literal, &known, "this line has no effect"));
        }
    }

    /// For a name that the plans need not have, and nearly do.
    pub fn is_no_slip(&mut self, literal: &Literal, known: &Vocabulary, what: &str) {
        let names = known.listed.iter().map(|signature| signature.name.as_str());
        let name = literal.name.text.as_str();
        if names.clone().any(|known| known == name) || closest(name, names).is_some() {
            self.is_known(literal, known, what);
        }
    }

    pub fn names_facts(&mut self, name: &Name, known: &Vocabulary) {
        let names = known.listed.iter().map(|signature| signature.name.as_str());
        if !names.clone().any(|known| known == name.text) {
            let message = format!("no role's plans have a fact called `{}`", name.text);
            let problem = Problem::warning(name.span, message);
            self.0.push(problem.suggest(&name.text, names, "this line has no effect"));
        }
    }
}

fn offer(problem: Problem, literal: &Literal, known: &[&Signature], otherwise: &str) -> Problem {
    match known.iter().find(|known| known.name == literal.name.text) {
        Some(namesake) => problem.help(format!("the plans have `{namesake}`")),
        None => {
            problem.suggest(&literal.name.text, known.iter().map(|it| it.name.as_str()), otherwise)
        }
    }
}

#[derive(Default)]
pub struct Vocabulary {
    all: foldhash::HashSet<Signature>,
    listed: Vec<Signature>,
}

impl Vocabulary {
    pub fn add(&mut self, signature: &Signature) {
        self.listed.extend(self.all.insert(signature.clone()).then(|| signature.clone()));
    }

    /// The facts and the actions of these libraries.
    pub fn of(libraries: &[Library]) -> [Vocabulary; 2] {
        let [mut facts, mut actions] = [Vocabulary::default(), Vocabulary::default()];
        for program in libraries.iter().map(|library| &library.0.program) {
            program.relations.iter().for_each(|relation| facts.add(&relation.signature));
            for step in &program.steps {
                if let Op::Execute(action) = &step.op {
                    actions.add(&action.callee.signature);
                }
            }
        }
        [facts, actions]
    }
}
