//! The two ways to find a stable set. All that is built on them is written once.

#[cfg(feature = "clingo")]
mod clingo;
mod embedded;
pub mod sat;

use fixedbitset::FixedBitSet;

use super::signed::Signed;
use super::work::Work;
use super::{Error, Model};

/// What finds stable sets. Both give the same answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Solver {
    /// Pure Rust. It serves any theory in which no states support each other in a cycle.
    Embedded,
    /// Serves every theory, and needs the `clingo` feature.
    Clingo,
}

pub enum Found {
    /// The atoms of a stable set.
    Set(FixedBitSet),
    Nothing,
    /// The call's share of work ran out. The next one has what this one learned.
    Undecided,
}

pub trait StableSets: Send {
    /// Looks for a stable set that passes all these tests of atoms.
    fn find(&mut self, assumed: &[Signed], work: &mut Work) -> Result<Found, Error>;
}

impl Solver {
    pub(super) fn start(self, model: &Model) -> Result<Box<dyn StableSets>, Error> {
        match self {
            Solver::Embedded => Ok(Box::new(embedded::Embedded::new(model)?)),
            #[cfg(feature = "clingo")]
            Solver::Clingo => Ok(Box::new(clingo::Clingo::new(model)?)),
            #[cfg(not(feature = "clingo"))]
            Solver::Clingo => Err(Error::NoClingo),
        }
    }
}
