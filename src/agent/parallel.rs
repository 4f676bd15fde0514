//! `ACHIEVE ALL` and `ACHIEVE FIRST`. Each goal becomes an intention of its own, a branch.

use smallvec::SmallVec;

use super::intention::{Id, Notes, Root, State};
use super::machine::Machine;
use crate::program::{Join, Op, Subgoal};
use crate::solve::Stuck;
use crate::store::{Row, Val};
use crate::{Exceeded, PlanEnd, limits};

impl Machine<'_> {
    #[inline(never)]
    pub fn fork(&mut self, id: Id, goals: &[Subgoal]) -> Result<(), Stuck> {
        let depth = self.mind[id].more().parent.map_or(0, |(_, _, depth)| depth) + 1;
        if depth > limits::PARALLEL_DEPTH {
            return Err(self.exceeded(Exceeded::ParallelDepth));
        }
        self.mind
            .has_room(self.library, Root::Branch, goals.len())
            .map_err(|limit| self.exceeded(limit))?;
        let (mut solver, parent) = self.solver(id);
        let args = goals.iter().map(|goal| solver.row(&goal.args, parent.locals()));
        let args = args.collect::<Result<SmallVec<[Row; 4]>, _>>()?;
        let (priority, watched, sender) =
            (parent.priority, parent.frame.watch, parent.more().sender);
        parent.state = State::Joining;
        for (goal, args) in goals.iter().zip(&args) {
            let branch = self.mind.open(self.program, Root::Branch, goal.trigger, args);
            self.mind[branch].priority = priority;
            let more = self.mind[branch].more();
            (more.parent, more.sender) = (Some((id, watched, depth)), sender);
            self.mind[id].more().branches.push(Some(branch));
        }
        // All are listed before any looks for a plan, so that one with none cannot seem to be the last.
        for at in 0..goals.len() {
            let Some(&Some(branch)) = self.mind[id].more().branches.get(at) else { break };
            if self.select_and_begin(branch) {
                self.mind.wake(branch, State::Ready);
            } else {
                self.deliver(branch, None);
            }
        }
        Ok(())
    }

    /// Ends a branch or a request, and passes on its outputs, or `None` if its goal failed.
    pub fn deliver(&mut self, id: Id, outputs: Option<&[Val]>) {
        let parent = self.mind[id].parent();
        self.mind.reply_for(self.program, id, outputs);
        self.mind.close(id);
        let Some(parent) = parent else { return };
        let intention = &mut self.mind[parent];
        let step = &self.program.steps[intention.frame.pc as usize];
        let branches = &mut intention.more().branches;
        let (Op::Parallel(join, goals), Some(at)) =
            (&step.op, branches.iter().position(|&b| b == Some(id)))
        else {
            return;
        };
        branches[at] = None;
        let decides =
            outputs.is_some() == (*join == Join::First) || branches.iter().all(Option::is_none);
        outputs.inspect(|outputs| intention.write(&goals[at].outputs, outputs));
        if decides {
            self.drop_branches(parent, PlanEnd::Dropped);
            self.mind.end_step(self.program, parent, step, outputs.is_some());
            self.mind.wake(parent, State::Booked);
        } else if intention.notes.contains(Notes::STALE) {
            self.mind.ask_for_review(parent);
        }
    }

    pub fn drop_branches(&mut self, id: Id, end: PlanEnd) {
        for at in 0..self.mind[id].more().branches.len() {
            if let Some(branch) = self.mind[id].more().branches[at] {
                self.abandon(branch, end);
            }
        }
        self.mind[id].more().branches.clear();
    }
}
