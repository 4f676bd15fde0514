//! What a player has to tell its user.

use std::fmt::Display;

/// The most that one player reports in a match.
const MOST: usize = 20;
const LONGEST: usize = 500;

/// Each note is kept once, since a fault in a plan comes back in every cycle.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    all: Vec<String>,
    taken: usize,
}

/// A server's or a plan's words, made safe for a terminal.
pub fn printable(text: impl Display) -> String {
    let harmless = |letter: char| if letter.is_control() { ' ' } else { letter };
    text.to_string().chars().take(LONGEST).map(harmless).collect()
}

impl Notes {
    pub fn add(&mut self, note: impl Display) {
        if self.all.len() < MOST {
            let note = printable(note);
            if !self.all.contains(&note) {
                self.all.push(note);
            }
        }
    }

    pub fn take_new(&mut self) -> &[String] {
        &self.all[std::mem::replace(&mut self.taken, self.all.len())..]
    }
}
