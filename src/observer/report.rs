//! What the observer concludes, in the host's terms.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Fact, Location};

/// What had to be assumed to explain an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sighting {
    /// Nothing more than was known.
    Explained,
    /// That actions were missed, or that one was mistaken which had ruled out a role.
    AfterGap,
    /// That the character believes otherwise than the observer knows.
    AgainstKnowledge,
    /// No plan explains it. Observation goes on as if it had not happened.
    Unexplained,
}

/// The conclusions about one character. Each list is best first.
///
/// It serializes with facts as text. An argument that cannot be told is [`UNKNOWN`](super::UNKNOWN).
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each plan that may have done the last action. Their confidences add up to one.
    pub explanations: Vec<Explanation>,
    /// Plans that it has probably set aside, and may go back to.
    pub paused: Vec<Explanation>,
    /// The goals and sub-goals of both those lists, each with the chance that the character has it.
    pub goals: Vec<Guess>,
    /// Each action that may come next, from any plan. Their confidences add up to one.
    pub predictions: Vec<Guess>,
    /// The roles that it may have. Empty without scenes.
    pub roles: Vec<RoleGuess>,
    /// The last action, if no plan explains it.
    #[serde(skip)]
    pub unexplained: Option<Fact>,
    /// Whether hypotheses have ever been dropped for want of room, so that the true one may be missing.
    pub capped: bool,
}

/// A goal and a plan for it that account for what was seen.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The goal or event that started the intention.
    #[serde(serialize_with = "as_text")]
    pub goal: Fact,
    /// The name of the plan for it.
    pub plan: String,
    /// The actions that the plan can come to next, by its own jumps and sub-goals.
    #[serde(serialize_with = "facts_as_text")]
    pub next: Vec<Guess>,
    /// From 0 to 1.
    pub confidence: f64,
    /// What the plan's context says that the character believed.
    pub beliefs: Vec<Belief>,
    /// The plans for sub-goals that it may be in.
    pub via: Vec<Subplan>,
    /// Whether the plan can succeed with no further action.
    pub may_finish: bool,
    /// How many of the last actions it accounts for in a row.
    pub run: u32,
    /// Whether the plan starts when `goal` is removed.
    pub removed: bool,
    /// The role whose plan it is.
    pub role: Option<String>,
    /// Where the plan is written.
    pub at: Location,
}

/// Actions that may follow, to the end of a plan.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Course {
    /// The place of its plan among [`Report::explanations`].
    pub explanation: usize,
    /// Empty if the plan is over.
    #[serde(serialize_with = "all_as_text")]
    pub actions: Vec<Fact>,
    /// Whether the list stops early: where a loop has come round, or after 256 actions.
    pub goes_on: bool,
}

/// A goal or action, and how likely it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Guess {
    /// The goal or action.
    #[serde(serialize_with = "as_text")]
    pub fact: Fact,
    /// From 0 to 1.
    pub confidence: f64,
}

/// A plan that serves a sub-goal.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Subplan {
    /// The sub-goal.
    #[serde(serialize_with = "as_text")]
    pub goal: Fact,
    /// The name of the plan.
    pub plan: String,
    /// From 0 to 1, if the explanation is right.
    pub confidence: f64,
}

/// A role, and how likely the character is to have it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoleGuess {
    /// The role's name.
    pub role: String,
    /// From 0 to 1.
    pub confidence: f64,
}

/// A fact that a character believed, or did not. It prints as a condition does.
#[derive(Debug, Clone, PartialEq)]
pub struct Belief {
    /// The fact.
    pub fact: Fact,
    /// `false` for `~fact`.
    pub holds: bool,
}

impl fmt::Display for Belief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.holds { "" } else { "~" }, self.fact)
    }
}

impl Serialize for Belief {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_text<S: Serializer>(fact: &Fact, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(fact)
}

fn all_as_text<S: Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(facts.iter().map(Fact::to_string))
}

fn facts_as_text<S: Serializer>(guesses: &[Guess], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(guesses.iter().map(|guess| guess.fact.to_string()))
}
