//! Adding and removing facts, and all that follows from it: events, goals and reviews.

use super::intention::{Id, Notes, Root};
use super::mind::{Arrival, Call, Mind, Pending};
use crate::handle::{Form, Resolved};
use crate::library::Shared;
use crate::program::{Program, Relation, UNMENTIONED, trigger_id};
use crate::store::{Heap, Key, RelationId, Row, Val, Values};
use crate::syntax::Template;
use crate::{Error, EventKind, Exceeded};

/// Who changes a fact. The default is the host.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cause {
    pub intention: Option<Id>,
    pub sender: Option<Val>,
}

impl Cause {
    pub fn by(intention: Id) -> Self {
        Cause { intention: Some(intention), sender: None }
    }
}

impl Mind {
    /// Resolves a host's fact, and hands its row to `apply`.
    #[inline(always)]
    pub fn with_row(
        &mut self,
        library: &Shared,
        fact: Form<'_>,
        apply: impl FnOnce(&mut Mind, RelationId, &[Val]) -> Result<(), Exceeded>,
    ) -> Result<(), Error> {
        let program = &*library.program;
        if let Some(handle) = self.usable_as_it_is(program, &fact) {
            return Ok(apply(self, handle.relation, &handle.parts)?);
        }
        let (relation, row) = self.resolve(program, fact)?;
        Ok(apply(self, relation, &row)?)
    }

    #[inline(never)]
    fn resolve(&mut self, program: &Program, fact: Form<'_>) -> Result<(RelationId, Row), Error> {
        let mut values = self.values_mut(program);
        program.resolve(fact, &mut values)?.into_row(&mut values)
    }

