//! The seam between an agent and the game that it lives in.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::program::{Callee, Operand};
use crate::store::{Val, Values};
use crate::{Choice, Event, Fact, Fault, Symbol, Value};

/// What a game does for an agent. An agent calls it only during [`tick`](crate::Agent::tick),
/// [`query`](crate::Agent::query) and [`retire`](crate::Agent::retire).
///
/// Every action ends exactly once: `start` returns its outcome, or the game reports one through
/// [`finish`](crate::Agent::finish), or the agent calls `cancel`.
pub trait Host {
    /// Begins an action. If it returns [`Status::Running`], keep [`Action::id`] to finish it later.
    fn start(&mut self, action: Action<'_>) -> Status;

    /// Stops an action that is running. A later report of its outcome is ignored.
    fn cancel(&mut self, action: Action<'_>);

    /// Answers a `PREDICATE`. `None` fails the condition with a fault.
    fn predicate(&mut self, _call: Call<'_>) -> Option<bool> {
        None
    }

    /// Works out a `FUNCTION`. `None` fails the step or condition with a fault.
    fn function(&mut self, _call: Call<'_>) -> Option<Value> {
        None
    }

    /// Whether [`choose`](Host::choose) picks the plan for goals or events of this name.
    fn chooses(&mut self, _name: &str) -> bool {
        false
    }

    /// Picks one of [`Choice::instances`] by its position. `None` means that no plan applies.
    fn choose(&mut self, _choice: Choice<'_>) -> Option<usize> {
        Some(0)
    }

    /// Hears that a plan went wrong or met a limit. The agent goes on.
    fn fault(&mut self, fault: &Fault) {
        log::warn!("{fault}");
    }

    /// Receives, at the end of a tick, each event of an agent whose tracing is on.
    fn trace(&mut self, _event: Event) {}
}

/// A game in which nothing can be done: every action fails.
impl Host for () {
    fn start(&mut self, _: Action<'_>) -> Status {
        Status::Failure
    }

    fn cancel(&mut self, _: Action<'_>) {}
}

/// How an action stands when [`Host::start`] returns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It takes time. The plan waits for [`Agent::finish`](crate::Agent::finish).
    Running,
    /// It is done already, and the plan goes on in this tick.
    Success,
    /// It has failed already, and the plan goes on in this tick.
    Failure,
}

/// How an action that was running has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The step takes its first target.
    Success,
    /// The step takes its second target, or fails the plan.
    Failure,
}

/// Names one run of one action. An agent never gives the same id twice, but another agent may
/// give it too: keep ids with their agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActionId(pub(crate) NonZeroU64);

/// A use of one of the host's names, with its arguments. It prints as `Name arg arg`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) callee: &'a Callee,
    pub(crate) operands: &'a [Operand],
    pub(crate) slots: &'a [Val],
    pub(crate) values: Values<'a>,
    pub(crate) library: u64,
}

impl<'a> Call<'a> {
    /// The name, as the plan spells it.
    #[inline]
    pub fn name(&self) -> &'a str {
        &self.callee.signature.name
    }

    /// The name's place in the list that the library was compiled with. Match on this in a hot loop.
    #[inline]
    pub fn index(&self) -> usize {
        self.callee.index
    }

    /// Every argument in order.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        let Call { slots, values, .. } = *self;
        self.operands.iter().map(move |operand| values.export(operand.get(slots)))
    }

    #[inline]
    fn val(&self, position: usize) -> Option<Val> {
        Some(self.operands.get(position)?.get(self.slots))
    }

    /// One argument, counting from 0.
    pub fn arg(&self, position: usize) -> Option<Value> {
        Some(self.values.export(self.val(position)?))
    }

    /// An argument, if it is a number.
    #[inline]
    pub fn number(&self, position: usize) -> Option<f64> {
        self.val(position)?.as_number()
    }

    /// An argument's characters, if it is a word or a string.
    pub fn str(&self, position: usize) -> Option<&'a str> {
        self.values.node(self.val(position)?)?.value.as_str()
    }

    /// An argument, if it is a word, string or term that the library or its host has resolved.
    #[inline]
    pub fn symbol(&self, position: usize) -> Option<Symbol> {
        Some(Symbol { library: self.library, val: self.values.shared_form(self.val(position)?)? })
    }

    /// The name and arguments, to keep after the call.
    pub fn to_fact(&self) -> Fact {
        let signature = &self.callee.signature;
        Fact::with_term_name(signature.name.clone(), signature.in_name, self.args().collect())
    }
}

/// A [`Call`] of an action, with the id of this run of it.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub(crate) id: ActionId,
    pub(crate) call: Call<'a>,
}

impl Action<'_> {
    /// What [`Agent::finish`](crate::Agent::finish) takes.
    #[inline]
    pub fn id(&self) -> ActionId {
        self.id
    }
}

impl<'a> std::ops::Deref for Action<'a> {
    type Target = Call<'a>;

    #[inline]
    fn deref(&self) -> &Call<'a> {
        &self.call
    }
}

macro_rules! print_as_fact {
    ($($style:ident for $view:ident),*) => {$(
        impl fmt::$style for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", self.to_fact())
            }
        }
    )*};
}
print_as_fact!(Display for Call, Debug for Call, Display for Action, Debug for Action);
