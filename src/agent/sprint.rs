//! The inner loop. Most steps of most plans test a known fact or start an action, and need no
//! solver and no scheduler. This takes such steps, and stops at the first that needs more.

use super::actions::{action_id, action_of};
use super::intention::{Id, Intention, Notes, State};
use super::mind::{Flags, Mind};
use crate::library::Shared;
use crate::program::{DONE, Ending, Op, Pc, Program, Slot, Step};
use crate::store::{Level, Tag, Val, Values};
use crate::{Host, Status};

/// What the inner loop needs of a step, in half a cache line.
#[derive(Debug, Clone, Copy)]
pub struct QuickStep {
    /// On success and on failure.
    pub targets: [Pc; 2],
    kind: Kind,
    /// For a [`Kind::Glance`]: its relation, and its argument's slot or else its constant.
    tag: Tag,
    slot: Slot,
    constant: Val,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// Tests a fact of one column that the level has none of.
    Glance,
    /// Starts an action that needs no resource.
    PlainAction,
    Other,
}

impl QuickStep {
    #[inline(always)]
    pub fn is_plain_action(&self) -> bool {
        self.kind == Kind::PlainAction
    }
    pub fn table(program: &Program, level: &Level) -> Box<[QuickStep]> {
        let quick = |step: &Step| {
            let other = QuickStep {
                targets: [step.on_success, step.on_failure],
                kind: Kind::Other,
                tag: Tag::of(0),
                slot: 0,
                constant: Val::NOTHING,
            };
            match &step.op {
                Op::Holds(fact) if fact.rest.is_empty() && !level.has(&fact.shape) => {
                    let (slot, constant) = fact.first.parts();
                    QuickStep { kind: Kind::Glance, tag: fact.shape.tag, slot, constant, ..other }
                }
                Op::Execute(execute) if execute.callee.needs == 0 => {
                    QuickStep { kind: Kind::PlainAction, ..other }
                }
                _ => other,
            }
        };
        program.steps.iter().map(quick).collect()
    }
}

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
        host: &mut (impl Host + ?Sized),
    ) -> Option<Status> {
        let is_alone = !self.others_are_ready();
        let intention = &mut self.intentions[usize::from(id)];
        if intention.notes.contains(Notes::STALE) {
            return None;
        }
        let slots = intention.slots.get(intention.frame.base as usize..)?;
        let mut pc = intention.frame.pc;
        let status = loop {
            if *left == 0 {
                break None;
            }
            let Some(quick) = library.quick_steps.get(pc as usize) else {
                let again =
                    is_alone.then(|| next_round(intention, pc, self.tick, &library.program, host));
                let Some(entry) = again.flatten() else { break None };
                self.serial += 1;
                (intention.age, intention.round_began, pc) = (self.serial, self.tick as u32, entry);
                continue;
            };
            if quick.kind == Kind::Glance {
                let argument = || *slots.get(quick.slot as usize).unwrap_or(&quick.constant);
                if let Some(is_there) = self.beliefs.glance(quick.tag, argument) {
                    pc = quick.targets[usize::from(!is_there)];
                    *left -= 1;
                    continue;
                }
            }
            let program = &*library.program;
            match program.steps.get(pc as usize).map(|step| &step.op) {
                Some(Op::Execute(execute)) if quick.is_plain_action() => {
                    *left -= 1;
                    self.serial += 1;
                    let action = action_id(self.serial, id);
                    (intention.awaited, intention.state) = (action.0.get(), State::Acting);
                    let values = Values { symbols: &program.symbols, heap: &self.reasoning.heap };
                    break Some(host.start(action_of(program, execute, action, slots, values)));
                }
                Some(Op::Holds(fact)) => {
                    std::hint::cold_path();
                    pc = quick.targets
                        [usize::from(!fact.is_stored(&self.beliefs, &library.level, slots))];
                    *left -= 1;
                }
                _ => break None,
            }
        };
        intention.frame.pc = pc;
        status
    }
}

/// A standing goal whose choice cannot have changed begins its next round as it did the last.
/// Gives the first step, if the plan that has come to `end` is such a goal's.
#[inline(always)]
fn next_round(
    intention: &Intention,
    end: Pc,
    tick: u64,
    program: &Program,
    host: &mut (impl Host + ?Sized),
) -> Option<Pc> {
    let (ending, needed) = match end {
        DONE => (Ending::Success, Notes::FIRST),
        _ => (Ending::Failure, Notes::FIRST | Notes::SOLE),
    };
    let plan = program.plans.get(intention.frame.plan as usize)?;
    let begins_again = intention.notes.contains(needed)
        && intention.frame.base == 0
        && intention.round_began != tick as u32
        && plan.handlers[ending as usize] == DONE
        && !program.is_chosen_by(host, intention.frame.trigger);
    begins_again.then_some(plan.entry)
}
