//! Turns a person's key presses into steps. A terminal reports no key releases, so the player
//! keeps going, and a turn that a wall blocks waits for its gap.

use std::collections::VecDeque;

use super::grid::{Cell, Direction};
use super::rules::{Board, Side};

/// Two quick presses make a side-step.
const WAITING_TURNS: usize = 2;

#[derive(Default)]
pub struct Steering {
    course: Option<Direction>,
    turns: VecDeque<Direction>,
    /// Where the last wish was made, and whether it was for the first waiting turn.
    wished: Option<(Cell, bool)>,
}

impl Steering {
    pub fn press(&mut self, direction: Option<Direction>) {
        match direction {
            None => *self = Steering::default(),
            Some(turn) if self.turns.back() == Some(&turn) => {}
            Some(turn) => {
                self.turns.truncate(WAITING_TURNS - 1);
                self.turns.push_back(turn);
            }
        }
    }

    pub fn wish(&mut self, board: &Board) -> Option<Direction> {
        let here = board.player();
        let is_open = |&way: &Direction| board.can_enter(Side::Player, here.toward(way));
        // A newer press overrules one that is blocked, or that only repeats the course.
        if self.turns.len() > 1 && (!is_open(&self.turns[0]) || Some(self.turns[0]) == self.course)
        {
            self.turns.pop_front();
        }
        let turn = self.turns.front().copied().filter(is_open);
        self.wished = Some((here, turn.is_some()));
        turn.or(self.course)
    }

    /// The player halts on an item, and at the start of a life.
    pub fn review(&mut self, board: &Board, caught: bool) {
        let step = self.wished.take().filter(|&(from, _)| from != board.player());
        if caught || step.is_some() && board.taking().is_some() {
            self.press(None);
        } else if let Some((_, turned)) = step {
            self.course = Some(board.body(Side::Player).heading);
            self.turns.drain(..usize::from(turned));
        }
    }
}
