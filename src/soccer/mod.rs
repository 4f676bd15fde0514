//! RoboCup 2D soccer, in protocol 19 of rcssserver. Nothing here opens a socket or reads a clock.

pub mod pitch;
pub mod rules;
pub mod sexp;
