//! What can be said of a theory's statements without filling in their parameters.

use foldhash::{HashMap, HashSet};

use super::pattern::{Range, Ranges, shape, variables, walk};
use super::syntax::{Condition, Says, Statement, Test};
use crate::Value;
use crate::diagnostic::{Problem, closest};
use crate::source::Sources;
use crate::syntax::fact::plain_value;
use crate::syntax::tree::{Expr, ExprKind};
use crate::tom::graph::{Graph, Kind};

pub fn ranges(statements: &[Statement], problems: &mut Vec<Problem>) -> Ranges {
    let (mut ranges, mut given_at) = (Ranges::default(), HashMap::default());
    for statement in statements {
        let Says::Range(names, written) = &statement.says else { continue };
        let (mut values, mut seen) = (Vec::new(), HashSet::default());
        for value in written {
            match plain_value(value) {
                Ok(value) => values.extend(seen.insert(value.to_string()).then_some(value)),
                Err(span) => problems.push(Problem::error(span, "expected a plain value")),
            }
        }
        let longest = seen.iter().map(String::len).max().unwrap_or(0);
        let range = Range { values: values.into(), longest };
        for name in names {
            ranges.insert(name.text.clone(), range.clone());
            if let Some(first) = given_at.insert(&name.text, name.span) {
                let message = format!("`{}` already has its values", name.text);
                problems
                    .push(Problem::error(name.span, message).note(first, "they are given here"));
            }
        }
    }
    ranges
}

impl Test {
    pub fn patterns(&self) -> &[Expr] {
        match self {
            Test::State { pattern, .. } => std::slice::from_ref(pattern),
            Test::Compare { sides, .. } => sides,
        }
    }
}

impl Says {
    /// The states that it brings into being.
    pub fn declared(&self) -> Vec<&Expr> {
        let mut found = Vec::new();
        match self {
            Says::States(_, states, _) => found.extend(states),
            Says::Fact(formula) => drop(formula.map(&mut |state| found.push(state))),
            Says::Default(rule) => drop(rule.map(&mut |state| found.push(state))),
            _ => {}
        }
        found
    }

    fn conditions(&self) -> &[Condition] {
        match self {
            Says::States(_, _, condition) => condition.as_slice(),
            Says::Aims { conditions, .. } => conditions,
            _ => &[],
        }
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.conditions().iter().flatten().flatten()
    }

    fn listed(&self) -> &[Expr] {
        match self {
            Says::Choice(states) | Says::Levers { observations: states, .. } => states,
            _ => &[],
        }
    }
}

/// The names that a statement declares.
pub fn names<'a>(statement: &Statement, sources: &'a Sources) -> Vec<&'a str> {
    let name = |state: &Expr| &sources.text(state.span)[..shape(state).0.len()];
    statement.says.declared().into_iter().map(name).collect()
}

/// Whether every parameter of a statement can be filled in.
pub fn parameters(
    statement: &Statement,
    ranges: &Ranges,
    excused: &HashSet<&str>,
    problems: &mut Vec<Problem>,
) -> bool {
    let (says, before, mut sound) = (&statement.says, problems.len(), true);
    let declared = says.declared().into_iter().map(|state| (state, false));
    let tested = says.tests().flat_map(|test| {
        test.patterns().iter().map(move |pattern| (pattern, matches!(test, Test::State { .. })))
    });
    let listed = says.listed().iter().map(|state| (state, true));
    for (pattern, may_be_open) in declared.chain(tested).chain(listed) {
        walk(pattern, &mut |part| match &part.kind {
            ExprKind::Variable(name) if !ranges.contains_key(name) => {
                let problem = Problem::error(part.span, format!("`{name}` has no values"));
                let help = format!("list them on a line of their own: `FOR {name} IN red, blue`");
                let known = ranges.keys().map(|name| name.as_str());
                problems.extend(
                    (!excused.contains(name.as_str())).then(|| problem.suggest(name, known, help)),
                );
                sound = false;
            }
            ExprKind::Wildcard if !may_be_open => problems.push(
                Problem::error(part.span, "`$_` stands where a value is needed")
                    .help("use a variable that a FOR line gives values to"),
            ),
            ExprKind::Group(_) => problems.push(
                Problem::error(part.span, "a theory has no calculations")
                    .help("write a value or a variable"),
            ),
            _ => {}
        });
    }
    if let Says::States(kind, states, Some(condition)) = says {
        links(*kind, states, condition, problems);
    }
    sound && problems.len() == before
}

