//! What a player reads and writes.

mod call;
mod command;
mod message;
mod senses;

pub use call::PassCall;
pub use command::{Command, Orders, Speech};
pub use message::Message;
pub use senses::{Counters, Feeling, SeenPlayer, Sight, Sighting, Truth};
