//! A library as an automaton over actions. Its states and moves are made when first needed.

mod export;
mod goals;
mod moves;
mod search;
mod state;
mod steps;
mod survey;
mod table;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::guess::{Guesser, Knowledge, Stamp, Term, Truth};
use super::odds;
use crate::program::{Program, Relation, Signature, trigger_id};
use crate::solve::Reasoning;
use crate::store::{Intern, RelationId, Row, Val, Values, ValuesMut};
use crate::{Error, Fact, Library};
pub use moves::{Alike, Move, Moves, Seen};
use state::Marks;
pub use state::{Frame, State};
use steps::Stepper;
use survey::Survey;
pub use table::StateId;
use table::StateTable;

/// States that are remembered before unused ones are forgotten, and more for each step.
const REMEMBERED: (usize, usize) = (20_000, 16);

/// Where moves start from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    /// `None` for an intention that has not begun.
    pub state: Option<StateId>,
    /// Whether actions may have been missed since.
    pub gap: bool,
}

impl Origin {
    fn index(self) -> usize {
        2 * self.state.map_or(0, |id| id as usize + 1) + usize::from(self.gap)
    }
}

#[derive(Clone)]
pub struct Automaton {
    library: Library,
    survey: Arc<Survey>,
    knowledge: Knowledge,
    reasoning: Reasoning,
    /// Goals that the character is known to be given.
    given_goals: Vec<(RelationId, Row)>,
    states: StateTable,
    /// By [`Origin::index`]. All are for what is known now.
    moves: Vec<Option<Arc<Moves>>>,
    move_count: usize,
    /// For each relation, the places of the moves that must be made again when its facts change.
    dependents: HashMap<RelationId, HashSet<usize>>,
    /// Where a move with open arguments leads once they are seen.
    matches: HashMap<(StateId, Row), Option<moves::Match>>,
    matches_depend_on: HashSet<RelationId>,
    forget_at: usize,
    /// What may still be spent on new moves in this call.
    pub budget: usize,
}

impl Automaton {
    pub fn new(library: &Library) -> Self {
        Automaton {
            library: library.clone(),
            survey: Arc::new(Survey::new(&library.0.program)),
            knowledge: Knowledge::new(&library.0),
            reasoning: Reasoning::default(),
            given_goals: Vec::new(),
            states: StateTable::default(),
            moves: Vec::new(),
            move_count: 0,
            dependents: HashMap::default(),
            matches: HashMap::default(),
            matches_depend_on: HashSet::default(),
            forget_at: 0,
            budget: 0,
        }
    }

    pub fn program(&self) -> &Program {
        &self.library.0.program
    }

    pub fn state(&self, id: StateId) -> &State {
        &self.states[id]
    }