fn links(kind: Kind, states: &[Expr], condition: &Condition, problems: &mut Vec<Problem>) {
    if kind == Kind::Observation {
        let problem = Problem::error(states[0].span, "an observation takes no IF");
        problems.push(problem.help("what follows from other states is a BELIEF"));
    }
    let is_inverse = |test: &&Test| matches!(test, Test::State { positive: false, .. });
    let in_states: HashSet<_> = variables(states).into_iter().collect();
    for tests in condition {
        let others = tests.iter().filter(|test| !is_inverse(test)).flat_map(Test::patterns);
        let bound: HashSet<_> = variables(others).into_iter().collect();
        for pattern in tests.iter().filter(is_inverse).flat_map(Test::patterns) {
            walk(pattern, &mut |part| {
                let is_loose = |name: &&_| !bound.contains(name) && !in_states.contains(name);
                if let Some(name) = part.variable().filter(is_loose) {
                    let message = format!("`{name}` is used only under a `~`");
                    let problem = Problem::error(part.span, message).replacement("$_");
                    problems.push(problem.help("for \"none of them\", write `$_`"));
                }
            });
        }
    }
}

/// Warnings for a theory that has no errors.
pub fn slips(statements: &[Statement], graph: &Graph, problems: &mut Vec<Problem>) {
    let mut read = HashSet::default();
    let mut first_mentions = Vec::new();
    for Statement { says, .. } in statements {
        read.extend(says.tests().filter_map(|test| match test {
            Test::State { pattern, .. } => Some(shape(pattern).0),
            Test::Compare { .. } => None,
        }));
        match says {
            Says::States(kind, states, _) => {
                first_mentions.extend(states.iter().map(|s| (s, *kind)))
            }
            Says::Choice(options) => read.extend(options.iter().map(|option| shape(option).0)),
            _ => {
                let new = says.declared().into_iter().filter(|state| read.insert(shape(state).0));
                first_mentions.extend(new.map(|state| (state, Kind::Proposition)));
            }
        }
    }
    let in_graph = first_mentions.iter().filter(|(_, kind)| *kind != Kind::Proposition);
    let in_graph: Vec<_> = in_graph.map(|(state, _)| shape(state).0.as_str()).collect();
    let mut warned: HashSet<_> = in_graph.iter().copied().collect();
    for &(state, kind) in &first_mentions {
        let name = shape(state).0;
        if kind == Kind::Proposition && warned.insert(name) {
            problems.extend(closest(name, in_graph.iter().copied()).map(|meant| {
                Problem::warning(state.span, format!("`{name}` is not in the graph"))
                    .help(format!("did you mean `{meant}`?"))
            }));
        } else if ![Kind::Action, Kind::Proposition].contains(&kind) && read.insert(name) {
            let message = format!("nothing depends on the {} `{name}`", kind.noun());
            problems.push(
                Problem::warning(state.span, message).help("use it after an IF, or remove it"),
            );
        }
    }
    let lever = statements.iter().find(|statement| matches!(statement.says, Says::Levers { .. }));
    if let (Some(lever), true) = (lever, graph.aims.is_empty()) {
        let problem = Problem::warning(lever.span, "there is nothing to manipulate the player for");
        problems.push(problem.help("add an AVOID or ENSURE line"));
    }
}

/// Warns of a comparison that comes out the same for all values, and of a choice of one.
pub fn vain_parameters(statements: &[Statement], ranges: &Ranges, problems: &mut Vec<Problem>) {
    for Statement { says, .. } in statements {
        for test in says.tests() {
            let Test::Compare { sides: [left, right], .. } = test else { continue };
            let (Some(name), Ok(value)) = (left.variable(), plain_value(right)) else { continue };
            let values = &ranges[name].values;
            if !values.contains(&value) {
                let problem = Problem::warning(right.span, format!("`{name}` is never `{value}`"));
                let words = values.iter().filter_map(Value::as_str);
                problems.push(problem.suggest(&value.to_string(), words, "add it to the FOR line"));
            }
        }
        if let Says::Choice(options) = says
            && let [only] = &options[..]
        {
            let mut is_open = false;
            walk(only, &mut |part| is_open |= matches!(part.kind, ExprKind::Wildcard));
            let problem = Problem::warning(only.span, "this choice has only one option");
            let help = "to choose among all values, write `$_` in place of the variable";
            problems.extend((!is_open).then(|| problem.help(help)));
        }
    }
}
