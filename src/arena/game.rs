//! One game: the board, and the minds of both sides.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::character::{Character, Plans};
use super::map::Map;
use super::rules::{Board, Ending, Side};
use crate::{Agent, Error};

/// A game in progress.
pub struct Game {
    board: Board,
    npc: Character,
    player: Character,
}

impl Game {
    /// Sets up a game. The same arguments always give the same game.
    ///
    /// # Errors
    /// If the plans' declarations do not fit the game's facts.
    pub fn new(map: &Map, npc: &Plans, player: &Plans, seed: u64) -> Result<Game, Error> {
        let mut dice = SplitMix64::seed_from_u64(seed);
        let board = Board::new(map, dice.next_u64());
        let npc = Character::new(npc, Side::Npc, &board, &mut dice)?;
        let player = Character::new(player, Side::Player, &board, &mut dice)?;
        Ok(Game { board, npc, player })
    }

    /// Plays one tick, unless the game is over.
    pub fn tick(&mut self) -> Option<Ending> {
        if self.board.ending().is_none() {
            let lost = self.board.lives_lost();
            let wishes = (self.player.decide(&self.board), self.npc.decide(&self.board));
            self.board.advance(wishes.0, wishes.1);
            let caught = self.board.lives_lost() > lost;
            self.player.review(&self.board, caught);
            self.npc.review(&self.board, caught);
        }
        self.board.ending()
    }

    /// Where everything is, and the score.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The NPC's beliefs and intentions.
    pub fn npc(&self) -> &Agent {
        &self.npc.agent
    }

    /// The simulated player's.
    pub fn player(&self) -> &Agent {
        &self.player.agent
    }

    /// The first thing that went wrong in either side's plans.
    pub fn fault(&self) -> Option<&str> {
        self.npc.fault.as_deref().or(self.player.fault.as_deref())
    }
}
