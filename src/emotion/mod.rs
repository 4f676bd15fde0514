//! Trust, mood and emotion as a plan chooser: the eBDI model of Daniël Höhle's thesis.
//!
//! A [`Personality`] is a file of actions, desires, roles and weights, shared by any number of
//! characters. A [`Psyche`] is what one of them believes and feels. The repository's
//! `docs/emotion.md` has the format and every formula.
//!
//! ```
//! use mentalis::emotion::{Personality, Psyche};
//!
//! let text = "DESIRE treasure \n ACTION Scout \n SERVES treasure 0.8";
//! let mut psyche = Psyche::new(&Personality::parse("ann.personality", text)?, "ann");
//! psyche.witness("bob", "Scout", -1.0)?;
//! assert!(psyche.trust("bob") < 0.5 && psyche.mood() < 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agreement;
mod attach;
mod choose;
mod compile;
mod events;
mod explain;
mod learn;
mod personality;
mod psyche;
mod quantity;
mod resolve;
mod syntax;
mod weights;

pub use attach::{Attached, HOST_NAMES};
pub use choose::Candidate;
pub use explain::{Decision, Note, Term, Weighed};
pub use personality::{Emotions, Personality, Selection};
pub use psyche::Psyche;
pub use quantity::{Feeling, Quantity};

/// A call to a [`Psyche`] was refused, and changed nothing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The personality does not declare this name.
    #[error("the personality has no {kind} `{name}`")]
    Unknown {
        /// `action`, `desire`, `event` or `role`.
        kind: &'static str,
        /// As it was given.
        name: String,
    },
    /// An outcome is not from -1 to 1.
    #[error("an outcome is from -1 to 1, and this is {0}")]
    NotAnOutcome(f64),
    /// A chance, a belief or an emotion is not from 0 to 1.
    #[error("expected a value from 0 to 1, and this is {0}")]
    NotAShare(f64),
    /// A feeling, hope, disappointment or relief was to be set.
    #[error("`{0}` follows from other values, and cannot be set")]
    Derived(String),
    /// A partner was given for an action that has no `PARTNER` line.
    #[error("the action `{0}` has no partner")]
    NoPartner(String),
    /// A [`Candidate`] is another character's, or its partner has been forgotten.
    #[error("this candidate was made by another psyche, or for a character since forgotten")]
    ForeignCandidate,
    /// [`Psyche::forget`] makes room.
    #[error("a psyche may know at most {} other characters", psyche::MOST_CHARACTERS)]
    TooManyCharacters,
}

fn share(value: f64) -> Result<f64, Error> {
    if (0.0..=1.0).contains(&value) { Ok(value + 0.0) } else { Err(Error::NotAShare(value)) }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/emotion.md")]
struct Manual;
