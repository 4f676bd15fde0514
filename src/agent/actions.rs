//! The life of an action, and the resources that it holds while it runs.

use std::num::NonZeroU64;

use super::intention::{Id, State};
use super::machine::Machine;
use super::mind::{Flags, Mind};
use crate::library::Shared;
use crate::program::{Execute, Op, Operand, Program, watch};
use crate::store::{Row, Val, Values};
use crate::{Action, ActionEnd, ActionId, Call, EventKind, Outcome, Status};

/// An id for an action or a question. It holds the intention's place, so a report needs no search.
#[inline(always)]
pub fn action_id(serial: u64, id: Id) -> ActionId {
    const NEVER_ZERO: NonZeroU64 = NonZeroU64::new(1 << Id::BITS).unwrap();
    ActionId(NEVER_ZERO | (serial << (Id::BITS + 1) | u64::from(id)))
}

#[inline(always)]
pub fn action_of<'a>(
    program: &Program,
    execute: &'a Execute,
    id: ActionId,
    slots: &'a [Val],
    values: Values<'a>,
) -> Action<'a> {
    let call = Call {
        callee: &execute.callee,
        operands: &execute.args,
        slots,
        values,
        library: program.identity,
    };
    Action { id, call }
}

impl Mind {
    pub fn await_new(&mut self, id: Id) -> u64 {
        self[id].awaited = action_id(self.next_serial(), id).0.get();
        self[id].awaited
    }

    fn action<'a>(&'a self, program: &'a Program, id: Id, execute: &'a Execute) -> Action<'a> {
        let intention = &self[id];
        let slots = &intention.slots[intention.frame.base as usize..];
        action_of(
            program,
            execute,
            ActionId(NonZeroU64::new(intention.awaited).unwrap_or(NonZeroU64::MAX)),
            slots,
            self.values(program),
        )
    }

    /// The action of the step that an intention is at.
    fn current_action<'a>(&'a self, program: &'a Program, id: Id) -> Option<Action<'a>> {
        let Op::Execute(execute) = &program.steps.get(self[id].frame.pc as usize)?.op else {
            return None;
        };
        Some(self.action(program, id, execute))
    }

    fn note_action_end(&mut self, program: &Program, id: Id, end: ActionEnd) {
        let Some(action) = self.current_action(program, id) else { return };
        let needs = action.callee.needs;
        if self.flags.contains(Flags::TRACING) {
            let event = EventKind::ActionEnded { id: action.id, action: action.to_fact(), end };
            self.trace(Some(id), |_| event);
        }
        if needs != 0 {
            self.extras().holders.retain(|&(holder, _)| holder != id);
            self.note_change(watch::RESOURCE);
        }
    }

    #[inline(never)]
    fn end_action(&mut self, program: &Program, id: Id, succeeded: bool) {
        self.note_action_end(
            program,
            id,
            if succeeded { ActionEnd::Succeeded } else { ActionEnd::Failed },
        );
        self.end_step(program, id, &program.steps[self[id].frame.pc as usize], succeeded);
    }

    #[inline(always)]
    pub fn finish(&mut self, library: &Shared, action: ActionId, outcome: Outcome) -> bool {
        let (id, succeeded) = (action.0.get() as Id, outcome == Outcome::Success);
        let intention = self.intentions.get_mut(usize::from(id));
        let Some(intention) =
            intention.filter(|intention| intention.awaits(action.0.get(), State::Acting))
        else {
            return false;
        };
        intention.state = State::Booked;

        match library.quick_steps.get(intention.frame.pc as usize) {
            Some(step) if step.is_plain_action() && !self.flags.contains(Flags::TRACING) => {
                intention.frame.pc = step.targets[usize::from(!succeeded)]
            }
            _ => self.end_action(&library.program, id, succeeded),
        }
        self.put_in_line(id);
        true
    }

    /// Whether it outranks everyone who holds one of them.
    fn can_have_resources(&self, id: Id, needs: u64) -> bool {
        let mut holders = self.extras.iter().flat_map(|extras| &extras.holders);
        holders
            .all(|&(holder, held)| held & needs == 0 || self[holder].priority < self[id].priority)
    }

    /// The intention, its step and the action's arguments. Branches count as the one they serve.
    fn visit_of(&mut self, id: Id, args: &[Operand]) -> Row {
        let age = self[self.outermost(id)].age;
        let intention = &mut self[id];
        let place = [age as u32, intention.frame.pc].map(Val::tag);
        let slots = intention.locals();
        place.into_iter().chain(args.iter().map(|arg| arg.get(slots))).collect()
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub fn execute(&mut self, id: Id, execute: &Execute) {
        if !self.may_start(id, execute) {
            return;
        }
        let program = self.program;
        self.mind.await_new(id);
        self.mind.trace(Some(id), |mind| {
            let action = mind.action(program, id, execute);
            EventKind::ActionStarted { id: action.id, action: action.to_fact() }
        });
        self.mind[id].state = State::Acting;
        let status = self.host.start(self.mind.action(program, id, execute));
        self.note_status(id, status);
    }

    /// Moves on from an action that has finished at once, and remembers it for this tick.
    pub fn note_status(&mut self, id: Id, status: Status) {
        let step = &self.program.steps[self.mind[id].frame.pc as usize];
        let (Op::Execute(execute), Status::Success | Status::Failure) = (&step.op, status) else {
            return;
        };
        let visit = self.mind.visit_of(id, &execute.args);
        self.mind.extras().instant_actions.insert(visit);
        self.mind.flags |= Flags::INSTANT_ACTIONS;
        self.mind[id].state = State::Ready;
        self.mind.end_action(self.program, id, status == Status::Success);
    }

    /// Takes the resources if the action can start now. Otherwise leaves the intention waiting.
    fn may_start(&mut self, id: Id, execute: &Execute) -> bool {
        let (needs, args) = (execute.callee.needs, &execute.args);
        if self.mind.flags.contains(Flags::INSTANT_ACTIONS) {
            let visit = self.mind.visit_of(id, args);
            if self.mind.extras().instant_actions.contains(&visit) {
                self.pause(id);
                return false;
            }
        }
        if needs == 0 {
            return true;
        }
        if !self.mind.can_have_resources(id, needs) {
            let program = self.program;
            self.mind[id].state = State::Blocked;
            self.mind.trace(Some(id), |mind| EventKind::ActionBlocked {
                action: mind.action(program, id, execute).to_fact(),
            });
            return false;
        }
        while let Some(&(holder, _)) =
            self.mind.extras().holders.iter().find(|(_, held)| held & needs != 0)
        {
            self.cancel_action(holder);
            self.mind[holder].state = State::Blocked;
            self.mind.list_for_review(holder);
        }
        self.mind.extras().holders.push((id, needs));
        true
    }

    pub fn cancel_action(&mut self, id: Id) {
        if let Some(action) = self.mind.current_action(self.program, id) {
            self.host.cancel(action);
            self.mind.note_action_end(self.program, id, ActionEnd::Cancelled);
        }
    }
}
