//! The rules of the game, which know nothing of plans.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::Serialize;

use super::grid::{Cell, Direction, Item, Tile};
use super::map::Map;

/// How fast a game runs for a person.
pub const TICKS_PER_SECOND: u32 = 12;
/// A game that nobody has won ends after this many ticks.
pub const TICK_LIMIT: u32 = 300 * TICKS_PER_SECOND;
/// The player's lives.
pub const LIVES: u32 = 20;
/// How long the player must stay on an item to take it.
pub const TICKS_TO_TAKE: u32 = 8;
/// How many cells far both sides see, in all directions.
pub const SIGHT: i16 = 10;
/// Speeds are in hundredths of a cell a tick.
const STEP: u32 = 100;
const PLAYER_SPEED: u32 = 50;
const NPC_SPEED: u32 = 58;
/// A new life begins out of the NPC's sight, and at least this many steps from it.
const SAFE_DISTANCE: u16 = 12;

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The player has all four items.
    Won,
    /// The player has lost every life.
    OutOfLives,
    /// The game has reached [`TICK_LIMIT`].
    OutOfTime,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Player,
    Npc,
}

impl Side {
    pub fn name(self) -> &'static str {
        ["player", "npc"][self as usize]
    }

    pub fn other(self) -> Side {
        [Side::Npc, Side::Player][self as usize]
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Body {
    pub cell: Cell,
    /// The direction of its last step.
    pub heading: Direction,
    /// How much of its next step it has saved up.
    stride: u32,
}

impl Body {
    fn at(cell: Cell) -> Self {
        Body { cell, heading: Direction::South, stride: 0 }
    }

    fn advance(&mut self, speed: u32, direction: Option<Direction>) {
        self.stride += speed;
        match direction {
            Some(heading) if self.stride >= STEP => {
                *self =
                    Body { cell: self.cell.toward(heading), heading, stride: self.stride - STEP }
            }
            Some(_) => {}
            // Resting makes the first step prompt, and no later one.
            None => self.stride = self.stride.min(STEP - speed),
        }
    }
}

/// Where everything is, and the score.
#[derive(Debug, Clone)]
pub struct Board {
    map: Map,
    bodies: [Body; 2],
    taken: [bool; 4],
    taking: u32,
    lives_lost: u32,
    ticks: u32,
    dice: SplitMix64,
}

impl Board {
    pub(super) fn new(map: &Map, seed: u64) -> Self {
        let mut dice = SplitMix64::seed_from_u64(seed);
        let starts = &map.layout.npc_starts;
        let npc = Body::at(starts[dice.random_range(0..starts.len())]);
        let mut board = Board {
            map: map.clone(),
            bodies: [npc; 2],
            taken: [false; 4],
            taking: 0,
            lives_lost: 0,
            ticks: 0,
            dice,
        };
        board.begin_life();
        board
    }

    /// The map that it is played on.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where the player is.
    pub fn player(&self) -> Cell {
        self.body(Side::Player).cell
    }

    /// Where the NPC is.
    pub fn npc(&self) -> Cell {
        self.body(Side::Npc).cell
    }

    /// Whether the two see each other.
    pub fn in_sight(&self) -> bool {
        self.map.in_view(self.player(), self.npc())
    }

    /// Whether the player has this item, and so its door is shut.
    pub fn is_taken(&self, item: Item) -> bool {
        self.taken[item as usize]
    }

    /// How many items the player has.
    pub fn items_taken(&self) -> usize {
        self.taken.iter().filter(|&&taken| taken).count()
    }

    /// The item that the player stands on, and for how many of [`TICKS_TO_TAKE`].
    pub fn taking(&self) -> Option<(Item, u32)> {
        let is_underfoot =
            |&item: &Item| !self.is_taken(item) && self.map.spot(item) == self.player();
        Some((Item::ALL.into_iter().find(is_underfoot)?, self.taking))
    }

    /// How often the NPC has caught the player.
    pub fn lives_lost(&self) -> u32 {
        self.lives_lost
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<Ending> {
        let endings = [
            (self.items_taken() == Item::ALL.len(), Ending::Won),
            (self.lives_lost >= LIVES, Ending::OutOfLives),
            (self.ticks >= TICK_LIMIT, Ending::OutOfTime),
        ];
        endings.into_iter().find_map(|(holds, ending)| holds.then_some(ending))
    }

    pub(super) fn body(&self, side: Side) -> Body {
        self.bodies[side as usize]
    }

    /// Where a side can next choose its way: in a passage, that is the exit.
    pub(super) fn footing(&self, side: Side) -> Cell {
        let mut cell = self.body(side).cell;
        while let Some(direction) = self.current(cell) {
            cell = cell.toward(direction);
        }
        cell
    }

    pub(super) fn can_enter(&self, side: Side, cell: Cell) -> bool {
        match self.map.tile(cell) {
            Tile::Floor => true,
            Tile::Door(item, _) => side == Side::Player && !self.is_taken(item),
            Tile::Wall | Tile::Passage(_) => false,
        }
    }

    fn current(&self, cell: Cell) -> Option<Direction> {
        match self.map.tile(cell) {
            Tile::Door(_, direction) | Tile::Passage(direction) => Some(direction),
            Tile::Wall | Tile::Floor => None,
        }
    }

    /// Plays a tick in which each side tries to go one way. The player moves first.
    pub(super) fn advance(&mut self, player: Option<Direction>, npc: Option<Direction>) {
        self.ticks += 1;
        let stood = self.player();
        for (side, speed, wish) in
            [(Side::Player, PLAYER_SPEED, player), (Side::Npc, NPC_SPEED, npc)]
        {
            let cell = self.body(side).cell;
            let possible = wish.filter(|&direction| self.can_enter(side, cell.toward(direction)));
            let direction = self.current(cell).or(possible);
            self.bodies[side as usize].advance(speed, direction);
            if self.is_touching() {
                self.lives_lost += 1;
                return self.begin_life();
            }
        }
        self.taking = if self.player() == stood { self.taking + 1 } else { 0 };
        if let Some((item, TICKS_TO_TAKE..)) = self.taking() {
            self.taken[item as usize] = true;
        }
    }

    fn is_touching(&self) -> bool {
        self.map.tile(self.player()) == Tile::Floor
            && self.player().squared_distance(self.npc()) <= 1
    }

    fn begin_life(&mut self) {
        let (layout, npc) = (&self.map.layout, self.npc());
        let safety = |&start: &Cell| {
            (!layout.grid.in_view(start, npc), layout.grid.steps(start, npc).min(SAFE_DISTANCE))
        };
        let best = layout.player_starts.iter().map(safety).max();
        let safest: Vec<_> =
            layout.player_starts.iter().filter(|s| Some(safety(s)) == best).collect();
        let start = *safest[self.dice.random_range(0..safest.len())];
        self.bodies[Side::Player as usize] = Body::at(start);
        self.taking = 0;
    }
}
