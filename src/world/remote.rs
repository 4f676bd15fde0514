//! Percepts and outcomes that arrive from other threads.

use crossbeam_channel::{Receiver, Sender};

use super::{AgentId, World};
use crate::handle::{AsFact, Form};
use crate::{ActionId, Error, Exceeded, Fact, FactHandle, Outcome};

/// Inputs that may wait for one tick.
const MOST_WAITING: u32 = 1_000_000;

enum Owned {
    Text(String),
    Parts(Fact),
    Handle(FactHandle),
}

impl Owned {
    fn of(fact: impl AsFact) -> Owned {
        match fact.form() {
            Form::Text(text) => Owned::Text(text.to_owned()),
            Form::Parts(fact) => Owned::Parts(fact.clone()),
            Form::Handle(handle) => Owned::Handle(handle.clone()),
        }
    }
}

impl AsFact for Owned {
    fn form(&self) -> Form<'_> {
        match self {
            Owned::Text(text) => Form::Text(text),
            Owned::Parts(fact) => Form::Parts(fact),
            Owned::Handle(handle) => Form::Handle(handle),
        }
    }
}

enum Input {
    Believe(Owned),
    Forget(Owned),
    Perceive(Vec<Owned>),
    Finish(ActionId, Outcome),
}

pub struct Inputs(Remote, Receiver<(AgentId, Input)>);

impl Default for Inputs {
    fn default() -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Inputs(Remote(sender), receiver)
    }
}

impl Inputs {
    pub fn remote(&self) -> Remote {
        self.0.clone()
    }
}

/// Reaches a world's agents from any thread. What is sent is applied in order at the start of the
/// next tick, and what cannot be applied is listed in [`TickReport::refused`](super::TickReport::refused).
///
/// Each method is the [`Agent`](crate::Agent) method of its name. It fails if the world is gone, or
/// if a million inputs are waiting.
#[derive(Debug, Clone)]
pub struct Remote(Sender<(AgentId, Input)>);

#[allow(clippy::missing_errors_doc, reason = "the type's page says it for all")]
impl Remote {
    /// Adds a fact or a standing goal.
    pub fn believe(&self, agent: AgentId, fact: impl AsFact) -> Result<(), Error> {
        self.send(agent, Input::Believe(Owned::of(fact)))
    }

    /// Removes a fact or a standing goal.
    pub fn forget(&self, agent: AgentId, fact: impl AsFact) -> Result<(), Error> {
        self.send(agent, Input::Forget(Owned::of(fact)))
    }

    /// Replaces the percept set.
    pub fn perceive(
        &self,
        agent: AgentId,
        facts: impl IntoIterator<Item = impl AsFact>,
    ) -> Result<(), Error> {
        self.send(agent, Input::Perceive(facts.into_iter().map(Owned::of).collect()))
    }

    /// Reports the outcome of an action.
    pub fn finish(&self, agent: AgentId, action: ActionId, outcome: Outcome) -> Result<(), Error> {
        self.send(agent, Input::Finish(action, outcome))
    }

    fn send(&self, agent: AgentId, input: Input) -> Result<(), Error> {
        if self.0.len() >= MOST_WAITING as usize {
            return Err(Exceeded::Events(MOST_WAITING).into());
        }
        self.0.send((agent, input)).map_err(|_| Error::WorldGone)
    }
}

impl<B> World<B> {
    pub(super) fn apply_inputs(&mut self) -> Vec<(AgentId, Error)> {
        let Some(receiver) = self.inputs.as_ref().map(|inputs| inputs.1.clone()) else {
            return Vec::new();
        };
        // Only what is there now, or a busy sender could keep the tick from ever starting.
        let waiting = receiver.try_iter().take(receiver.len());
        let refusal = |(id, input)| {
            let applied = self.agent_mut(id).and_then(|agent| match input {
                Input::Believe(fact) => agent.believe(fact),
                Input::Forget(fact) => agent.forget(fact),
                Input::Perceive(facts) => agent.perceive(facts),
                Input::Finish(action, outcome) => Ok(_ = agent.finish(action, outcome)),
            });
            Some((id, applied.err()?))
        };
        waiting.filter_map(refusal).collect()
    }
}
