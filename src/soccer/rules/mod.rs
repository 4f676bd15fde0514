//! What the players and the pitch both know: parameters, the field, play modes, motion and sight.
//!
//! Units are metres, degrees and cycles. The origin is the centre spot, x grows towards the right
//! goal and y towards the bottom, and positive angles turn from x to y.

mod angle;
pub mod field;
mod mode;
mod motion;
mod params;
pub mod sight;
mod stamina;

pub use angle::{direction, polar, rotated, wrap};
pub use glam::DVec2;
pub use mode::{Card, PlayMode, Side, UnknownWord};
pub use motion::Motion;
pub use params::{PlayerParams, PlayerType, ServerParams};
pub use stamina::Stamina;

/// The most players that a team fields.
pub const TEAM_SIZE: usize = 11;

/// Whether a team may have this name: 1 to 15 letters, digits, `-` or `_`.
pub fn is_team_name(name: &str) -> bool {
    (1..=15).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Whether a player may say this character.
pub fn is_speakable(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || " ().+-*/?<>_".contains(letter)
}
