//! Questions to a theory.

use super::extensions::Walk;
use super::graph::name_of;
use super::search::{Knowledge, Search};
use super::signed::Signed;
use super::solver::StableSets;
use super::work::Work;
use super::{Answer, Error, Extension, Solver, Theory, limits};
use crate::diagnostic::closest;
use crate::{Fact, Value};

/// A theory, a solver for it, and what is known of the player's observations.
pub struct Reasoner {
    theory: Theory,
    solver: Box<dyn StableSets>,
    pub(super) known: Knowledge,
    work_limit: u64,
}

impl Reasoner {
    /// Uses the embedded solver if that serves the theory, and otherwise clingo.
    ///
    /// # Errors
    /// If the theory needs clingo, and the `clingo` feature is off.
    pub fn new(theory: &Theory) -> Result<Self, Error> {
        match Reasoner::with_solver(theory, Solver::Embedded) {
            Err(Error::Cycle { .. }) if cfg!(feature = "clingo") => {
                Reasoner::with_solver(theory, Solver::Clingo)
            }
            other => other,
        }
    }

    /// Uses this solver and no other.
    ///
    /// # Errors
    /// If it does not serve the theory, or is not built in.
    pub fn with_solver(theory: &Theory, solver: Solver) -> Result<Self, Error> {
        let solver = solver.start(&theory.model)?;
        Ok(Reasoner {
            theory: theory.clone(),
            solver,
            known: Knowledge::new(),
            work_limit: limits::WORK,
        })
    }

    /// Sets the work after which the search for one answer or extension gives up.
    pub fn set_work_limit(&mut self, units: u64) {
        self.work_limit = units;
    }

    /// Notes that the player makes an observation such as `near(red)`, that they do not, or with
    /// `None` that it is unknown again. A leading `~` turns it round. Returns whether that is news.
    ///
    /// # Errors
    /// If the theory has no such observation.
    pub fn learn(&mut self, observation: &str, observed: Option<bool>) -> Result<bool, Error> {
        let negated = observation.trim_start().strip_prefix(['~', '¬']);
        let state = self.observation(negated.unwrap_or(observation))?;
        let observed = observed.map(|observed| observed == negated.is_none());
        let before = match observed {
            Some(observed) => self.known.insert(state, observed),
            None => self.known.remove(&state),
        };
        Ok(before != observed)
    }

    fn observation(&self, text: &str) -> Result<usize, Error> {
        let graph = &self.theory.model.graph;
        let respelled = || {
            let fact: Fact = text.parse().ok()?;
            let term = || Value::term(fact.name(), fact.args().iter().cloned());
            graph.by_name.get(&if fact.args().is_empty() {
                fact.name().into()
            } else {
                name_of(&term())
            })
        };
        let found = graph.by_name.get(text).or_else(respelled).copied();
        found.filter(|&state| graph.is_observation(state)).ok_or_else(|| {
            let observations = (0..graph.states.len()).filter(|&state| graph.is_observation(state));
            let meant = closest(text, observations.map(|state| graph.name(state)));
            Error::NoSuchObservation {
                name: text.chars().take(60).collect(),
                meant: meant.map(str::to_owned),
            }
        })
    }

    /// The cheapest manipulation. Of equally cheap ones it is the smallest, and then the one whose
    /// observations are listed first.
    ///
    /// # Errors
    /// If the work limit is reached first.
    pub fn answer(&mut self) -> Result<Answer, Error> {
        self.finish(&mut self.begin())
    }

    /// Every manipulation that works with nothing to spare, in that order. If there is none, the one
    /// item says why. An error is the last item.
    pub fn minimal_answers(&mut self) -> impl Iterator<Item = Result<Answer, Error>> {
        let (mut search, mut is_first) = (Some(self.begin()), true);
        std::iter::from_fn(move || {
            let going = search.as_mut()?;
            going.work = Work::new(self.work_limit);
            let answer = self.finish(going);
            let is_manipulation = answer.as_ref().is_ok_and(|answer| answer.manipulate.is_some());
            search.take_if(|_| !is_manipulation);
            (std::mem::take(&mut is_first) || is_manipulation || answer.is_err()).then_some(answer)
        })
    }

    /// The extensions that agree with what is known. The two solvers list them in different orders.
    /// An error is the last item.
    pub fn extensions(&mut self) -> impl Iterator<Item = Result<Extension, Error>> {
        let known = self.known.iter().map(|(&state, &holds)| Signed::new(state, holds));
        let mut walk = Some(Walk::new(&self.theory.model, known));
        std::iter::from_fn(move || {
            let work = Work::unhurried(self.work_limit);
            let next = walk.as_mut()?.next(&self.theory.model, &mut *self.solver, work);
            walk.take_if(|_| next.is_err());
            next.transpose()
        })
    }

    pub(super) fn begin(&self) -> Search {
        Search::new(self.known.clone(), Work::new(self.work_limit))
    }

    pub(super) fn advance(
        &mut self,
        search: &mut Search,
        budget: u64,
    ) -> Result<Option<Answer>, Error> {
        search.work.grant(budget);
        search.run(&self.theory.model, &mut *self.solver)
    }

    fn finish(&mut self, search: &mut Search) -> Result<Answer, Error> {
        self.advance(search, u64::MAX)?.ok_or(Error::TooHard(self.work_limit))
    }
}
