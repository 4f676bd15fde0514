//! What a search finds, in the host's terms.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Model;
use super::explain::Explanation;
use super::graph::COST_UNIT;
use super::search::Counterexample;
use super::signed::Signed;
use crate::Value;

/// A state that holds, or does not. It prints and serialises as `near(red)` or `~near(red)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Literal {
    /// A word or a term.
    pub state: Value,
    /// `false` for its negation.
    pub holds: bool,
}

/// What to make the player observe and why, or why nothing helps. It prints in words.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Empty if nothing needs doing, and `None` if no manipulation works.
    pub manipulate: Option<Vec<Literal>>,
    /// The sum of their costs.
    pub cost: f64,
    /// Sentences that lead from the observations to the aims, or that say why nothing helps.
    pub reason: Vec<String>,
    /// The links on the way that can no longer fire.
    pub cuts: Vec<Cut>,
    /// The states on the way that now always hold, or never do.
    pub settled: Vec<Literal>,
    /// If no manipulation works: whatever the NPC does, one of these can still come about.
    pub situations: Vec<Situation>,
}

/// A link that cannot fire.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cut {
    /// Its conditions, inverse ones with their `~`.
    pub from: Vec<String>,
    /// The state that it would lead to.
    pub to: String,
    /// The condition that always fails, or `None` if they only never hold together.
    pub at: Option<String>,
}

/// Observations with which the player can get past an aim.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Situation {
    /// Other observations make no difference.
    pub observations: Vec<Literal>,
    /// What can then happen, such as `take(red)` or `~flee`.
    pub outcome: String,
}

impl Answer {
    pub(super) fn found(
        model: &Model,
        manipulate: &[Signed],
        cost: u64,
        observed: &[Signed],
    ) -> Self {
        let Explanation { mut reason, cuts, settled } = Explanation::of(model, observed);
        if model.graph.aims.is_empty() {
            reason.push("The theory has no AVOID or ENSURE line.".into());
        }
        let (manipulate, settled) = (Some(model.literals(manipulate)), model.literals(&settled));
        let cost = cost as f64 / COST_UNIT as f64;
        Answer { manipulate, cost, reason, cuts, settled, situations: Vec::new() }
    }

    /// Between them, the `cases` cover every manipulation. `None` is one that leaves no stable set.
    pub(super) fn none(model: &Model, cases: &[Option<&Counterexample>]) -> Self {
        let situation = |case: &&Counterexample| Situation {
            observations: model.literals(&case.observations),
            outcome: model.body_text(&case.outcome),
        };
        let mut situations: Vec<_> = cases.iter().flatten().map(situation).collect();
        if let Some(one) = Situation::covering(model, cases) {
            situations = vec![one];
        }
        let mut reason: Vec<_> = situations.iter().map(Situation::to_string).collect();
        if cases.iter().any(Option::is_none) {
            let when = if reason.is_empty() { "With what is known" } else { "In any other case" };
            reason.push(format!("{when}, the theory has no extension."));
        }
        Answer {
            manipulate: None,
            cost: 0.0,
            reason,
            cuts: Vec::new(),
            settled: Vec::new(),
            situations,
        }
    }
}

impl Situation {
    /// One situation in which the NPC is powerless, if the cases differ only in what it does.
    fn covering(model: &Model, cases: &[Option<&Counterexample>]) -> Option<Self> {
        let cases = cases.iter().copied().collect::<Option<Vec<_>>>()?;
        let all = cases.iter().flat_map(|case| case.observations.iter().copied());
        let can_undo = |&literal: &Signed| {
            model.graph.lever(!literal).is_some_and(|l| model.graph.cost(l).is_some())
        };
        let fixed: BTreeSet<_> = all.filter(|literal| !can_undo(literal)).collect();
        let outcomes: BTreeSet<_> =
            cases.iter().map(|case| model.body_text(&case.outcome)).collect();
        let is_settled =
            |&literal: &Signed| !fixed.contains(&!literal) && model.graph.lever(literal).is_none();
        (cases.len() > 1 && fixed.iter().all(is_settled)).then(|| Situation {
            observations: model.literals(&Vec::from_iter(fixed.iter().copied())),
            outcome: Vec::from_iter(outcomes).join(" OR "),
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.holds { "" } else { "~" }, self.state)
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) fn listed(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.observations[..] {
            [] => f.write_str("Whatever else the player observes")?,
            observations => write!(f, "If the player observes {}", listed(observations))?,
        }
        write!(f, ", this can happen: {}.", self.outcome)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.manipulate.as_deref() {
            None => f.write_str("No manipulation works.")?,
            Some([]) => f.write_str("Nothing needs to be manipulated.")?,
            Some(literals) => {
                write!(f, "Make the player observe {} (cost {}).", listed(literals), self.cost)?
            }
        }
        self.reason.iter().try_for_each(|sentence| write!(f, "\n  {sentence}"))
    }
}
