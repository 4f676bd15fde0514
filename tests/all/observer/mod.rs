//! Explains and predicts other characters.
