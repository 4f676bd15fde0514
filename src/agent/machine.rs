//! One tick: review, adopt and step, until nothing can move.

use super::intention::{Frame, Id, Intention, Notes, State};
use super::mind::{Flags, Mind, Pending};
use crate::library::Shared;
use crate::program::{DONE, Op, Pc, PlanId, Program, Step, TriggerId, watch};
use crate::solve::{Progress, Solver};
use crate::store::Val;
use crate::{EventKind, Exceeded, Host, PlanEnd, Status};

/// An agent, its plans and its host, for the length of one tick.
pub struct Machine<'a> {
    pub library: &'a Shared,
    pub program: &'a Program,
    pub mind: &'a mut Mind,
    pub host: &'a mut dyn Host,
    pub steps_left: u32,
    /// Twice the limit, and the tick ends once half is spent. So a search that starts late in a
    /// tick still gets the whole limit before it is blamed.
    pub search_left: i64,
    /// The plan to name if the steps run out.
    pub last_plan: PlanId,
    /// The last goal or event that the host was asked about, and whether it chooses for it.
    pub last_asked: (TriggerId, bool),
}

impl<'a> Machine<'a> {
    pub fn new(
        library: &'a Shared,
        mind: &'a mut Mind,
        host: &'a mut dyn Host,
        steps: u32,
    ) -> Self {
        let search_left = 2 * i64::from(library.limits.search);
        let steps_left = steps.min(library.limits.agent_steps);
        Machine {
            library,
            program: &library.program,
            mind,
            host,
            steps_left,
            search_left,
            last_plan: 0,
            last_asked: (TriggerId::MAX, false),
        }
    }

    /// Most ticks move one intention up to its next action, and need no machine at all. Only
    /// that much is compiled for each type of host.
    #[inline(always)]
    pub fn tick(library: &'a Shared, mind: &'a mut Mind, host: &'a mut impl Host, steps: u32) {
        mind.tick += 1;
        let mut sprinted = None;
        if let Some(id) = mind.take_lone_runner() {
            let allowed = steps.min(library.limits.intention_steps);
            let mut left = allowed;
            let status = mind.sprint(library, id, &mut left, host);
            if status == Some(Status::Running) {
                return;
            }
            sprinted = Some((id, allowed - left, status));
        } else if mind.has_nothing_to_do() {
            return;
        }
        Machine::finish_tick(library, mind, host, steps, sprinted);
    }

    #[inline(never)]
    fn finish_tick(
        library: &'a Shared,
        mind: &'a mut Mind,
        host: &'a mut dyn Host,
        steps: u32,
        sprinted: Option<(Id, u32, Option<Status>)>,
    ) {
        let mut machine = Machine::new(library, mind, host, steps);
        machine.mind.tidy();
        match sprinted {
            Some((id, taken, status)) => {
                machine.mind[id].state = State::Ready;
                machine.charge(id, taken);
                status.inspect(|&status| machine.note_status(id, status));
                machine.run(id);
            }
            None => machine.note_passing_time(),
        }
        machine.run_all(steps.min(library.limits.agent_steps));
    }

    fn run_all(&mut self, steps: u32) {
        let (is_capped_by_host, mut is_cut_short) =
            (steps < self.library.limits.agent_steps, false);
        loop {
            if !self.mind.pending.is_empty() {
                self.settle();
            }
            if self.is_spent() {
                let has_more = !self.mind.pending.is_empty() || self.mind.others_are_ready();
                is_cut_short = has_more;
                if has_more && self.steps_left == 0 && !is_capped_by_host {
                    self.blame_for_limit(
                        self.last_plan,
                        Exceeded::Steps(self.library.limits.agent_steps),
                    );
                }
                break;
            }
            let Some(id) = self.mind.next_ready() else { break };
            self.run(id);
        }
        if is_cut_short || self.mind.flags.contains(Flags::CUT_SHORT) {
            self.carry_budgets_over(is_cut_short, steps - self.steps_left);
        }
        self.mind.reasoning.free_large_tables();
        if self.mind.flags.contains(Flags::UNREPORTED) {
            self.report();
        }
    }

    /// If every short tick renewed the budgets, one busy intention would never yield to the next.
    /// So they run on until a tick is completed, or until each intention could have spent its own.
    #[cold]
    fn carry_budgets_over(&mut self, is_cut_short: bool, taken: u32) {
        let (tick, earlier) = (self.budget_tick(), self.mind.flags.contains(Flags::CUT_SHORT));
        let enough =
            u64::from(self.library.limits.intention_steps) * (self.mind.places_in_use() + 1);
        let unfinished = &mut self.mind.extras().unfinished_tick;
        let total = u64::from(taken.max(1)) + if earlier { unfinished.1 } else { 0 };
        *unfinished = (tick, total);
        self.mind.flags.set(Flags::CUT_SHORT, is_cut_short && total < enough);
    }

