//! Turning events, requests and standing goals into intentions.

use smallvec::SmallVec;

use super::crowd::FEW;
use super::intention::{Id, Notes, Root, State};
use super::machine::Machine;
use super::mind::{Arrival, Call, Pending};
use crate::PlanEnd;
use crate::program::{PlanId, Repeat, Trigger, relation_of, watch};

impl Machine<'_> {
    /// Takes up arrivals in order. Those that find no room stay in line until an intention ends.
    #[inline(never)]
    pub fn adopt_arrivals(&mut self) {
        self.mind.pending.remove(Pending::ARRIVALS);
        while let Some(arrival) = self.next_arrival() {
            match arrival {
                Arrival::Call(call) => self.adopt(call),
                Arrival::Question(question) => self.answer(&question.0, &question.1),
            }
            if self.is_spent() {
                self.mind.pending |= Pending::ARRIVALS;
                return;
            }
        }
    }

    #[inline]
    fn next_arrival(&mut self) -> Option<Arrival> {
        let room = self.mind.has_room(self.library, Root::Event, 1);
        let extras = self.mind.extras();
        if let Err(limit) = room {
            if let Some(Arrival::Call(call)) = extras.arrivals.front() {
                let plan = self.program.trigger(call.trigger).plans.start;
                self.note_crowding(plan, limit);
            }
            return None;
        }
        while let Some(plan) = extras.released.front() {
            let waiting = extras.repeating.get_mut(plan).filter(|plan| plan.running.is_none());
            if let Some(call) = waiting.and_then(|plan| plan.queued.pop_front()) {
                extras.queued_events -= 1;
                return Some(Arrival::Call(call));
            }
            extras.released.pop_front();
        }
        extras.arrivals.pop_front()
    }

    /// Tells the host once a tick.
    #[cold]
    fn note_crowding(&mut self, plan: PlanId, limit: crate::Exceeded) {
        let tick = Some(self.mind.tick);
        if std::mem::replace(&mut self.mind.extras().crowded_in_tick, tick) != tick {
            self.blame_for_limit(plan, limit);
        }
    }

    #[inline(always)]
    fn adopt(&mut self, call: Call) {
        let is_request = call.trigger.is_multiple_of(2)
            && self.program.relation(relation_of(call.trigger)).is_goal;
        let id = self.mind.open(
            self.program,
            if is_request { Root::Request } else { Root::Event },
            call.trigger,
            &call.args,
        );
        if call.sender.is_some() || call.asker.is_some() {
            let more = self.mind[id].more();
            (more.sender, more.asker) = (call.sender, call.asker.as_deref().cloned());
        }
        let Some(plan) = self.select(id) else {
            if is_request {
                self.trace_no_plan(id);
            }
            return self.deliver(id, None);
        };
        if self
            .program
            .plan(plan)
            .repeat
            .is_none_or(|repeat| self.may_repeat(id, plan, repeat, call))
        {
            self.begin(id, plan);
            self.mind.wake(id, State::Ready);
        }
    }

    /// Applies a plan's `ON REPEAT`. If the plan is not to start now, the new intention is gone.
    #[inline(never)]
    fn may_repeat(&mut self, id: Id, plan: PlanId, repeat: Repeat, call: Call) -> bool {
        let extras = self.mind.extras();
        let repeating = extras.repeating.entry(plan).or_default();
        match (repeating.running, repeat) {
            (None, _) => {}
            (Some(_), Repeat::Ignore) => {
                self.deliver(id, None);
                return false;
            }
            (Some(_), Repeat::Queue) => {
                repeating.queued.push_back(call);
                extras.queued_events += 1;
                self.mind.close(id);
                return false;
            }
            (Some(earlier), Repeat::Restart) => {
                self.abandon(earlier, PlanEnd::Dropped);
                self.steps_left = self.steps_left.saturating_sub(1);
            }
        }
        self.mind.extras().repeating.entry(plan).or_default().running = Some(id);
        self.mind[id].more().repeating = Some(plan);
        true
    }

    #[inline(never)]
    pub fn adopt_goals(&mut self) {
        self.mind.pending.remove(Pending::GOALS);
        let mind = &mut *self.mind;
        let mut wanting: SmallVec<[Id; FEW]> = match mind.crowd() {
            Some(crowd) => crowd.wanting.drain(..).collect(),
            None => mind.ids().collect(),
        };
        wanting.retain(|&mut id| mind[id].state == State::Wanting);
        wanting.sort_unstable_by_key(|&id| mind[id].goal_age);
        wanting.dedup();
        for id in wanting {
            self.mind.list_for_review(id);
            if self.pursue(id) {
                self.mind.wake(id, State::Ready);
            }
        }
    }

    /// Starts the next instance of a standing goal, or leaves the goal waiting for a reason to.
    pub fn pursue(&mut self, id: Id) -> bool {
        self.mind[id].age = self.mind.next_serial();
        self.next_instance(id).inspect(|&plan| self.begin(id, plan)).is_some()
    }

    fn next_instance(&mut self, id: Id) -> Option<PlanId> {
        let trigger = self.program.trigger(self.mind[id].frame.trigger);
        let plan = match self.is_kept(id, trigger) {
            true => self.rest(id, State::Dormant, trigger),
            false => self.continue_round(id).or_else(|| self.begin_round(id, trigger)),
        }?;
        self.note_repair(id, plan);
        Some(plan)
    }

    fn continue_round(&mut self, id: Id) -> Option<PlanId> {
        let notes = self.mind[id].notes;
        if !notes.contains(Notes::IN_ROUND) {
            return None;
        }
        self.mind[id].notes.remove(Notes::FIRST);
        let plan = self.select(id);
        if plan.is_none() && notes.contains(Notes::FIRST) {
            self.mind[id].notes |= Notes::SOLE;
        }
        plan
    }

    fn begin_round(&mut self, id: Id, trigger: &Trigger) -> Option<PlanId> {
        let tick = self.mind.tick as u32;
        if self.mind[id].round_began == tick {
            return self.rest(id, State::Resting, trigger);
        }
        self.mind[id].frame.top = trigger.slots;
        self.mind[id].notes.remove(Notes::FIRST);
        let Some(plan) = self.select(id) else {
            self.trace_no_plan(id);
            return self.rest(id, State::Dormant, trigger);
        };
        let is_repeatable = trigger.watch & watch::TICK == 0
            && trigger.keeps.is_none()
            && !self.host_chooses(self.mind[id].frame.trigger);
        let intention = &mut self.mind[id];
        intention.round_began = tick;
        intention.notes |= Notes::IN_ROUND;
        intention.notes.set(Notes::FIRST, is_repeatable);
        Some(plan)
    }

    /// Ends the round, and leaves the goal with no plan.
    fn rest(&mut self, id: Id, state: State, trigger: &Trigger) -> Option<PlanId> {
        // A host that declined every instance may think again, though no belief has changed.
        let state =
            if self.host_chooses(self.mind[id].frame.trigger) { State::Resting } else { state };
        self.mind.keep_watching(if state == State::Resting { watch::TICK } else { trigger.watch });
        let intention = &mut self.mind[id];
        (intention.state, intention.frame.top) = (state, trigger.slots);
        intention.notes.remove(Notes::IN_ROUND);
        None
    }

    /// Whether a maintenance goal has nothing to repair.
    fn is_kept(&mut self, id: Id, trigger: &Trigger) -> bool {
        let Some(keeps) =
            trigger.keeps.as_ref().filter(|_| !self.mind[id].notes.contains(Notes::REPAIRING))
        else {
            return false;
        };
        self.query(id, keeps).unwrap_or_else(|stuck| {
            self.blame_plan(stuck, trigger.plans.start, Some(id));
            false
        })
    }

    /// A goal with an `UNTIL` goes on repairing until the plan made from that is chosen.
    pub fn note_repair(&mut self, id: Id, plan: PlanId) {
        let first = self.program.trigger(self.mind[id].frame.trigger).plans.start;
        self.mind[id]
            .notes
            .set(Notes::REPAIRING, self.program.plan(first).settles && plan != first);
    }
}
