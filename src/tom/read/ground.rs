//! Fills in the parameters of statements, and resolves the names of states.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::pattern::*;
use super::syntax::{Condition, Says, Statement, Test};
use crate::diagnostic::{Problem, counted};
use crate::source::Span;
use crate::syntax::tree::Expr;
use crate::tom::graph::{Aim, COST_UNIT, Graph, Kind, Lever, State, name_of};
use crate::tom::limits;
use crate::tom::signed::Signed;

/// The theory has passed [`limits::PARTS`].
struct TooLarge;

type Grounded<T = ()> = Result<T, TooLarge>;

struct Grounder<'a> {
    ranges: &'a Ranges,
    graph: Graph,
    by_shape: HashMap<(&'a SmolStr, usize), Vec<usize>>,
    /// Each pattern that has been looked up, and whether it ever fitted a state.
    looked_up: HashMap<Span, (&'a Expr, bool)>,
    parts_left: usize,
    problems: &'a mut Vec<Problem>,
    /// One error is enough for all the instances of a pattern.
    at_fault: HashSet<Span>,
}

pub fn ground<'a>(
    statements: &'a [Statement],
    ranges: &'a Ranges,
    excused: &HashSet<&str>,
    problems: &'a mut Vec<Problem>,
) -> Option<Graph> {
    let mut grounder = Grounder {
        ranges,
        graph: Graph::default(),
        by_shape: HashMap::default(),
        looked_up: HashMap::default(),
        parts_left: limits::PARTS,
        problems,
        at_fault: HashSet::default(),
    };
    for pass in [Grounder::declare, Grounder::add_logic, Grounder::connect] {
        if let Some(last) = statements.iter().find(|one| pass(&mut grounder, one).is_err()) {
            let message = format!(
                "with its parameters filled in, a theory may have at most {} parts",
                limits::PARTS
            );
            let help = "a line stands once for each combination of its variables' values";
            grounder.problems.push(Problem::error(last.span, message).help(help));
            return None;
        }
    }
    grounder.report_unknown_states(excused);
    Some(grounder.graph)
}

impl<'a> Grounder<'a> {
    fn spend(&mut self, parts: usize) -> Grounded {
        self.parts_left = self.parts_left.checked_sub(parts).ok_or(TooLarge)?;
        Ok(())
    }

    fn report(&mut self, problem: Problem) {
        self.problems.extend(self.at_fault.insert(problem.span).then_some(problem));
    }

