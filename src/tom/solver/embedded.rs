//! Stable sets as the models of a program's completion: an atom holds exactly if one of its rules
//! fires. That is all there is to them, unless atoms support each other (Fages's theorem).

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::sat::{Lit, Sat};
use super::{Found, StableSets};
use crate::tom::layers::Shape;
use crate::tom::signed::Signed;
use crate::tom::work::Work;
use crate::tom::{Error, Model};

pub struct Embedded {
    sat: Sat,
    truth: Lit,
    /// Atoms that only repeat another share its variable.
    atoms: Vec<Lit>,
}

impl Embedded {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let Model { program, layers, .. } = model;
        if let Some(cycle) = layers.mutual_support(program) {
            let supports = |test: &Signed| test.is_positive() && cycle.contains(&test.index());
            let rule = layers.rules(program, cycle[0]).find(|rule| rule.body.iter().any(supports));
            return Err(Error::Cycle {
                location: model.sources.locate(rule.map(|rule| rule.span).unwrap_or_default()),
                states: cycle.iter().take(8).map(|&atom| model.atom_name(atom)).collect(),
            });
        }
        let mut sat = Sat::default();
        let truth = sat.fresh();
        sat.require([truth]);
        let mut this = Embedded { sat, truth, atoms: vec![!truth; program.atoms()] };
        for layer in &layers.in_order {
            let is_free = |atom| layers.rules(program, atom).any(|rule| rule.body.len() == 1);
            match (layer.shape, &layer.atoms[..]) {
                (Shape::Choice, &[atom]) => this.atoms[atom] = this.derived(model, atom),
                (Shape::Choice, &[one, other]) if is_free(one) && is_free(other) => {
                    this.atoms[one] = this.sat.fresh();
                    this.atoms[other] = !this.atoms[one];
                }
                (_, atoms) => {
                    atoms.iter().for_each(|&atom| this.atoms[atom] = this.sat.fresh());
                    for &atom in atoms {
                        let (holds, derived) = (this.atoms[atom], this.derived(model, atom));
                        this.sat.require([holds, !derived]);
                        this.sat.require([!holds, derived]);
                    }
                }
            }
        }
        this.sat.require([!this.atoms[program.clash()]]);
        Ok(this)
    }

    fn passes(&self, test: &Signed) -> Lit {
        self.atoms[test.index()] ^ !test.is_positive()
    }

    fn derived(&mut self, model: &Model, atom: usize) -> Lit {
        let idle = (model.layers.rules(&model.program, atom))
            .map(|rule| !self.all(rule.body.iter().map(|test| self.passes(test)).collect()))
            .collect();
        !self.all(idle)
    }

    fn all(&mut self, mut parts: SmallVec<[Lit; 4]>) -> Lit {
        parts.retain(|part| *part != self.truth);
        match parts[..] {
            [] => self.truth,
            [only] => only,
            _ => {
                let all = self.sat.fresh();
                parts.iter().for_each(|&part| self.sat.require([!all, part]));
                self.sat.require(parts.iter().map(|&part| !part).chain([all]));
                all
            }
        }
    }
}

impl StableSets for Embedded {
    fn find(&mut self, assumed: &[Signed], work: &mut Work) -> Result<Found, Error> {
        let assumed: Vec<_> = assumed.iter().map(|test| self.passes(test)).collect();
        Ok(match self.sat.solve(&assumed, work) {
            Some(true) => {
                work.charge(self.atoms.len() as u64 / 4);
                let mut set = FixedBitSet::with_capacity(self.atoms.len());
                set.extend((0..self.atoms.len()).filter(|&atom| self.sat.holds(self.atoms[atom])));
                Found::Set(set)
            }
            Some(false) => Found::Nothing,
            None => Found::Undecided,
        })
    }
}
