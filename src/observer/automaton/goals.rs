//! What can happen next in a state, without an action being seen: plans beginning and ending.

use super::state::{Frame, Marks, Phase, Stack, State};
use super::steps::{Stepper, Target, Way, evaluating, failure_odds, shares};
use super::survey::subgoals;
use crate::observer::guess::{Bindings, Case, Term};
use crate::observer::odds;
use crate::program::*;

/// Whether the goal's known arguments agree with the constants in a plan's first line.
fn may_fit(plan: &Plan, slots: &[Term]) -> bool {
    let constants = plan.head.iter().map_while(|test| match test {
        Test::Match(Expr::Operand(argument), Pattern::Is(wanted)) => {
            Some((argument.parts().0, wanted.as_constant()?))
        }
        _ => None,
    });
    let known = |slot: Slot| slots.get(slot as usize).and_then(Term::known);
    { constants }.all(|(slot, wanted)| known(slot).is_none_or(|own| own == wanted))
}

impl Stepper<'_> {
    /// Any plan that may apply can be chosen, since those before it may have failed unseen.
    pub fn choose(&mut self, state: &State) {
        let program = self.program;
        let (goal, mut one_applies) = (program.trigger(state.top().goal), false);
        let mut none_applies = 1.0;
        for id in goal.plans.clone().filter(|&id| may_fit(program.plan(id), &state.top().slots)) {
            let plan = program.plan(id);
            let turn = if one_applies && !goal.has_utilities { odds::OUT_OF_TURN } else { 1.0 };
            let place = program.steps.len() as Pc + id;
            for (outcomes, way) in
                self.outcomes(state, place, |it, case| it.solve(&plan.head, case))
            {
                let applies = match (outcomes.may_fail, plan.settles) {
                    (false, _) => 1.0,
                    (true, false) => odds::UNJUDGED,
                    (true, true) => 1.0 - odds::EXPECTED,
                };
                if way == Way::SURE && !outcomes.cases.is_empty() {
                    one_applies |= !outcomes.may_fail;
                    none_applies = odds::ACTION_FAILS[0];
                }
                for (mut case, share) in shares(outcomes.cases) {
                    let mut next = state.in_case(&mut case).at(plan.entry);
                    next.top_mut().plan = id;
                    self.reach(next, &case.bindings, way.times(turn * applies * share));
                }
            }
        }
        let way = Way { is_scripted: !one_applies, ..Way::scripted(none_applies) };
        self.leave(state.clone(), None, &Bindings::after(state.open), way);
    }

    pub fn after_action(&mut self, state: &State, step: &Step) {
        let fails = failure_odds(step);
        self.go(state.clone().at(step.on_success), Way::scripted(1.0 - fails));
        self.go(state.clone().at(step.on_failure), Way::scripted(fails));
        // One that loses a resource is started again.
        if matches!(&step.op, Op::Execute(action) if action.callee.needs != 0) {
            let again = state.clone().in_phase(Phase::Stepping);
            self.go(again, Way::unscripted(odds::ACCIDENT));
        }
        self.stop(state);
        if state.stack.phase == Phase::Acting {
            self.turn_to_other_branches(state);
        }
    }

    /// A plan that is stopped at a later step leaves the same behind as one that is stopped now.
    fn stop(&mut self, state: &State) {
        let program = self.program;
        for (depth, frame) in state.stack.frames.iter().enumerate() {
            if !program.plan(frame.plan).guards.is_empty()
                || !program.trigger(frame.goal).interrupters.is_empty()
                || frame.marks.contains(Marks::FOLDED)
            {
                let weight = if frame.marks.contains(Marks::FOLDED) {
                    odds::ACCIDENT
                } else {
                    odds::STOPPED
                };
                self.go(state.down_to(depth).at(FAIL), Way::unscripted(weight));
            }
            let step = &program.steps[frame.pc as usize];
            if step.deadline.is_some() {
                self.go(state.down_to(depth).at(step.on_failure), Way::scripted(odds::STOPPED));
            }
        }
    }

    fn turn_to_other_branches(&mut self, state: &State) {
        let forks = state.stack.frames.iter().enumerate().rev();
        for (depth, fork) in forks.take_while(|(_, frame)| !frame.marks.contains(Marks::JOINING)) {
            for (branch, _) in
                fork.branches.iter().enumerate().filter(|(_, it)| !it.frames.is_empty())
            {
                let mut next = state.clone();
                next.switch(self.program, depth, branch);
                self.go(next, Way::SURE);
            }
        }
    }

    /// Gives each goal of the top step a branch, with its arguments from the case's results.
    pub fn fork(&mut self, mut state: State, case: Case, marks: Marks, way: Way) {
        let program = self.program;
        let forks = state.stack.frames.iter().filter(|frame| !frame.branches.is_empty());
        if forks.count() >= crate::limits::PARALLEL_DEPTH.into() {
            return;
        }
        let goals = subgoals(&program.steps[state.top().pc as usize].op);
        let mut args = case.results.into_iter();
        let branch = |goal: &Subgoal| {
            let args = args.by_ref().take(goal.args.len()).collect();
            Stack::of(Frame::new(program, goal.trigger, args, marks))
        };
        state.top_mut().branches = goals.iter().map(branch).collect();
        for branch in 0..goals.len() {
            let mut next = state.clone();
            next.switch(program, state.stack.frames.len() - 1, branch);
            self.reach(next, &case.bindings, way.times(1.0 / goals.len() as f64));
        }
    }

    pub fn succeed(&mut self, state: &State) {
        let (program, top) = (self.program, state.top());
        let outputs = evaluating(program.plan(top.plan).outputs.iter());
        let place = (program.steps.len() + program.plans.len()) as Pc + top.plan;
        for (outcomes, way) in self.outcomes(state, place, outputs) {
            if outcomes.may_fail {
                let way = Way { is_scripted: false, ..way.times(odds::ACCIDENT) };
                self.go(state.clone().at(FAIL), way);
            }
            for case in outcomes.cases {
                let stays = self.is_standing(state) && !top.marks.contains(Marks::RETIRED);
                let again = if stays { odds::ANOTHER_ROUND } else { 0.0 };
                if stays {
                    self.go(
                        state.clone().choosing(),
                        Way { is_scripted: false, ..way.times(again) },
                    );
                }
                self.leave(
                    state.clone(),
                    Some(&case.results),
                    &case.bindings,
                    way.times(1.0 - again),
                );
            }
        }
    }

    pub fn fail(&mut self, state: &State) {
        let top = state.top();
        let is_bottom = state.stack.frames.len() == 1;
        let retry = match (self.is_standing(state), is_bottom) {
            (true, _) if !top.marks.contains(Marks::RETIRED) => odds::ANOTHER_ROUND,
            (_, true) => 0.0,
            (_, false) => odds::RETRY,
        };
        if retry > 0.0 {
            self.go(state.clone().choosing(), Way::unscripted(retry));
        }
        self.leave(state.clone(), None, &Bindings::after(state.open), Way::scripted(1.0 - retry));
    }

    fn is_standing(&self, state: &State) -> bool {
        matches!(&state.stack.frames[..], [only] if only.goal.is_multiple_of(2)
            && self.program.relation(relation_of(only.goal)).is_goal)
    }

    /// The top goal is achieved with these outputs, or has failed for good.
    fn leave(&mut self, mut state: State, outputs: Option<&[Term]>, bindings: &Bindings, way: Way) {
        let (program, survey) = (self.program, self.survey);
        let Some(left) = state.stack.frames.pop().filter(|_| !state.stack.frames.is_empty()) else {
            let end = if outputs.is_some() { Target::Done } else { Target::GivenUp };
            return self.found.push((end, way));
        };
        let is_folded = left.marks.contains(Marks::FOLDED);
        let calls = survey.recursive_calls.get(&left.goal).filter(|_| is_folded);
        let calls = calls.map_or(&[][..], Vec::as_slice);
        let way = way.times(1.0 / (calls.len() + 1) as f64);
        for &pc in calls {
            let plan = program.sites[pc as usize].plan;
            let marks = left.marks.intersection(Marks::FOLDED | Marks::GAP | Marks::ACTED);
            let caller = Frame::new(program, survey.goal_of[plan as usize], Vec::new(), marks);
            let mut next = state.clone();
            next.stack.frames.push(Frame { plan, pc, ..caller });
            self.return_to_folded(next, outputs, bindings, way);
        }
        if state.top().subgoal(program).trigger == left.goal {
            self.return_to(state, outputs, bindings, way);
        }
    }

    /// Nothing is remembered of a plan that was folded away, nor of its other branches.
    fn return_to_folded(
        &mut self,
        state: State,
        outputs: Option<&[Term]>,
        bindings: &Bindings,
        way: Way,
    ) {
        let stopped = Way { is_scripted: false, ..way.times(odds::ACCIDENT) };
        self.reach(state.clone().at(FAIL), bindings, stopped);
        match &self.program.steps[state.top().pc as usize] {
            step @ Step { op: Op::Parallel(..), .. } => {
                self.reach(state.clone().at(step.on_failure), bindings, stopped);
                self.fork(state, Case::new(Vec::new(), bindings.clone()), Marks::GAP, way);
            }
            _ => self.return_to(state, outputs, bindings, way),
        }
    }

    fn return_to(
        &mut self,
        mut state: State,
        outputs: Option<&[Term]>,
        bindings: &Bindings,
        way: Way,
    ) {
        let (program, depth) = (self.program, state.stack.frames.len() - 1);
        let caller = state.top_mut();
        let step = &program.steps[caller.pc as usize];
        for (slot, value) in caller.subgoal(program).outputs.iter().zip(outputs.unwrap_or_default())
        {
            slot.inspect(|&slot| caller.slots[slot as usize] = value.clone());
        }
        let decides =
            matches!(step.op, Op::Parallel(join, _) if outputs.is_some() == (join == Join::First));
        // Branches are ended only all together, or each subset of them would be a state.
        match caller.branches.iter().position(|branch| !branch.frames.is_empty()) {
            Some(branch) if !decides => {
                caller.marks |= Marks::JOINING;
                state.switch(program, depth, branch);
                self.reach(state, bindings, way);
            }
            _ => self.reach(state.at(step.target(outputs.is_some())), bindings, way),
        }
    }
}