    /// Calls `instance` for each binding of the patterns' variables. It is paid for in advance, by
    /// the length of what it could spell out, so that too much is refused at once.
    fn for_each(
        &mut self,
        patterns: &[&'a Expr],
        mut instance: impl FnMut(&mut Self, &Binding<'a>) -> Grounded,
    ) -> Grounded {
        let (names, all_ranges) = (variables(patterns.iter().copied()), self.ranges);
        let ranges: Vec<_> = names.iter().map(|name| &*all_ranges[*name].values).collect();
        let mut bytes = 0;
        for pattern in patterns {
            bytes += pattern.span.range().len();
            walk(pattern, &mut |part| {
                bytes += part.variable().map_or(0, |name| all_ranges[name].longest + names.len());
            });
        }
        let size = patterns.len() + bytes / limits::BYTES_IN_A_PART;
        self.spend(count_combinations(&ranges).saturating_mul(size))?;
        combinations(&ranges).try_for_each(|values| {
            instance(self, &names.iter().copied().zip(values).collect::<Vec<_>>())
        })
    }

    fn add_state(&mut self, pattern: &'a Expr, binding: &Binding<'_>, kind: Kind) -> usize {
        let value = fill(pattern, binding).expect("a declared state has no `$_`");
        let name = name_of(&value);
        let Some(&known) = self.graph.by_name.get(&name) else {
            let state = self.graph.add_state(State { value, name, kind, span: pattern.span });
            self.by_shape.entry(shape(pattern)).or_default().push(state);
            return state;
        };
        let first = &self.graph.states[known];
        if ![first.kind, Kind::Proposition].contains(&kind) {
            let message =
                format!("`{name}` cannot be both {} and {}", first.kind.noun(), kind.noun());
            let help =
                format!("give this one a name of its own, such as `{}({name})`", kind.noun());
            let problem =
                Problem::error(pattern.span, message).note(first.span, "first declared here");
            self.report(problem.help(help));
        }
        known
    }

    fn declare(&mut self, statement: &'a Statement) -> Grounded {
        let Says::States(kind, states, _) = &statement.says else { return Ok(()) };
        states.iter().try_for_each(|state| {
            self.for_each(&[state], |this, binding| {
                this.add_state(state, binding, *kind);
                Ok(())
            })
        })
    }

    fn add_logic(&mut self, Statement { span, says }: &'a Statement) -> Grounded {
        if !matches!(says, Says::Fact(_) | Says::Default(_)) {
            return Ok(());
        }
        self.for_each(&says.declared(), |this, binding| {
            let mut state = |state| this.add_state(state, binding, Kind::Proposition);
            if let Says::Fact(formula) = says {
                let formula = formula.map(&mut state);
                this.graph.facts.push((formula, *span));
            } else if let Says::Default(rule) = says {
                let rule = rule.map(&mut state);
                this.graph.defaults.push((rule, *span));
            }
            Ok(())
        })
    }

    fn connect(&mut self, Statement { span, says }: &'a Statement) -> Grounded {
        match says {
            Says::States(Kind::Observation, ..) => Ok(()),
            Says::States(_, states, condition) => {
                states.iter().try_for_each(|state| match condition {
                    Some(alternatives) => {
                        alternatives.iter().try_for_each(|tests| self.link(state, tests))
                    }
                    None => self.link(state, &[]),
                })
            }
            Says::Choice(options) => self.choice(options),
            Says::Levers { directions, observations, cost } => {
                let cost = cost.map_or(COST_UNIT, |(cost, span)| self.thousandths(cost, span));
                observations.iter().try_for_each(|pattern| self.levers(pattern, directions, cost))
            }
            Says::Aims { wanted, conditions } => {
                conditions.iter().try_for_each(|condition| self.aims(condition, *wanted, *span))
            }
            Says::Range(..) | Says::Fact(_) | Says::Default(_) => Ok(()),
        }
    }

    /// The states that fit. One that was never declared does not hold.
    fn look_up(&mut self, pattern: &'a Expr, binding: &Binding<'_>) -> Grounded<Vec<usize>> {
        let found: Vec<_> = match fill(pattern, binding) {
            Some(value) => self.graph.by_name.get(&name_of(&value)).copied().into_iter().collect(),
            None => {
                self.spend(self.by_shape.get(&shape(pattern)).map_or(0, Vec::len))?;
                let alike = self.by_shape.get(&shape(pattern)).into_iter().flatten().copied();
                alike
                    .filter(|&state| matches(pattern, binding, &self.graph.states[state].value))
                    .collect()
            }
        };
        self.looked_up.entry(pattern.span).or_insert((pattern, false)).1 |= !found.is_empty();
        Ok(found)
    }

    /// There is one for each state that a `$_` fits, and none if a test can never hold.
    fn conjunctions(
        &mut self,
        tests: &'a [Test],
        binding: &Binding<'_>,
    ) -> Grounded<Vec<Vec<Signed>>> {
        let mut options: Vec<Vec<Signed>> = Vec::new();
        for test in tests {
            match test {
                Test::State { pattern, positive } => {
                    let found = self.look_up(pattern, binding)?;
                    let found = found.into_iter().map(|state| Signed::new(state, *positive));
                    match positive {
                        true => options.push(found.collect()),
                        false => options.extend(found.map(|inverse| vec![inverse])),
                    }
                }
                Test::Compare { sides: [left, right], equal } => {
                    let holds = (fill(left, binding) == fill(right, binding)) == *equal;
                    options.extend((!holds).then(Vec::new));
                }
            }
        }
        let options: Vec<_> = options.iter().map(Vec::as_slice).collect();
        self.spend(count_combinations(&options).saturating_sub(1).saturating_mul(options.len()))?;
        Ok(combinations(&options).map(|picked| picked.into_iter().copied().collect()).collect())
    }

    fn link(&mut self, head: &'a Expr, tests: &'a [Test]) -> Grounded {
        let patterns: Vec<_> =
            [head].into_iter().chain(tests.iter().flat_map(Test::patterns)).collect();
        self.for_each(&patterns, |this, binding| {
            let state = this.add_state(head, binding, Kind::Proposition);
            for conditions in this.conjunctions(tests, binding)? {
                this.graph.add_link(&conditions, state, head.span);
            }
            Ok(())
        })
    }

    fn choice(&mut self, patterns: &'a [Expr]) -> Grounded {
        self.for_each(&patterns.iter().collect::<Vec<_>>(), |this, binding| {
            let mut options = Vec::new();
            for pattern in patterns {
                let found = this.look_up(pattern, binding)?;
                let kinds = found.iter().map(|&state| this.graph.states[state].kind);
                if let Some(kind) =
                    { kinds }.find(|k| [Kind::Observation, Kind::Proposition].contains(k))
                {
                    let message = format!("the player does not choose this {}", kind.noun());
                    let help = "to say that two cannot hold together, write `FACT ~(one & other)`";
                    this.report(Problem::error(pattern.span, message).help(help));
                }
                options.extend(found);
            }
            options.sort_unstable();
            options.dedup();
            this.graph.choices.push(options);
            Ok(())
        })
    }

    fn thousandths(&mut self, cost: f64, span: Span) -> u64 {
        let scaled = cost * COST_UNIT as f64;
        if !(0.0..=limits::COST).contains(&cost) || (scaled - scaled.round()).abs() > 1e-6 {
            let message =
                format!("a cost is from 0 to {}, with at most three decimals", limits::COST);
            self.report(Problem::error(span, message));
        }
        scaled.round() as u64
    }

    fn levers(&mut self, pattern: &'a Expr, directions: &[bool], cost: u64) -> Grounded {
        self.for_each(&[pattern], |this, binding| {
            for state in this.look_up(pattern, binding)? {
                let State { name, kind, span, .. } = &this.graph.states[state];
                if *kind != Kind::Observation {
                    let problem =
                        Problem::error(pattern.span, "only an observation can be manipulated");
                    let problem =
                        problem.note(*span, format!("this is the {} `{name}`", kind.noun()));
                    this.report(problem.help(
                        "to keep the player from it, write AVOID; to bring it about, ENSURE",
                    ));
                }
                let Graph { levers, lever_of, .. } = &mut this.graph;
                let lever = *lever_of.entry(state).or_insert_with(|| {
                    levers.push(Lever { state, costs: [None; 2] });
                    levers.len() - 1
                });
                for positive in directions {
                    levers[lever].costs[usize::from(!positive)] = Some(cost);
                }
            }
            Ok(())
        })
    }

    fn aims(&mut self, condition: &'a Condition, wanted: bool, span: Span) -> Grounded {
        let patterns: Vec<_> = condition.iter().flatten().flat_map(Test::patterns).collect();
        self.for_each(&patterns, |this, binding| {
            let mut alternatives = Vec::new();
            for tests in condition {
                alternatives.extend(this.conjunctions(tests, binding)?);
            }
            let aim = Aim { wanted, alternatives, span };
            this.graph.aims.extend((!aim.alternatives.is_empty()).then_some(aim));
            Ok(())
        })
    }

    fn report_unknown_states(&mut self, excused: &HashSet<&str>) {
        let unknown = self.looked_up.values().filter(|(_, fitted)| !fitted);
        let mut unknown =
            unknown.filter(|(state, _)| !excused.contains(shape(state).0.as_str())).peekable();
        if unknown.peek().is_none() {
            return;
        }
        let mut shapes: Vec<_> =
            self.by_shape.iter().map(|(shape, states)| (states[0], *shape)).collect();
        shapes.sort_unstable();
        let by_name: HashMap<_, _> =
            shapes.iter().map(|&(first, (name, _))| (name, first)).collect();
        for (pattern, _) in unknown {
            let (name, arity) = shape(pattern);
            let example = |state: usize| {
                (self.graph.states[state].span, format!("`{}` is one", self.graph.name(state)))
            };
            let (message, example) = match (self.by_shape.get(&(name, arity)), by_name.get(name)) {
                (Some(alike), _) => (format!("no `{name}` has these arguments"), example(alike[0])),
                (None, Some(&other)) => {
                    (format!("no `{name}` has {}", counted(arity, "argument")), example(other))
                }
                (None, None) => {
                    let span = Span { end: pattern.span.start + name.len() as u32, ..pattern.span };
                    let help = "declare it as an OBSERVATION, BELIEF, DESIRE, INTENTION or ACTION";
                    let names = shapes.iter().map(|(_, (name, _))| name.as_str());
                    let problem = Problem::error(span, format!("there is no state `{name}`"));
                    self.problems.push(problem.suggest(name, names, help));
                    continue;
                }
            };
            self.problems.push(Problem::error(pattern.span, message).note(example.0, example.1));
        }
    }
}
