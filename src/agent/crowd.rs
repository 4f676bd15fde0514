//! For an agent with many intentions: which of them a change concerns.
//!
//! With a few, a review simply looks at each. With thousands that would make every change cost as
//! much as all of them, so each is filed under what it waits for.

use std::collections::BTreeSet;

use super::intention::{Frame, Id, Intention, Root, State};
use crate::program::{Expr, Op, Pattern, Program, Slot, Test, Trigger, Watch, watch};
use crate::store::{Val, hash_vals};

/// Up to this many places for intentions, looking at each is quicker.
pub const FEW: usize = 32;
/// A goal with more plans than this is filed under whole relations, without reading each plan.
const PLANS_READ: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// Anything with this one bit.
    Any(Watch),
    /// A fact with this bit and this value among its arguments.
    Fact(Watch, Val),
    Deadline(Time),
    /// The hash of a standing goal.
    Goal(u64),
}

/// A finite time, as an integer that sorts the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    pub fn of(time: f64) -> Time {
        let magnitude = time.abs().to_bits() as i64;
        Time(if time < 0.0 { -magnitude } else { magnitude })
    }

    fn get(self) -> f64 {
        f64::from_bits(self.0.unsigned_abs()).copysign(self.0 as f64)
    }
}

#[derive(Debug, Clone, Default)]
struct Entry {
    keys: Vec<Key>,
    is_listed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Crowd {
    filed: BTreeSet<(Key, Id)>,
    entries: Vec<Entry>,
    /// Those that a change may concern, and those whose filing may be out of date.
    to_review: Vec<Id>,
    pub wanting: Vec<Id>,
}

fn bits(mask: Watch) -> impl Iterator<Item = Watch> {
    (0..Watch::BITS).map(|bit| 1 << bit).filter(move |bit| mask & bit != 0)
}

fn goal_key(trigger: u32, args: &[Val]) -> Key {
    Key::Goal(hash_vals([Val::tag(trigger)].into_iter().chain(args.iter().copied())))
}

fn list(entries: &mut Vec<Entry>, to_review: &mut Vec<Id>, id: Id) {
    entries.resize_with(entries.len().max(usize::from(id) + 1), Entry::default);
    if !std::mem::replace(&mut entries[usize::from(id)].is_listed, true) {
        to_review.push(id);
    }
}

impl Crowd {
    pub fn list(&mut self, id: Id) {
        list(&mut self.entries, &mut self.to_review, id);
    }

    fn list_between(&mut self, first: Key, last: Key) {
        let filed = self.filed.range((first, 0)..=(last, Id::MAX));
        filed.for_each(|&(_, id)| list(&mut self.entries, &mut self.to_review, id));
    }

    pub fn note_fact(&mut self, bit: Watch, row: &[Val]) {
        row.iter().for_each(|&val| self.list_between(Key::Fact(bit, val), Key::Fact(bit, val)));
    }

    /// Lists those whose time has come, and gives the next deadline of the others.
    pub fn note_time(&mut self, now: f64) -> Option<f64> {
        let now = Key::Deadline(Time::of(now));
        self.list_between(Key::Deadline(Time(i64::MIN)), now);
        match self.filed.range((now, Id::MAX)..).next()? {
            (Key::Deadline(time), _) => Some(time.get()),
            _ => None,
        }
    }

    /// Takes the intentions that a review must look at.
    pub fn concerned_by(&mut self, changed: Watch) -> impl Iterator<Item = Id> {
        bits(changed).for_each(|bit| self.list_between(Key::Any(bit), Key::Any(bit)));
        self.to_review.drain(..).inspect(|&id| self.entries[usize::from(id)].is_listed = false)
    }

    /// The intentions that may be pursuing this standing goal.
    pub fn pursuing(&self, trigger: u32, args: &[Val]) -> impl Iterator<Item = Id> {
        let key = goal_key(trigger, args);
        self.filed
            .range((key, 0)..=(key, Id::MAX))
            .map(|&(_, id)| id)
            .chain(self.to_review.iter().copied())
    }

    /// Files an intention under all that concerns it as it now stands.
    pub fn file(&mut self, program: &Program, id: Id, intention: &Intention) {
        let keys = &mut self.entries[usize::from(id)].keys;
        keys.drain(..).for_each(|key| _ = self.filed.remove(&(key, id)));
        let mut filing = Filing { program, intention, keys, loose: 0, bound: Vec::new() };
        filing.intention();
        let loose = filing.loose;
        keys.extend(bits(loose).map(Key::Any));
        self.filed.extend(keys.iter().map(|&key| (key, id)));
    }
}

struct Filing<'a> {
    program: &'a Program,
    intention: &'a Intention,
    keys: &'a mut Vec<Key>,
    /// What it depends on whatever the arguments.
    loose: Watch,
    /// The slots that the condition being read fills itself.
    bound: Vec<Slot>,
}

