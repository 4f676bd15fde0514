//! RoboCup 2D soccer, in protocol 19 of rcssserver. Nothing here opens a socket or reads a clock.

mod client;
mod game;
pub mod pitch;
pub mod rules;
pub mod sexp;

pub use client::{Actions, BadEntry, Cue, Entry, Player, Standing, Team};
pub use game::{BadMatch, Match};

#[cfg(doctest)]
#[doc = include_str!("../../docs/soccer.md")]
struct Manual;
