//! What can happen next in a state, without an action being seen: the steps of one plan.

use foldhash::HashMap;

use super::state::{Frame, Marks, Phase, State};
use super::survey::Survey;
use crate::observer::guess::{
    BEYOND_DOUBT, Bindings, Case, Guesser, Outcomes, Stamp, Term, TooMany, Write, Writes,
};
use crate::observer::odds;
use crate::program::*;

/// Times that one step calculates exactly in one search.
const EXACT_VISITS: u32 = 64;

pub enum Target {
    State(State),
    /// The intention is over, and its plan succeeded.
    Done,
    GivenUp,
}

/// How a path leads somewhere.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Way {
    pub weight: f64,
    /// It follows the jumps of plans: no plan is stopped, replaced or begun again on it.
    pub is_scripted: bool,
    /// The knowledge that it goes against has not changed since then.
    pub doubt: Stamp,
}

impl Way {
    pub const SURE: Way = Way { weight: 1.0, is_scripted: true, doubt: BEYOND_DOUBT };

    pub fn times(self, weight: f64) -> Way {
        Way { weight: self.weight * weight, ..self }
    }

    pub fn scripted(weight: f64) -> Way {
        Way::SURE.times(weight)
    }

    pub fn unscripted(weight: f64) -> Way {
        Way { is_scripted: false, ..Way::scripted(weight) }
    }
}

pub struct Stepper<'a> {
    pub program: &'a Program,
    pub survey: &'a Survey,
    pub guesser: Guesser<'a>,
    pub visits: HashMap<Pc, u32>,
    pub found: Vec<(Target, Way)>,
}

/// What a step that uses no more than its own frame does to a case.
pub trait Work<'a>: Fn(&mut Guesser<'a>, Case) -> Result<Vec<Case>, TooMany> {}
impl<'a, F: Fn(&mut Guesser<'a>, Case) -> Result<Vec<Case>, TooMany>> Work<'a> for F {}

/// Works out values, and leaves them as the case's results.
pub fn evaluating<'a, 'e>(exprs: impl Iterator<Item = &'e Expr> + Clone) -> impl Work<'a> {
    move |guesser: &mut Guesser<'a>, mut case: Case| {
        let results = exprs.clone().map(|expr| guesser.value(expr, &mut case));
        let results: Option<Vec<_>> = results.collect();
        Ok(results.map(|results| Case { results, ..case }).into_iter().collect())
    }
}

/// Each case with its share of the weight.
pub fn shares(cases: Vec<Case>) -> impl Iterator<Item = (Case, f64)> {
    let total: f64 = cases.iter().map(|case| case.weight).sum();
    cases.into_iter().map(move |case| {
        let share = case.weight / total.max(odds::LEAST);
        (case, share)
    })
}

impl State {
    /// With the top plan's variables as in a case.
    pub fn in_case(&self, case: &mut Case) -> State {
        let mut state = self.clone();
        state.top_mut().slots = std::mem::take(&mut case.slots);
        state
    }
}

impl<'a> Stepper<'a> {
    /// Fills `found` with all that can follow. The weights need not add up to one.
    pub fn follow(&mut self, state: &State) {
        let pc = state.top().pc;
        match (state.stack.phase, self.program.steps.get(pc as usize)) {
            (Phase::Choosing, _) => self.choose(state),
            (Phase::Showing, _) => {}
            (_, None) if pc == DONE => self.succeed(state),
            (_, None) => self.fail(state),
            (Phase::Stepping, Some(step)) => self.step(state, step),
            (_, Some(step)) => self.after_action(state, step),
        }
    }

    pub fn reach(&mut self, state: State, bindings: &Bindings, way: Way) {
        let library = (self.program, self.survey);
        let state = state.settled(library, bindings, &mut self.guesser.values_mut());
        self.found.push((Target::State(state), way));
    }

    /// As [`Stepper::reach`], with nothing learnt on the way.
    pub fn go(&mut self, state: State, way: Way) {
        self.reach(state, &Bindings::default(), way);
    }

