//! Solves conditions and works out values against one agent's beliefs. It changes no fact.

mod evaluate;
mod instances;
mod search;
mod tabling;

use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

use crate::library::Shared;
use crate::program::{PlanId, Program};
use crate::source::Span;
use crate::store::{Beliefs, Heap, RowSet, Val, Values, ValuesMut};
use crate::{Exceeded, Host, limits};
pub use instances::{Tried, tried_position};

/// Solving could not go on. The reason is in the [`Workspace`], which keeps results one word wide.
#[derive(Debug)]
pub struct Stuck;

/// Whether the search was ended by a solution, and did not run out of them.
pub type Solved = Result<bool, Stuck>;

#[derive(Debug, Clone)]
pub enum Reason {
    Limit(Exceeded),
    /// A reading or sender that is not there, or the least of nothing. In a condition this is
    /// only false.
    Missing,
    Other(String),
}

/// A fault that the host has not heard of yet.
#[derive(Debug, Clone)]
pub struct Trouble {
    pub plan: PlanId,
    pub span: Span,
    pub reason: Reason,
}

/// What solving keeps from one time to the next.
#[derive(Debug, Clone)]
pub struct Reasoning {
    pub heap: Option<Box<Heap>>,
    pub workspace: Option<Box<Workspace>>,
    pub dice: SplitMix64,
}

/// Made on first need, and then reused, so that a steady tick allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Workspace {
    /// What `me()` gives.
    pub name: Option<Val>,
    /// The host's clock. Without it, time is counted in ticks.
    pub time: Option<f64>,
    pub troubles: Vec<Trouble>,
    cause: Option<(Option<Span>, Reason)>,
    tables: tabling::Tables,
    spare_sets: Vec<RowSet>,
    gathered: instances::Gathered,
}

impl Default for Reasoning {
    fn default() -> Self {
        Reasoning { heap: None, workspace: None, dice: SplitMix64::seed_from_u64(0) }
    }
}

impl Reasoning {
    pub fn now(&self, tick: u64) -> f64 {
        self.workspace.as_ref().and_then(|workspace| workspace.time).unwrap_or(tick as f64)
    }

    #[inline]
    pub fn workspace(&mut self) -> &mut Workspace {
        self.workspace.get_or_insert_with(crate::boxed_default)
    }

    #[cold]
    pub fn stuck(&mut self, span: Option<Span>, reason: Reason) -> Stuck {
        self.workspace().cause = Some((span, reason));
        Stuck
    }

    #[inline]
    pub fn free_large_tables(&mut self) {
        if let Some(workspace) =
            self.workspace.as_mut().filter(|workspace| workspace.tables.is_large())
        {
            workspace.tables = Default::default();
        }
    }

    pub fn take_cause(&mut self, _: Stuck) -> Option<(Option<Span>, Reason)> {
        self.workspace().cause.take()
    }

    /// Charges what got stuck to a plan, at `span` unless a more exact place is known.
    #[cold]
    pub fn blame(&mut self, stuck: Stuck, plan: PlanId, span: Span) {
        if let Some((exact, reason)) = self.take_cause(stuck) {
            self.workspace().troubles.push(Trouble { plan, span: exact.unwrap_or(span), reason });
        }
    }
}

pub struct Solver<'a> {
    pub program: &'a Program,
    pub library: &'a Shared,
    pub beliefs: &'a Beliefs,
    pub reasoning: &'a mut Reasoning,
    pub host: &'a mut dyn Host,
    pub search_left: &'a mut i64,
    pub tick: u64,
    pub sender: Val,
    pub progress: Progress,
}

#[derive(Default)]
pub struct Progress {
    depth: u32,
    /// Tables are good for as long as the beliefs are borrowed, and no longer.
    tables_are_current: bool,
}

impl Solver<'_> {
    pub fn now(&self) -> f64 {
        self.reasoning.now(self.tick)
    }
    #[inline]
    pub fn values(&self) -> Values<'_> {
        Values { symbols: &self.program.symbols, heap: &self.reasoning.heap }
    }

    fn values_mut(&mut self) -> ValuesMut<'_> {
        ValuesMut { symbols: &self.program.symbols, heap: &mut self.reasoning.heap }
    }

    #[cold]
    fn exceeded(&mut self, limit: Exceeded) -> Stuck {
        self.reasoning.stuck(None, Reason::Limit(limit))
    }

    #[cold]
    fn invalid(&mut self, span: Span, why: impl ToString) -> Stuck {
        self.reasoning.stuck(Some(span), Reason::Other(why.to_string()))
    }

    #[inline]
    fn spend(&mut self, work: usize) -> Result<(), Stuck> {
        *self.search_left -= work as i64;
        if *self.search_left < 0 {
            return Err(self.exceeded(Exceeded::Search(self.library.limits.search)));
        }
        Ok(())
    }

    /// Every recursion goes through here, which bounds the use of the host's stack.
    #[inline(always)]
    fn enter(&mut self) -> Result<(), Stuck> {
        if self.progress.depth >= limits::CONDITION_DEPTH {
            return Err(self.exceeded(Exceeded::ConditionDepth));
        }
        self.progress.depth += 1;
        Ok(())
    }

    #[inline(always)]
    fn leave<T>(&mut self, result: T) -> T {
        self.progress.depth -= 1;
        result
    }

    fn with_set<T>(&mut self, work: impl FnOnce(&mut Self, &mut RowSet) -> T) -> T {
        let mut set = self.reasoning.workspace().spare_sets.pop().unwrap_or_default();
        let result = work(self, &mut set);
        set.clear();
        self.reasoning.workspace().spare_sets.push(set);
        result
    }
}
