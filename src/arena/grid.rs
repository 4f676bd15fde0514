//! Cells, and the geometry of a map: distances, routes and lines of sight.

use std::collections::VecDeque;
use std::sync::OnceLock;

use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use super::rules::SIGHT;

/// The most rows, and the most columns.
pub const LONGEST_SIDE: usize = 100;

/// A square of the map, counted from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Cell {
    /// From the left.
    pub column: i16,
    /// From the top.
    pub row: i16,
}

impl Cell {
    /// The cell next to this one, which may be off the map.
    #[must_use]
    pub fn toward(self, direction: Direction) -> Cell {
        let (across, down) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Cell { column: self.column + across, row: self.row + down }
    }

    pub(super) fn neighbours(self) -> impl Iterator<Item = (Direction, Cell)> {
        Direction::ALL.into_iter().map(move |direction| (direction, self.toward(direction)))
    }

    pub(super) fn squared_distance(self, other: Cell) -> i16 {
        (self.column - other.column).pow(2) + (self.row - other.row).pow(2)
    }

    /// What plans call it: 512 is row 5, column 12.
    pub(super) fn number(self) -> i32 {
        i32::from(self.row) * LONGEST_SIDE as i32 + i32::from(self.column)
    }

    pub(super) fn numbered(number: f64) -> Option<Cell> {
        let side = LONGEST_SIDE as i16;
        let whole = number as i16;
        (f64::from(whole) == number).then_some(Cell { column: whole % side, row: whole / side })
    }
}

/// A way to step. North is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each name says it")]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    pub(super) const ALL: [Direction; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub(super) fn opposite(self) -> Direction {
        Direction::ALL[(self as usize + 2) % 4]
    }

    pub(super) fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

/// One of the four things that the player must collect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each name says it")]
pub enum Item {
    Red,
    Green,
    Blue,
    Yellow,
}

impl Item {
    /// All four.
    pub const ALL: [Item; 4] = [Self::Red, Self::Green, Self::Blue, Self::Yellow];

    /// What plans and theories call it.
    pub fn name(self) -> &'static str {
        ["red", "green", "blue", "yellow"][self as usize]
    }
}

/// What a cell is made of. Only floor can be seen through, or walked on by the NPC.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    /// So is all that is off the map.
    Wall,
    /// Open ground.
    Floor,
    /// The start of a passage that leads this way. It opens while this item is in its place.
    Door(Item, Direction),
    /// It carries the player this way.
    Passage(Direction),
}

/// The distance between cells that no way joins.
pub const UNREACHABLE: u16 = u16::MAX;

#[derive(Debug)]
pub struct Grid {
    pub width: usize,
    tiles: Vec<Tile>,
    /// For each cell that has been asked about, every cell's distance from it.
    distances: Vec<OnceLock<Box<[u16]>>>,
    walks: OnceLock<DiGraph<Cell, ()>>,
}

