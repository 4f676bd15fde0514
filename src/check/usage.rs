//! Whether each fact, goal, action and clause is used as what it is.

use foldhash::{HashMap, HashSet};

use super::vocabulary::not_a_goal;
use super::{Checked, FactKind, Meaning, Vocabulary, signature, walk_declarations};
use crate::builtin::Builtin;
use crate::diagnostic::{Problem, counted};
use crate::program::Signature;
use crate::source::Span;
use crate::syntax::tree::*;
use crate::syntax::walk::{Node, Role};

pub fn check<'a>(plans: &[Checked<'a>], vocabulary: &Vocabulary<'a>, problems: &mut Vec<Problem>) {
    let mut usage =
        Usage { vocabulary, goals: HashMap::default(), written: HashSet::default(), problems };
    let (mut literals, mut plan_counts) = (Vec::new(), HashMap::default());
    let mut gather = |node, _| {
        if let Node::Literal(literal, role) = node {
            literals.push((literal, role));
        }
    };
    plans.iter().for_each(|checked| checked.walk(&mut gather));
    walk_declarations(vocabulary.declarations, &mut gather);
    for &(literal, role) in &literals {
        if role == Role::Invocation && literal.is_goal() && !literal.negated {
            usage.goals.entry(signature(literal)).or_insert(literal);
            *plan_counts.entry(signature(literal)).or_insert(0_usize) += 1;
        } else if matches!(role, Role::Asserted | Role::Sent) {
            usage.written.insert(signature(literal));
        }
    }
    literals.iter().for_each(|&(literal, role)| usage.literal(literal, role));
    for checked in plans {
        usage.clauses(checked.plan);
        checked.flow.reachable(checked.plan).for_each(|(_, step)| usage.step(step));
    }
    for declaration in vocabulary.declarations {
        match &declaration.kind {
            Declared::Rule { body, .. } => usage.rechecked(body),
            Declared::Goal { head, keeps, until } => {
                keeps.iter().chain(until).for_each(|condition| usage.rechecked(condition));
                // An `UNTIL` is a plan for its own goal, so that one does not count.
                let plans = plan_counts.get(&signature(head)).copied().unwrap_or(0);
                if head.is_goal() && plans <= usize::from(until.is_some()) {
                    usage.no_plan(head);
                }
            }
            _ => {}
        }
    }
}

struct Usage<'a, 'v> {
    vocabulary: &'v Vocabulary<'a>,
    /// The first invocation of each goal.
    goals: HashMap<Signature, &'a Literal>,
    /// Facts that plans assert or tell, and so need no declaration.
    written: HashSet<Signature>,
    problems: &'v mut Vec<Problem>,
}

