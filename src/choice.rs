//! The applicable instances, as a host's chooser sees them.

use crate::program::{Plan, PlanId, Program, TriggerId, relation_of};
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

    /// The instances that apply and have not been tried, in the order that the agent would try
    /// them. There is at least one.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = Instance<'a>> + use<'a> {
        let Choice { program, slots, values, .. } = *self;
        self.candidates.iter().map(move |candidate| Instance {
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

    /// The value of a variable, named with its `$`.
    pub fn value(&self, variable: &str) -> Option<Value> {
        let (_, slot) = self.plan.variables.iter().find(|(name, _)| name == variable)?;
        Some(self.values.export(self.slots[*slot as usize]))
    }
}
