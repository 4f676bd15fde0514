//! Theory of mind.
