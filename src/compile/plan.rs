//! Plans, grouped and ordered by what starts them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Compiler;
use super::dependencies::Readings;
use super::expression::Place;
use super::scope::Scope;
use crate::check::{Checked, signature};
use crate::diagnostic::Problem;
use crate::program::*;
use crate::syntax::tree::{self, ClauseKind, Declared, Literal};

impl Compiler<'_> {
    pub fn plans(&mut self, plans: &[Checked<'_>], settles: impl Fn(&tree::Plan) -> bool) {
        let mut by_trigger: BTreeMap<TriggerId, Vec<_>> = BTreeMap::new();
        for checked in plans {
            match &checked.plan.invocation {
                Some(first) => {
                    let trigger = trigger_id(self.relation_of(first).id, first.negated);
                    by_trigger.entry(trigger).or_default().push(checked);
                }
                // Compiled only for the errors in its steps.
                None => drop(self.plan(checked, 1)),
            }
        }
        for (id, mut group) in by_trigger {
            group.sort_by_key(|checked| Reverse(priority(checked.plan)));
            self.program.relations[relation_of(id) as usize].starts_plans[id as usize % 2] = true;
            self.program.triggers[id as usize] = self.trigger(id, &group, &settles);
        }
        for declaration in self.vocabulary.declarations {
            if let Declared::Goal { head, keeps: Some(keeps), .. } = &declaration.kind {
                let shape = self.relation(signature(head));
                let mut tests = self.invocation(Some(head), shape.width);
                tests.extend(self.closed(keeps));
                let trigger = &mut self.program.triggers[trigger_id(shape.id, false) as usize];
                trigger.slots = trigger.slots.max(self.scope.slots_needed);
                trigger.watch |= self.dependencies.of_condition(keeps);
                trigger.keeps = Some(tests.into());
            }
        }
    }

    fn trigger(
        &mut self,
        id: TriggerId,
        group: &[&Checked<'_>],
        settles: impl Fn(&tree::Plan) -> bool,
    ) -> Trigger {
        let width = self.program.relation(relation_of(id)).shape.width;
        let first = self.program.plans.len();
        let mut trigger = Trigger::default();
        let (mut interrupters, mut interrupting) = (Vec::new(), 0);
        for checked in group {
            let mut plan = self.plan(checked, width);
            let chosen_by = self.choice_depends_on(checked.plan);
            plan.watch |= interrupting;
            plan.settles = plan.priority == i32::MAX && settles(checked.plan);
            if checked
                .plan
                .clauses
                .iter()
                .any(|clause| matches!(clause.kind, ClauseKind::Interrupts))
            {
                interrupters.push(self.program.plans.len() as PlanId);
                interrupting |= chosen_by;
            }
            trigger.slots = trigger.slots.max(self.scope.slots_needed);
            trigger.slots_for_a_try = trigger.slots_for_a_try.max(1 + plan.identity.len() as u32);
            trigger.watch |= chosen_by;
            trigger.has_utilities |= plan.utility.is_some();
            self.program.plans.push(plan);
        }
        trigger.plans = first as PlanId..self.program.plans.len() as PlanId;
        if trigger.has_utilities && !interrupters.is_empty() {
            // A change to any utility can put another plan first.
            self.program.plans[first..].iter_mut().for_each(|plan| plan.watch |= trigger.watch);
        } else if let Some(last) = group.last().filter(|_| {
            interrupters.last() == Some(&(trigger.plans.end - 1))
                && !settles(group[group.len() - 1].plan)
        }) {
            let problem =
                Problem::warning(last.plan.name.span, "this plan has nothing to interrupt");
            self.problems.push(problem.help(
                "INTERRUPTS takes a goal from that goal's later or lower plans; move this one up",
            ));
        }
        trigger.interrupters = interrupters.into();
        self.index_plans(&mut trigger);
        trigger
    }

    fn choice_depends_on(&mut self, plan: &tree::Plan) -> Watch {
        let conditions = plan.context().chain(plan.guards());
        let in_conditions =
            conditions.fold(0, |all, condition| all | self.dependencies.of_condition(condition));
        in_conditions | self.dependencies.watch(|visit| plan.walk_head(visit))
    }

    /// Opens the scope of a plan, and matches its first line against the goal or event.
    fn invocation(&mut self, first: Option<&Literal>, width: u32) -> Vec<Test> {
        self.scope = Scope::with_arguments(width);
        let args = first.iter().flat_map(|first| first.args.iter().enumerate());
        args.filter_map(|(column, arg)| self.argument(column, arg)).collect()
    }

    fn plan(&mut self, checked: &Checked<'_>, width: u32) -> Plan {
        let Checked { plan, flow } = checked;
        let mut head = self.invocation(plan.invocation.as_ref(), width);
        let given = self.scope.bound.len();
        let mut found = Readings::default();
        found.bound.extend(self.scope.bound.iter().map(|(name, _)| name.clone()));
        for clause in &plan.clauses {
            match &clause.kind {
                ClauseKind::Context(condition) => {
                    head.extend(self.tests(condition));
                    self.dependencies.find_readings(condition, &mut found);
                }
                ClauseKind::Broken(names) => {
                    names.iter().for_each(|name| _ = self.scope.bind(&name.text))
                }
                _ => {}
            }
        }
        let variables = self.scope.bound.clone();
        let identity = variables[given..].iter().filter(|(name, _)| !found.readings.contains(name));
        let (mut guards, mut utility, mut repeat, mut watch) = (Vec::new(), None, None, 0);
        for clause in &plan.clauses {
            match &clause.kind {
                ClauseKind::While(condition) => {
                    let tests = self.closed(condition);
                    // Its own variables must not multiply the plan's instances.
                    let is_plain =
                        matches!(tests[..], [Test::Stored(_) | Test::Not(_) | Test::Compare(..)]);
                    guards.extend(if is_plain {
                        tests
                    } else {
                        vec![Test::Not([Test::Not(tests.into())].into())]
                    });
                    watch |= self.dependencies.of_condition(condition);
                }
                ClauseKind::Utility(expr) => utility = Some(self.number(expr)),
                ClauseKind::Repeat(policy) => repeat = Some(*policy),
                _ => {}
            }
        }
        head.extend(guards.iter().cloned());
        // A `WHILE` is solved at any moment, so the steps share none of its slots.
        self.scope.homes = variables.iter().cloned().collect();
        flow.variables.iter().for_each(|variable| _ = self.scope.home(variable));
        let outputs = match (&plan.invocation, &flow.at_success) {
            (Some(first), Some(bound)) => self.outputs(first, checked, bound),
            _ => Box::default(),
        };
        let (entry, handlers) = self.steps(checked);
        let is_timed = self.program.steps[entry.min(self.program.steps.len() as Pc) as usize..]
            .iter()
            .any(|step| step.deadline.is_some());
        Plan {
            head: head.into(),
            entry,
            priority: priority(plan),
            watch: watch | if is_timed { watch::DEADLINE } else { 0 },
            handlers,
            outputs,
            identity: identity.map(|&(_, slot)| slot).collect(),
            guards: guards.into(),
            utility,
            repeat,
            settles: false,
            name: plan.name.text.clone(),
            span: plan.name.span,
            variables: variables.into_iter().filter(|(name, _)| !name.starts_with("$_#")).collect(),
        }
    }

    fn outputs(
        &mut self,
        first: &Literal,
        checked: &Checked<'_>,
        bound: &fixedbitset::FixedBitSet,
    ) -> Box<[Expr]> {
        self.assume_bound(&checked.flow, bound);
        let first_problem = self.problems.len();
        let outputs = self.values(&first.outputs, Place::Argument);
        for problem in &mut self.problems[first_problem..] {
            problem.label =
                "an output needs a value on every path on which the plan succeeds".into();
        }
        outputs
    }
}

fn priority(plan: &tree::Plan) -> i32 {
    let level = |clause: &tree::Clause| match clause.kind {
        ClauseKind::Priority(level) => Some(level),
        _ => None,
    };
    plan.clauses.iter().find_map(level).unwrap_or(0)
}
