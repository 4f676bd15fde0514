//! Widens one stable set that misses an aim to all those that miss it for the same reason.
//!
//! Observations outside the reason may then be anything. That holds only if they cannot leave the
//! player with no stable set at all, so whatever could do so is part of the reason too.

use fixedbitset::FixedBitSet;

use crate::tom::Model;
use crate::tom::layers::Shape;
use crate::tom::program::Rule;
use crate::tom::signed::Signed;

pub struct Counterexample {
    /// Whenever the player observes all these, some stable set misses the aim.
    pub observations: Vec<Signed>,
    /// The body of the rule by which the aim is missed.
    pub outcome: Vec<Signed>,
}

struct Tracer<'a> {
    model: &'a Model,
    set: &'a FixedBitSet,
    /// For each atom, about how many levers its value rests on. Fewer make a stronger demand.
    levers: Vec<u32>,
    held: FixedBitSet,
    pending: Vec<usize>,
}

impl Counterexample {
    pub fn of(model: &Model, set: &FixedBitSet) -> Self {
        let Model { graph, program, layers, .. } = model;
        let (levers, held) =
            (vec![0; program.atoms()], FixedBitSet::with_capacity(program.atoms()));
        let mut tracer = Tracer { model, set, levers, held, pending: Vec::new() };
        tracer.count_levers();
        let outcome =
            tracer.best_rule(program.missed()).map_or(Vec::new(), |rule| rule.body.to_vec());
        let knots = layers.in_order.iter().filter(|layer| layer.shape == Shape::Knot);
        for root in knots.map(|layer| layer.atoms[0]).chain([program.clash(), program.missed()]) {
            tracer.hold(root);
        }
        while let Some(atom) = tracer.pending.pop() {
            tracer.hold_causes(atom);
        }
        let states = tracer.held.ones().map(|atom| Signed::from_code(atom).index());
        let mut observations: Vec<_> = (states.filter(|&state| graph.is_observation(state)))
            .map(|state| Signed::new(state, set[Signed::new(state, true).code()]))
            .collect();
        observations.dedup();
        Counterexample { observations, outcome }
    }
}

impl<'a> Tracer<'a> {
    fn rules(&self, atom: usize) -> impl Iterator<Item = &'a Rule> + use<'a> {
        self.model.layers.rules(&self.model.program, atom)
    }

    /// A chosen atom needs only its conditions. Its rivals are out because it was chosen.
    fn conditions(&self, rule: &'a Rule) -> impl Iterator<Item = usize> + use<'a> {
        let layers = &self.model.layers;
        rule.body.iter().map(|test| test.index()).filter(|&atom| !layers.together(atom, rule.head))
    }

    fn price(&self, atom: usize) -> u32 {
        if self.held[atom] { 0 } else { self.levers[atom] }
    }

    fn total(&self, atoms: impl Iterator<Item = usize>) -> u32 {
        atoms.map(|atom| self.price(atom)).fold(0, u32::saturating_add)
    }

    fn best_rule(&self, atom: usize) -> Option<&'a Rule> {
        let firing = self.rules(atom).filter(|rule| rule.fires_in(self.set));
        firing.min_by_key(|rule| self.total(self.conditions(rule)))
    }

    fn best_obstacle(&self, rule: &Rule) -> Option<usize> {
        let failed = rule.body.iter().filter(|test| self.set[test.index()] != test.is_positive());
        failed.map(|test| test.index()).min_by_key(|&atom| self.price(atom))
    }

    fn count_levers(&mut self) {
        let Model { graph, layers, .. } = self.model;
        for lever in &graph.levers {
            for positive in [true, false] {
                self.levers[Signed::new(lever.state, positive).code()] = 1;
            }
        }
        for layer in layers.in_order.iter().filter(|layer| layer.shape == Shape::Choice) {
            if graph.is_observation(Signed::from_code(layer.atoms[0]).index()) {
                continue;
            }
            if let Some(&chosen) = layer.atoms.iter().find(|&&atom| self.set[atom]) {
                let rule = self.best_rule(chosen);
                self.levers[chosen] = rule.map_or(0, |rule| self.total(self.conditions(rule)));
            }
            for &atom in layer.atoms.iter().filter(|&&atom| !self.set[atom]) {
                self.levers[atom] =
                    self.total(self.rules(atom).filter_map(|rule| self.best_obstacle(rule)));
            }
        }
    }

    fn hold(&mut self, atom: usize) {
        self.pending.extend((!self.held.put(atom)).then_some(atom));
    }

    fn hold_causes(&mut self, atom: usize) {
        if self.model.layers.layer(atom).is_some_and(|layer| layer.shape != Shape::Choice) {
            // This reaches the whole cycle. With the same inputs, it can settle the same way.
            self.rules(atom).flat_map(|rule| &rule.body).for_each(|test| self.hold(test.index()));
        } else if let Some(rule) = self.best_rule(atom) {
            self.conditions(rule).for_each(|cause| self.hold(cause));
        } else {
            for rule in self.rules(atom) {
                self.best_obstacle(rule).into_iter().for_each(|cause| self.hold(cause));
            }
        }
    }
}
