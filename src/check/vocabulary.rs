//! What the declarations say that names mean.

use foldhash::HashMap;
use std::collections::hash_map::Entry;

use crate::builtin::{self, Builtin};
use crate::diagnostic::Problem;
use crate::program::Signature;
use crate::source::Span;
use crate::syntax::tree::*;
use crate::{Value, limits};

pub fn signature(literal: &Literal) -> Signature {
    Signature {
        name: literal.name.text.clone(),
        in_name: literal.in_name,
        arity: literal.args.len(),
    }
}

pub enum FactKind<'a> {
    /// With `keys`, a new fact replaces the one that agrees on that many leading arguments.
    Stored {
        keys: Option<usize>,
    },
    Predicate,
    Rule(Vec<(&'a Literal, &'a Condition)>),
}

/// What a word or a term stands for in a calculation.
pub enum Meaning<'a> {
    Itself,
    Reading(Signature),
    Function(&'a Literal),
    Builtin(Builtin, std::ops::RangeInclusive<usize>),
}

#[derive(Default)]
pub struct Vocabulary<'a> {
    pub declarations: &'a [Declaration],
    pub constants: HashMap<&'a str, Value>,
    pub facts: HashMap<Signature, FactKind<'a>>,
    /// The first declaration of each name of a fact or goal.
    pub fact_names: HashMap<&'a str, &'a Literal>,
    /// With one bit for each resource that the action needs.
    pub actions: HashMap<Signature, u64>,
    pub action_names: HashMap<&'a str, &'a Literal>,
    pub functions: HashMap<&'a str, &'a Literal>,
    pub resources: Vec<&'a Name>,
    pub declares_percepts: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(declarations: &'a [Declaration], problems: &mut Vec<Problem>) -> Self {
        let mut vocabulary = Vocabulary { declarations, ..Vocabulary::default() };
        for declaration in declarations {
            problems.extend(vocabulary.declare(&declaration.kind).err().map(|problem| *problem));
        }
        vocabulary
    }

    fn declare(&mut self, declared: &'a Declared) -> Result<(), Box<Problem>> {
        match declared {
            Declared::Initially(fact) if fact.negated => Err(Problem::error(
                fact.span,
                "an agent starts without any fact that it is not given",
            )
            .help("remove this line")
            .into()),
            Declared::Include(_) | Declared::Initially(_) => Ok(()),
            Declared::Constant(name, expr) => {
                let value = self.constant(expr)?;
                once(self.constants.insert(&name.text, value), name)
            }
            Declared::Action { shape, needs } => {
                plain_shape(shape)?;
                let needs = needs
                    .iter()
                    .try_fold(0, |all, name| self.resource(name).map(|bit| all | bit))?;
                self.action_names.entry(&shape.name.text).or_insert(shape);
                once(self.actions.insert(signature(shape), needs), &shape.name)
            }
            Declared::Percept(shape) | Declared::Fact(shape) => {
                self.declares_percepts |= matches!(declared, Declared::Percept(_));
                let keys = (!shape.outputs.is_empty()).then_some(shape.args.len());
                self.declare_fact(shape, FactKind::Stored { keys })
            }
            Declared::Predicate(shape) => {
                plain_shape(shape)?;
                self.declare_fact(shape, FactKind::Predicate)
            }
            Declared::Function(shape) => {
                once(self.functions.insert(&shape.name.text, shape), &shape.name)
            }
            Declared::Rule { head, body } => {
                plain_shape(head)?;
                self.declare_fact(head, FactKind::Rule(vec![(head, body)]))
            }
            Declared::Goal { head, .. } if head.negated || !head.is_goal() => {
                Err(not_a_goal(head).into())
            }
            Declared::Goal { head, .. } => {
                let known = self.facts.insert(signature(head), FactKind::Stored { keys: None });
                self.fact_names.entry(&head.name.text).or_insert(head);
                once(known, &head.name)
            }
        }
    }

    fn declare_fact(&mut self, shape: &'a Literal, kind: FactKind<'a>) -> Result<(), Box<Problem>> {
        if shape.negated {
            return Err(Problem::error(shape.span, "a declaration has no `~`").into());
        }
        if shape.is_goal() {
            let problem =
                Problem::error(shape.name.span, format!("`{}` is a goal", shape.name.text));
            return Err(problem.help("declare it with GOAL, or not at all").into());
        }
        self.fact_names.entry(&shape.name.text).or_insert(shape);
        let arity = shape.args.len() + shape.outputs.len();
        match (self.facts.entry(Signature { arity, ..signature(shape) }), kind) {
            (Entry::Vacant(place), kind) => drop(place.insert(kind)),
            (Entry::Occupied(mut known), kind) => match (known.get_mut(), kind) {
                (FactKind::Rule(clauses), FactKind::Rule(more)) => clauses.extend(more),
                _ => return once(Some(()), &shape.name),
            },
        }
        Ok(())
    }

    fn resource(&mut self, name: &'a Name) -> Result<u64, Box<Problem>> {
        let known = self.resources.iter().position(|known| known.text == name.text);
        let number = known.unwrap_or(self.resources.len());
        if number == limits::RESOURCES {
            let message = format!("a library may have at most {number} resources");
            return Err(Problem::error(name.span, message).into());
        }
        self.resources.extend(known.is_none().then_some(name));
        Ok(1 << number)
    }

    fn constant(&self, expr: &Expr) -> Result<Value, Box<Problem>> {
        let refuse = |span: Span, why: &str| Box::new(Problem::error(span, why));
        let number = |expr: &Expr| {
            let value = self.constant(expr)?.as_number();
            value
                .ok_or_else(|| refuse(expr.span, "expected a number, or a constant declared above"))
        };
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::Word(word) => {
                self.constants.get(word.as_str()).cloned().unwrap_or(Value::Word(word.clone()))
            }
            ExprKind::Group(inner) => self.constant(inner)?,
            ExprKind::Negate(inner) => Value::Number(-number(inner)?),
            ExprKind::Chain(first, rest) => {
                Value::Number(rest.iter().try_fold(number(first)?, |left, (operator, right)| {
                    let right = number(right)?;
                    Some(builtin::apply(left, *operator, right))
                        .filter(|result| result.is_finite())
                        .ok_or_else(|| refuse(expr.span, builtin::why_not_finite(*operator, right)))
                })?)
            }
            _ => Err(refuse(expr.span, "a constant is a number, a word, a string or arithmetic"))?,
        })
    }

    pub fn meaning(&self, expr: &Expr) -> Meaning<'a> {
        let (name, keys) = match &expr.kind {
            ExprKind::Word(word) if !self.constants.contains_key(word.as_str()) => (word, None),
            ExprKind::Term(name, args) => (&name.text, Some(args.len())),
            _ => return Meaning::Itself,
        };
        let reading = Signature { name: name.clone(), in_name: 0, arity: keys.unwrap_or(0) + 1 };
        if self.keys(&reading) == Some(reading.arity - 1) {
            return Meaning::Reading(reading);
        }
        match (keys, self.functions.get(name.as_str()), builtin::find(name)) {
            (Some(_), Some(declared), _) => Meaning::Function(declared),
            (Some(_), None, Some((builtin, counts))) => Meaning::Builtin(builtin, counts),
            _ => Meaning::Itself,
        }
    }

    /// For a single-valued fact, how many leading arguments identify it.
    pub fn keys(&self, signature: &Signature) -> Option<usize> {
        match self.facts.get(signature)? {
            FactKind::Stored { keys } => *keys,
            _ => None,
        }
    }

    pub fn clauses(&self, signature: &Signature) -> Option<&[(&'a Literal, &'a Condition)]> {
        match self.facts.get(signature)? {
            FactKind::Rule(clauses) => Some(clauses),
            _ => None,
        }
    }

    /// The level that a line such as `PRIORITY Urgent` sets. Without the constant it is a condition.
    pub fn priority(&self, clause: &Clause) -> Option<i32> {
        let literal = match &clause.kind {
            ClauseKind::Priority(level) => return Some(*level),
            ClauseKind::Context(Condition { kind: ConditionKind::Literal(literal), .. }) => literal,
            _ => return None,
        };
        let [Expr { kind: ExprKind::Word(word), .. }] = &literal.args[..] else { return None };
        let level = self.constants.get(word.as_str())?.as_number()?;
        let is_clause = literal.name.text.eq_ignore_ascii_case("priority") && !literal.negated;
        (is_clause && f64::from(level as i32) == level).then_some(level as i32)
    }
}

