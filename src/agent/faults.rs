//! Telling the host what went wrong, and what happened.

use super::intention::Id;
use super::machine::Machine;
use super::mind::Flags;
use crate::program::{PlanId, Program};
use crate::solve::{Reason, Stuck};
use crate::source::Span;
use crate::{EventKind, Exceeded, Fault};

impl Machine<'_> {
    /// The step that an intention is at, or its plan if it has run past the last.
    pub fn place(&self, id: Id) -> (PlanId, Span) {
        let frame = self.mind[id].frame;
        let site = self.program.sites.get(frame.pc as usize);
        (frame.plan, site.map_or(self.program.plan(frame.plan).span, |site| site.span))
    }

    #[cold]
    pub fn blame_plan(&mut self, stuck: Stuck, plan: PlanId, by: Option<Id>) {
        self.mind.reasoning.blame(stuck, plan, self.program.plan(plan).span);
        self.report_troubles(by);
    }

    #[cold]
    pub fn blame_for_limit(&mut self, plan: PlanId, limit: Exceeded) {
        let stuck = self.exceeded(limit);
        self.blame_plan(stuck, plan, None);
    }

    #[cold]
    pub fn blame(&mut self, id: Id, stuck: Stuck) {
        let (plan, span) = self.place(id);
        self.mind.reasoning.blame(stuck, plan, span);
        self.report_troubles(Some(id));
    }

    #[inline(always)]
    pub fn report_troubles(&mut self, by: Option<Id>) {
        if self
            .mind
            .reasoning
            .workspace
            .as_ref()
            .is_some_and(|workspace| !workspace.troubles.is_empty())
        {
            self.tell_host_of_troubles(by);
        }
    }

    #[cold]
    fn tell_host_of_troubles(&mut self, by: Option<Id>) {
        for trouble in std::mem::take(&mut self.mind.reasoning.workspace().troubles) {
            let fault = self.program.describe(trouble);
            self.host.fault(&fault);
            self.mind.trace(by, |_| EventKind::Fault(fault));
        }
    }

    #[cold]
    pub fn report(&mut self) {
        self.report_troubles(None);
        self.mind.flags.remove(Flags::UNREPORTED);
        let tick = self.mind.tick;
        // What the host did between two ticks belongs to the one that first sees it.
        self.mind
            .extras()
            .trace
            .drain(..)
            .for_each(|event| self.host.trace(crate::Event { tick, ..event }));
    }
}

impl Program {
    #[cold]
    fn describe(&self, trouble: crate::solve::Trouble) -> Fault {
        let (reason, limit) = self.explain(trouble.reason, trouble.span);
        Fault {
            plan: self.plan(trouble.plan).name.to_string(),
            at: self.sources.locate(trouble.span),
            reason,
            limit,
        }
    }

    pub fn explain(&self, reason: Reason, span: Span) -> (String, Option<Exceeded>) {
        match reason {
            Reason::Limit(limit) => (limit.to_string(), Some(limit)),
            Reason::Missing => (format!("`{}` has no value", self.sources.text(span)), None),
            Reason::Other(why) => (why, None),
        }
    }
}
