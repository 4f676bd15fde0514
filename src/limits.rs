//! Every limit of size, nesting and work. `docs/limits.md` says what happens past each.

pub(crate) const FILE_BYTES: usize = 16 << 20;
pub(crate) const INCLUDE_DEPTH: usize = 32;
/// Parentheses in source text, and terms inside terms at run time.
pub(crate) const NESTING: usize = 32;
/// Sets of columns are `u32` masks.
pub(crate) const ARGUMENTS: usize = 32;
pub(crate) const VARIABLES: usize = 1024;
/// Resources are bits of a `u64`.
pub(crate) const RESOURCES: usize = 64;
pub(crate) const TEXT_BYTES: usize = 1 << 16;
/// Counted as written out, so that sharing cannot hide an exponential term.
pub(crate) const TERM_PARTS: usize = 4096;
/// Words, strings and terms that one agent has made or been given.
pub(crate) const HEAP_BYTES: usize = 256 << 20;
/// Conditions, rules and calculations inside each other. The solver recurses on the host's stack.
pub(crate) const CONDITION_DEPTH: u32 = 100;
/// Runs of [`Limits::tries`] that one plan gets in one round.
pub(crate) const LAPS: usize = 16;
pub(crate) const PARALLEL_DEPTH: u8 = 32;
/// Intentions and standing goals share `u16` indices.
pub(crate) const INTENTIONS: u32 = 30_000;

/// What one agent may use. The defaults are far above what a character needs.
///
/// ```
/// let mut limits = mentalis::Limits::default();
/// limits.intention_steps = 5_000;
/// let library = mentalis::Library::builder().limits(limits).build()?;
/// # Ok::<(), mentalis::Diagnostics>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Steps of one intention in one tick. It goes on in the next tick.
    pub intention_steps: u32,
    /// Steps of all intentions together in one tick.
    pub agent_steps: u32,
    /// Facts that conditions may examine, and values they may derive, in one tick.
    pub search: u32,
    /// Instances of one plan that one goal tries in a row before later plans get their turn.
    pub tries: u32,
    /// Plans on one intention's stack.
    pub stack: u32,
    /// Standing goals, and separately all other intentions. At most 30,000.
    pub intentions: u32,
    /// Events and requests not yet taken up, and separately messages not yet delivered.
    pub events: u32,
    /// Facts of the agent's own. Level facts do not count.
    pub facts: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            intention_steps: 1_000,
            agent_steps: 100_000,
            search: 10_000_000,
            tries: 64,
            stack: 10_000,
            intentions: 10_000,
            events: 1_000_000,
            facts: 4_000_000,
        }
    }
}

impl Limits {
    /// Zero budgets would stop every plan for good, so they count as one.
    pub(crate) fn usable(self) -> Self {
        Limits {
            intention_steps: self.intention_steps.min(self.agent_steps).max(1),
            agent_steps: self.agent_steps.max(1),
            search: self.search.max(1),
            tries: self.tries.max(1),
            intentions: self.intentions.clamp(1, INTENTIONS),
            ..self
        }
    }
}