    #[inline(always)]
    pub fn usable_as_it_is<'f>(&self, program: &Program, fact: &Form<'f>) -> Option<&'f Resolved> {
        let Form::Handle(handle) = fact else { return None };
        let has_twin = |heap: &Heap| handle.fact.parts.iter().any(|&val| heap.may_have_twin(val));
        let usable = handle.library == program.identity
            && handle.fact.relation != UNMENTIONED
            && !self.reasoning.heap.as_deref().is_some_and(has_twin);
        usable.then_some(&handle.fact)
    }

    #[inline]
    pub fn room_for_events(&self, library: &Shared, wanted: usize) -> Result<(), Exceeded> {
        let waiting =
            self.extras.as_ref().map_or(0, |extras| extras.arrivals.len() + extras.queued_events);
        let limit = library.limits.events;
        if waiting + wanted <= limit as usize { Ok(()) } else { Err(Exceeded::Events(limit)) }
    }

    #[inline]
    pub fn arrive(&mut self, arrival: Arrival) {
        self.extras().arrivals.push_back(arrival);
        self.pending |= Pending::ARRIVALS;
    }

    /// Past a limit, nothing changes.
    pub fn add(
        &mut self,
        library: &Shared,
        id: RelationId,
        row: &[Val],
        cause: Cause,
    ) -> Result<(), Exceeded> {
        let (program, level) = (&*library.program, &library.level);
        let relation = program.relation(id);
        if self.beliefs.contains(level, &relation.shape, row) {
            return Ok(());
        }
        if relation.keys.is_some()
            || relation.starts_plans[0]
            || self.beliefs.reaches(library.limits.facts)
        {
            self.make_room(library, relation, row, cause)?;
        }
        self.beliefs.insert(&relation.shape, row, &relation.searched);
        self.note_fact(relation.watch, row);
        self.trace(cause.intention, |mind| EventKind::FactAdded {
            fact: program.export(id, row, mind.values(program)),
        });
        if relation.starts_plans[0] {
            self.raise(library, relation, false, row, cause);
        }
        Ok(())
    }

    pub fn add_first_facts(&mut self, library: &Shared) -> Result<(), Exceeded> {
        library
            .program
            .first_facts
            .iter()
            .try_for_each(|(relation, row)| self.add(library, *relation, row, Cause::default()))
    }

    /// Checks every limit that a new fact could pass, and then removes the fact that it replaces.
    #[inline(never)]
    fn make_room(
        &mut self,
        library: &Shared,
        relation: &Relation,
        row: &[Val],
        cause: Cause,
    ) -> Result<(), Exceeded> {
        let replaced = relation.keys.and_then(|keys| {
            self.beliefs
                .rows(&library.level, &relation.shape, Key::prefix(&row[..keys]))
                .next()
                .map(Row::from_slice)
        });
        if replaced.is_none() && self.beliefs.reaches(library.limits.facts) {
            return Err(Exceeded::Facts(library.limits.facts));
        }
        match relation.starts_plans {
            [false, false] => {}
            [pursued, _] if relation.is_goal => {
                self.has_room(library, Root::Standing, pursued.into())?
            }
            [added, removed] => self.room_for_events(
                library,
                usize::from(added) + usize::from(removed && replaced.is_some()),
            )?,
        }
        replaced.inspect(|old| self.take_out(library, relation, old, cause));
        Ok(())
    }

    #[inline(never)]
    fn raise(
        &mut self,
        library: &Shared,
        relation: &Relation,
        removed: bool,
        row: &[Val],
        cause: Cause,
    ) {
        let trigger = trigger_id(relation.shape.id, removed);
        if removed || !relation.is_goal {
            return self.arrive(Arrival::Call(Call {
                trigger,
                args: Row::from_slice(row),
                sender: cause.sender,
                asker: None,
            }));
        }
        let goal = self.open(&library.program, Root::Standing, trigger, row);
        if cause.sender.is_some() {
            self[goal].more().sender = cause.sender;
        }
        self.ask_for_plan(goal);
        self.file_in_crowd(&library.program, goal);
    }

    /// Removes a fact if it is there. Past a limit, nothing changes.
    pub fn remove(
        &mut self,
        library: &Shared,
        id: RelationId,
        row: &[Val],
        cause: Cause,
    ) -> Result<(), Exceeded> {
        let relation = library.program.relation(id);
        if relation.starts_plans[1] {
            self.room_for_events(library, 1)?;
        }
        self.take_out(library, relation, row, cause);
        Ok(())
    }

    /// As [`Mind::remove`], for rows that lie end to end.
    pub fn remove_all(
        &mut self,
        library: &Shared,
        id: RelationId,
        rows: &[Val],
        cause: Cause,
    ) -> Result<(), Exceeded> {
        let relation = library.program.relation(id);
        let rows = rows.chunks(relation.shape.width as usize);
        if relation.starts_plans[1] {
            self.room_for_events(library, rows.len())?;
        }
        rows.for_each(|row| self.take_out(library, relation, row, cause));
        Ok(())
    }

    #[inline(always)]
    fn take_out(&mut self, library: &Shared, relation: &Relation, row: &[Val], cause: Cause) {
        let program = &*library.program;
        if !self.beliefs.remove(&library.level, &relation.shape, row, &relation.searched) {
            return;
        }
        self.note_fact(relation.watch, row);
        self.trace(cause.intention, |mind| EventKind::FactRemoved {
            fact: program.export(relation.shape.id, row, mind.values(program)),
        });
        if relation.starts_plans[1] {
            self.raise(library, relation, true, row, cause);
        }
        if relation.is_goal {
            self.give_up(relation, row, cause);
        }
    }

    #[inline(never)]
    fn give_up(&mut self, relation: &Relation, row: &[Val], cause: Cause) {
        let trigger = trigger_id(relation.shape.id, false);
        let pursues_it = |&id: &Id| {
            self[id].root == Root::Standing
                && self[id].frame_at(0).trigger == trigger
                && self[id].slots.starts_with(row)
        };
        // A plan mostly removes its own goal, which is found without a search.
        let own = cause.intention.map(|id| self.outermost(id));
        let search = || match self.extras.as_ref().and_then(|extras| extras.crowd.as_ref()) {
            Some(crowd) => crowd.pursuing(trigger, row).find(pursues_it),
            None => self.ids().find(pursues_it),
        };
        let Some(goal) = own.filter(pursues_it).or_else(search) else { return };
        self[goal].notes.remove(Notes::FIRST);
        if Some(goal) == own {
            self[goal].root = Root::Retracted;
        } else if self[goal].has_plan() {
            self[goal].root = Root::Abandoned;
            self.ask_for_review(goal);
        } else {
            self.close(goal);
        }
    }

    /// The stored facts that match, oldest first and at most `most`, with their rows end to end.
    pub fn matching(
        &mut self,
        library: &Shared,
        template: &Template,
        most: usize,
    ) -> Result<(RelationId, Row), Error> {
        let program = &*library.program;
        let mut values = Values { symbols: &program.symbols, heap: &self.reasoning.heap };
        let resolved = program.resolve_parts(&template.fact, &mut values)?;
        program.require_stored(resolved.relation)?;
        let shape = program.relation(resolved.relation).shape;
        let first = resolved.first_argument();
        let is_open = |at: usize| at >= first && template.open >> (at - first) & 1 != 0;
        let wanted = Key::prefix(&resolved.parts[first..]);
        let given: Row = wanted.narrowed(!template.open).collect();
        let key = match resolved.relation {
            UNMENTIONED => Key::ANY,
            _ => Key { columns: wanted.columns & !template.open, values: &given },
        };
        self.beliefs.index_by(shape.id, key.columns);
        let fits = |whole: &[Val]| {
            whole.len() == resolved.parts.len()
                && (0..whole.len()).all(|at| is_open(at) || whole[at] == resolved.parts[at])
        };
        let is_match = |row: &&[Val]| {
            resolved.relation != UNMENTIONED
                || values.node(row[0]).is_some_and(|node| fits(&node.parts))
        };
        let rows = self.beliefs.rows(&library.level, &shape, key).filter(is_match).take(most);
        Ok((resolved.relation, rows.flatten().copied().collect()))
    }

    pub fn remove_matching(
        &mut self,
        library: &Shared,
        template: &Template,
        cause: Cause,
    ) -> Result<(), Error> {
        let program = &*library.program;
        let (relation, rows) = if template.open == 0 {
            let mut values = self.values(program);
            program.resolve(Form::Parts(&template.fact), &mut values)?.into_row(&mut values)?
        } else {
            self.matching(library, template, usize::MAX)?
        };
        Ok(self.remove_all(library, relation, &rows, cause)?)
    }
}
