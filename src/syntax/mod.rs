//! Text to tree. Knows the grammar, and nothing of what names mean.

pub mod condition;
pub mod explain;
pub mod expression;
pub mod fact;
pub mod file;
mod header;
mod step;
pub mod tokens;
pub mod tree;
pub mod walk;

pub use fact::{Template, parse_fact, parse_template};
pub use file::parse_file;
