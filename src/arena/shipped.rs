//! The maps and plans that are built into the game.

/// Names and texts.
type Files = &'static [(&'static str, &'static str)];

macro_rules! files {
    ($folder:literal, $extension:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../plans/arena/", $folder, $name, $extension)))),*]
    };
}

pub const MAPS: Files = files!("maps/", ".map": "court", "cloister", "warren", "harbour", "market");
pub const PLANS: Files = files!("", ".plan":
    "senses", "player", "textbook", "greedy", "cautious", "reactive", "recall", "memory", "tom",
    "observer"
);
pub const WALKER: &str = include_str!("../../plans/arena/walker.plan");
pub const THEORY: &str = include_str!("../../theories/player.theory");

pub fn find(files: Files, name: &str) -> Option<&'static str> {
    files.iter().find(|(own, _)| *own == name).map(|&(_, text)| text)
}
