//! Lists a theory's extensions, each once.

use std::fmt;

use fixedbitset::FixedBitSet;
use serde::Serialize;

use super::answer::listed;
use super::layers::Shape;
use super::signed::Signed;
use super::solver::{Found, StableSets};
use super::work::Work;
use super::{Error, Literal, Model};

/// One way in which the player's mind can settle.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extension {
    /// Every literal that it holds. A state that nothing derives or refutes is left out.
    pub holds: Vec<Literal>,
    /// The `DEFAULT`s of the file that it applies, in the file's order.
    pub applied: Vec<String>,
    /// Whether it holds something to `AVOID`, or lacks something to `ENSURE`.
    pub misses_an_aim: bool,
}

impl Extension {
    fn of(model: &Model, set: &FixedBitSet) -> Self {
        let Model { graph, program, .. } = model;
        let literals = set.ones().map(Signed::from_code).filter(|l| l.index() < program.states);
        let fired = program.rules.iter().filter(|rule| rule.fires_in(set));
        let own = fired.filter_map(|rule| graph.defaults.get(rule.default? as usize));
        Extension {
            holds: model.literals(&literals.collect::<Vec<_>>()),
            applied: own
                .map(|(rule, _)| rule.map(&mut |state| graph.name(*state)).to_string())
                .collect(),
            misses_an_aim: set[program.missed()],
        }
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{{{}}}{}",
            listed(&self.holds),
            if self.misses_an_aim { " misses an aim" } else { "" }
        )?;
        self.applied.iter().try_for_each(|default| write!(f, "\n  by {default}"))
    }
}

/// A depth-first walk over the values of the atoms that decide all others.
pub struct Walk {
    deciding: Vec<usize>,
    /// What is known, then a test for each deciding atom so far.
    assumed: Vec<Signed>,
    /// For each of those tests, whether its opposite has been tried.
    turned: Vec<bool>,
    is_over: bool,
}

impl Walk {
    pub fn new(model: &Model, known: impl Iterator<Item = Signed>) -> Self {
        // The last option of a choice is decided by the others.
        let deciding = model.layers.in_order.iter().flat_map(|layer| match layer.shape {
            Shape::Choice => &layer.atoms[..layer.atoms.len() - 1],
            Shape::Loop => &[],
            Shape::Knot => &layer.atoms[..],
        });
        let assumed = known.map(Signed::derived).collect();
        Walk { deciding: deciding.copied().collect(), assumed, turned: Vec::new(), is_over: false }
    }

    pub fn next(
        &mut self,
        model: &Model,
        solver: &mut dyn StableSets,
        mut work: Work,
    ) -> Result<Option<Extension>, Error> {
        while !self.is_over && work.may_go_on()? {
            match solver.find(&self.assumed, &mut work)? {
                Found::Set(set) => {
                    let open = &self.deciding[self.turned.len()..];
                    self.assumed.extend(open.iter().map(|&atom| Signed::new(atom, set[atom])));
                    self.turned.resize(self.deciding.len(), false);
                    self.turn_back();
                    return Ok(Some(Extension::of(model, &set)));
                }
                Found::Nothing => self.turn_back(),
                Found::Undecided => {}
            }
        }
        Ok(None)
    }

    fn turn_back(&mut self) {
        while let Some((was_turned, test)) =
            self.turned.pop().and_then(|t| Some((t, self.assumed.pop()?)))
        {
            if !was_turned {
                self.turned.push(true);
                return self.assumed.push(!test);
            }
        }
        self.is_over = true;
    }
}
