//! The steps of one plan.

use fixedbitset::FixedBitSet;

use super::Compiler;
use super::expression::Place;
use crate::MessageKind;
use crate::check::{Checked, Flow, Target, signature};
use crate::diagnostic::Problem;
use crate::program::*;
use crate::syntax::tree::{self, EffectKind, ExprKind, Literal, Name, Verb};

/// A written step, as the operations that prepare it and then its own.
struct Lowered {
    before: Vec<Op>,
    op: Op,
    deadline: Option<Slot>,
}

impl Compiler<'_> {
    pub fn assume_bound(&mut self, flow: &Flow, bound: &FixedBitSet) {
        self.scope.bound.clear();
        self.scope.filled.clear();
        bound.ones().for_each(|index| _ = self.scope.bind(&flow.variables[index]));
    }

    /// Returns where the plan starts, and where its `ON` blocks do.
    pub fn steps(&mut self, Checked { plan, flow }: &Checked<'_>) -> (Pc, [Pc; 3]) {
        let first_temporary = self.scope.next_slot;
        let (mut lowered, mut starts) = (Vec::new(), vec![FAIL; plan.steps.len()]);
        let mut next = self.program.steps.len();
        for (at, step) in flow.reachable(plan) {
            self.scope.next_slot = first_temporary;
            flow.bound[at].iter().for_each(|bound| self.assume_bound(flow, bound));
            let ops = self.step(step, flow);
            starts[at] = next as Pc;
            next += ops.before.len() + 1;
            lowered.push((at, ops));
        }
        for (at, Lowered { before, op, deadline }) in lowered {
            let [on_success, on_failure] = flow.targets[at].map(|target| match target {
                Target::Step(step) => starts[step],
                Target::Done => DONE,
                Target::Fail => FAIL,
            });
            let verb = &plan.steps[at].verb;
            let site = Site {
                plan: self.program.plans.len() as PlanId,
                span: plan.steps[at].span,
                preparatory: true,
            };
            for op in before {
                let on_success = self.program.steps.len() as Pc + 1;
                let takes_time = !matches!(verb, Verb::Wait(_));
                self.program.steps.push(Step {
                    op,
                    on_success,
                    on_failure,
                    deadline: None,
                    takes_time,
                });
                self.program.sites.push(site);
            }
            let (on_success, on_failure) = match &op {
                // Running out of time is how a SLEEP succeeds.
                Op::Sleep => (on_success, on_success),
                Op::Holds(fact) if fact.negated => (on_failure, on_success),
                _ => (on_success, on_failure),
            };
            self.program.steps.push(Step {
                op,
                on_success,
                on_failure,
                deadline,
                takes_time: verb.takes_time(),
            });
            self.program.sites.push(Site { preparatory: false, ..site });
        }
        (
            starts.first().copied().unwrap_or(FAIL),
            flow.handlers.map(|at| at.map_or(DONE, |at| starts[at])),
        )
    }

    fn step(&mut self, step: &tree::Step, flow: &Flow) -> Lowered {
        let mut before = Vec::new();
        let limit =
            if let Verb::Sleep(time) = &step.verb { Some(time) } else { step.within.as_ref() };
        let deadline = limit.map(|limit| {
            self.program.uses_clock = true;
            let slot = self.scope.temporary();
            before.push(Op::Deadline(slot, self.number(limit)));
            slot
        });
        let op = match &step.verb {
            Verb::Query(condition) => query(self.tests(condition)),
            Verb::Wait(condition) => {
                Op::Wait(self.tests(condition).into(), self.dependencies.of_condition(condition))
            }
            Verb::Set(variable, value) => {
                let value = self.value(value, Place::Calculation);
                Op::Set([(self.assigned(variable, flow), value)].into())
            }
            Verb::Execute(action) => self.execute(action, &mut before),
            Verb::Achieve(goal) => Op::Achieve(self.subgoal(goal, flow)),
            Verb::Parallel(join, goals) => {
                Op::Parallel(*join, goals.iter().map(|goal| self.subgoal(goal, flow)).collect())
            }
            Verb::Sleep(_) => Op::Sleep,
            Verb::Ask(agent, question) => self.ask(agent, question, flow),
            Verb::Effect(effect) => Op::Effect(Box::new(self.effect(effect))),
            Verb::ForEach(among, effect) => {
                Op::ForEach(Box::new(self.solutions(among)), Box::new(self.effect(effect)))
            }
            Verb::Done | Verb::Fail | Verb::Broken(_) => Op::Pass,
        };
        Lowered { before, op, deadline }
    }

    fn assigned(&mut self, variable: &Name, flow: &Flow) -> Slot {
        if variable.text == "$_" {
            self.problems
                .push(Problem::error(variable.span, "`$_` cannot be set").help("name a variable"));
        } else if flow.has(&flow.head, &variable.text) {
            let message = format!(
                "`{}` belongs to the invocation or the context, and never changes",
                variable.text
            );
            self.problems.push(Problem::error(variable.span, message).help("use a new variable"));
        }
        self.scope.home(&variable.text)
    }

    /// Arguments are worked out once, so that an action is cancelled and resumed as it was started.
    fn execute(&mut self, action: &Literal, before: &mut Vec<Op>) -> Op {
        let mut computed = Vec::new();
        let args = (self.values(&action.args, Place::Argument).into_iter())
            .map(|value| match value {
                Expr::Operand(operand) => operand,
                value => {
                    let slot = self.scope.temporary();
                    computed.push((slot, value));
                    Operand::slot(slot)
                }
            })
            .collect();
        before.extend((!computed.is_empty()).then(|| Op::Set(computed.into())));
        let callee = self.callee(signature(action), "action", action.name.span);
        Op::Execute(Execute { callee: self.program.callees[callee as usize].clone(), args })
    }

    fn subgoal(&mut self, goal: &Literal, flow: &Flow) -> Subgoal {
        Subgoal {
            trigger: trigger_id(self.relation_of(goal).id, false),
            args: self.row(&goal.args),
            outputs: goal.outputs.iter().map(|output| self.output(output, flow)).collect(),
        }
    }

    fn output(&mut self, output: &tree::Expr, flow: &Flow) -> Option<Slot> {
        match &output.kind {
            ExprKind::Variable(text) => {
                Some(self.assigned(&Name { text: text.clone(), span: output.span }, flow))
            }
            ExprKind::Wildcard => None,
            _ => {
                let problem = Problem::error(output.span, "an output goes to a variable or `$_`");
                self.problems.push(problem.help("take it in a variable, and test that with QUERY"));
                None
            }
        }
    }

    fn effect(&mut self, tree::Effect { kind, fact }: &tree::Effect) -> Effect {
        let (agent, kind) = match kind {
            EffectKind::Assert if fact.negated => {
                self.require_values(fact);
                return Effect::Remove(self.lookup(fact));
            }
            EffectKind::Assert => {
                return Effect::Add(self.relation_of(fact).id, self.row(&fact.args));
            }
            EffectKind::Tell(agent) if fact.negated => (agent, MessageKind::Untell),
            EffectKind::Tell(agent) => (agent, MessageKind::Tell),
            EffectKind::Request(agent) => (agent, MessageKind::Request),
        };
        let is_open = |_, arg: &tree::Expr| fact.negated && matches!(arg.kind, ExprKind::Wildcard);
        Effect::Send(self.dispatch(agent, kind, fact, is_open))
    }

    fn ask(&mut self, agent: &tree::Expr, question: &Literal, flow: &Flow) -> Op {
        let mut open: Vec<(usize, &tree::Expr)> = Vec::new();
        for (column, arg) in question.args.iter().enumerate().filter(|_| !question.is_goal()) {
            let is_repeat = open.iter().any(|(_, other)| other.variable() == arg.variable());
            match arg.kind {
                ExprKind::Wildcard => open.push((column, arg)),
                ExprKind::Variable(_) if !self.is_known(arg) && !is_repeat => {
                    open.push((column, arg))
                }
                _ => {}
            }
        }
        let is_open = |column, _: &tree::Expr| open.iter().any(|&(at, _)| at == column);
        let dispatch = self.dispatch(agent, MessageKind::Ask, question, is_open);
        let answers = open.iter().map(|&(_, arg)| arg).chain(&question.outputs);
        Op::Ask(Box::new(dispatch), answers.map(|answer| self.output(answer, flow)).collect())
    }

    fn dispatch(
        &mut self,
        agent: &tree::Expr,
        kind: MessageKind,
        fact: &Literal,
        is_open: impl Fn(usize, &tree::Expr) -> bool,
    ) -> Dispatch {
        self.program.sends_messages = true;
        let to = self.value(agent, Place::Calculation);
        let args: Box<[_]> = (fact.args.iter().enumerate())
            .map(|(column, arg)| (!is_open(column, arg)).then(|| self.value(arg, Place::Argument)))
            .collect();
        let relation = self.relation_of(fact).id;
        if kind == MessageKind::Ask && !args.is_empty() {
            // The agent that is asked most likely runs this library too.
            let given =
                args.iter().rev().fold(0, |given, arg| given << 1 | u32::from(arg.is_some()));
            self.rule(relation, given, Some(fact.span));
        }
        Dispatch { to, kind, relation, args }
    }
}

/// Most queries test one fact whose arguments are all at hand, which needs no search.
fn query(tests: Vec<Test>) -> Op {
    let (inner, negated) = match &tests[..] {
        [Test::Not(inner)] => (&inner[..], true),
        all => (all, false),
    };
    if let [Test::Stored(Lookup { shape, key, .. })] = inner {
        let operands: Vec<_> = key.iter().filter_map(Expr::as_operand).collect();
        if operands.len() == shape.width as usize {
            return Op::Holds(KnownFact {
                shape: *shape,
                first: operands[0],
                rest: operands[1..].into(),
                negated,
            });
        }
    }
    Op::Query(tests.into())
}
