//! The applicable instances, as a host's chooser sees them.

use crate::program::{Execute, Op, Plan, PlanId, Program, TriggerId, relation_of};
use crate::store::{Val, Values};
use crate::{Fact, Value};

/// One applicable instance. Its variables start at `first_slot` of a shared buffer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    pub plan: PlanId,
    pub utility: f64,
    pub first_slot: usize,
}

/// A decision put to [`Host::choose`](crate::Host::choose).
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub(crate) program: &'a Program,
    pub(crate) trigger: TriggerId,
    pub(crate) candidates: &'a [Candidate],
    pub(crate) slots: &'a [Val],
    pub(crate) values: Values<'a>,
}

impl<'a> Choice<'a> {
    /// The goal or event that needs a plan.
    pub fn goal(&self) -> Fact {
        self.program.export(relation_of(self.trigger), self.slots, self.values)
    }

    /// The name of that goal or event, as [`Host::chooses`](crate::Host::chooses) was given it.
    pub fn name(&self) -> &'a str {
        &self.program.relation(relation_of(self.trigger)).signature.name
    }

    /// The instances that apply and have not been tried, in the order that the agent would try
    /// them. There is at least one.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = Instance<'a>> + use<'a> {
        let Choice { program, slots, values, .. } = *self;
        self.candidates.iter().map(move |candidate| Instance {
            program,
            id: candidate.plan,
            plan: program.plan(candidate.plan),
            utility: candidate.utility,
            slots: &slots[candidate.first_slot..],
            values,
        })
    }
}

/// A plan with values for the variables of its invocation and context.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    program: &'a Program,
    id: PlanId,
    plan: &'a Plan,
    utility: f64,
    slots: &'a [Val],
    values: Values<'a>,
}

impl<'a> Instance<'a> {
    /// The plan's name.
    pub fn plan(&self) -> &'a str {
        &self.plan.name
    }

    /// The plan's `PRIORITY`.
    pub fn priority(&self) -> i32 {
        self.plan.priority
    }

    /// The value of the plan's `UTILITY`, or 0 if it has none.
    pub fn utility(&self) -> f64 {
        self.utility
    }

    /// Whether the plan has a `UTILITY`.
    pub fn has_utility(&self) -> bool {
        self.plan.utility.is_some()
    }

    /// The name of each action that the plan's own steps execute, in the order written.
    pub fn actions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.executions().map(|execute| execute.callee.signature.name.as_str())
    }

    /// An argument, counting from 0, of the first step that executes `action`. It is known only if
    /// it is a constant, or a variable of the invocation or context.
    #[inline]
    pub fn argument(&self, action: &str, position: usize) -> Option<Value> {
        let execute = self.executions().find(|execute| execute.callee.signature.name == action)?;
        let operand = execute.args.get(position)?;
        let is_bound = || self.plan.variables.iter().any(|&(_, slot)| slot == operand.parts().0);
        (operand.as_constant().is_some() || is_bound())
            .then(|| self.values.export(operand.get(self.slots)))
    }

    #[inline]
    fn executions(&self) -> impl Iterator<Item = &'a Execute> + use<'a> {
        let Instance { program, id, plan, .. } = *self;
        let entry = program.steps.len().min(plan.entry as usize);
        let steps = program.steps[entry..].iter().zip(&program.sites[entry..]);
        steps.take_while(move |(_, site)| site.plan == id).filter_map(|(step, _)| match &step.op {
            Op::Execute(execute) => Some(execute),
            _ => None,
        })
    }

    /// The value of a variable, named with its `$`.
    pub fn value(&self, variable: &str) -> Option<Value> {
        let (_, slot) = self.plan.variables.iter().find(|(name, _)| name == variable)?;
        Some(self.values.export(self.slots[*slot as usize]))
    }
}
