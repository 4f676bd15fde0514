//! One tick: review, adopt and step, until nothing can move.

use super::intention::{Id, Intention, Notes, State};
use super::mind::{Flags, Mind, Pending};
use crate::library::Shared;
use crate::program::{DONE, Op, Pc, PlanId, Program, Step, watch};
use crate::solve::{Progress, Reason, Solver, Stuck};
use crate::source::Span;
use crate::store::Val;
use crate::{EventKind, Exceeded, Fault, Host, PlanEnd};

/// An agent, its plans and its host, for the length of one tick.
pub struct Machine<'a, H> {
    pub library: &'a Shared,
    pub program: &'a Program,
    pub mind: &'a mut Mind,
    pub host: &'a mut H,
    pub steps_left: u32,
    /// Twice the limit, and the tick ends once half is spent. So a search that starts late in a
    /// tick still gets the whole limit before it is blamed.
    pub search_left: i64,
}

impl<'a, H: Host> Machine<'a, H> {
    #[inline]
    pub fn new(library: &'a Shared, mind: &'a mut Mind, host: &'a mut H, steps: u32) -> Self {
        let search_left = 2 * i64::from(library.limits.search);
        let steps_left = steps.min(library.limits.agent_steps);
        Machine { library, program: &library.program, mind, host, steps_left, search_left }
    }