impl Grid {
    pub fn new(width: usize, tiles: Vec<Tile>) -> Self {
        Grid { width, distances: vec![OnceLock::new(); tiles.len()], tiles, walks: OnceLock::new() }
    }

    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.tiles.len())
            .map(move |at| Cell { column: (at % width) as i16, row: (at / width) as i16 })
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let (column, row) = (usize::try_from(cell.column).ok()?, usize::try_from(cell.row).ok()?);
        Some(row * self.width + column).filter(|&at| column < self.width && at < self.tiles.len())
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        self.index(cell).map_or(Tile::Wall, |at| self.tiles[at])
    }

    /// Only for doors, which change no distance.
    pub fn set_door(&mut self, cell: Cell, item: Item, onward: Direction) {
        if let Some(at) = self.index(cell) {
            self.tiles[at] = Tile::Door(item, onward);
        }
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Floor
    }

    /// The length of the shortest walk over floor. It may end in a door.
    pub fn steps(&self, from: Cell, to: Cell) -> u16 {
        let (Some(start), Some(end)) = (self.index(from), self.index(to)) else {
            return UNREACHABLE;
        };
        self.distances[end].get_or_init(|| self.flood(to, |_| true))[start]
    }

    /// The cells that can be reached from `from` without stepping on a barrier.
    pub fn enclosure(&self, from: Cell, barriers: &[Cell]) -> Vec<Cell> {
        let distances = self.flood(from, |cell| !barriers.contains(&cell));
        let reached = self.cells().zip(distances).filter(|&(_, steps)| steps != UNREACHABLE);
        reached.map(|(cell, _)| cell).collect()
    }

    fn flood(&self, source: Cell, is_open: impl Fn(Cell) -> bool) -> Box<[u16]> {
        let mut distances = vec![UNREACHABLE; self.tiles.len()];
        let mut frontier = VecDeque::from([(source, 0)]);
        while let Some((cell, steps)) = frontier.pop_front() {
            if let Some(at) = self.index(cell).filter(|&at| distances[at] == UNREACHABLE) {
                distances[at] = steps;
                let open = cell.neighbours().filter(|&(_, n)| self.is_floor(n) && is_open(n));
                frontier.extend(open.map(|(_, next)| (next, steps + 1)));
            }
        }
        distances.into()
    }

    /// Each first step of a shortest walk.
    pub fn ways(&self, from: Cell, to: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        let left = self.steps(from, to);
        from.neighbours().filter(move |&(_, next)| self.steps(next, to) < left)
    }

    /// The cheapest walk over floor, last cell first, where each step costs 1 and its cell's `toll`.
    pub fn route(&self, from: Cell, to: Cell, toll: impl Fn(Cell) -> u32) -> Option<Vec<Cell>> {
        let walks = self.walks.get_or_init(|| self.graph());
        let (_, nodes) = astar(
            walks,
            NodeIndex::new(self.index(from)?),
            |node| walks[node] == to,
            |edge| 1 + toll(walks[petgraph::visit::EdgeRef::target(&edge)]),
            |node| u32::from(self.steps(walks[node], to)),
        )?;
        Some(nodes[1..].iter().rev().map(|&node| walks[node]).collect())
    }

    fn graph(&self) -> DiGraph<Cell, ()> {
        let mut graph = DiGraph::new();
        self.cells().for_each(|cell| _ = graph.add_node(cell));
        for (at, cell) in self.cells().enumerate() {
            let open = cell.neighbours().filter(|&(_, next)| self.is_floor(next));
            for next in open.filter_map(|(_, next)| self.index(next)) {
                graph.add_edge(NodeIndex::new(at), NodeIndex::new(next), ());
            }
        }
        graph
    }

    /// Whoever stands on one of these cells sees the other, and is seen from it.
    pub fn in_view(&self, one: Cell, other: Cell) -> bool {
        self.is_floor(one)
            && self.is_floor(other)
            && one.squared_distance(other) <= SIGHT * SIGHT
            && (self.is_clear(one, other) || self.is_clear(other, one))
    }

    fn is_clear(&self, from: Cell, to: Cell) -> bool {
        let (across, down) = (to.column - from.column, to.row - from.row);
        let length = across.abs().max(down.abs());
        let mut before = from;
        (1..=length).all(|step| {
            let part = |whole: i16| (2 * whole * step + whole.signum() * length) / (2 * length);
            let cell = Cell { column: from.column + part(across), row: from.row + part(down) };
            let sides = [Cell { row: before.row, ..cell }, Cell { column: before.column, ..cell }];
            before = cell;
            // Nobody sees through the point where two walls meet diagonally.
            self.is_floor(cell) && sides.iter().any(|&side| self.is_floor(side))
        })
    }

    /// Whether one can walk round the corner of a wall here.
    pub fn is_corner(&self, cell: Cell) -> bool {
        let turns = Direction::ALL.into_iter().zip(Direction::ALL.into_iter().cycle().skip(1));
        self.is_floor(cell)
            && turns.into_iter().any(|(one, other)| {
                self.is_floor(cell.toward(one))
                    && self.is_floor(cell.toward(other))
                    && !self.is_floor(cell.toward(one).toward(other))
            })
    }
}
