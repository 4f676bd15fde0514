//! A game in which an NPC hunts a player. See `docs/arena.md`.

mod character;
mod game;
mod grid;
mod lookout;
mod map;
mod map_file;
mod npc;
mod rules;
mod senses;
mod shipped;
mod skills;
mod steering;

pub use character::Plans;
pub use game::Game;
pub use grid::{Cell, Direction, Item, Tile};
pub use map::Map;
pub use npc::Npc;
pub use rules::{Board, Ending, LIVES, TICK_LIMIT, TICKS_PER_SECOND, TICKS_TO_TAKE};

#[cfg(doctest)]
#[doc = include_str!("../../docs/arena.md")]
struct Manual;
