//! What one agent sends to another. It holds plain values, so their libraries may differ.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::Fact;
use crate::program::Pc;
use crate::store::RelationId;
use crate::value::Arguments;

/// The step that sent a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageKind {
    /// `TELL`: the receiver believes the fact.
    Tell,
    /// `TELL ~`: the receiver forgets every match.
    Untell,
    /// `REQUEST`: the receiver pursues the goal once.
    Request,
    /// `ASK`: the receiver looks the fact up or pursues the goal, and replies.
    Ask,
}

/// Leads an answer back to the step that waits for it, and to no later agent of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub agent: u64,
    /// Zero if nothing waits.
    pub wait: u64,
    pub step: Pc,
}

/// A message on its way. A `World` routes these; a host that owns its agents moves them from
/// [`Agent::send_into`](crate::Agent::send_into) to [`Agent::receive`](crate::Agent::receive).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub(crate) from: SmolStr,
    pub(crate) to: SmolStr,
    pub(crate) ticket: Ticket,
    pub(crate) body: Body,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Body {
    /// `open` has one bit for each argument that may be anything.
    Sent {
        kind: MessageKind,
        fact: Fact,
        open: u32,
        /// The sender's library and its id for the fact, which spares that library a search by name.
        #[serde(skip)]
        known_as: Option<(u64, RelationId)>,
    },
    /// `None` says no.
    Reply(Option<Arguments>),
    Returned(String),
}

impl Message {
    /// The name of the agent that sent it.
    pub fn sender(&self) -> &str {
        &self.from
    }

    /// The name of the agent that it is for.
    pub fn receiver(&self) -> &str {
        &self.to
    }

    /// The notice for the sender that this could not be delivered, which becomes a fault there and
    /// fails an `ASK`. Replies and such notices are not returned.
    pub fn undeliverable(self, why: impl std::fmt::Display) -> Option<Message> {
        let Body::Sent { .. } = self.body else { return None };
        let body = Body::Returned(format!("the message to `{}` was not delivered: {why}", self.to));
        Some(Message { from: self.to, to: self.from, ticket: self.ticket, body })
    }
}
