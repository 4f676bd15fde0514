//! Where one intention may be: its plans, their steps, and what is known of their variables.

use super::survey::{Survey, subgoals};
use crate::observer::guess::{Bindings, Renaming, Term, Writes};
use crate::program::*;
use crate::store::{Val, ValuesMut};

/// Rounds of a recursion that are followed exactly, once they have acted.
const EXACT_ROUNDS: usize = 8;

/// What the top plan of a stack is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Its goal wants a plan.
    #[default]
    Choosing,
    /// It comes to its step, or to its end.
    Stepping,
    /// Its action starts in the observer's sight.
    Showing,
    /// Its action was seen to start.
    Acting,
    /// Its action started in a gap.
    Unseen,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        /// An action was seen while this goal was pursued.
        const ACTED = 1;
        /// Any number of plans of this goal's recursion may lie right below it.
        const FOLDED = 2;
        /// Actions of this plan, and of those above it, may have been missed.
        const GAP = 4;
        /// A branch has ended, and the others are to end with no further action seen.
        const JOINING = 8;
        /// The standing goal was removed.
        const RETIRED = 16;
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    pub goal: TriggerId,
    pub plan: PlanId,
    pub pc: Pc,
    pub marks: Marks,
    pub slots: Vec<Term>,
    /// At `ACHIEVE ALL` or `FIRST`, a stack for each goal. It is empty if the goal has ended, or
    /// if its plans are the ones above this frame.
    pub branches: Vec<Stack>,
    pub branch: usize,
}

impl Frame {
    /// A goal that has no plan yet.
    pub fn new(program: &Program, goal: TriggerId, mut slots: Vec<Term>, marks: Marks) -> Self {
        let relation = program.relation(relation_of(goal));
        slots.truncate(relation.signature.arity);
        slots.resize(relation.shape.width.max(program.trigger(goal).slots) as usize, Term::Unset);
        Frame { goal, plan: 0, pc: FAIL, marks, slots, branches: Vec::new(), branch: 0 }
    }

    pub fn args(&self, program: &Program) -> &[Term] {
        &self.slots[..program.relation(relation_of(self.goal)).signature.arity]
    }

    pub fn go_to(&mut self, pc: Pc) {
        (self.pc, self.branch) = (pc, 0);
        self.branches.clear();
        self.marks.remove(Marks::JOINING);
    }

    /// The goal that it waits for.
    pub fn subgoal<'p>(&self, program: &'p Program) -> &'p Subgoal {
        &subgoals(&program.steps[self.pc as usize].op)[self.branch]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    pub frames: Vec<Frame>,
    pub phase: Phase,
}

impl Stack {
    pub fn of(goal: Frame) -> Self {
        Stack { frames: vec![goal], phase: Phase::Choosing }
    }

    fn each_frame(&self, visit: &mut impl FnMut(&Frame)) {
        for frame in &self.frames {
            visit(frame);
            frame.branches.iter().for_each(|branch| branch.each_frame(visit));
        }
    }

