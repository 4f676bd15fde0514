//! Trust, mood and emotion.
