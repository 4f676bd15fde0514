//! Tests through the public API and the command line. They share one binary, which links once.

#![allow(clippy::disallowed_methods, reason = "tests read files and start threads")]

mod actions;
mod arena;
mod beliefs;
mod choosing;
mod command_line;
mod diagnostics;
mod docs;
mod emotion;
mod limits;
mod observer;
mod random_plans;
mod random_text;
mod scenarios;
mod soccer;
mod support;
mod tom;
mod world;