    /// Forgets the values that can no longer matter, and passes on the others. Explanations show
    /// the context of an intention's first plan, and its last is tested again when it acts.
    fn keep_live(
        &mut self,
        (program, survey): (&Program, &Survey),
        is_whole: bool,
        keep: &mut impl FnMut(&mut Term),
    ) {
        let count = self.frames.len();
        for (depth, frame) in self.frames.iter_mut().enumerate() {
            let phase = if depth + 1 == count { self.phase } else { Phase::Acting };
            let step = program.steps.get(frame.pc as usize);
            let may_restart = step
                .is_some_and(|step| matches!(&step.op, Op::Execute(it) if it.callee.needs != 0));
            let places = match (phase, step) {
                (Phase::Choosing, _) => [FAIL; 2],
                (Phase::Acting | Phase::Unseen, Some(step)) if !may_restart => {
                    [step.on_success, step.on_failure]
                }
                _ => [frame.pc; 2],
            };
            let is_shown = depth == 0 && is_whole && frame.pc != FAIL;
            let is_new = !frame.marks.contains(Marks::ACTED) && step.is_some();
            let context = match phase != Phase::Choosing && (is_shown || is_new) {
                true => &program.plan(frame.plan).variables[..],
                false => &[],
            };
            let arity = frame.args(program).len();
            for (slot, term) in frame.slots.iter_mut().enumerate() {
                if *term == Term::Unset {
                    continue;
                }
                let matters = slot < arity
                    || places.iter().any(|&pc| survey.is_live(frame.plan, pc, slot))
                    || context.iter().any(|&(_, own)| own as usize == slot);
                if matters { keep(term) } else { *term = Term::Unset }
            }
            for branch in &mut frame.branches {
                branch.keep_live((program, survey), false, keep);
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub stack: Stack,
    /// How many open values it holds.
    pub open: u32,
    pub writes: Writes,
}

impl State {
    pub fn of(goal: Frame, open: u32) -> Self {
        State { stack: Stack::of(goal), open, writes: Writes::default() }
    }

    pub fn top(&self) -> &Frame {
        &self.stack.frames[self.stack.frames.len() - 1]
    }

    pub fn top_mut(&mut self) -> &mut Frame {
        let top = self.stack.frames.len() - 1;
        &mut self.stack.frames[top]
    }

    pub fn has(&self, marks: Marks) -> bool {
        self.stack.frames.iter().any(|frame| frame.marks.contains(marks))
    }

    pub fn in_phase(mut self, phase: Phase) -> Self {
        self.stack.phase = phase;
        self
    }

    /// Sends the top plan to a step or an end.
    pub fn at(mut self, pc: Pc) -> Self {
        self.top_mut().go_to(pc);
        self.in_phase(Phase::Stepping)
    }

    /// Has the top goal look for another plan.
    pub fn choosing(self) -> Self {
        let mut state = self.at(FAIL).in_phase(Phase::Choosing);
        state.top_mut().plan = 0;
        state
    }

    /// Without the plans above `depth`.
    pub fn down_to(&self, depth: usize) -> Self {
        let frames = self.stack.frames[..=depth].to_vec();
        State {
            stack: Stack { frames, phase: self.stack.phase },
            open: self.open,
            writes: self.writes.clone(),
        }
    }

    /// Pushes a goal. A recursion that has gone on long enough loses its last round, so that the
    /// number of states stays finite.
    pub fn push(&mut self, program: &Program, mut goal: Frame) {
        let frames = &mut self.stack.frames;
        let rounds: Vec<_> = (0..frames.len()).filter(|&at| frames[at].goal == goal.goal).collect();
        if let [_, .., last] = rounds[..] {
            let is_last_step = |frame: &Frame| program.steps[frame.pc as usize].on_success == DONE;
            let has_acted = frames[last].marks.contains(Marks::ACTED);
            if !has_acted || rounds.len() >= EXACT_ROUNDS || frames[last..].iter().all(is_last_step)
            {
                let had_gap = frames.drain(last..).any(|frame| frame.marks.contains(Marks::GAP));
                goal.marks |= Marks::FOLDED | if had_gap { Marks::GAP } else { Marks::empty() };
            }
        }
        frames.push(goal);
        self.stack.phase = Phase::Choosing;
    }

    /// Sets aside the plans above `depth`, and takes up another branch of that frame.
    pub fn switch(&mut self, program: &Program, depth: usize, branch: usize) {
        let Stack { frames, phase } = &mut self.stack;
        let aside = Stack { frames: frames.split_off(depth + 1), phase: *phase };
        let fork = &mut frames[depth];
        if !aside.frames.is_empty() {
            fork.branches[fork.branch] = aside;
        }
        fork.branch = branch;
        let mut taken = std::mem::take(&mut fork.branches[branch]);
        let is_new = taken.frames.len() == 1 && taken.phase == Phase::Choosing;
        match taken.frames.pop_if(|_| is_new) {
            Some(goal) => self.push(program, goal),
            None => {
                frames.append(&mut taken.frames);
                *phase = taken.phase;
            }
        }
    }

    /// The action was seen, which closes any gap but those of the branches that are set aside.
    pub fn seen(mut self) -> Self {
        let mut in_gap = false;
        for frame in &mut self.stack.frames {
            in_gap |= frame.marks.contains(Marks::GAP);
            frame.marks = frame.marks.difference(Marks::GAP) | Marks::ACTED;
            let aside = frame.branches.iter_mut().filter_map(|branch| branch.frames.first_mut());
            aside.filter(|_| in_gap).for_each(|first| first.marks |= Marks::GAP);
        }
        self.in_phase(Phase::Acting)
    }

    /// Brings it to the one form that all equal states share.
    pub fn settled(
        mut self,
        library: (&Program, &Survey),
        bindings: &Bindings,
        values: &mut ValuesMut<'_>,
    ) -> Self {
        let mut renaming = Renaming::default();
        self.stack.keep_live(library, true, &mut |term| renaming.apply(term, bindings, values));
        State { open: renaming.count(), ..self }
    }

    /// Roughly what it costs to copy.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.stack.each_frame(&mut |frame| size += 1 + frame.slots.len() / 16);
        size
    }

    pub fn each_known(&self, visit: &mut impl FnMut(Val)) {
        self.stack.each_frame(&mut |frame| frame.slots.iter().for_each(|t| t.each_known(visit)));
        self.writes.each_known(visit);
    }
}
