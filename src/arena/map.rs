//! A loaded map and its landmarks.

use std::path::Path;
use std::sync::Arc;

use super::grid::{Cell, Grid, Item, Tile};
use super::{map_file, shipped};
use crate::Diagnostics;
use crate::document::Document;

/// Where a game is played. Cloning one is cheap.
#[derive(Debug, Clone)]
pub struct Map {
    pub(super) layout: Arc<Layout>,
    warnings: Diagnostics,
}

#[derive(Debug)]
pub struct Layout {
    pub grid: Grid,
    /// In the order of [`Item::ALL`].
    pub vaults: Vec<Vault>,
    pub player_starts: Vec<Cell>,
    pub npc_starts: Vec<Cell>,
    pub watch_point: Cell,
}

/// The room that holds an item.
#[derive(Debug)]
pub struct Vault {
    pub spot: Cell,
    /// The only way in.
    pub entry: Cell,
    pub door: Cell,
    /// Where the door's passage sets the player down.
    pub exit: Cell,
    /// Steps from the door to the exit.
    pub passage: u32,
    /// The floor behind the entry.
    pub inside: Vec<Cell>,
}

impl Map {
    /// The names of the maps that come with the game.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        shipped::MAPS.iter().map(|&(name, _)| name)
    }

    /// One of the maps that come with the game.
    pub fn built_in(name: &str) -> Option<Map> {
        Map::parse(name, shipped::find(shipped::MAPS, name)?).ok()
    }

    /// Reads a map from text. `name` is what messages call it.
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn parse(name: &str, text: &str) -> Result<Map, Diagnostics> {
        Map::read(Document::given(name, text))
    }

    /// Reads a `.map` file.
    ///
    /// # Errors
    /// As for [`parse`](Map::parse), or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Map, Diagnostics> {
        Map::read(Document::on_disk(path.as_ref()))
    }

    fn read(document: Document<'_>) -> Result<Map, Diagnostics> {
        let (layout, warnings) =
            document.load(|sources, whole, problems| map_file::read(sources, whole, problems))?;
        Ok(Map { layout: Arc::new(layout), warnings })
    }

    /// What is odd about the map, but does not stop a game.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        (self.layout.grid.width, self.layout.grid.height())
    }

    /// What a cell is made of.
    pub fn tile(&self, cell: Cell) -> Tile {
        self.layout.grid.tile(cell)
    }

    /// Where an item lies until it is taken.
    pub fn spot(&self, item: Item) -> Cell {
        self.layout.vaults[item as usize].spot
    }

    /// The door beside an item.
    pub fn door(&self, item: Item) -> Cell {
        self.layout.vaults[item as usize].door
    }

    /// Whether someone on one of these cells sees the other. Sight is always mutual.
    pub fn in_view(&self, one: Cell, other: Cell) -> bool {
        self.layout.grid.in_view(one, other)
    }
}