    /// How work in the top frame turns out by what is known, and then in spite of it. `place`
    /// tells one step or plan from another.
    pub fn outcomes(
        &mut self,
        state: &State,
        place: Pc,
        work: impl Work<'a>,
    ) -> arrayvec::ArrayVec<(Outcomes, Way), 2> {
        let visits = self.visits.entry(place).or_default();
        *visits += 1;
        self.guesser.is_vague = *visits > EXACT_VISITS;
        self.guesser.writes.clone_from(&state.writes);
        let start = Case::new(state.top().slots.clone(), Bindings::after(state.open));
        let (informed, blind) = self.guesser.judge(start, work);
        let doubted =
            |(doubt, outcomes)| (outcomes, Way { doubt, ..Way::scripted(odds::AGAINST_KNOWLEDGE) });
        [Some((informed, Way::SURE)), blind.map(doubted)].into_iter().flatten().collect()
    }

    fn step(&mut self, state: &State, step: &'a Step) {
        let onward = |stepper: &mut Self, next: State, case: Case, way| {
            stepper.reach(next.at(step.on_success), &case.bindings, way)
        };
        match &step.op {
            Op::Execute(_) => self.start_action(state, step),
            Op::Holds(fact) => {
                let work = |guesser: &mut Guesser<'a>, mut case: Case| {
                    let operands = std::iter::once(&fact.first).chain(&fact.rest);
                    let args = operands.map(|&arg| guesser.operand(arg, &mut case)).collect();
                    guesser.holds(fact.shape.id, args, case)
                };
                self.test(state, step, work, onward);
            }
            Op::Query(tests) => {
                self.test(state, step, |guesser, case| guesser.solve(tests, case), onward)
            }
            Op::Wait(tests, _) => {
                // The world will have changed by the time that it goes on.
                let unjudged = |guesser: &mut Guesser<'a>, case: Case| {
                    let cases = guesser.solve(tests, case.clone())?;
                    Ok(if cases.is_empty() { guesser.solve_blindly(tests, case)? } else { cases })
                };
                self.attempt(state, step, unjudged, onward);
            }
            Op::Set(assignments) => {
                let values = evaluating(assignments.iter().map(|(_, value)| value));
                self.attempt(state, step, values, |stepper, mut next, mut case, way| {
                    for ((slot, _), value) in assignments.iter().zip(case.results.drain(..)) {
                        next.top_mut().slots[*slot as usize] = value;
                    }
                    onward(stepper, next, case, way);
                });
            }
            Op::Achieve(goal) => {
                let args = evaluating(goal.args.iter());
                self.attempt(state, step, args, |stepper, mut next, case, way| {
                    let program = stepper.program;
                    next.push(
                        program,
                        Frame::new(program, goal.trigger, case.results, Marks::empty()),
                    );
                    stepper.reach(next, &case.bindings, way);
                });
            }
            Op::Parallel(_, goals) => {
                let args = evaluating(goals.iter().flat_map(|goal| &goal.args));
                self.attempt(state, step, args, |stepper, next, case, way| {
                    stepper.fork(next, case, Marks::empty(), way)
                });
            }
            Op::Effect(effect) => self.effect(state, step, effect),
            Op::Ask(_, answers) => {
                let mut next = state.clone();
                for &slot in answers.iter().flatten() {
                    next.top_mut().slots[slot as usize] = Term::Unset;
                }
                self.go(next.at(step.on_success), Way::SURE);
                self.go(state.clone().at(step.on_failure), Way::scripted(failure_odds(step)));
            }
            Op::Pass | Op::Sleep => self.go(state.clone().at(step.on_success), Way::SURE),
            Op::Deadline(..) | Op::ForEach(..) => {
                let mut next = state.clone();
                if let Op::ForEach(_, effect) = &step.op
                    && let Some(write) = self.write_of(effect)
                {
                    next.writes.push(write);
                }
                self.go(next.at(step.on_success), Way::SURE);
                self.accident(state, step);
            }
        }
    }

    /// A condition, which sends the plan one way or the other.
    fn test(
        &mut self,
        state: &State,
        step: &Step,
        work: impl Work<'a>,
        mut passed: impl FnMut(&mut Self, State, Case, Way),
    ) {
        let holds = match [step.on_success, step.on_failure] {
            [_, FAIL] => odds::EXPECTED,
            [FAIL, _] => 1.0 - odds::EXPECTED,
            _ => odds::UNJUDGED,
        };
        for (Outcomes { cases, may_fail }, way) in self.outcomes(state, state.top().pc, work) {
            let holds = if cases.is_empty() {
                0.0
            } else if may_fail {
                holds
            } else {
                1.0
            };
            for (mut case, share) in shares(cases) {
                passed(self, state.in_case(&mut case), case, way.times(holds * share));
            }
            if may_fail {
                self.go(state.clone().at(step.on_failure), way.times(1.0 - holds));
            }
        }
    }

    /// A step that fails only through a fault, a limit or a time-out.
    fn attempt(
        &mut self,
        state: &State,
        step: &Step,
        work: impl Work<'a>,
        mut passed: impl FnMut(&mut Self, State, Case, Way),
    ) {
        for (Outcomes { cases, .. }, way) in self.outcomes(state, state.top().pc, work) {
            for (mut case, share) in shares(cases) {
                passed(self, state.in_case(&mut case), case, way.times(share));
            }
        }
        self.accident(state, step);
    }

    fn accident(&mut self, state: &State, step: &Step) {
        let way = match (&step.op, step.deadline) {
            (Op::Wait(..), Some(_)) => Way::scripted(failure_odds(step)),
            _ => Way::unscripted(odds::ACCIDENT),
        };
        self.go(state.clone().at(step.on_failure), way);
    }

    fn start_action(&mut self, state: &State, step: &Step) {
        let in_gap = state.has(Marks::GAP);
        if in_gap {
            self.go(state.clone().in_phase(Phase::Unseen), Way::scripted(odds::MISSED));
        }
        if !state.has(Marks::JOINING) {
            let weight = if in_gap { 1.0 - odds::MISSED } else { 1.0 };
            self.go(state.clone().in_phase(Phase::Showing), Way::scripted(weight));
        }
        if step.deadline.is_some() {
            self.accident(state, step);
        }
    }

    /// Any intention may begin at any time. An `ASSERT` makes one likely, and gives its arguments.
    fn effect(&mut self, state: &State, step: &Step, effect: &'a Effect) {
        let (program, mut next) = (self.program, state.clone());
        match effect {
            Effect::Add(id, args) if program.relation(*id).starts_plans[0] => {
                let marks = if state.has(Marks::GAP) { Marks::GAP } else { Marks::empty() };
                for (outcomes, way) in self.outcomes(state, state.top().pc, evaluating(args.iter()))
                {
                    for case in outcomes.cases {
                        let goal = Frame::new(program, trigger_id(*id, false), case.results, marks);
                        let way = Way { is_scripted: false, ..way.times(odds::HANDED_OVER) };
                        let started = State { writes: state.writes.clone(), ..State::of(goal, 0) };
                        self.reach(started, &case.bindings, way);
                    }
                }
            }
            Effect::Remove(fact)
                if trigger_id(fact.shape.id, false) == next.stack.frames[0].goal =>
            {
                next.stack.frames[0].marks |= Marks::RETIRED;
            }
            _ => {}
        }
        self.remember(&mut next, effect);
        self.go(next.at(step.on_success), Way::SURE);
        self.accident(state, step);
    }

    /// An unknown change to the effect's relation, if any condition could tell.
    fn write_of(&mut self, effect: &Effect) -> Option<Write> {
        let id = effect.written().filter(|&id| self.survey.tested.contains(id as usize))?;
        self.guesser.asked.insert(id);
        Some(Write::unknown(id, self.guesser.knowledge))
    }

    fn remember(&mut self, state: &mut State, effect: &'a Effect) {
        let Some(write) = self.write_of(effect) else { return };
        let (program, pc) = (self.program, state.top().pc);
        let mut values = |exprs: &'a [Expr]| {
            let (informed, _) = self.outcomes(state, pc, evaluating(exprs.iter())).swap_remove(0);
            let case = informed.cases.into_iter().next().filter(|_| !self.guesser.is_vague);
            case.map(|case| case.results)
        };
        let is_open = |(_, pattern): &(usize, Pattern)| matches!(pattern, Pattern::Any);
        let exact = match effect {
            Effect::Add(id, args) => {
                values(args).map(|args| write.clone().adding(program.relation(*id), &args))
            }
            Effect::Remove(fact) if fact.rest.iter().all(is_open) => {
                values(&fact.key).map(|key| write.clone().removing(fact.columns, &key))
            }
            _ => None,
        };
        // A step that is reached in very many ways makes them alike again.
        if self.visits.get(&pc).is_some_and(|&visits| visits > EXACT_VISITS) {
            state.writes = Writes::default();
        }
        state.writes.push(exact.unwrap_or(write));
    }
}

pub fn failure_odds(step: &Step) -> f64 {
    odds::ACTION_FAILS[usize::from(step.on_failure != FAIL)]
}
