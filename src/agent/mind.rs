//! All of one agent's state, and the bookkeeping that needs no host.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::crowd::{self, Crowd};
use super::intention::{Asker, Id, Intention, NO_ID, Notes, Root, State, grow};
use crate::library::Shared;
use crate::program::{PlanId, Program, TriggerId, Watch, watch};
use crate::solve::Reasoning;
use crate::store::{Beliefs, Row, RowSet, Val, Values, ValuesMut};
use crate::syntax::Template;
use crate::{Event, EventKind, Exceeded, Message};

bitflags::bitflags! {
    /// What must be seen to before the next step.
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Pending: u8 {
        const REVIEW = 1;
        const ARRIVALS = 2;
        const GOALS = 4;
    }

    #[derive(Debug, Clone, Copy, Default)]
    pub struct Flags: u8 {
        /// Something waits for the next tick, or depends on the host's answers.
        const NEXT_TICK = 1;
        const DEADLINES = 2;
        /// There are faults or trace events to hand over.
        const UNREPORTED = 4;
        /// An action has finished at once in this tick.
        const INSTANT_ACTIONS = 8;
        const MANY_READY = 16;
        const TRACING = 32;
        /// The last tick ran out of steps, and the intentions are still on their earlier budgets.
        const CUT_SHORT = 64;
    }
}

/// An event or request that has not been taken up yet.
#[derive(Debug, Clone)]
pub struct Call {
    pub trigger: TriggerId,
    pub args: Row,
    pub sender: Option<Val>,
    pub asker: Option<Box<Asker>>,
}

#[derive(Debug, Clone)]
pub enum Arrival {
    Call(Call),
    Question(Box<(Template, Asker)>),
}

/// A plan with an `ON REPEAT` clause.
#[derive(Debug, Clone, Default)]
pub struct Repeating {
    pub running: Option<Id>,
    pub queued: VecDeque<Call>,
}

/// What only some agents need.
#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// Best first. An entry whose intention has ended or cannot move is skipped.
    ready: BinaryHeap<(i32, Reverse<u64>, Id)>,
    pub crowd: Option<Box<Crowd>>,
    pub arrivals: VecDeque<Arrival>,
    pub repeating: HashMap<PlanId, Repeating>,
    /// Plans that have ended with events queued.
    pub released: VecDeque<PlanId>,
    pub queued_events: usize,
    pub crowded_in_tick: Option<u64>,
    /// With [`Flags::CUT_SHORT`]: the tick whose budgets go on, and the steps taken since it began.
    pub unfinished_tick: (u32, u64),
    /// The intentions whose running actions need resources.
    pub holders: Vec<(Id, u64)>,
    pub next_deadline: f64,
    /// Each action that finished at once in this tick: its intention, step and arguments.
    pub instant_actions: RowSet,
    /// The last percept set, and a buffer for the next. Each fact is its relation and then its row.
    pub percepts: [Vec<Val>; 2],
    pub percept_lookup: RowSet,
    /// The agent's name, and what tells it from earlier agents of that name.
    pub address: Option<(SmolStr, u64)>,
    pub outbox: Vec<Message>,
    pub trace: Vec<Event>,
}

#[derive(Debug, Clone)]
pub struct Mind {
    pub beliefs: Beliefs,
    pub intentions: Box<[Intention]>,
    pub reasoning: Reasoning,
    pub extras: Option<Box<Extras>>,
    /// The source of ages and action ids.
    pub serial: u64,
    pub tick: u64,
    /// What has changed since the intentions were last reviewed.
    pub changed: Watch,
    /// The one intention that can move, unless [`Flags::MANY_READY`] says to look in the extras.
    only_ready: Id,
    /// Free places form a list through their `frame.pc`.
    first_free: Id,
    /// How many places goals hold, and how many other intentions do.
    in_use: [u16; 2],
    pub pending: Pending,
    pub flags: Flags,
}

impl Default for Mind {
    fn default() -> Self {
        Mind {
            beliefs: Beliefs::default(),
            intentions: Box::default(),
            reasoning: Reasoning::default(),
            extras: None,
            serial: 0,
            tick: 0,
            changed: 0,
            only_ready: NO_ID,
            first_free: NO_ID,
            in_use: [0; 2],
            pending: Pending::empty(),
            flags: Flags::empty(),
        }
    }
}

impl std::ops::Index<Id> for Mind {
    type Output = Intention;

    #[inline(always)]
    fn index(&self, id: Id) -> &Intention {
        &self.intentions[usize::from(id)]
    }
}

impl std::ops::IndexMut<Id> for Mind {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Intention {
        &mut self.intentions[usize::from(id)]
    }
}

fn counter_of(root: Root) -> usize {
    usize::from(!matches!(root, Root::Standing | Root::Retracted | Root::Abandoned))
}

