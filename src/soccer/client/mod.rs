//! Players that plans drive.
//!
//! ```text
//! datagrams → protocol → model → percepts → plans → effector → skills → protocol → datagrams
//!                          ↳ judge ↗
//! ```

mod actions;
mod doubts;
mod effector;
mod gaze;
mod judge;
mod mind;
mod model;
mod notes;
mod percepts;
mod player;
mod protocol;
mod skills;
mod team;

pub use actions::Actions;
pub use player::{BadEntry, Cue, Entry, Player, Standing};
pub use team::Team;
