//! Plans beginning and ending on an intention's stack.

use super::intention::{Id, More, Notes, Root, State};
use super::machine::Machine;
use super::mind::Flags;
use crate::program::{DONE, Ending, FAIL, Op, PlanId, Subgoal, TriggerId};
use crate::solve::Stuck;
use crate::store::{Args, Val};
use crate::{EventKind, Exceeded, PlanEnd};

impl Machine<'_> {
    #[inline(always)]
    pub fn host_chooses(&mut self, trigger: TriggerId) -> bool {
        if self.last_asked.0 != trigger {
            self.last_asked = (trigger, self.program.is_chosen_by(self.host, trigger));
        }
        self.last_asked.1
    }

    /// Finds an untried instance for the top frame, and leaves its variables there.
    #[inline(never)]
    pub fn select(&mut self, id: Id) -> Option<PlanId> {
        let trigger = self.mind[id].frame.trigger;
        let (variables, host_chooses) =
            (self.program.trigger(trigger).slots, self.host_chooses(trigger));
        let (mut solver, intention) = self.solver(id);
        let last = intention.frame.plan;
        let frame =
            &mut intention.slots[intention.frame.base as usize..intention.frame.top as usize];
        let (slots, tried) = frame.split_at_mut(variables as usize);
        let plan = solver.choose(trigger, slots, tried, last, host_chooses);
        self.report_troubles(Some(id));
        plan
    }

    #[inline(always)]
    pub fn select_and_begin(&mut self, id: Id) -> bool {
        let plan = self.select(id);
        match plan {
            Some(plan) => self.begin(id, plan),
            None => self.trace_no_plan(id),
        }
        plan.is_some()
    }

    /// Pushes a plan for a sub-goal, and says whether there was one.
    #[inline(always)]
    pub fn achieve(&mut self, id: Id, goal: &Subgoal) -> Result<bool, Stuck> {
        let (slots, deepest) =
            (self.program.trigger(goal.trigger).slots, self.library.limits.stack);
        let (mut solver, intention) = self.solver(id);
        let caller = intention.frame;
        let top = caller.top + slots.max(goal.args.len() as u32);
        intention.reserve(top);
        let (own, above) = intention.slots[caller.base as usize..]
            .split_at_mut((caller.top - caller.base) as usize);
        for (slot, arg) in above.iter_mut().zip(&goal.args) {
            *slot = solver.value(arg, own)?;
        }
        let callers = &mut intention.more().callers;
        if callers.len() + 1 >= deepest as usize {
            return Err(self.exceeded(Exceeded::Stack(deepest)));
        }
        callers.push(caller);
        (intention.frame.trigger, intention.frame.base, intention.frame.top) =
            (goal.trigger, caller.top, top);
        let has_plan = self.select_and_begin(id);
        if !has_plan {
            self.mind[id].pop_frame();
        }
        Ok(has_plan)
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
        self.last_plan = plan_id;
        let (program, intention) = (self.program, &mut self.mind[id]);
        let plan = program.plan(plan_id);
        let below = match intention.more.as_deref() {
            Some(More { callers, .. }) if let Some(caller) = callers.last() => caller.watch,
            Some(More { parent: Some((_, watched, _)), .. }) => *watched,
            _ => {
                intention.priority = plan.priority;
                0
            }
        };
        let watched = plan.watch | below;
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
    #[inline(never)]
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
    #[inline(always)]
    pub fn conclude(&mut self, id: Id, mut end: PlanEnd) {
        let program = self.program;
        loop {
            let mut outputs = Args::new();
            let succeeded = end == PlanEnd::Succeeded && self.succeed(id, &mut outputs);
            if !succeeded && self.fail(id, end) {
                return;
            }
            let intention = &mut self.mind[id];
            if !intention.pop_frame() {
                return self.end_intention(id, succeeded.then_some(&outputs));
            }
            let step = &program.steps[intention.frame.pc as usize];
            if let Op::Achieve(goal) = &step.op {
                intention
                    .write(&goal.outputs, &outputs[..if succeeded { outputs.len() } else { 0 }]);
            }
            self.mind.end_step(program, id, step, succeeded);
            end = match step.target(succeeded) {
                DONE => PlanEnd::Succeeded,
                FAIL => PlanEnd::Failed,
                _ => return,
            };
        }
    }

    /// Closes the top plan with its outputs, unless they cannot be worked out.
    #[inline(always)]
    fn succeed(&mut self, id: Id, outputs: &mut Args) -> bool {
        let program = self.program;
        let (mut solver, intention) = self.solver(id);
        let plan = program.plan(intention.frame.plan);
        if let Err(stuck) = solver.fill(outputs, &plan.outputs, intention.locals()) {
            self.blame(id, stuck);
            return false;
        }
        if plan.handlers[Ending::Success as usize] != DONE
            || self.mind.flags.contains(Flags::TRACING)
        {
            self.close_plan(id, PlanEnd::Succeeded);
        }
        true
    }

    /// Closes the top plan. Says whether its goal goes on, by another plan or at the next adoption.
    #[inline(never)]
    fn fail(&mut self, id: Id, end: PlanEnd) -> bool {
        let end = if end == PlanEnd::Succeeded { PlanEnd::Failed } else { end };
        self.close_plan(id, end);
        let intention = &mut self.mind[id];
        let root = intention.callers().is_empty().then_some(intention.root);
        if let Some(Root::Event | Root::Retracted | Root::Abandoned) = root {
            return false;
        }
        if end == PlanEnd::Failed {
            intention.note_tried(self.program);
        }
        if root == Some(Root::Standing) {
            intention.want_plan();
            return true;
        }
        self.select_and_begin(id)
    }

    /// The bottom plan has succeeded with `outputs`, or has failed for good.
    #[inline(never)]
    fn end_intention(&mut self, id: Id, outputs: Option<&[Val]>) {
        let intention = &mut self.mind[id];
        match intention.root {
            Root::Standing => {
                intention.notes.remove(Notes::IN_ROUND);
                intention.want_plan();
            }
            Root::Request | Root::Branch => self.deliver(id, outputs),
            Root::Event | Root::Retracted | Root::Abandoned => self.mind.close(id),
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
        self.mind.close(id);
    }
}
