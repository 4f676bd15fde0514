//! The third step: the cheapest manipulation with which no stable set misses an aim.
//!
//! It tries the cheapest set of levers that no counterexample so far rules out, starting from none.
//! Either that works, or it gives a new counterexample. No answer is ever ruled out, so the result
//! does not depend on which counterexamples a solver happens to find.

mod cheapest;
mod counterexample;

use std::collections::BTreeMap;

use self::cheapest::{Cheapest, Demand, Proposal};
pub use self::counterexample::Counterexample;
use super::signed::Signed;
use super::solver::{Found, StableSets};
use super::work::Work;
use super::{Answer, Error, Model};

/// For an observation, whether the player is known to make it.
pub type Knowledge = BTreeMap<usize, bool>;

enum Stage {
    Propose,
    /// Is there a stable set that misses an aim?
    Refute(Vec<Signed>),
    /// Is there a stable set at all?
    Confirm(Vec<Signed>),
}

pub struct Search {
    pub known: Knowledge,
    pub work: Work,
    stage: Stage,
    cheapest: Cheapest,
    /// A cheapest set that works. Only then is it worth looking for the first of its equals.
    works: Option<Vec<Signed>>,
    demands: Vec<(Demand, Option<Counterexample>)>,
}

impl Search {
    pub fn new(known: Knowledge, work: Work) -> Self {
        let cheapest = Cheapest::default();
        Search { known, work, stage: Stage::Propose, cheapest, works: None, demands: Vec::new() }
    }

    /// Works until there is an answer or the granted work is spent. After an answer it goes on to
    /// the next cheapest that has no earlier one within it.
    pub fn run(
        &mut self,
        model: &Model,
        solver: &mut dyn StableSets,
    ) -> Result<Option<Answer>, Error> {
        while self.work.may_go_on()? {
            self.stage = match std::mem::replace(&mut self.stage, Stage::Propose) {
                Stage::Propose => match self.propose() {
                    Proposal::Levers(levers) if self.works.as_ref() == Some(&levers) => {
                        return Ok(Some(self.accept(model, levers)));
                    }
                    Proposal::Levers(levers) => Stage::Refute(levers),
                    Proposal::NoneLeft => return Ok(Some(self.give_up(model))),
                    Proposal::NotYet => Stage::Propose,
                },
                Stage::Refute(levers) => self.refute(model, solver, levers)?,
                Stage::Confirm(levers) => self.confirm(model, solver, levers)?,
            };
        }
        Ok(None)
    }

    fn propose(&mut self) -> Proposal {
        match self.works {
            Some(_) => self.cheapest.first(&mut self.work),
            None => self.cheapest.any(&mut self.work),
        }
    }

    fn known(&self) -> impl Iterator<Item = Signed> {
        self.known.iter().map(|(&state, &holds)| Signed::new(state, holds))
    }

    /// What is so already costs nothing, whether or not the NPC could bring it about.
    fn cost(known: &Knowledge, model: &Model, lever: Signed) -> Option<u64> {
        let is_so = known.get(&model.graph.effect(lever).index()) == Some(&lever.is_positive());
        if is_so { Some(0) } else { model.graph.cost(lever) }
    }

    /// What is known of an observation that has a lever is left out, so that an answer names it if
    /// it relies on it, and the NPC keeps it up.
    fn observed(&self, model: &Model, levers: &[Signed]) -> Vec<Signed> {
        let fixed = self.known().filter(|&literal| model.graph.lever(literal).is_none());
        levers.iter().map(|&lever| model.graph.effect(lever)).chain(fixed).collect()
    }

    fn refute(
        &mut self,
        model: &Model,
        solver: &mut dyn StableSets,
        levers: Vec<Signed>,
    ) -> Result<Stage, Error> {
        let mut assumed: Vec<_> =
            self.observed(model, &levers).into_iter().map(Signed::derived).collect();
        assumed.push(Signed::new(model.program.missed(), true));
        Ok(match solver.find(&assumed, &mut self.work)? {
            Found::Set(set) => {
                self.work.charge(model.layers.size / 2);
                let example = Counterexample::of(model, &set);
                let pull = self.against(model, example.observations.iter().copied());
                self.demand(model, Demand { pull, leave: Vec::new() }, Some(example));
                Stage::Propose
            }
            Found::Nothing if model.layers.is_fragile => Stage::Confirm(levers),
            Found::Nothing => {
                self.works = Some(levers);
                Stage::Propose
            }
            Found::Undecided => Stage::Refute(levers),
        })
    }

    fn confirm(
        &mut self,
        model: &Model,
        solver: &mut dyn StableSets,
        levers: Vec<Signed>,
    ) -> Result<Stage, Error> {
        let is_left_so = |&literal: &Signed| {
            model.graph.lever(literal).is_some_and(|lever| levers.binary_search(&!lever).is_err())
        };
        let left_so: Vec<_> = self.known().filter(is_left_so).collect();
        let observed = self.observed(model, &levers).into_iter().chain(left_so.iter().copied());
        match solver.find(&observed.map(Signed::derived).collect::<Vec<_>>(), &mut self.work)? {
            Found::Set(_) => self.works = Some(levers),
            Found::Nothing => {
                let pull = self.against(model, left_so.into_iter());
                self.demand(model, Demand { pull, leave: levers }, None);
            }
            Found::Undecided => return Ok(Stage::Confirm(levers)),
        }
        Ok(Stage::Propose)
    }

    /// The levers that would each undo one of these observations.
    fn against(&self, model: &Model, observations: impl Iterator<Item = Signed>) -> Vec<Signed> {
        let levers = observations.filter_map(|literal| model.graph.lever(!literal));
        levers.filter(|&lever| Search::cost(&self.known, model, lever).is_some()).collect()
    }

    fn demand(&mut self, model: &Model, demand: Demand, example: Option<Counterexample>) {
        // Among sets of one cost, the smaller wins. No number of levers outweighs a unit of cost.
        let unit = model.graph.levers.len() as u64 + 1;
        let weight = |lever| Search::cost(&self.known, model, lever).unwrap_or(0) * unit + 1;
        self.cheapest.demand(&demand, weight);
        self.demands.push((demand, example));
        self.works = None;
    }

    fn accept(&mut self, model: &Model, levers: Vec<Signed>) -> Answer {
        self.work.charge(model.layers.size);
        let cost = levers.iter().filter_map(|&lever| Search::cost(&self.known, model, lever)).sum();
        let pulled = levers.iter().filter(|&&lever| model.graph.cost(lever).is_some());
        let manipulate: Vec<_> = pulled.map(|&lever| model.graph.effect(lever)).collect();
        let answer = Answer::found(model, &manipulate, cost, &self.observed(model, &levers));
        self.demand(model, Demand { pull: Vec::new(), leave: levers }, None);
        answer
    }

    fn give_up(&mut self, model: &Model) -> Answer {
        let needed =
            cheapest::conflicting(self.demands.iter().map(|(demand, _)| demand), &mut self.work);
        let cases = self.demands.iter().zip(needed).filter(|(_, needed)| *needed);
        Answer::none(model, &cases.map(|((_, example), _)| example.as_ref()).collect::<Vec<_>>())
    }
}
