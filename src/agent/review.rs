//! Stopping what should no longer run: removed goals, false `WHILE`s, take-overs and time-outs.

use std::cmp::{Ordering, Reverse};

use smallvec::SmallVec;

use super::crowd::FEW;
use super::intention::{Frame, Id, Notes, Root, State};
use super::machine::Machine;
use super::mind::Pending;
use crate::program::{Op, PlanId, Watch, watch};
use crate::solve::Tried;
use crate::store::Val;
use crate::{EventKind, PlanEnd};

type Slots = SmallVec<[Val; 16]>;

/// Why the plan at some depth cannot go on as it is.
enum Verdict {
    GuardIsFalse,
    TakenOver(PlanId, Slots),
    TimedOut,
}

impl Machine<'_> {
    /// Looks only at intentions that watch something which has changed, oldest first.
    #[inline(never)]
    pub fn review(&mut self) {
        self.mind.pending.remove(Pending::REVIEW);
        let changed = std::mem::take(&mut self.mind.changed);
        let mut due: SmallVec<[(u64, Id); FEW]> = SmallVec::new();
        let concerned: SmallVec<[Id; FEW]> = match self.mind.crowd() {
            Some(crowd) => crowd.concerned_by(changed).collect(),
            None => self.mind.ids().collect(),
        };
        for id in concerned {
            if self.notice(id, changed) {
                due.push((self.mind[id].age, id));
            }
            self.mind.file_in_crowd(self.program, id);
        }
        due.sort_unstable();
        for (age, id) in due {
            // An `ON` block has changed something, which an older intention may depend on.
            if self.mind.pending.contains(Pending::REVIEW) {
                self.mind.list_for_review(id);
            } else if self.mind[id].age == age && self.mind[id].has_plan() {
                self.review_one(id);
            }
        }
    }

    /// Tells an intention what has changed, and says whether it is due for review.
    #[inline]
    fn notice(&mut self, id: Id, changed: Watch) -> bool {
        let intention = &mut self.mind[id];
        let mut goal_watches = 0;
        if intention.root == Root::Standing {
            goal_watches = self.program.trigger(intention.frame_at(0).trigger).watch;
            if changed & goal_watches != 0 {
                intention.notes.remove(Notes::FIRST | Notes::SOLE);
            }
        }
        let watched = match intention.state {
            State::Free | State::Wanting => return false,
            State::Dormant => goal_watches,
            State::Resting => watch::TICK,
            _ => intention.frame.watch | intention.waits_for,
        };
        let is_touched = changed & watched != 0;
        match intention.state {
            State::Dormant | State::Resting if is_touched => {
                self.mind.ask_for_plan(id);
                return false;
            }
            _ if is_touched => intention.notes |= Notes::STALE,
            _ => {}
        }
        match intention.state {
            State::Paused if changed & watch::TICK != 0 => self.mind.wake(id, State::Ready),
            State::Blocked if changed & watch::RESOURCE != 0 => self.mind.wake(id, State::Ready),
            _ => {}
        }
        self.mind.keep_watching(watched);
        self.mind[id].notes.contains(Notes::STALE) || self.mind[id].root == Root::Abandoned
    }

    fn review_one(&mut self, id: Id) {
        if self.mind[id].root == Root::Abandoned {
            return self.abandon(id, PlanEnd::Dropped);
        }
        if !self.mind[id].notes.contains(Notes::STALE) || !self.is_spending_time(id) {
            return;
        }
        let forks: SmallVec<[Id; 4]> = self.mind.lineage(id).collect();
        for &owner in forks.iter().rev() {
            if !self.mind[owner].notes.contains(Notes::STALE) {
                continue;
            }
            let Some((depth, verdict)) = self.verdict(owner) else {
                self.mind[owner].notes.remove(Notes::STALE);
                continue;
            };
            if owner == id || self.is_spending_time(owner) {
                self.mind[owner].notes.remove(Notes::STALE);
                self.carry_out(owner, depth, verdict);
            } else if self.mind[id].state == State::Ready {
                // Another branch has finished work to book first. This one must start nothing meanwhile.
                self.pause(id);
                self.mind.list_for_review(id);
            }
            return;
        }
    }

    /// Whether the top step takes time or is about to. Only then may a plan be stopped, so that
    /// finished work is always booked. Wakes an intention whose `WAIT` is now met.
    fn is_spending_time(&mut self, id: Id) -> bool {
        let state = self.mind[id].state;
        let Some(step) = self.program.steps.get(self.mind[id].frame.pc as usize) else {
            return false;
        };
        match (state, &step.op) {
            (State::Booked, _) => false,
            (State::Ready | State::Waiting, Op::Wait(tests, _)) => {
                // A condition that gets stuck is reported when the step itself solves it.
                let is_unmet = matches!(self.query(id, tests), Ok(false));
                if !is_unmet && state == State::Waiting {
                    self.mind.wake(id, State::Ready);
                }
                is_unmet
            }
            (State::Ready, _) => step.takes_time,
            (State::Joining, _) => (0..self.mind[id].more().branches.len()).all(|at| {
                self.mind[id].more().branches[at].is_none_or(|branch| self.is_spending_time(branch))
            }),
            _ => true,
        }
    }

    /// The outermost plan that cannot go on.
    fn verdict(&mut self, id: Id) -> Option<(usize, Verdict)> {
        (0..=self.mind[id].callers().len()).find_map(|depth| {
            let frame = self.mind[id].frame_at(depth);
            if self.program.plan(frame.plan).watch == 0 {
                return None;
            }
            self.search_left -= 1;
            let verdict = (!self.guards_hold(id, frame)).then_some(Verdict::GuardIsFalse);
            let verdict = verdict.or_else(|| self.taken_over(id, frame));
            Some((
                depth,
                verdict.or_else(|| self.has_timed_out(id, frame).then_some(Verdict::TimedOut))?,
            ))
        })
    }

    fn guards_hold(&mut self, id: Id, frame: Frame) -> bool {
        let plan = self.program.plan(frame.plan);
        let (mut solver, intention) = self.solver(id);
        solver.holds(&plan.guards, &mut intention.slots[frame.base as usize..]).unwrap_or_else(
            |stuck| {
                self.blame_plan(stuck, frame.plan, Some(id));
                false
            },
        )
    }

    fn taken_over(&mut self, id: Id, frame: Frame) -> Option<Verdict> {
        let (program, trigger) = (self.program, self.program.trigger(frame.trigger));
        let (running, host_chooses) = (program.plan(frame.plan), self.host_chooses(frame.trigger));
        // Among equals, the host's choice stands, and a utility can put a later plan first.
        let may_outrank =
            |&other: &PlanId| match program.plan(other).priority.cmp(&running.priority) {
                Ordering::Equal => {
                    !host_chooses
                        && (other < frame.plan || other > frame.plan && trigger.has_utilities)
                }
                order => order.is_gt(),
            };
        let mut rivals = trigger.interrupters.iter().copied().filter(may_outrank).peekable();
        rivals.peek()?;
        let (mut solver, intention) = self.solver(id);
        let (own, tried) = intention.slots[frame.base as usize..frame.top as usize]
            .split_at_mut(trigger.slots as usize);
        let (mut slots, tried) =
            (Slots::from_slice(own), Tried { entries: tried, lap: 1, last: frame.plan });
        let best = solver
            .choose_among(frame.trigger, &mut rivals, &mut slots, tried, host_chooses)
            .filter(|&rival| {
                let mut rank = |id, slots: &mut [Val]| {
                    (
                        program.plan(id).priority,
                        solver.utility(program.plan(id), slots).ok(),
                        Reverse(id),
                    )
                };
                rank(rival, &mut slots) > rank(frame.plan, own)
            });
        self.report_troubles(Some(id));
        Some(Verdict::TakenOver(best?, slots))
    }

    fn has_timed_out(&mut self, id: Id, frame: Frame) -> bool {
        let slot = self.program.steps[frame.pc as usize].deadline;
        let Some(deadline) =
            slot.and_then(|slot| self.mind[id].slots[(frame.base + slot) as usize].as_number())
        else {
            return false;
        };
        if deadline > self.mind.now() {
            self.mind.note_deadline(deadline);
        }
        deadline <= self.mind.now()
    }

    fn carry_out(&mut self, id: Id, depth: usize, verdict: Verdict) {
        let program = self.program;
        self.mind.list_for_review(id);
        self.steps_left = self.steps_left.saturating_sub(1);
        match verdict {
            Verdict::GuardIsFalse => {
                self.unwind(id, depth, PlanEnd::Stopped);
                self.conclude(id, PlanEnd::Stopped);
            }
            Verdict::TakenOver(plan, slots) => {
                self.unwind_through(id, depth, PlanEnd::Dropped);
                self.mind[id].locals()[..slots.len()].copy_from_slice(&slots);
                if depth == 0 {
                    self.mind[id].age = self.mind.next_serial();
                    self.mind[id].notes.remove(Notes::FIRST);
                    self.note_repair(id, plan);
                }
                self.begin(id, plan);
            }
            Verdict::TimedOut => {
                let pc = self.mind[id].frame_at(depth).pc as usize;
                let was_asleep = matches!(program.steps[pc].op, Op::Sleep);
                if !was_asleep {
                    self.mind.trace(Some(id), |_| EventKind::TimedOut {
                        at: program.sources.locate(program.sites[pc].span),
                    });
                }
                self.unwind(id, depth, PlanEnd::Dropped);
                self.mind.end_step(program, id, &program.steps[pc], was_asleep);
                return self.mind.wake(id, State::Booked);
            }
        }
        self.carry_on(id);
    }
}
