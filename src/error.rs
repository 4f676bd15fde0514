//! What a host's call can get wrong.

use crate::limits;

/// A call from the host was refused, and changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a fact.
    #[error("cannot read `{text}` at column {column}: {reason}")]
    Syntax {
        /// The start of the text.
        text: String,
        /// In characters, counted from 1.
        column: usize,
        /// What was expected there.
        reason: String,
    },
    /// NaN or an infinity was given as a value.
    #[error("a fact can hold only finite numbers")]
    NotFinite,
    /// A number was given where a word, string or term was to be resolved.
    #[error("a number needs no symbol")]
    NumberAsSymbol,
    /// A handle was used with another library than the one that made it.
    #[error("this handle belongs to another library")]
    ForeignHandle,
    /// An argument was set that the fact does not have.
    #[error("this fact has no argument {0}; the first is 0")]
    NoSuchArgument(usize),
    /// The plans declare this name with other arguments.
    #[error("this fact is declared as `{declared}`")]
    WrongArguments {
        /// The declaration, with a variable for each argument.
        declared: String,
    },
    /// The plans declare their percepts, and do not know this fact.
    #[error("`{0}` is not declared; add a PERCEPT or FACT line for it")]
    Undeclared(String),
    /// A fact was built with an empty name, or with its arguments in its name.
    #[error("`{0}` is not one word, so it cannot name a fact")]
    NotAName(String),
    /// A rule or the host's predicate decides this fact, so it cannot be stored.
    #[error("`{0}` is worked out on demand, and cannot be added or removed")]
    Derived(String),
    /// A goal was given as a level fact.
    #[error("`{0}` is a goal; give it to each agent, not to the level")]
    GoalInLevel(String),
    /// A goal was given to an agent that has no plan for it.
    #[error("the agent has no plan for `{0}`")]
    NoPlan(String),
    /// A rule or predicate could not be worked out for a query.
    #[error("{0}")]
    Unanswered(String),
    /// The agent has been removed, or belongs to another world.
    #[error("the world has no such agent")]
    NoSuchAgent,
    /// The world of a [`Remote`](crate::Remote) has been dropped.
    #[cfg(feature = "world")]
    #[error("the world is gone")]
    WorldGone,
    /// Another agent in the world has this name.
    #[error("there is already an agent called `{0}`")]
    NameTaken(String),
    /// One of the stated limits would be passed.
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

/// The limit that a host's call or a plan's step would pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Exceeded {
    #[error("a fact may have at most {} arguments", limits::ARGUMENTS)]
    Arguments,
    #[error("a term may be nested at most {} deep", limits::NESTING)]
    Nesting,
    #[error("a term may have at most {} parts", limits::TERM_PARTS)]
    TermParts,
    #[error("a word or string may have at most {} bytes", limits::TEXT_BYTES)]
    Text,
    #[error("an agent may hold at most {} MiB of words, strings and terms", limits::HEAP_BYTES >> 20)]
    Heap,
    #[error("conditions and rules may be chained at most {} deep", limits::CONDITION_DEPTH)]
    ConditionDepth,
    #[error("parallel goals may be nested at most {} deep", limits::PARALLEL_DEPTH)]
    ParallelDepth,
    #[error("the agent has spent its {0} steps for this tick; plans may be starting each other")]
    Steps(u32),
    #[error("conditions may examine at most {0} facts in a tick")]
    Search(u32),
    #[error("sub-goals may be nested at most {0} deep; this recursion may have no end")]
    Stack(u32),
    #[error("an agent may have at most {0} standing goals")]
    Goals(u32),
    #[error("an agent may have at most {0} intentions besides its standing goals")]
    Intentions(u32),
    #[error("an agent may have at most {0} events or messages waiting")]
    Events(u32),
    #[error("an agent may have at most {0} facts")]
    Facts(u32),
}