    pub fn values(&self) -> Values<'_> {
        Values { symbols: &self.library.0.program.symbols, heap: &self.reasoning.heap }
    }

    pub fn now(&self) -> Stamp {
        self.knowledge.now
    }

    pub fn can_wait(&self) -> bool {
        self.survey.can_wait
    }

    fn import(&mut self, fact: &Fact) -> Result<Row, Error> {
        let symbols = &self.library.0.program.symbols;
        let mut values = ValuesMut { symbols, heap: &mut self.reasoning.heap };
        fact.args().iter().map(|arg| values.import(arg)).collect()
    }

    fn relation_of(&self, fact: &Fact) -> Option<&Relation> {
        let signature = Signature::of(fact);
        self.program().relations_named(fact.name()).find(|it| it.signature == signature)
    }

    /// A fact that no plan mentions changes nothing.
    pub fn know(&mut self, fact: &Fact, truth: Truth) -> Result<(), Error> {
        let Some(id) = self.relation_of(fact).map(|it| it.shape.id) else { return Ok(()) };
        let mut row = self.import(fact)?;
        row.resize(row.len().max(1), Val::NOTHING);
        let before = self.now();
        self.knowledge.set(&self.library.0, id, &row, truth);
        if self.now() != before {
            self.forget_moves_about(id);
        }
        self.collect();
        Ok(())
    }

    pub fn know_all(&mut self, name: &str) {
        let before = self.now();
        let named = self.library.0.program.relations_named(name);
        named.for_each(|relation| self.knowledge.complete(relation.shape.id));
        if self.now() != before {
            self.forget_moves();
        }
    }

    /// Sets the goals that it has besides those of `INITIALLY`.
    pub fn set_goals(&mut self, goals: &[Fact]) -> Result<(), Error> {
        self.forget_moves();
        self.given_goals.clear();
        for goal in goals {
            let id = self.relation_of(goal).map(|it| it.shape.id);
            let row = self.import(goal)?;
            self.given_goals.extend(id.map(|id| (id, row)));
        }
        Ok(())
    }

    fn forget_moves_about(&mut self, id: RelationId) {
        for place in self.dependents.remove(&id).unwrap_or_default() {
            self.move_count -= self.moves[place].take().map_or(0, |moves| moves.all.len());
        }
        if self.matches_depend_on.remove(&id) {
            self.matches.clear();
        }
    }

    fn forget_moves(&mut self) {
        self.moves.clear();
        self.dependents.clear();
        self.matches.clear();
        self.move_count = 0;
    }

    fn stepper(&mut self) -> Stepper<'_> {
        let library = &*self.library.0;
        Stepper {
            program: &library.program,
            survey: &self.survey,
            guesser: Guesser::new(library, &mut self.knowledge, &mut self.reasoning),
            visits: HashMap::default(),
            found: Vec::new(),
        }
    }

    /// Each way for an intention to begin, and its weight.
    fn beginnings(&self, marks: Marks) -> Vec<(State, f64)> {
        let program = self.program();
        let mut given: HashMap<_, Vec<_>> = HashMap::default();
        let first = program.first_facts.iter().filter(|(id, _)| program.relation(*id).is_goal);
        for (id, row) in first.chain(&self.given_goals) {
            given.entry(trigger_id(*id, false)).or_default().push(row);
        }
        let mut starts = Vec::new();
        for &(id, prior) in &self.survey.roots {
            let rows = given.remove(&id).unwrap_or_default();
            let mut begin = |args, open, weight| {
                starts.push((State::of(Frame::new(program, id, args, marks), open), weight))
            };
            let others = if rows.is_empty() { prior } else { odds::OTHER_ARGUMENTS };
            let share = (1.0 - others) / rows.len() as f64;
            rows.iter()
                .for_each(|row| begin(row.iter().copied().map(Term::Known).collect(), 0, share));
            let arity = program.relation(crate::program::relation_of(id)).signature.arity as u32;
            begin((0..arity).map(Term::Open).collect(), arity, others);
        }
        starts
    }

    pub fn has_moves(&self, origin: Origin) -> bool {
        self.known_moves(origin).is_some()
    }

    /// The moves that [`Automaton::moves`] has made.
    #[inline]
    pub fn known_moves(&self, origin: Origin) -> Option<&Arc<Moves>> {
        self.moves.get(origin.index())?.as_ref()
    }

    pub fn moves_from(&self, origin: Origin) -> &[Move] {
        self.known_moves(origin).map_or(&[], |moves| &moves.all)
    }

    /// Each action that can be seen next. `None` if they are not known, and the budget is spent.
    pub fn moves(&mut self, origin: Origin) -> Option<Arc<Moves>> {
        if let Some(known) = self.known_moves(origin) {
            return Some(known.clone());
        }
        let mut budget = Some(self.budget).filter(|&budget| budget > 0)?;
        let marks = if origin.gap { Marks::GAP } else { Marks::empty() };
        let starts = origin.state.map_or_else(
            || self.beginnings(marks),
            |id| {
                let mut state = self.states[id].clone();
                state.stack.frames[0].marks |= marks;
                state.writes.drop_outdated(&self.knowledge);
                vec![(state, 1.0)]
            },
        );
        let mut stepper = self.stepper();
        let reached = search::search(&mut stepper, starts, &mut budget);
        for id in stepper.guesser.asked {
            self.dependents.entry(id).or_default().insert(origin.index());
        }
        self.budget = budget;
        let moves = Arc::new(self.index_moves(reached));
        self.move_count += moves.all.len();
        self.moves.resize(self.moves.len().max(origin.index() + 1), None);
        self.moves[origin.index()] = Some(moves.clone());
        Some(moves)
    }

    fn size(&self) -> usize {
        self.states.len() + (self.move_count + self.matches.len()) / 4
    }

    /// Once it has grown large, forgets every state but those in use, which get new numbers.
    #[inline]
    pub fn tidy<'a>(&mut self, in_use: impl Iterator<Item = &'a mut StateId>) {
        if self.size() > self.forget_at + REMEMBERED.0 + REMEMBERED.1 * self.program().steps.len() {
            let old = std::mem::take(&mut self.states);
            in_use.for_each(|id| *id = self.states.intern(old[*id].clone()));
            self.forget_moves();
            self.forget_at = 8 * self.size();
        }
        self.collect();
    }

    /// Frees the words that nothing holds any more, if there are enough of them.
    fn collect(&mut self) {
        let Some(heap) = self.reasoning.heap.as_mut().filter(|heap| heap.wants_collection()) else {
            return;
        };
        heap.collect(|marks| {
            self.knowledge.facts.mark(marks);
            self.knowledge.denied_rows().for_each(|row| marks.keep(row));
            self.given_goals.iter().for_each(|(_, row)| marks.keep(row));
            self.matches.keys().for_each(|(_, row)| marks.keep(row));
            let args = self.moves.iter().flatten().flat_map(|it| &it.all).flat_map(|it| &it.args);
            args.for_each(|arg| arg.each_known(&mut |val| marks.keep(&[val])));
            self.states.iter().for_each(|state| state.each_known(&mut |val| marks.keep(&[val])));
        });
    }
}