impl Filing<'_> {
    fn intention(&mut self) {
        let (program, intention) = (self.program, self.intention);
        if intention.root == Root::Standing {
            let bottom = intention.frame_at(0);
            let width = program.relation(crate::program::relation_of(bottom.trigger)).shape.width;
            self.keys.push(goal_key(bottom.trigger, &intention.slots[..width as usize]));
            self.choice(program.trigger(bottom.trigger), bottom);
        }
        match intention.state {
            State::Paused | State::Resting => self.loose |= watch::TICK,
            State::Blocked => self.loose |= watch::RESOURCE,
            _ => {}
        }
        if !intention.has_plan() {
            return;
        }
        self.loose |= intention
            .more
            .as_ref()
            .and_then(|more| more.parent)
            .map_or(0, |(_, watched, _)| watched);
        intention.callers().iter().chain([&intention.frame]).for_each(|&frame| self.frame(frame));
    }

    fn frame(&mut self, frame: Frame) {
        let (plan, trigger) = (self.program.plan(frame.plan), self.program.trigger(frame.trigger));
        if plan.watch != 0 {
            self.condition(&plan.guards, plan.watch & !watch::DEADLINE, frame);
            if !trigger.interrupters.is_empty() {
                self.choice(trigger, frame);
            }
        }
        let Some(step) = self.program.steps.get(frame.pc as usize) else { return };
        if let Op::Wait(tests, watched) = &step.op {
            self.condition(tests, *watched, frame);
        }
        let deadline = step
            .deadline
            .and_then(|slot| self.intention.slots[(frame.base + slot) as usize].as_number());
        self.keys.extend(deadline.map(|time| Key::Deadline(Time::of(time))));
    }

    fn choice(&mut self, trigger: &Trigger, frame: Frame) {
        if trigger.has_utilities || trigger.plans.len() > PLANS_READ {
            self.loose |= trigger.watch;
            return;
        }
        let program = self.program;
        let heads = trigger.plans.clone().map(|plan| &program.plan(plan).head);
        heads.chain(&trigger.keeps).for_each(|tests| self.condition(tests, trigger.watch, frame));
    }

    /// `watched` covers all that `tests` depends on, and stands in if that cannot be narrowed.
    fn condition(&mut self, tests: &[Test], watched: Watch, frame: Frame) {
        self.bound.clear();
        if self.tests(tests, frame).is_none() {
            self.loose |= watched;
        }
    }

    fn tests(&mut self, tests: &[Test], frame: Frame) -> Option<()> {
        for test in tests {
            match test {
                Test::Stored(lookup) | Test::Find(lookup) => {
                    let (bit, mut fixed) = (self.program.relation(lookup.shape.id).watch, None);
                    for expr in &lookup.key {
                        // A variable tells intentions apart, and a constant does not.
                        let given = Some(expr.as_operand()?)
                            .filter(|given| !self.bound.contains(&given.parts().0));
                        fixed =
                            given.filter(|given| given.as_constant().is_none()).or(fixed).or(given);
                    }
                    let slots = &self.intention.slots[frame.base as usize..];
                    self.keys.push(
                        fixed.map_or(Key::Any(bit), |fixed| Key::Fact(bit, fixed.get(slots))),
                    );
                    lookup.rest.iter().try_for_each(|(_, pattern)| self.pattern(pattern))?;
                }
                Test::Match(value, pattern) => {
                    value.as_operand().and_then(|_| self.pattern(pattern))?
                }
                Test::Compare(left, _, right, _) => {
                    _ = left.as_operand().and(right.as_operand())?
                }
                Test::Not(inner) => self.tests(inner, frame)?,
                Test::Either(_) | Test::Skip(_) => {}
                Test::Derive { .. } | Test::Predicate(..) | Test::Pick(..) => return None,
            }
        }
        Some(())
    }

    fn pattern(&mut self, pattern: &Pattern) -> Option<()> {
        match pattern {
            Pattern::Bind(slot) => self.bound.push(*slot),
            Pattern::Term(parts) => parts.iter().try_for_each(|part| self.pattern(part))?,
            Pattern::Any | Pattern::Is(Expr::Operand(_)) => {}
            Pattern::Is(Expr::Computed(_)) => return None,
        }
        Some(())
    }
}
