//! The inner loop. Most steps of most plans test a known fact or start an action, and need no
//! solver and no scheduler. This takes such steps with everything in registers, and stops at the
//! first that needs more.

use super::actions::action_of;
use super::intention::{Id, Notes, State};
use super::mind::{Flags, Mind};
use crate::library::Shared;
use crate::program::{DONE, Ending, Op};
use crate::store::Values;
use crate::{Host, Status};

impl Mind {
    /// Whether a step can be taken with nothing else to see to.
    #[inline(always)]
    pub fn is_calm(&self) -> bool {
        self.pending.is_empty() && !self.flags.intersects(Flags::TRACING | Flags::INSTANT_ACTIONS)
    }

    /// Takes up to `left` steps in a calm mind. Returns the status of the action that it stopped
    /// at, or `None` if it stopped before a step.
    #[inline(always)]
    pub fn sprint(
        &mut self,
        library: &Shared,
        id: Id,
        left: &mut u32,
        host: &mut impl Host,
    ) -> Option<Status> {
        let (program, is_alone) = (&*library.program, !self.others_are_ready());
        let intention = &mut self.intentions[usize::from(id)];
        if intention.notes.contains(Notes::STALE) {
            return None;
        }
        let (steps, slots) =
            (&program.steps[..], &intention.slots[intention.frame.base as usize..]);
        let (glance, mut pc) = (self.beliefs.glance(&library.level), intention.frame.pc);
        let status = loop {
            let Some(step) = steps.get(pc as usize) else {
                // A standing goal whose choice cannot have changed begins its next round as it did the last.
                let (ending, needed) = match pc {
                    DONE => (Ending::Success, Notes::FIRST),
                    _ => (Ending::Failure, Notes::FIRST | Notes::SOLE),
                };
                let plan = program.plan(intention.frame.plan);
                let begins_again = intention.notes.contains(needed)
                    && is_alone
                    && intention.frame.base == 0
                    && intention.round_began != self.tick as u32
                    && plan.handlers[ending as usize] == DONE
                    && !program.is_chosen_by(host, intention.frame.trigger);
                if !begins_again {
                    break None;
                }
                self.serial += 1;
                (intention.age, intention.round_began, pc) =
                    (self.serial, self.tick as u32, plan.entry);
                continue;
            };
            if *left == 0 {
                break None;
            }
            if let Op::Holds(fact) = &step.op {
                let quick = glance.contains(&fact.shape, fact.first.get(slots));
                pc = step.target(quick.unwrap_or_else(|| {
                    std::hint::cold_path();
                    fact.is_stored(&self.beliefs, &library.level, slots)
                }));
                *left -= 1;
            } else if let Op::Execute(execute) = &step.op
                && execute.callee.needs == 0
            {
                *left -= 1;
                self.serial += 1;
                intention.awaited = super::actions::awaited(self.serial, id);
                let values = Values { symbols: &program.symbols, heap: &self.reasoning.heap };
                intention.state = State::Acting;
                break Some(host.start(action_of(
                    program,
                    execute,
                    intention.awaited,
                    slots,
                    values,
                )));
            } else {
                break None;
            }
        };
        intention.frame.pc = pc;
        status
    }
}
