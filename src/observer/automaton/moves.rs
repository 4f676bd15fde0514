//! The actions that can be seen next, and where seeing one leads.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::search::Reached;
use super::state::{Marks, State};
use super::steps::{Stepper, Way};
use super::{Automaton, StateId};
use crate::observer::guess::{BEYOND_DOUBT, Bindings, Case, Stamp, Term, Untied, Uses, untied};
use crate::observer::odds;
use crate::observer::tally::Tally;
use crate::program::{Execute, Op, Program, Signature};
use crate::store::{Row, Val};
use crate::{Error, Fact};

/// An action's place among the library's callees, and its first argument if that is known.
type Key = (u32, Val);

#[derive(Debug)]
pub struct Move {
    key: Key,
    pub args: Box<[Term]>,
    is_open: bool,
    pub way: Way,
    /// The state in which the action starts.
    start: StateId,
    /// The state after it, if seeing it teaches nothing.
    pub after: StateId,
}

impl Move {
    pub fn callee(&self) -> u32 {
        self.key.0
    }
}

/// The moves from one origin that look the same when they are predicted.
#[derive(Debug)]
pub struct Alike {
    pub callee: u32,
    pub args: Untied,
    /// In [`Moves::all`].
    pub places: SmallVec<[usize; 2]>,
    pub weight: f64,
    pub is_scripted: bool,
}

fn alike(all: &[Move]) -> Box<[Alike]> {
    let mut tally = Tally::new();
    for (place, one) in all.iter().enumerate() {
        let key = (one.callee(), untied(&one.args), one.way.is_scripted);
        tally.add(key, one.way.weight, SmallVec::<[usize; 2]>::new).push(place);
    }
    let group = |(places, weight): (SmallVec<[usize; 2]>, f64)| Alike {
        callee: all[places[0]].callee(),
        args: untied(&all[places[0]].args),
        is_scripted: all[places[0]].way.is_scripted,
        places,
        weight,
    };
    tally.entries.into_iter().map(group).collect()
}

#[derive(Debug)]
pub struct Moves {
    /// In the order of their keys.
    pub all: Box<[Move]>,
    /// Kept apart, since most moves are only ever looked for.
    keys: SmallVec<[Key; 4]>,
    /// Thousands of plans may begin with a few actions, and a report goes through only those.
    alike: OnceLock<Box<[Alike]>>,
    /// The chance that the intention ends with no more actions.
    pub ends: f64,
    pub may_finish: bool,
    pub is_cut_short: bool,
}

/// An action as one library knows it.
pub struct Seen {
    key: Key,
    args: Row,
}

impl Moves {
    pub fn alike(&self) -> &[Alike] {
        self.alike.get_or_init(|| alike(&self.all))
    }

    /// Those that the plans' own jumps lead to. One that goes against knowledge is among them only
    /// if there is nothing else.
    pub fn expected(&self) -> impl Iterator<Item = &Move> {
        let scripted = self.all.iter().filter(|one| one.way.is_scripted);
        let is_sound = |one: &Move| one.way.doubt == BEYOND_DOUBT;
        let has_sound = scripted.clone().any(is_sound);
        scripted.filter(move |one| is_sound(one) || !has_sound)
    }

    /// Whether a course can end here.
    pub fn may_end(&self) -> bool {
        self.may_finish || self.expected().next().is_none()
    }

    /// Those that may be this action.
    #[inline]
    pub fn candidates(&self, seen: &Seen) -> impl Iterator<Item = &Move> {
        let with = |key: Key| {
            let first = self.keys.partition_point(|&own| own < key);
            &self.all[first..][..self.keys[first..].iter().take_while(|&&own| own == key).count()]
        };
        let open = (seen.key.1 != Val::NOTHING).then_some((seen.key.0, Val::NOTHING));
        with(seen.key).iter().chain(open.into_iter().flat_map(with))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Match {
    pub after: StateId,
    pub weight: f64,
    /// As [`Way::doubt`], for the contexts of its plans, which may have been solved long ago.
    pub doubt: Stamp,
}

impl Signature {
    pub fn of(fact: &Fact) -> Self {
        Signature {
            name: fact.name().into(),
            in_name: fact.args_in_name(),
            arity: fact.args().len(),
        }
    }
}

fn action_of<'p>(program: &'p Program, state: &State) -> Option<&'p Execute> {
    match &program.steps[state.top().pc as usize].op {
        Op::Execute(action) => Some(action),
        _ => None,
    }
}