    #[inline]
    pub fn tick(&mut self) {
        let is_capped_by_host = self.steps_left < self.library.limits.agent_steps;
        self.mind.tick = self.mind.tick.wrapping_add(1);
        if !self.mind.flags.contains(Flags::HOST_CLOCK) {
            self.mind.time += 1.0;
        }
        if self.mind.flags.intersects(Flags::NEXT_TICK | Flags::DEADLINES | Flags::INSTANT_ACTIONS)
        {
            self.note_passing_time();
        }
        self.mind.tidy();
        loop {
            if !self.mind.pending.is_empty() {
                self.settle();
            }
            let Some(id) = self.mind.next_ready() else { break };
            if self.is_spent() {
                self.stop_for_this_tick(id, is_capped_by_host);
                break;
            }
            self.run(id);
        }
        if self.mind.flags.contains(Flags::UNREPORTED) {
            self.report();
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps_left == 0 || self.search_left < i64::from(self.library.limits.search)
    }

    #[inline(never)]
    fn note_passing_time(&mut self) {
        let mind = &mut *self.mind;
        if mind.flags.contains(Flags::NEXT_TICK) {
            mind.note_change(watch::TICK);
        }
        if mind.next_deadline().is_some_and(|deadline| deadline <= mind.time) {
            mind.flags.remove(Flags::DEADLINES);
            mind.note_change(watch::DEADLINE);
        }
        if mind.flags.contains(Flags::INSTANT_ACTIONS) {
            mind.extras().instant_actions.clear();
        }
        mind.flags.remove(Flags::NEXT_TICK | Flags::INSTANT_ACTIONS);
    }

    #[inline(never)]
    fn settle(&mut self) {
        while !self.mind.pending.is_empty() && self.steps_left > 0 {
            if self.mind.pending.contains(Pending::REVIEW) {
                self.review();
            } else if self.mind.pending.contains(Pending::ARRIVALS) {
                self.adopt_arrivals();
            } else {
                self.adopt_goals();
            }
        }
    }

    #[cold]
    fn stop_for_this_tick(&mut self, next: Id, is_capped_by_host: bool) {
        self.mind.wake(next, self.mind[next].state);
        if self.steps_left == 0 && !is_capped_by_host {
            self.fault(next, Reason::Limit(Exceeded::Steps(self.library.limits.agent_steps)));
        }
    }

    /// Steps one intention for as long as it would be the one to move anyway.
    #[inline(always)]
    fn run(&mut self, id: Id) {
        let tick = self.mind.tick;
        let intention = &mut self.mind[id];
        intention.state = State::Ready;
        let spent = if intention.spent_in_tick == tick { intention.steps_spent } else { 0 };
        let allowed = (self.library.limits.intention_steps - spent).min(self.steps_left);
        let taken = allowed - self.take_steps(id, allowed);
        self.steps_left = self.steps_left.saturating_sub(taken);
        let intention = &mut self.mind[id];
        (intention.spent_in_tick, intention.steps_spent) = (tick, spent + taken);
        if intention.state == State::Ready {
            self.set_aside(id);
        }
    }

    /// Returns how many of the steps are left.
    #[inline(always)]
    fn take_steps(&mut self, id: Id, mut left: u32) -> u32 {
        let steps = &self.program.steps[..];
        loop {
            let mind = &mut *self.mind;
            let intention = &mut mind.intentions[usize::from(id)];
            let pc = intention.frame.pc;
            let Some(step) = steps.get(pc as usize) else {
                self.conclude(id, if pc == DONE { PlanEnd::Succeeded } else { PlanEnd::Failed });
                if self.goes_on_at_once(id) { continue } else { return left }
            };
            if left == 0 || !mind.pending.is_empty() {
                return left;
            }
            if intention.notes.contains(Notes::STALE)
                && step.takes_time
                && !matches!(step.op, Op::Wait(..))
            {
                return left;
            }
            left -= 1;
            match &step.op {
                Op::Holds { .. } => {
                    let held = self.holds(id, step);
                    self.mind.end_step(self.program, id, step, held);
                }
                Op::Execute { callee, args } => {
                    if !self.execute(id, step, *callee, args) {
                        return left;
                    }
                }
                _ => {
                    self.other_step(id, step);
                    if self.mind[id].state != State::Ready || self.is_spent() {
                        return left;
                    }
                }
            }
        }
    }

    /// After a plan has ended: whether this intention is still the one to move.
    #[inline(always)]
    fn goes_on_at_once(&mut self, id: Id) -> bool {
        if self.mind[id].state != State::Wanting {
            return self.mind[id].state == State::Ready;
        }
        if self.mind.pending.is_empty() {
            // Nothing is to be dropped or adopted before this goal.
            self.pursue(id) && !self.mind.others_are_ready()
        } else {
            self.mind.pending |= Pending::GOALS;
            false
        }
    }

    /// Puts an intention that could go on back in line, or off until the next tick.
    #[inline(never)]
    fn set_aside(&mut self, id: Id) {
        let intention = &self.mind[id];
        if intention.notes.contains(Notes::STALE) {
            self.mind.pending |= Pending::REVIEW;
        }
        let intention = &self.mind[id];
        let has_ended = intention.frame.pc as usize >= self.program.steps.len();
        if has_ended {
            // Ending a plan belongs to its last step, and nothing may come between.
            self.conclude(
                id,
                if intention.frame.pc == DONE { PlanEnd::Succeeded } else { PlanEnd::Failed },
            );
            self.carry_on(id);
        } else if intention.steps_spent >= self.library.limits.intention_steps {
            self.pause(id);
        } else {
            self.mind.wake(id, State::Ready);
        }
    }

    /// Puts an intention in line after a plan has ended outside its own turn.
    pub fn carry_on(&mut self, id: Id) {
        match self.mind[id].state {
            State::Ready => self.mind.wake(id, State::Ready),
            State::Wanting => self.mind.pending |= Pending::GOALS,
            _ => {}
        }
    }

    pub fn pause(&mut self, id: Id) {
        self.mind[id].state = State::Paused;
        self.mind.flags |= Flags::NEXT_TICK;
    }

    #[inline(always)]
    pub fn solver(&mut self, id: Id) -> (Solver<'_>, &mut Intention) {
        let sender = if self.program.uses_sender { self.mind[id].sender() } else { Val::NOTHING };
        let (solver, intentions) = self.solver_for(sender);
        (solver, &mut intentions[usize::from(id)])
    }

    #[inline(always)]
    pub fn solver_for(&mut self, sender: Val) -> (Solver<'_>, &mut [Intention]) {
        let Mind { beliefs, reasoning, intentions, time, .. } = &mut *self.mind;
        let solver = Solver {
            program: self.program,
            library: self.library,
            beliefs,
            reasoning,
            host: self.host,
            search_left: &mut self.search_left,
            now: *time,
            sender,
            progress: Progress::default(),
        };
        (solver, intentions)
    }

    /// The step that an intention is at, or its plan if it has run past the last.
    pub fn place(&self, id: Id) -> (PlanId, Span) {
        let frame = self.mind[id].frame;
        let site = self.program.sites.get(frame.pc as usize);
        (frame.plan, site.map_or(self.program.plan(frame.plan).span, |site| site.span))
    }

    #[cold]
    pub fn fault(&mut self, id: Id, reason: Reason) {
        let stuck = self.mind.reasoning.stuck(None, reason);
        self.blame(id, stuck);
    }

    #[cold]
    pub fn blame(&mut self, id: Id, stuck: Stuck) {
        let (plan, span) = self.place(id);
        self.mind.reasoning.blame(stuck, plan, span);
        self.report_troubles(Some(id));
    }

    #[inline]
    pub fn report_troubles(&mut self, by: Option<Id>) {
        if self
            .mind
            .reasoning
            .workspace
            .as_ref()
            .is_some_and(|workspace| !workspace.troubles.is_empty())
        {
            for trouble in std::mem::take(&mut self.mind.reasoning.workspace().troubles) {
                let fault = self.program.describe(trouble);
                self.host.fault(&fault);
                self.mind.trace(by, |_| EventKind::Fault(fault));
            }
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

impl Mind {
    /// Moves the top plan past its step.
    #[inline(always)]
    pub fn end_step(&mut self, program: &Program, id: Id, step: &Step, succeeded: bool) {
        let next = if succeeded { step.on_success } else { step.on_failure };
        let pc = std::mem::replace(&mut self[id].frame.pc, next);
        if self.flags.contains(Flags::TRACING) {
            self.trace_step(program, id, pc, succeeded);
        }
    }

    #[cold]
    #[inline(never)]
    fn trace_step(&mut self, program: &Program, id: Id, pc: Pc, succeeded: bool) {
        let site = program.sites[pc as usize];
        if !(site.preparatory && succeeded || program.plan(site.plan).settles) {
            let (at, step) =
                (program.sources.locate(site.span), program.sources.text(site.span).to_owned());
            self.trace(Some(id), |_| EventKind::StepEnded { at, step, succeeded });
        }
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
