//! The life of an action, and the resources that it holds while it runs.

use std::num::NonZeroU64;

use super::intention::{Id, State};
use super::machine::Machine;
use super::mind::{Flags, Mind};
use crate::program::{CalleeId, Op, Operand, Program, Step, watch};
use crate::store::{Row, Val};
use crate::{Action, ActionEnd, ActionId, Call, EventKind, Host, Outcome, Status};

impl Mind {
    /// An id for an action or a question. It holds the intention's place, so a report needs no search.
    #[inline]
    pub fn await_new(&mut self, id: Id) -> u64 {
        let awaited = self.next_serial() << Id::BITS | u64::from(id);
        self[id].awaited = awaited;
        awaited
    }

    /// The intention that waits on this id in this state, if one still does.
    #[inline]
    pub fn awaiting(&self, awaited: u64, state: State) -> Option<Id> {
        let intention = self.intentions.get(usize::from(awaited as Id))?;
        (intention.awaited == awaited && intention.state == state).then_some(awaited as Id)
    }

    #[inline(always)]
    fn action<'a>(
        &'a self,
        program: &'a Program,
        id: Id,
        callee: CalleeId,
        operands: &'a [Operand],
    ) -> Action<'a> {
        let intention = &self[id];
        let call = Call {
            callee: &program.callees[callee as usize],
            operands,
            slots: &intention.slots[intention.frame.base as usize..],
            values: self.values(program),
            library: program.identity,
        };
        Action { id: ActionId(NonZeroU64::new(intention.awaited).unwrap_or(NonZeroU64::MAX)), call }
    }

    /// The action of the step that an intention is at.
    fn current_action<'a>(&'a self, program: &'a Program, id: Id) -> Option<Action<'a>> {
        let Op::Execute { callee, args } = &program.steps.get(self[id].frame.pc as usize)?.op
        else {
            return None;
        };
        Some(self.action(program, id, *callee, args))
    }

    #[inline(never)]
    fn note_action_end(&mut self, program: &Program, id: Id, end: ActionEnd) {
        let Some(action) = self.current_action(program, id) else { return };
        let (needs, ended) = (
            action.callee.needs,
            self.flags.contains(Flags::TRACING).then(|| (action.id, action.to_fact())),
        );
        if needs != 0 {
            self.extras().held_resources &= !needs;
            self.note_change(watch::RESOURCE);
        }
        if let Some((action_id, action)) = ended {
            self.trace(Some(id), |_| EventKind::ActionEnded { id: action_id, action, end });
        }
    }

    #[inline(always)]
    fn end_action(&mut self, program: &Program, id: Id, step: &Step, succeeded: bool) {
        // Resources and traces both live in the extras.
        if self.extras.is_some() {
            self.note_action_end(
                program,
                id,
                if succeeded { ActionEnd::Succeeded } else { ActionEnd::Failed },
            );
        }
        self.end_step(program, id, step, succeeded);
    }

    #[inline]
    pub fn finish(&mut self, program: &Program, action: ActionId, outcome: Outcome) -> bool {
        let Some(id) = self.awaiting(action.0.get(), State::Acting) else { return false };
        let step = &program.steps[self[id].frame.pc as usize];
        self.end_action(program, id, step, outcome == Outcome::Success);
        self.wake(id, State::Booked);
        true
    }

    /// The intention, its step and the action's arguments.
    fn visit_of(&mut self, id: Id, args: &[Operand]) -> Row {
        let intention = &mut self[id];
        let place = [intention.age as u32, intention.frame.pc].map(Val::tag);
        let slots = intention.locals();
        place.into_iter().chain(args.iter().map(|arg| arg.get(slots))).collect()
    }
}

impl<H: Host> Machine<'_, H> {
    /// Returns whether the action finished at once.
    #[inline(always)]
    pub fn execute(&mut self, id: Id, step: &Step, callee: CalleeId, args: &[Operand]) -> bool {
        let program = self.program;
        let needs = program.callees[callee as usize].needs;
        let needs_care =
            needs != 0 || self.mind.flags.intersects(Flags::INSTANT_ACTIONS | Flags::TRACING);
        if needs_care && !self.may_start(id, needs, args) {
            return false;
        }
        self.mind.await_new(id);
        if needs_care {
            self.mind.trace(Some(id), |mind| {
                let action = mind.action(program, id, callee, args);
                EventKind::ActionStarted { id: action.id, action: action.to_fact() }
            });
        }
        let status = self.host.start(self.mind.action(program, id, callee, args));
        if status == Status::Running {
            self.mind[id].state = State::Acting;
        } else {
            self.finish_at_once(id, step, args, status == Status::Success);
        }
        status != Status::Running
    }

    #[inline(never)]
    fn finish_at_once(&mut self, id: Id, step: &Step, args: &[Operand], succeeded: bool) {
        let visit = self.mind.visit_of(id, args);
        self.mind.extras().instant_actions.insert(visit);
        self.mind.flags |= Flags::INSTANT_ACTIONS;
        self.mind.end_action(self.program, id, step, succeeded);
    }

    /// Takes the resources if the action can start now. Otherwise leaves the intention waiting.
    #[inline(never)]
    fn may_start(&mut self, id: Id, needs: u64, args: &[Operand]) -> bool {
        let visit = self.mind.visit_of(id, args);
        if self.mind.flags.contains(Flags::INSTANT_ACTIONS)
            && self.mind.extras().instant_actions.contains(&visit)
        {
            self.pause(id);
            return false;
        }
        if self.mind.extras().held_resources & needs != 0 {
            let (mind, program) = (&*self.mind, self.program);
            let is_in_the_way = |&other: &Id| {
                mind[other].state == State::Acting
                    && mind
                        .current_action(program, other)
                        .is_some_and(|action| action.callee.needs & needs != 0)
            };
            let holders: smallvec::SmallVec<[Id; 4]> = mind.ids().filter(is_in_the_way).collect();
            if holders.iter().any(|&holder| mind[holder].priority >= mind[id].priority) {
                self.mind[id].state = State::Blocked;
                return false;
            }
            for holder in holders {
                self.cancel_action(holder);
                self.mind[holder].state = State::Blocked;
            }
        }
        self.mind.extras().held_resources |= needs;
        true
    }

    pub fn cancel_action(&mut self, id: Id) {
        if let Some(action) = self.mind.current_action(self.program, id) {
            self.host.cancel(action);
            self.mind.note_action_end(self.program, id, ActionEnd::Cancelled);
        }
    }
}
