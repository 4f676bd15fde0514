//! The one stream of events that every trace, log and viewer is made from.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ActionId, Exceeded, Fact, Location, MessageKind, Value};

/// Something that happened in an agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Counted from 1: the agent's own ticks, or its world's.
    pub tick: u64,
    /// The intention that it happened in. `None` for what the host or a message did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intention: Option<u64>,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum EventKind {
    /// A fact or standing goal that was not there.
    FactAdded { fact: Fact },
    /// A fact or standing goal that was there.
    FactRemoved { fact: Fact },
    /// An instance was chosen for `cause`, which is a goal, or an added or removed fact.
    /// `depth` counts the plans below it.
    PlanStarted {
        plan: String,
        depth: u32,
        cause: Fact,
        removed: bool,
        bindings: Vec<(String, Value)>,
    },
    /// A plan ended. What its `ON` block did comes before this.
    PlanEnded { plan: String, depth: u32, end: PlanEnd },
    /// No untried instance applies to a goal.
    NoPlan { goal: Fact },
    /// A step is over, and takes its first target or its second.
    StepEnded { at: Location, step: String, succeeded: bool },
    /// A step's `WITHIN` ran out.
    TimedOut { at: Location },
    /// The host was told to start an action.
    ActionStarted { id: ActionId, action: Fact },
    /// An action cannot start, since an intention of the same or a higher priority has its resource.
    ActionBlocked { action: Fact },
    /// The one end of an action.
    ActionEnded { id: ActionId, action: Fact, end: ActionEnd },
    /// A message left. Open arguments are given as the word `$_`.
    MessageSent { to: String, kind: MessageKind, fact: Fact },
    /// As given to [`Host::fault`](crate::Host::fault).
    Fault(Fault),
}

/// How a plan ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanEnd {
    /// It ran to `done`.
    Succeeded,
    /// It ran to `fail`, and counts as tried.
    Failed,
    /// A `WHILE` became false, its own or that of a plan below it. It fails, but is not used up.
    Stopped,
    /// It is no longer wanted: its goal is gone or achieved, or something took over or ran out of time.
    Dropped,
}

/// How an action ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionEnd {
    /// The host reported success.
    Succeeded,
    /// The host reported failure.
    Failed,
    /// The agent stopped it.
    Cancelled,
}

/// A plan went wrong while it ran: a division by zero, say, or a limit met.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The plan's name.
    pub plan: String,
    /// The step, condition or calculation at fault.
    pub at: Location,
    /// What went wrong.
    pub reason: String,
    /// The limit that was met, if that is the reason.
    #[serde(skip)]
    pub limit: Option<Exceeded>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: in plan `{}`: {}", self.at, self.plan, self.reason)
    }
}