impl Mind {
    #[inline(always)]
    pub fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_with(crate::boxed_default)
    }

    #[inline]
    pub fn values<'a>(&'a self, program: &'a Program) -> Values<'a> {
        Values { symbols: &program.symbols, heap: &self.reasoning.heap }
    }

    #[inline]
    pub fn values_mut<'a>(&'a mut self, program: &'a Program) -> ValuesMut<'a> {
        ValuesMut { symbols: &program.symbols, heap: &mut self.reasoning.heap }
    }

    #[inline]
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn now(&self) -> f64 {
        self.reasoning.now(self.tick)
    }

    pub fn places_in_use(&self) -> u64 {
        self.in_use.iter().copied().map(u64::from).sum()
    }

    /// An intention, and then each that it is a branch of.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent())
    }

    pub fn outermost(&self, id: Id) -> Id {
        self.lineage(id).last().unwrap_or(id)
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.intentions.len() as Id
    }

    /// Costs one test of a bit when tracing is off.
    #[inline(always)]
    pub fn trace(&mut self, by: Option<Id>, event: impl FnOnce(&Mind) -> EventKind) {
        if self.flags.contains(Flags::TRACING) {
            self.record(by, event);
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&mut self, by: Option<Id>, event: impl FnOnce(&Mind) -> EventKind) {
        let event =
            Event { tick: self.tick, intention: by.map(|id| self[id].age), kind: event(self) };
        self.extras().trace.push(event);
        self.flags |= Flags::UNREPORTED;
    }

    #[inline]
    pub fn note_change(&mut self, changed: Watch) {
        if changed != 0 {
            self.changed |= changed;
            self.pending |= Pending::REVIEW;
        }
    }

    #[inline(always)]
    pub fn crowd(&mut self) -> Option<&mut Crowd> {
        self.extras.as_mut()?.crowd.as_deref_mut()
    }

    #[inline(always)]
    pub fn note_fact(&mut self, bit: Watch, row: &[Val]) {
        if bit != 0 {
            self.note_change(bit);
            if let Some(crowd) = self.crowd() {
                crowd.note_fact(bit, row);
            }
        }
    }

    /// Makes sure that the next review looks at an intention.
    #[inline(always)]
    pub fn list_for_review(&mut self, id: Id) {
        if let Some(crowd) = self.crowd() {
            crowd.list(id);
        }
    }

    #[inline(always)]
    pub fn file_in_crowd(&mut self, program: &Program, id: Id) {
        if let Some(crowd) = self.extras.as_mut().and_then(|extras| extras.crowd.as_mut()) {
            crowd.file(program, id, &self.intentions[usize::from(id)]);
        }
    }

    pub fn ask_for_review(&mut self, id: Id) {
        self.list_for_review(id);
        self.pending |= Pending::REVIEW;
    }

    pub fn ask_for_plan(&mut self, id: Id) {
        self[id].state = State::Wanting;
        self.pending |= Pending::GOALS;
        if let Some(crowd) = self.crowd() {
            crowd.wanting.push(id);
        }
    }

    /// Asks for another tick if any of `watched` can change by itself.
    #[inline]
    pub fn keep_watching(&mut self, watched: Watch) {
        if watched & watch::TICK != 0 {
            self.flags |= Flags::NEXT_TICK;
        }
    }

    pub fn note_deadline(&mut self, deadline: f64) {
        let earlier = self.next_deadline().unwrap_or(f64::INFINITY);
        self.extras().next_deadline = earlier.min(deadline);
        self.flags |= Flags::DEADLINES;
    }

    #[inline]
    pub fn next_deadline(&self) -> Option<f64> {
        self.extras
            .as_ref()
            .filter(|_| self.flags.contains(Flags::DEADLINES))
            .map(|extras| extras.next_deadline)
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.only_ready == NO_ID
            && self.pending.is_empty()
            && !self.flags.intersects(Flags::NEXT_TICK | Flags::UNREPORTED | Flags::MANY_READY)
    }

    #[inline(always)]
    pub fn has_nothing_to_do(&self) -> bool {
        self.only_ready == NO_ID && self.pending.is_empty() && self.flags.is_empty()
    }

    /// Takes the one intention that can move, if nothing else needs seeing to in this tick.
    #[inline(always)]
    pub fn take_lone_runner(&mut self) -> Option<Id> {
        let id = self.only_ready;
        let can_move = self.intentions.get(usize::from(id)).is_some_and(Intention::can_move);
        (can_move && self.pending.bits() | self.flags.bits() == 0).then(|| {
            self.only_ready = NO_ID;
            id
        })
    }

    #[inline(always)]
    pub fn wake(&mut self, id: Id, state: State) {
        self[id].state = state;
        self.put_in_line(id);
    }

    #[inline(always)]
    pub fn put_in_line(&mut self, id: Id) {
        if self.only_ready == NO_ID && !self.flags.contains(Flags::MANY_READY) {
            self.only_ready = id;
        } else if self.only_ready != id {
            self.wake_among_many(id);
        }
    }

    #[inline(never)]
    fn wake_among_many(&mut self, id: Id) {
        let other = std::mem::replace(&mut self.only_ready, NO_ID);
        for id in [id, other].into_iter().filter(|&id| id != NO_ID) {
            let entry = (self[id].priority, Reverse(self[id].age), id);
            self.extras().ready.push(entry);
        }
        self.flags |= Flags::MANY_READY;
    }

    #[inline]
    pub fn others_are_ready(&self) -> bool {
        self.only_ready != NO_ID || self.flags.contains(Flags::MANY_READY)
    }

    /// Takes the intention that moves next: highest priority, then oldest.
    #[inline]
    pub fn next_ready(&mut self) -> Option<Id> {
        let only = std::mem::replace(&mut self.only_ready, NO_ID);
        if self.intentions.get(usize::from(only)).is_some_and(Intention::can_move) {
            return Some(only);
        }
        if self.flags.contains(Flags::MANY_READY) { self.next_among_many() } else { None }
    }

    fn next_among_many(&mut self) -> Option<Id> {
        loop {
            let next = self.extras().ready.pop();
            let more = !self.extras().ready.is_empty();
            self.flags.set(Flags::MANY_READY, more);
            let (_, Reverse(age), id) = next?;
            if self[id].age == age && self[id].can_move() {
                return Some(id);
            }
        }
    }

    #[inline]
    pub fn has_room(&self, library: &Shared, root: Root, wanted: usize) -> Result<(), Exceeded> {
        let limit = library.limits.intentions;
        match usize::from(self.in_use[counter_of(root)]) + wanted <= limit as usize {
            true => Ok(()),
            false if root == Root::Standing => Err(Exceeded::Goals(limit)),
            false => Err(Exceeded::Intentions(limit)),
        }
    }

    /// Makes an intention with no plan yet. Check [`Mind::has_room`] first.
    #[inline]
    pub fn open(&mut self, program: &Program, root: Root, trigger: TriggerId, args: &[Val]) -> Id {
        if self.first_free == NO_ID {
            self.add_places();
        }
        let (id, age, last_tick) =
            (self.first_free, self.next_serial(), (self.tick as u32).wrapping_sub(1));
        self.first_free = self[id].frame.pc as Id;
        self.in_use[counter_of(root)] += 1;
        let intention = &mut self[id];
        (intention.age, intention.goal_age) = (age, age);
        (intention.steps_spent, intention.round_began) = (0, last_tick);
        (intention.root, intention.state, intention.notes) = (root, State::Dormant, Notes::empty());
        intention.waits_for = 0;
        if root == Root::Standing {
            // Now, while it lies next to the agent's other memory.
            intention
                .reserve(program.trigger(trigger).slots + program.trigger(trigger).slots_for_a_try);
        }
        intention.open_frame(program, trigger, args);
        self.list_for_review(id);
        id
    }

    #[cold]
    fn add_places(&mut self) {
        let first = self.intentions.len();
        grow(&mut self.intentions, first + 1, Intention::default());
        if self.intentions.len() > crowd::FEW && self.crowd().is_none() {
            let mut crowd = Box::<Crowd>::default();
            self.ids().for_each(|id| crowd.list(id));
            crowd.wanting.extend(self.ids());
            self.extras().crowd = Some(crowd);
        }
        for id in (first..self.intentions.len().min(NO_ID.into())).rev() {
            self.intentions[id].frame.pc = std::mem::replace(&mut self.first_free, id as Id).into();
        }
    }

    /// Frees an intention's place, and keeps its buffers for the next one.
    #[inline]
    pub fn close(&mut self, id: Id) {
        self.in_use[counter_of(self[id].root)] -= 1;
        self[id].frame.pc = std::mem::replace(&mut self.first_free, id).into();
        let intention = &mut self.intentions[usize::from(id)];
        (intention.state, intention.root, intention.notes) =
            (State::Free, Root::Event, Notes::empty());
        if let Some(more) = &mut intention.more {
            (more.sender, more.parent, more.asker) = (None, None, None);
            if let (Some(plan), Some(extras)) = (more.repeating.take(), &mut self.extras) {
                let repeating = extras.repeating.entry(plan).or_default();
                repeating.running = None;
                extras.released.extend((!repeating.queued.is_empty()).then_some(plan));
            }
        }
        self.list_for_review(id);
        // Events that found no room have been waiting for this.
        if self
            .extras
            .as_ref()
            .is_some_and(|extras| !extras.arrivals.is_empty() || !extras.released.is_empty())
        {
            self.pending |= Pending::ARRIVALS;
        }
    }
}
