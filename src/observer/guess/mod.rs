//! Conditions and calculations, when only some values and some facts are known.
//!
//! Every answer errs on one side: it allows all that the interpreter could have found.

mod conditions;
mod knowledge;
mod term;
mod uses;
mod values;
mod writes;

use crate::library::Shared;
use crate::program::Slot;
use crate::solve::Reasoning;
use crate::store::{RelationId, Values, ValuesMut};
pub use knowledge::{BEYOND_DOUBT, Knowledge, Stamp, Truth};
pub use term::{Bindings, Renaming, Term, Untied, untied};
pub use uses::{Use, Uses};
pub use writes::{Write, Writes};

/// Partial solutions that one condition may look at. Past it, the condition is left unjudged.
const FUEL: u32 = 50_000;

/// The condition has too many solutions to list.
pub struct TooMany;

/// One way in which a plan's variables may stand.
#[derive(Debug, Clone)]
pub struct Case {
    pub slots: Vec<Term>,
    pub bindings: Bindings,
    /// The values that a step hands on, such as a sub-goal's arguments.
    pub results: Vec<Term>,
    /// Whether the interpreter is bound to find this solution.
    pub is_sure: bool,
    pub weight: f64,
}

impl Case {
    pub fn new(slots: Vec<Term>, bindings: Bindings) -> Self {
        Case { slots, bindings, results: Vec::new(), is_sure: true, weight: 1.0 }
    }

    /// This case, together with a solution of an inner condition.
    fn joined(&self, bindings: Bindings, is_sure: bool, weight: f64) -> Case {
        let (is_sure, weight) = (self.is_sure && is_sure, self.weight * weight);
        Case { bindings, is_sure, weight, ..self.clone() }
    }

    /// A value that cannot be worked out, and that may not exist.
    fn unknown(&mut self) -> Term {
        self.is_sure = false;
        self.bindings.fresh()
    }
}

/// How a step may turn out.
pub struct Outcomes {
    pub cases: Vec<Case>,
    pub may_fail: bool,
}

pub struct Guesser<'a> {
    pub library: &'a Shared,
    pub knowledge: &'a mut Knowledge,
    reasoning: &'a mut Reasoning,
    /// Those of the intention whose step it judges.
    pub writes: Writes,
    /// Leaves calculations unknown, which ends a loop that counts.
    pub is_vague: bool,
    /// Slots whose values are tested, where the condition would bind them.
    pub pinned: Vec<Slot>,
    /// Partial solutions looked at so far.
    pub work: usize,
    /// The relations whose facts it has asked about, whether or not any were known.
    pub asked: foldhash::HashSet<RelationId>,
    is_informed: bool,
    /// The latest change to any knowledge that was used.
    consulted: Option<Stamp>,
    may_fault: bool,
    fuel: u32,
    depth: u32,
}

impl<'a> Guesser<'a> {
    pub fn new(
        library: &'a Shared,
        knowledge: &'a mut Knowledge,
        reasoning: &'a mut Reasoning,
    ) -> Self {
        Guesser {
            library,
            knowledge,
            reasoning,
            writes: Writes::default(),
            is_vague: false,
            pinned: Vec::new(),
            work: 0,
            asked: Default::default(),
            is_informed: true,
            consulted: None,
            may_fault: false,
            fuel: 0,
            depth: 0,
        }
    }

    pub fn values(&self) -> Values<'_> {
        Values { symbols: &self.library.program.symbols, heap: &self.reasoning.heap }
    }

    pub fn values_mut(&mut self) -> ValuesMut<'_> {
        ValuesMut { symbols: &self.library.program.symbols, heap: &mut self.reasoning.heap }
    }

    /// How `work` turns out by what is known. If it used knowledge, also when that last changed,
    /// and how it could turn out without it.
    pub fn judge(
        &mut self,
        start: Case,
        work: impl Fn(&mut Self, Case) -> Result<Vec<Case>, TooMany>,
    ) -> (Outcomes, Option<(Stamp, Outcomes)>) {
        let attempt = |guesser: &mut Self, is_informed| {
            (guesser.is_informed, guesser.may_fault, guesser.fuel) = (is_informed, false, FUEL);
            let cases = work(guesser, start.clone());
            guesser.work += (FUEL - guesser.fuel) as usize;
            let cases = cases.ok()?;
            let may_fail = guesser.may_fault || !cases.iter().any(|case| case.is_sure);
            Some(Outcomes { cases, may_fail })
        };
        let unjudged =
            || Outcomes { cases: vec![Case { is_sure: false, ..start.clone() }], may_fail: true };
        self.consulted = None;
        match (attempt(self, true), self.consulted) {
            (informed, None) => (informed.unwrap_or_else(unjudged), None),
            (None, Some(_)) => (attempt(self, false).unwrap_or_else(unjudged), None),
            (Some(informed), Some(changed)) => {
                (informed, Some((changed, attempt(self, false).unwrap_or_else(unjudged))))
            }
        }
    }

    fn spend(&mut self) -> Result<(), TooMany> {
        self.fuel = self.fuel.checked_sub(1).ok_or(TooMany)?;
        Ok(())
    }
}