impl Usage<'_, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(Problem::error(span, message).help(help));
    }

    fn literal(&mut self, literal: &Literal, role: Role) {
        let is_pursued = literal.is_goal() && !literal.negated;
        let may_have_outputs = matches!(role, Role::Invocation | Role::Achieved | Role::Sent);
        if let Some(output) = literal.outputs.first().filter(|_| !(is_pursued && may_have_outputs))
        {
            self.error(
                output.span,
                "only a goal that is pursued has outputs",
                "leave out the `->`",
            );
        }
        match role {
            Role::Executed => self.action(literal),
            Role::Achieved if !is_pursued => self.problems.push(not_a_goal(literal)),
            Role::Achieved | Role::Invocation if is_pursued => self.goal(literal, role),
            _ => self.fact(literal, role),
        }
    }

    fn action(&mut self, action: &Literal) {
        let (name, declared) = (&action.name, &self.vocabulary.action_names);
        if action.negated {
            self.error(action.span, "an action cannot be negated", "leave out the `~`");
        } else if self.vocabulary.actions.contains_key(&signature(action)) || declared.is_empty() {
        } else if let Some(declaration) = declared.get(name.text.as_str()) {
            self.problems.push(wrong_shape(action, declaration));
        } else {
            let help =
                format!("this library declares its actions; add `ACTION {}`", signature(action));
            let problem =
                Problem::error(name.span, format!("action `{}` is not declared", name.text));
            self.problems.push(problem.suggest(&name.text, declared.keys().copied(), help));
        }
    }

    fn no_plan(&mut self, goal: &Literal) {
        let arguments = counted(goal.args.len(), "argument");
        let problem = Problem::warning(
            goal.name.span,
            format!("no plan achieves `{}` with {arguments}", goal.name.text),
        );
        let help = format!("add a plan whose first line is `{}`", signature(goal));
        self.problems.push(problem.suggest(
            &goal.name.text,
            self.goals.keys().map(|known| known.name.as_str()),
            help,
        ));
    }

    fn goal(&mut self, goal: &Literal, role: Role) {
        let Some(first) = self.goals.get(&signature(goal)) else { return self.no_plan(goal) };
        let ignores_them = role == Role::Achieved && goal.outputs.is_empty();
        if goal.outputs.len() != first.outputs.len() && !ignores_them {
            let (name, count) = (&goal.name.text, counted(first.outputs.len(), "output"));
            let problem = Problem::error(goal.span, format!("`{name}` has {count}"))
                .note(first.span, "as given here")
                .help("give every plan for a goal, and each use with `->`, the same number of outputs");
            self.problems.push(problem);
        }
    }

    fn fact(&mut self, fact: &Literal, role: Role) {
        let (name, signature) = (&fact.name, signature(fact));
        let declared = &self.vocabulary.fact_names;
        match (self.vocabulary.facts.get(&signature), declared.get(name.text.as_str())) {
            (Some(FactKind::Rule(_) | FactKind::Predicate), _) => {
                let message = format!("`{}` is worked out on demand", name.text);
                match role {
                    Role::Asserted => {
                        self.error(name.span, message, "it cannot be added or removed")
                    }
                    Role::Invocation => {
                        self.error(
                            name.span,
                            message,
                            "it raises no events; WAIT for it in a plan",
                        );
                    }
                    _ => {}
                }
            }
            (None, Some(declaration)) => self.problems.push(wrong_shape(fact, declaration)),
            (None, None)
                if self.vocabulary.declares_percepts
                    && !fact.is_goal()
                    && !name.text.eq_ignore_ascii_case("not")
                    && !self.written.contains(&signature) =>
            {
                let message = format!("`{}` is not declared, and no plan asserts it", name.text);
                let help = format!("add `PERCEPT {signature}` or `FACT {signature}`");
                let written = self.written.iter().map(|known| known.name.as_str());
                let names = declared.keys().copied().chain(written);
                self.problems
                    .push(Problem::error(name.span, message).suggest(&name.text, names, help));
            }
            _ => {}
        }
    }

    fn clauses(&mut self, plan: &Plan) {
        let for_goal = plan.invocation.as_ref().map(|first| first.is_goal() && !first.negated);
        let mut seen = HashSet::default();
        for Clause { span, kind } in &plan.clauses {
            let keyword = match kind {
                ClauseKind::Priority(_) => "PRIORITY",
                ClauseKind::Utility(_) => "UTILITY",
                ClauseKind::Interrupts => "INTERRUPTS",
                ClauseKind::Repeat(_) => "ON REPEAT",
                ClauseKind::On(Ending::Success, _) => "ON SUCCESS",
                ClauseKind::On(Ending::Failure, _) => "ON FAILURE",
                ClauseKind::On(Ending::Drop, _) => "ON DROP",
                _ => continue,
            };
            if !seen.insert(keyword) {
                self.error(*span, format!("this plan already has {keyword}"), "remove one of them");
            } else if matches!(kind, ClauseKind::Interrupts) && for_goal == Some(false) {
                let help = "to take over from a run of the same plan, write `ON REPEAT RESTART`";
                self.error(*span, "only a plan for a goal can interrupt", help);
            }
        }
        plan.guards().for_each(|guard| self.rechecked(guard));
    }

    fn step(&mut self, step: &Step) {
        let can_time_out = step.verb.takes_time() && !matches!(step.verb, Verb::Sleep(_));
        if let Some(limit) = step.within.as_ref().filter(|_| !can_time_out) {
            self.error(
                limit.span,
                "this step cannot time out",
                "WITHIN goes before WAIT, EXECUTE, ACHIEVE or ASK",
            );
        }
        match &step.verb {
            Verb::Done | Verb::Fail if step.targets.is_some() => {
                self.error(step.span, "this step ends the plan", "leave out its targets");
            }
            Verb::Wait(condition) => self.rechecked(condition),
            Verb::Ask(_, question) if question.negated => {
                self.error(
                    question.span,
                    "a question cannot be negated",
                    "ask for the fact, and jump on failure",
                );
            }
            Verb::Effect(effect) | Verb::ForEach(_, effect) => self.effect(effect),
            _ => {}
        }
    }

    fn effect(&mut self, Effect { kind, fact }: &Effect) {
        match (kind, fact.outputs.first()) {
            (EffectKind::Assert, _) => {}
            (EffectKind::Request(_), _) if fact.negated || !fact.is_goal() => {
                self.problems.push(not_a_goal(fact));
            }
            (_, Some(output)) if fact.is_goal() => {
                self.error(
                    output.span,
                    "this message gets no reply",
                    "use ASK to wait for a goal's outputs",
                );
            }
            _ => {}
        }
    }

    /// How often such a condition is solved is not defined, so it must not roll dice.
    fn rechecked(&mut self, condition: &Condition) {
        let mut rolls =
            condition.contains(|kind| matches!(kind, ConditionKind::Pick(Pick::Random, ..)));
        condition.walk(false, &mut |node, _| {
            rolls |= matches!(node, Node::Operand(expr)
                if matches!(self.vocabulary.meaning(expr), Meaning::Builtin(Builtin::Random, _)));
        });
        if rolls {
            let message = "a condition that is checked again and again cannot be random";
            self.error(condition.span, message, "draw the value first, in the context or with SET");
        }
    }
}

fn wrong_shape(used: &Literal, declared: &Literal) -> Problem {
    let (name, given) = (&used.name.text, used.args.len());
    let wanted = declared.args.len() + if declared.is_goal() { 0 } else { declared.outputs.len() };
    if given == wanted && used.in_name > declared.in_name {
        let message = format!("these parentheses are read as a part of the name `{name}`");
        let help = "give a first argument that is calculated a variable of its own, with SET";
        return Problem::error(used.span, message)
            .note(declared.span, "as declared here")
            .help(help);
    }
    let message = match given == wanted {
        true => format!("`{name}` is declared with its parentheses elsewhere"),
        false => format!("`{name}` takes {}, not {given}", counted(wanted, "argument")),
    };
    Problem::error(used.span, message).note(declared.span, "as declared here").help(
        "write it as declared; in a condition, `$_` stands for an argument that does not matter",
    )
}
