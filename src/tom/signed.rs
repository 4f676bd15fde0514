//! A numbered thing, or its opposite.

use std::ops::Not;

/// A state or its negation, a condition or an inverse one, an atom or `not` that atom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signed(u32);

impl Signed {
    pub fn new(index: usize, positive: bool) -> Self {
        Signed(index as u32 * 2 + u32::from(!positive))
    }

    pub fn index(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Numbers both signs of all things from 0. A program's atoms are the codes of literals.
    pub fn code(self) -> usize {
        self.0 as usize
    }

    pub fn from_code(code: usize) -> Self {
        Signed(code as u32)
    }

    /// The test, in a program, that this literal is derived.
    pub fn derived(self) -> Self {
        Signed::new(self.code(), true)
    }
}

impl Not for Signed {
    type Output = Signed;

    fn not(self) -> Signed {
        Signed(self.0 ^ 1)
    }
}