fn once<T>(earlier: Option<T>, name: &Name) -> Result<(), Box<Problem>> {
    let twice = || Problem::error(name.span, format!("`{}` is declared twice", name.text));
    earlier.map_or(Ok(()), |_| Err(twice().help("remove one of the declarations").into()))
}

fn plain_shape(shape: &Literal) -> Result<(), Box<Problem>> {
    match shape.outputs.first() {
        Some(output) => {
            Err(Problem::error(output.span, "only FACT, PERCEPT and GOAL take `->`").into())
        }
        None => Ok(()),
    }
}

pub fn not_a_goal(literal: &Literal) -> Problem {
    let name = &literal.name;
    if literal.negated {
        return Problem::error(literal.span, "a goal cannot be negated")
            .help("to give up a standing goal, write `ASSERT ~` before it");
    }
    if literal.in_name > 0 && name.text.starts_with(GOAL_PREFIX) {
        return Problem::error(literal.span, "a goal's arguments take no parentheses")
            .help(format!("write them after a space: `{} $X`", name.text));
    }
    let stem = name.text.split_once('_').filter(|(prefix, _)| prefix.eq_ignore_ascii_case("SG"));
    let goal = format!("{GOAL_PREFIX}{}", stem.map_or(name.text.as_str(), |(_, stem)| stem));
    Problem::error(name.span, format!("`{}` is not a goal", name.text))
        .help(format!("a goal's name starts with `{GOAL_PREFIX}`, as in `{goal}`"))
        .replacement(goal)
}