    #[inline]
    fn budget_tick(&self) -> u32 {
        match &self.mind.extras {
            Some(extras) if self.mind.flags.contains(Flags::CUT_SHORT) => extras.unfinished_tick.0,
            _ => self.mind.tick as u32,
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps_left == 0 || self.search_left < i64::from(self.library.limits.search)
    }

    fn note_passing_time(&mut self) {
        let mind = &mut *self.mind;
        if mind.flags.contains(Flags::NEXT_TICK) {
            mind.note_change(watch::TICK);
        }
        if mind.next_deadline().is_some_and(|deadline| deadline <= mind.now()) {
            mind.flags.remove(Flags::DEADLINES);
            mind.note_change(watch::DEADLINE);
            let now = mind.now();
            mind.crowd()
                .and_then(|crowd| crowd.note_time(now))
                .inspect(|&next| mind.note_deadline(next));
        }
        if mind.flags.contains(Flags::INSTANT_ACTIONS) {
            mind.extras().instant_actions.clear();
        }
        mind.flags.remove(Flags::NEXT_TICK | Flags::INSTANT_ACTIONS);
    }

    #[inline(always)]
    fn settle(&mut self) {
        while !self.mind.pending.is_empty() && !self.is_spent() {
            if self.mind.pending.contains(Pending::REVIEW) {
                self.review();
            } else if self.mind.pending.contains(Pending::ARRIVALS) {
                self.adopt_arrivals();
            } else {
                self.adopt_goals();
            }
        }
    }

    /// Steps one intention for as long as it would be the one to move anyway.
    #[inline(never)]
    fn run(&mut self, id: Id) {
        self.mind[id].state = State::Ready;
        self.last_plan = self.mind[id].frame.plan;
        self.mind.list_for_review(id);
        let allowed =
            (self.library.limits.intention_steps - self.spent_by(id)).min(self.steps_left);
        let taken = allowed - self.take_steps(id, allowed);
        self.charge(id, taken);
        if self.mind[id].state == State::Ready {
            self.set_aside(id);
        }
    }

    fn spent_by(&self, id: Id) -> u32 {
        let intention = &self.mind[id];
        if intention.spent_in_tick == self.budget_tick() { intention.steps_spent } else { 0 }
    }

    fn charge(&mut self, id: Id, steps: u32) {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.mind[id].steps_spent = self.spent_by(id) + steps;
        self.mind[id].spent_in_tick = self.budget_tick();
    }

    /// Returns how many of the steps are left.
    #[inline(always)]
    fn take_steps(&mut self, id: Id, mut left: u32) -> u32 {
        let steps = &self.program.steps[..];
        loop {
            let Intention { state, notes, frame: Frame { pc, .. }, .. } = self.mind[id];
            let is_stale = notes.contains(Notes::STALE);
            match state {
                State::Ready => {}
                State::Wanting if self.pursues_at_once(id) => continue,
                _ => return left,
            }
            let Some(step) = steps.get(pc as usize) else {
                self.conclude(id, if pc == DONE { PlanEnd::Succeeded } else { PlanEnd::Failed });
                continue;
            };
            let needs_review = is_stale && step.takes_time && !matches!(step.op, Op::Wait(..));
            if left == 0 || needs_review || !self.mind.pending.is_empty() || self.is_spent() {
                return left;
            }
            if matches!(step.op, Op::Holds(_) | Op::Execute(_)) && self.mind.is_calm() {
                let before = left;
                left = self.sprint(id, left);
                if left < before {
                    continue;
                }
            }
            left -= 1;
            self.take_step(id, step);
        }
    }

    #[inline(never)]
    fn sprint(&mut self, id: Id, mut left: u32) -> u32 {
        let status = self.mind.sprint(self.library, id, &mut left, self.host);
        status.inspect(|&status| self.note_status(id, status));
        left
    }

    /// Adopts a goal whose plan has just ended, unless something else comes first. Says whether it
    /// is still the one to move.
    fn pursues_at_once(&mut self, id: Id) -> bool {
        if self.mind.pending.is_empty() {
            self.pursue(id) && !self.mind.others_are_ready()
        } else {
            self.mind.ask_for_plan(id);
            false
        }
    }

    /// Puts an intention that could go on back in line, or off until the next tick.
    fn set_aside(&mut self, id: Id) {
        if self.mind[id].notes.contains(Notes::STALE) {
            self.mind.pending |= Pending::REVIEW;
        }
        if self.spent_by(id) >= self.library.limits.intention_steps {
            self.pause(id);
        } else {
            self.mind.wake(id, State::Ready);
        }
    }

    /// Puts an intention in line after a plan has ended outside its own turn.
    pub fn carry_on(&mut self, id: Id) {
        match self.mind[id].state {
            State::Ready => self.mind.wake(id, State::Ready),
            State::Wanting => self.mind.ask_for_plan(id),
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
        let Mind { beliefs, reasoning, intentions, tick, .. } = &mut *self.mind;
        let solver = Solver {
            program: self.program,
            library: self.library,
            beliefs,
            reasoning,
            host: self.host,
            search_left: &mut self.search_left,
            tick: *tick,
            sender,
            progress: Progress::default(),
        };
        (solver, intentions)
    }
}

impl Mind {
    /// Moves the top plan past its step.
    #[inline(always)]
    pub fn end_step(&mut self, program: &Program, id: Id, step: &Step, succeeded: bool) {
        let pc = std::mem::replace(&mut self[id].frame.pc, step.target(succeeded));
        if self.flags.contains(Flags::TRACING) {
            self.trace_step(program, id, pc, succeeded);
        }
    }

    #[cold]
    #[inline(never)]
    fn trace_step(&mut self, program: &Program, id: Id, pc: Pc, succeeded: bool) {
        let site = program.sites[pc as usize];
        let succeeded =
            succeeded != matches!(&program.steps[pc as usize].op, Op::Holds(fact) if fact.negated);
        if !(site.preparatory && succeeded || program.plan(site.plan).settles) {
            let (at, step) =
                (program.sources.locate(site.span), program.sources.text(site.span).to_owned());
            self.trace(Some(id), |_| EventKind::StepEnded { at, step, succeeded });
        }
    }
}