impl Automaton {
    /// `None` if no plan has such an action.
    pub fn resolve(&mut self, action: &Fact) -> Result<Option<Seen>, Error> {
        let args = self.import(action)?;
        let first = args.first().copied().unwrap_or(Val::NOTHING);
        let signature = Signature::of(action);
        Ok(self.survey.actions.get(&signature).map(|&callee| Seen { key: (callee, first), args }))
    }

    pub(super) fn index_moves(&mut self, reached: Reached) -> Moves {
        let Reached { actions, ends, may_finish, is_cut_short } = reached;
        let library = self.library.clone();
        let mut all = Vec::with_capacity(actions.len());
        for (mut state, way) in actions {
            let Some(action) = action_of(&library.0.program, &state) else { continue };
            let mut case = Case::new(state.top().slots.clone(), Bindings::after(state.open));
            let mut guesser = self.stepper().guesser;
            let args: Box<[_]> =
                action.args.iter().map(|&arg| guesser.operand(arg, &mut case)).collect();
            (state.open, state.top_mut().slots) = (case.bindings.issued(), case.slots);
            let first = args.first().and_then(Term::known).unwrap_or(Val::NOTHING);
            let key = (self.survey.actions[&*action.callee.signature], first);
            let is_open = args.iter().any(|arg| arg.known().is_none());
            let after = self.after(state.clone(), &Bindings::default());
            let start = if is_open { self.states.intern(state) } else { after };
            all.push(Move { key, args, is_open, way, start, after });
        }
        all.sort_by_key(|one| one.key);
        let keys = all.iter().map(|one| one.key).collect();
        Moves { keys, alike: OnceLock::new(), all: all.into(), ends, may_finish, is_cut_short }
    }

    fn after(&mut self, state: State, bindings: &Bindings) -> StateId {
        let mut stepper = self.stepper();
        let library = (stepper.program, stepper.survey);
        let state = state.seen().settled(library, bindings, &mut stepper.guesser.values_mut());
        self.states.intern(state)
    }

    /// Where a move leads, if it is the action that was seen.
    #[inline]
    pub fn take(&mut self, one: &Move, seen: &Seen) -> Option<Match> {
        let differs = |(arg, val): (&Term, &Val)| arg.known().is_some_and(|own| own != *val);
        // The key has matched the first.
        if one.args.iter().zip(&seen.args).skip(1).any(differs) {
            return None;
        }
        if !one.is_open {
            return Some(Match { after: one.after, weight: 1.0, doubt: BEYOND_DOUBT });
        }
        let key = (one.start, seen.args.clone());
        self.matches.get(&key).copied().unwrap_or_else(|| {
            let found = self.bind(one, seen);
            self.matches.insert(key, found);
            found
        })
    }

    fn bind(&mut self, one: &Move, seen: &Seen) -> Option<Match> {
        let state = self.states[one.start].clone();
        let mut bindings = Bindings::after(state.open);
        for (arg, &val) in one.args.iter().zip(&seen.args) {
            bindings.unify(arg, &Term::Known(val), self.values())?;
        }
        let mut stepper = self.stepper();
        let (doubt, asked) = (stepper.test_contexts(&state, &bindings), stepper.guesser.asked);
        self.matches_depend_on.extend(asked);
        let doubt = doubt?;
        let weight = odds::ANY_VALUE.powi(bindings.count() as i32);
        Some(Match { after: self.after(state, &bindings), weight, doubt })
    }
}

impl Stepper<'_> {
    /// Solves again the contexts whose variables have got values. `None` if one cannot hold.
    fn test_contexts(&mut self, state: &State, bindings: &Bindings) -> Option<Stamp> {
        let mut doubt = BEYOND_DOUBT;
        for (depth, frame) in state.stack.frames.iter().enumerate() {
            let is_news =
                |term: &Term| matches!(term, Term::Parts(_)) || bindings.follow(term) != term;
            let has_context = depth == 0 || !frame.marks.contains(Marks::ACTED);
            if !has_context || !frame.slots.iter().any(is_news) {
                continue;
            }
            let plan = self.program.plan(frame.plan);
            let bound: Vec<_> = Uses::of_tests(&plan.head).bound().collect();
            let is_bound_once = |slot: &_| bound.iter().filter(|other| *other == slot).count() == 1;
            let variables = plan.variables.iter().map(|&(_, slot)| slot);
            self.guesser.pinned = variables.filter(is_bound_once).collect();
            let start = Case::new(frame.slots.clone(), bindings.clone());
            let (informed, blind) =
                self.guesser.judge(start, |it, case| it.solve(&plan.head, case));
            if informed.cases.is_empty() {
                doubt = doubt.min(blind.filter(|(_, blind)| !blind.cases.is_empty())?.0);
            }
        }
        Some(doubt)
    }
}
