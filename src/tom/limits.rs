//! The limits of a theory. `docs/limits.md` says what happens past each.

/// Mentions of states, once every parameter is filled in.
pub const PARTS: usize = 2_000_000;
/// Long names count as several parts.
pub const BYTES_IN_A_PART: usize = 64;
pub const COST: f64 = 1_000_000.0;
/// Literals handled in working out what follows from facts with `|` or `->`.
pub const RESOLUTION: usize = 20_000_000;
/// For one answer or extension, unless the host sets another limit.
pub const WORK: u64 = 500_000_000;
