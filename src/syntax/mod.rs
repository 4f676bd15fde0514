//! Text to tree. Knows the grammar, and nothing of what names mean.

mod condition;
mod explain;
mod expression;
mod fact;
mod file;
mod header;
mod step;
mod tokens;
pub mod tree;
pub mod walk;

pub use fact::{Template, parse_fact, parse_template};
pub use file::parse_file;
