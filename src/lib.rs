//! A PRS/dMARS plan interpreter for game characters and multi-agent research.
//!
//! Compile `.plan` files into a [`Library`], make any number of [`Agent`]s from it, and tick each
//! with a [`Host`] that carries out its actions. The repository's `docs/embedding.md` walks through
//! all of it, and `docs/guide.md` teaches the plan language.
//!
//! ```
//! use mentalis::{Agent, Library};
//!
//! let plans = "@Remember faces\nSees $Who\n=>\nASSERT Knows $Who";
//! let mut agent = Agent::new(&Library::compile("host.plan", plans, &[])?);
//! agent.believe("Sees ann")?;
//! agent.tick(&mut ());
//! assert!(agent.believes("Knows ann")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
#[cfg(feature = "arena")]
pub mod arena;
mod builtin;
mod check;
mod choice;
mod compile;
mod diagnostic;
#[cfg(any(feature = "tom", feature = "observer", feature = "emotion"))]
mod document;
#[cfg(feature = "emotion")]
pub mod emotion;
mod error;
mod handle;
mod host;
mod library;
mod limits;
mod load;
#[cfg(any(feature = "tom", feature = "emotion", feature = "soccer"))]
mod mentions;
mod message;
#[cfg(feature = "observer")]
pub mod observer;
mod program;
#[cfg(feature = "scenario")]
mod scenario;
#[cfg(feature = "soccer")]
pub mod soccer;
mod solve;
mod source;
mod store;
mod syntax;
#[cfg(feature = "tom")]
pub mod tom;
mod trace;
mod value;
#[cfg(feature = "world")]
mod world;

pub use agent::{Agent, IntentionView, PlanView};
pub use choice::{Choice, Instance};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use error::{Error, Exceeded};
pub use handle::{AsFact, FactHandle, Symbol};
pub use host::{Action, ActionId, Call, Host, Outcome, Status};
pub use library::Library;
pub use limits::Limits;
pub use load::LibraryBuilder;
pub use message::{Message, MessageKind};
#[cfg(feature = "scenario")]
pub use scenario::{Record, Scenario, Verdict};
pub use source::Location;
pub use trace::{ActionEnd, Event, EventKind, Fault, PlanEnd};
pub use value::{Fact, Term, Value};
#[cfg(feature = "world")]
pub use world::{AgentId, FrameLimit, Remote, TickReport, Turn, World};

/// Makes a rarely needed part out of line, which keeps the test for it small enough to inline.
#[cold]
#[inline(never)]
fn boxed_default<T: Default>() -> Box<T> {
    Box::default()
}

#[cfg(all(doctest, feature = "world"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
