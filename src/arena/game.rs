//! One game: the board, and the minds of both sides.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::character::{Character, Plans};
use super::grid::{Cell, Direction};
use super::map::Map;
use super::npc::{Hunter, Npc};
use super::rules::{Board, Ending, Side};
use super::steering::Steering;
use crate::Agent;
use crate::tom::{self, Answer};

/// A game in progress.
pub struct Game {
    board: Board,
    npc: Hunter,
    /// With none, a person steers.
    player: Option<Character>,
    steering: Steering,
}

impl Game {
    /// Sets up a game for a simulated player, or with `None` for a person. The same arguments
    /// always give the same game.
    ///
    /// # Errors
    /// If the plans' declarations do not fit the game's facts, or the theory cannot be solved.
    pub fn new(
        map: &Map,
        npc: &Npc,
        player: Option<&Plans>,
        seed: u64,
    ) -> Result<Game, tom::Error> {
        let mut dice = SplitMix64::seed_from_u64(seed);
        let board = Board::new(map, dice.next_u64());
        let npc = Hunter::new(npc, &board, &mut dice)?;
        let player = player.map(|plans| Character::new(plans, Side::Player, &board, &mut dice));
        Ok(Game { npc, player: player.transpose()?, board, steering: Steering::default() })
    }

    /// Turns a person's player as soon as the way is open, or with `None` stops it.
    pub fn steer(&mut self, direction: Option<Direction>) {
        self.steering.press(direction);
    }

    /// Plays one tick, unless the game is over. Returns how it has ended, if it has.
    pub fn tick(&mut self) -> Option<Ending> {
        let Game { board, npc, player, steering } = self;
        if board.ending().is_none() {
            let lost = board.lives_lost();
            let wish = match player {
                Some(player) => player.decide(board),
                None => steering.wish(board),
            };
            board.advance(wish, npc.decide(board));
            let caught = board.lives_lost() > lost;
            npc.character.review(board, caught);
            match player {
                Some(player) => player.review(board, caught),
                None => steering.review(board, caught),
            }
        }
        board.ending()
    }

    /// Where everything is, and the score.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The NPC's beliefs and intentions.
    pub fn npc(&self) -> &Agent {
        &self.npc.character.agent
    }

    /// A simulated player's.
    pub fn player(&self) -> Option<&Agent> {
        self.player.as_ref().map(|player| &player.agent)
    }

    /// What the NPC's theory tells it to make the player observe, if it has one.
    pub fn answer(&self) -> Option<&Answer> {
        self.npc.manipulator.as_ref()?.answer()
    }

    /// What the NPC thinks of the player: the last argument of each `Thinks` fact, by its first.
    pub fn thoughts(&self) -> Vec<String> {
        let facts = self.npc().facts().into_iter().filter(|fact| fact.name() == "Thinks");
        let mut thoughts: Vec<_> = facts
            .filter_map(|fact| {
                Some((fact.args().first()?.to_string(), fact.args().last()?.as_str()?.to_owned()))
            })
            .collect();
        thoughts.sort();
        thoughts.into_iter().map(|(_, text)| text).collect()
    }

    /// Where the NPC is walking to.
    pub fn npc_destination(&self) -> Option<Cell> {
        self.npc.character.legs.destination()
    }

    /// The first thing that went wrong in the NPC's plans, or else in the player's.
    pub fn fault(&self) -> Option<&str> {
        let characters = std::iter::once(&self.npc.character).chain(&self.player);
        characters.filter_map(|character| character.notes.fault.as_deref()).next()
    }
}
