//! What each kind of step does, apart from starting an action.

use smallvec::SmallVec;

use super::change::Cause;
use super::intention::{Id, Notes, State};
use super::machine::Machine;
use super::mind::{Mind, Pending};
use crate::Exceeded;
use crate::program::{Effect, Expr, Lookup, Op, Slot, Solutions, Step, Test, Watch};
use crate::solve::{Reason, Solved, Stuck};
use crate::store::{Args, RelationId, Row, Val};

impl Machine<'_> {
    /// Takes a step, or begins it and leaves the intention in a state that waits.
    #[inline(always)]
    pub fn take_step(&mut self, id: Id, step: &Step) {
        let ended = match &step.op {
            Op::Achieve(goal) => {
                self.achieve(id, goal).map(|has_plan| (!has_plan).then_some(false))
            }
            Op::Holds(fact) => {
                let Mind { beliefs, intentions, .. } = &mut *self.mind;
                Ok(Some(fact.is_stored(
                    beliefs,
                    &self.library.level,
                    intentions[usize::from(id)].locals(),
                )))
            }
            Op::Pass => Ok(Some(true)),
            Op::Query(tests) => self.query(id, tests).map(Some),
            Op::Wait(tests, watched) => self.wait(id, tests, *watched),
            Op::Set(assignments) => self.set(id, assignments).map(|()| Some(true)),
            Op::Effect(effect) => self.effect(id, effect).map(|()| Some(true)),
            Op::ForEach(among, effect) => self.for_each(id, among, effect).map(|()| Some(true)),
            Op::Parallel(_, goals) => self.fork(id, goals).map(|()| None),
            Op::Ask(question, _) => self.send(id, question).map(|()| None),
            Op::Deadline(slot, time) => self.set_deadline(id, *slot, time).map(|()| Some(true)),
            Op::Sleep => {
                self.mind[id].state = State::Sleeping;
                Ok(None)
            }
            Op::Execute(execute) => {
                self.execute(id, execute);
                Ok(None)
            }
        };
        let ended = ended.unwrap_or_else(|stuck| {
            self.blame(id, stuck);
            Some(false)
        });
        if let Some(succeeded) = ended {
            self.mind.end_step(self.program, id, step, succeeded);
        }
    }

    #[inline(never)]
    pub fn query(&mut self, id: Id, tests: &[Test]) -> Solved {
        let (mut solver, intention) = self.solver(id);
        solver.holds(tests, intention.locals())
    }

    #[inline(never)]
    fn wait(&mut self, id: Id, tests: &[Test], watched: Watch) -> Result<Option<bool>, Stuck> {
        self.mind[id].waits_for = 0;
        if self.query(id, tests)? {
            return Ok(Some(true));
        }
        self.mind.keep_watching(watched);
        let intention = &mut self.mind[id];
        (intention.state, intention.waits_for) = (State::Waiting, watched);
        if intention.notes.contains(Notes::STALE) {
            self.mind.pending |= Pending::REVIEW;
        }
        Ok(None)
    }

    #[inline(never)]
    fn set(&mut self, id: Id, assignments: &[(Slot, Expr)]) -> Result<(), Stuck> {
        let (mut solver, intention) = self.solver(id);
        let slots = intention.locals();
        for (slot, value) in assignments {
            slots[*slot as usize] = solver.value(value, slots)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn set_deadline(&mut self, id: Id, slot: Slot, time: &Expr) -> Result<(), Stuck> {
        let (_, span) = self.place(id);
        let (mut solver, intention) = self.solver(id);
        let deadline = (solver.now() + solver.number(time, span, intention.locals())?)
            .clamp(f64::MIN, f64::MAX);
        intention.locals()[slot as usize] = Val::number(deadline).unwrap_or(Val::NOTHING);
        self.mind.note_deadline(deadline);
        Ok(())
    }

    #[cold]
    pub fn exceeded(&mut self, limit: Exceeded) -> Stuck {
        self.mind.reasoning.stuck(None, Reason::Limit(limit))
    }

    #[inline(always)]
    fn effect(&mut self, id: Id, effect: &Effect) -> Result<(), Stuck> {
        match effect {
            Effect::Add(relation, args) => self.add(id, *relation, args),
            Effect::Remove(lookup) => self.remove(id, lookup),
            Effect::Send(dispatch) => self.send(id, dispatch),
        }
    }

    #[inline(never)]
    fn add(&mut self, id: Id, relation: RelationId, args: &[Expr]) -> Result<(), Stuck> {
        let (mut solver, intention) = self.solver(id);
        let mut row = Args::new();
        solver.fill(&mut row, args, intention.locals())?;
        self.mind
            .add(self.library, relation, &row, Cause::by(id))
            .map_err(|limit| self.exceeded(limit))
    }

    #[inline(never)]
    fn remove(&mut self, id: Id, lookup: &Lookup) -> Result<(), Stuck> {
        let (mut solver, intention) = self.solver(id);
        let mut rows = Row::new();
        solver.each_match(lookup, intention.locals(), |_, _, row| {
            row.iter().for_each(|&val| rows.push(val));
            Ok(false)
        })?;
        self.mind
            .remove_all(self.library, lookup.shape.id, &rows, Cause::by(id))
            .map_err(|limit| self.exceeded(limit))
    }

    /// Finds every solution first, so that the effects cannot add to them.
    #[inline(never)]
    fn for_each(&mut self, id: Id, among: &Solutions, effect: &Effect) -> Result<(), Stuck> {
        let (mut solver, intention) = self.solver(id);
        let (mut found, mut count) = (SmallVec::<[Val; 32]>::new(), 0);
        solver.each_solution(among, intention.locals(), &mut |solver, slots| {
            // An effect costs far more than a look at a fact.
            *solver.search_left -= 8 + among.binds.len() as i64;
            found.extend(among.binds.iter().map(|&slot| slots[slot as usize]));
            count += 1;
            Ok(())
        })?;
        let mut values = found.into_iter();
        for _ in 0..count {
            let slots = self.mind[id].locals();
            among
                .binds
                .iter()
                .zip(&mut values)
                .for_each(|(&slot, value)| slots[slot as usize] = value);
            self.effect(id, effect)?;
        }
        Ok(())
    }
}
