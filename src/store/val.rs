//! The one-word value that the interpreter works with.

use std::hash::{BuildHasher, Hasher};

use smallvec::SmallVec;

/// A finite number, or the index of a word, string or term, kept in the bits of a NaN.
///
/// Within one agent, equal contents always have equal bits. Comparing and hashing therefore never
/// follow a pointer, and copying counts no reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Val(u64);

/// The arguments of one fact.
pub type Row = SmallVec<[Val; 4]>;

/// As [`Row`], for use within one function: it never allocates and has nothing to drop.
pub type Args = arrayvec::ArrayVec<Val, { crate::limits::ARGUMENTS }>;

const SHARED: u64 = 0xFFF9 << 48;
const LOCAL: u64 = 0xFFFA << 48;

impl Val {
    /// Equal to no value. It fills unused slots, and the one column of a fact with no arguments.
    pub const NOTHING: Val = Val(0xFFFB << 48);

    #[inline]
    pub fn number(number: f64) -> Option<Val> {
        // Adding zero turns -0 into 0, which must have the same bits.
        number.is_finite().then(|| Val((number + 0.0).to_bits()))
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        (self.0 < SHARED).then(|| f64::from_bits(self.0))
    }

    #[inline]
    pub fn finite(number: f64) -> Result<Val, crate::Error> {
        if let Some(val) = Val::number(number) { Ok(val) } else { Err(crate::Error::NotFinite) }
    }

    /// NaN if it is not a number.
    #[inline]
    pub fn as_float(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// Bookkeeping that is stored among values. The collector takes it for a number.
    #[inline]
    pub fn tag(tag: u32) -> Val {
        Val(tag.into())
    }

    #[inline]
    pub fn as_tag(self) -> u32 {
        self.0 as u32
    }

    pub(super) fn shared(index: u32) -> Val {
        Val(SHARED | u64::from(index))
    }

    pub(super) fn local(index: u32) -> Val {
        Val(LOCAL | u64::from(index))
    }

    #[inline]
    pub fn as_shared(self) -> Option<u32> {
        (self.0 >> 32 == SHARED >> 32).then_some(self.0 as u32)
    }

    #[inline]
    pub(super) fn as_local(self) -> Option<u32> {
        (self.0 >> 32 == LOCAL >> 32).then_some(self.0 as u32)
    }
}

#[inline]
pub fn hash_vals(vals: impl IntoIterator<Item = Val>) -> u64 {
    let state = foldhash::fast::FixedState::default();
    vals.into_iter().fold(0, |so_far: u64, val| {
        let mut hasher = state.build_hasher();
        hasher.write_u64(so_far);
        hasher.write_u64(val.0);
        hasher.finish()
    })
}
