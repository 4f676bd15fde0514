//! Plans beginning and ending on an intention's stack.

use super::intention::{Id, Notes, Root, State};
use super::machine::Machine;
use crate::program::{DONE, Ending, FAIL, Op, PlanId, TriggerId};
use crate::solve::Candidates;
use crate::store::Row;
use crate::{EventKind, Host, PlanEnd};

impl<H: Host> Machine<'_, H> {
    #[inline(always)]
    pub fn host_chooses(&mut self, trigger: TriggerId) -> bool {
        self.program.is_chosen_by(self.host, trigger)
    }

    /// Finds an untried instance for the top frame, and leaves its variables there.
    pub fn select(&mut self, id: Id) -> Option<PlanId> {
        let frame = self.mind[id].frame;
        let (trigger, host_chooses) =
            (self.program.trigger(frame.trigger), self.host_chooses(frame.trigger));
        if trigger.plans.is_empty() {
            return None;
        }
        let (mut solver, intention) = self.solver(id);
        let (slots, tried) = intention.slots[frame.base as usize..frame.top as usize]
            .split_at_mut(trigger.slots as usize);
        let plan = solver.choose(
            frame.trigger,
            Candidates::matching(trigger, slots),
            slots,
            tried,
            host_chooses,
        );
        self.report_troubles(Some(id));
        plan
    }

    #[inline]
    pub fn select_and_begin(&mut self, id: Id) -> bool {
        let plan = self.select(id);
        match plan {
            Some(plan) => self.begin(id, plan),
            None => self.trace_no_plan(id),
        }
        plan.is_some()
    }

    #[inline]
    pub fn trace_no_plan(&mut self, id: Id) {
        let program = self.program;
        self.mind.trace(Some(id), |mind| EventKind::NoPlan {
            goal: mind.cause_of(program, id, mind[id].frame),
        });
    }

    /// Starts a plan whose variables are in the top frame. The caller puts the intention in line.
    #[inline(always)]
    pub fn begin(&mut self, id: Id, plan_id: PlanId) {
        let (program, intention) = (self.program, &mut self.mind[id]);
        let plan = program.plan(plan_id);
        let below = intention.more.as_ref().and_then(|more| {
            more.callers
                .last()
                .map(|caller| caller.watch)
                .or(more.parent.map(|(_, watched, _)| watched))
        });
        if below.is_none() {
            intention.priority = plan.priority;
        }
        let watched = plan.watch | below.unwrap_or(0);
        (intention.frame.plan, intention.frame.pc, intention.frame.watch) =
            (plan_id, plan.entry, watched);
        intention.state = State::Ready;
        self.mind.keep_watching(watched);
        self.mind.trace(Some(id), |mind| {
            let frame = mind[id].frame;
            EventKind::PlanStarted {
                plan: plan.name.to_string(),
                depth: mind[id].callers().len() as u32,
                cause: mind.cause_of(program, id, frame),
                removed: frame.trigger % 2 == 1,
                bindings: mind.bindings_of(program, id, frame),
            }
        });
    }

    /// Runs the top plan's `ON` block for this end.
    #[inline(always)]
    fn close_plan(&mut self, id: Id, end: PlanEnd) {
        let plan = self.program.plan(self.mind[id].frame.plan);
        let ending = match end {
            PlanEnd::Succeeded => Ending::Success,
            PlanEnd::Failed | PlanEnd::Stopped => Ending::Failure,
            PlanEnd::Dropped => Ending::Drop,
        };
        self.mind[id].frame.pc = plan.handlers[ending as usize];
        while let Some(step) = self.program.steps.get(self.mind[id].frame.pc as usize) {
            self.take_step(id, step);
            self.steps_left = self.steps_left.saturating_sub(1);
        }
        self.mind.trace(Some(id), |mind| EventKind::PlanEnded {
            plan: plan.name.to_string(),
            depth: mind[id].callers().len() as u32,
            end,
        });
    }

    /// Ends the top plan, and any below it that end as a result.
    ///
    /// Afterwards the intention is at a step, or is a goal that wants a plan, or is gone.
    pub fn conclude(&mut self, id: Id, mut end: PlanEnd) {
        let program = self.program;
        loop {
            let is_bottom = self.mind[id].callers().is_empty();
            if is_bottom && !matches!(self.mind[id].root, Root::Request | Root::Branch) {
                self.close_plan(id, end);
                return self.end_bottom_plan(id, end);
            }
            let mut outputs = Row::new();
            if end == PlanEnd::Succeeded && !self.work_out_outputs(id, &mut outputs) {
                end = PlanEnd::Failed;
            }
            self.close_plan(id, end);
            if end == PlanEnd::Failed {
                self.mind[id].note_tried(program);
            }
            let succeeded = end == PlanEnd::Succeeded;
            if !succeeded && self.select_and_begin(id) {
                return;
            }
            if is_bottom {
                return self.deliver(id, succeeded.then_some(&outputs));
            }
            let intention = &mut self.mind[id];
            intention.pop_frame();
            let step = &program.steps[intention.frame.pc as usize];
            if let (Op::Achieve(goal), true) = (&step.op, succeeded) {
                intention.write(&goal.outputs, &outputs);
            }
            self.mind.end_step(program, id, step, succeeded);
            end = match self.mind[id].frame.pc {
                DONE => PlanEnd::Succeeded,
                FAIL => PlanEnd::Failed,
                _ => return,
            };
        }
    }

    #[inline(always)]
    fn work_out_outputs(&mut self, id: Id, outputs: &mut Row) -> bool {
        let exprs = &self.program.plan(self.mind[id].frame.plan).outputs;
        if exprs.is_empty() {
            return true;
        }
        let (mut solver, intention) = self.solver(id);
        solver
            .fill(outputs, exprs, intention.locals())
            .map_err(|stuck| self.blame(id, stuck))
            .is_ok()
    }

    /// The plan of a standing goal or an event has ended.
    #[inline(always)]
    fn end_bottom_plan(&mut self, id: Id, end: PlanEnd) {
        let intention = &mut self.mind[id];
        if intention.root != Root::Standing {
            return self.release(id);
        }
        intention.state = State::Wanting;
        intention.notes.remove(Notes::STALE);
        match end {
            PlanEnd::Failed => intention.note_tried(self.program),
            PlanEnd::Succeeded => intention.notes.remove(Notes::IN_ROUND),
            PlanEnd::Stopped | PlanEnd::Dropped => {}
        }
    }

    /// Stops whatever the top step waits on, and ends the plans above `depth`, innermost first.
    pub fn unwind(&mut self, id: Id, depth: usize, end: PlanEnd) {
        match self.mind[id].state {
            State::Acting => self.cancel_action(id),
            State::Joining => self.drop_branches(id, end),
            _ => {}
        }
        (self.mind[id].state, self.mind[id].waits_for) = (State::Ready, 0);
        while self.mind[id].callers().len() > depth {
            self.close_plan(id, end);
            self.mind[id].pop_frame();
        }
    }

    /// As [`Machine::unwind`], but ends the plan at `depth` too, and keeps its frame.
    pub fn unwind_through(&mut self, id: Id, depth: usize, end: PlanEnd) {
        self.unwind(id, depth, end);
        self.close_plan(id, end);
    }

    /// Ends an intention from outside, with no retry.
    pub fn abandon(&mut self, id: Id, end: PlanEnd) {
        if self.mind[id].has_plan() {
            self.unwind_through(id, 0, end);
        }
        self.mind.reply_for(self.program, id, None);
        self.release(id);
    }
}
