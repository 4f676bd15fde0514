//! One intention: a stack of plans, as plain data.

use smol_str::SmolStr;

use crate::message::Ticket;
use crate::program::{Pc, PlanId, Program, Slot, TriggerId, Watch};
use crate::solve::tried_position;
use crate::store::{Row, Val};

/// An index into an agent's intentions. It is reused once the intention has ended.
pub type Id = u16;

pub const NO_ID: Id = Id::MAX;

/// A goal or event, and the plan being followed for it.
///
/// Its slots run from `base` to `top`: the arguments, the plan's variables, then the instances
/// that have been tried. Only the top frame's list can grow, so frames never move.
#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    pub trigger: TriggerId,
    pub plan: PlanId,
    pub pc: Pc,
    pub base: Slot,
    pub top: Slot,
    /// All that can stop this plan or one below it.
    pub watch: Watch,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    /// Can take its next step.
    Ready,
    /// Can move, and has just finished something, so nothing may stop it before it has moved.
    Booked,
    Acting,
    Waiting,
    /// Needs a resource that another intention holds.
    Blocked,
    /// Goes on in the next tick.
    Paused,
    /// Waits for its branches.
    Joining,
    Asking,
    Sleeping,
    /// A goal that has no plan, and should look for one.
    Wanting,
    /// A goal that has no plan, and need not look until its beliefs change.
    Dormant,
    /// A goal that has begun a round in this tick already.
    Resting,
    #[default]
    Free,
}

/// Why an intention exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Root {
    /// A goal among the facts, which keeps this place between its plans.
    Standing,
    /// It removed its own goal, and runs on to its end.
    Retracted,
    /// Something else removed its goal. It is about to be dropped.
    Abandoned,
    #[default]
    Event,
    Request,
    Branch,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Notes: u8 {
        /// Something that it watches has changed. It is reviewed before it next spends time.
        const STALE = 1;
        const IN_ROUND = 2;
        /// The slots hold the goal's first instance, and nothing that could change it has changed.
        const FIRST = 4;
        /// The goal has only one instance, on the same condition.
        const SOLE = 8;
        /// A maintenance goal that goes on until its `UNTIL` holds.
        const REPAIRING = 16;
    }
}

#[derive(Debug, Clone)]
pub struct Asker {
    pub name: SmolStr,
    pub ticket: Ticket,
}

/// What only some intentions need.
#[derive(Debug, Clone, Default)]
pub struct More {
    /// The frames under the top one, outermost first.
    pub callers: Vec<Frame>,
    pub sender: Option<Val>,
    pub asker: Option<Asker>,
    /// The plan with an `ON REPEAT` that it began with.
    pub repeating: Option<PlanId>,
    /// For a branch: whose it is, what that one watches, and how many forks lie above.
    pub parent: Option<(Id, Watch, u8)>,
    /// One place for each goal of the `ACHIEVE ALL` or `FIRST` being waited on.
    pub branches: Vec<Option<Id>>,
}

/// Only the top frame waits on an action, and frames are unwound only after that action has been
/// cancelled. Giving up a goal therefore never leaves a character walking towards it.
#[derive(Debug, Clone, Default)]
pub struct Intention {
    pub frame: Frame,
    pub slots: Box<[Val]>,
    pub more: Option<Box<More>>,
    /// Orders intentions, oldest first, and names them in traces.
    pub age: u64,
    pub goal_age: u64,
    /// The id of the action or question that it waits on.
    pub awaited: u64,
    pub priority: i32,
    pub waits_for: Watch,
    pub steps_spent: u32,
    pub spent_in_tick: u32,
    pub round_began: u32,
    pub state: State,
    pub root: Root,
    pub notes: Notes,
}

impl Intention {
    #[inline]
    pub fn callers(&self) -> &[Frame] {
        self.more.as_ref().map_or(&[], |more| &more.callers)
    }

    #[inline(always)]
    pub fn more(&mut self) -> &mut More {
        self.more.get_or_insert_with(crate::boxed_default)
    }

    /// The frame with `depth` frames below it.
    #[inline]
    pub fn frame_at(&self, depth: usize) -> Frame {
        self.callers().get(depth).copied().unwrap_or(self.frame)
    }

    #[inline]
    pub fn sender(&self) -> Val {
        self.more.as_ref().and_then(|more| more.sender).unwrap_or(Val::NOTHING)
    }

    pub fn parent(&self) -> Option<Id> {
        Some(self.more.as_ref()?.parent?.0)
    }

    #[inline]
    pub fn awaits(&self, awaited: u64, state: State) -> bool {
        self.awaited == awaited && self.state == state
    }

    pub fn has_plan(&self) -> bool {
        !matches!(self.state, State::Wanting | State::Dormant | State::Resting | State::Free)
    }

    #[inline]
    pub fn can_move(&self) -> bool {
        matches!(self.state, State::Ready | State::Booked)
    }

    /// The slots of the top frame.
    #[inline]
    pub fn locals(&mut self) -> &mut [Val] {
        &mut self.slots[self.frame.base as usize..]
    }

    #[inline]
    pub fn reserve(&mut self, slots: Slot) {
        if self.slots.len() < slots as usize {
            grow(&mut self.slots, slots as usize, Val::NOTHING);
        }
    }

    /// Makes a goal or event the only frame, with no plan yet.
    #[inline]
    pub fn open_frame(&mut self, program: &Program, trigger: TriggerId, args: &[Val]) {
        let top = program.trigger(trigger).slots.max(args.len() as Slot);
        self.frame = Frame { trigger, top, ..Frame::default() };
        self.reserve(top);
        self.locals().iter_mut().zip(args).for_each(|(slot, &arg)| *slot = arg);
    }

    /// Says whether there was a frame below the top one.
    #[inline(always)]
    pub fn pop_frame(&mut self) -> bool {
        let caller = self.more.as_mut().and_then(|more| more.callers.pop());
        caller.map(|caller| self.frame = caller).is_some()
    }

    pub fn want_plan(&mut self) {
        self.state = State::Wanting;
        self.notes.remove(Notes::STALE);
    }

    #[inline]
    pub fn write(&mut self, outputs: &[Option<Slot>], values: &[Val]) {
        let locals = self.locals();
        for (slot, &value) in outputs.iter().zip(values) {
            slot.inspect(|&slot| locals[slot as usize] = value);
        }
    }

    /// Adds the top frame's instance to its goal's tried ones.
    pub fn note_tried(&mut self, program: &Program) {
        let Frame { trigger, plan, base, top, .. } = self.frame;
        let mut entry = Row::from_slice(&[Val::tag(plan)]);
        entry.extend(program.plan(plan).identity_in(self.locals()));
        self.frame.top += entry.len() as Slot;
        self.reserve(self.frame.top);
        let first = (base + program.trigger(trigger).slots) as usize;
        let at = first + tried_position(program, &self.slots[first..top as usize], plan);
        self.slots.copy_within(at..top as usize, at + entry.len());
        self.slots[at..][..entry.len()].copy_from_slice(&entry);
    }
}

/// A boxed slice is a word smaller than a `Vec`, and every agent has several.
#[cold]
pub fn grow<T: Clone>(items: &mut Box<[T]>, at_least: usize, filler: T) {
    let mut grown = std::mem::take(items).into_vec();
    let length = at_least.max(2 * grown.len());
    grown.reserve_exact(length - grown.len());
    grown.resize(length, filler);
    *items = grown.into();
}
