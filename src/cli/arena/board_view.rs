//! Draws the board: lit where the player can see, and scrolled or enlarged to fit.

use mentalis::arena::{Board, Cell, Item, TICKS_TO_TAKE, Tile};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;

/// A cell is two columns wide, which makes it about square.
const CELL_WIDTH: usize = 2;

const WALL: Color = Color::Indexed(60);
const DARK: Color = Color::Indexed(232);
const LIT: Color = Color::Indexed(237);
/// The light, while the NPC sees the player.
const ALARM: Color = Color::Indexed(52);
const FAINT: Color = Color::Indexed(243);
pub const PLAYER: Color = Color::Indexed(51);
pub const NPC: Color = Color::Indexed(201);

pub fn colour(item: Item) -> Color {
    Color::Indexed([203, 83, 39, 220][item as usize])
}

pub struct BoardView<'a> {
    pub board: &'a Board,
    /// Where the player last saw the NPC, if not long ago.
    pub sighting: Option<Cell>,
    /// Whether to show the NPC through walls.
    pub x_ray: bool,
    /// Where it is going.
    pub destination: Option<Cell>,
}

impl BoardView<'_> {
    /// The part of `area` that the board fills.
    pub fn extent(board: &Board, area: Rect) -> Rect {
        let ((columns, rows), zoom) = (board.map().size(), Self::zoom(board, area));
        let length = |cells: usize| Constraint::Length((cells * zoom) as u16);
        area.centered(length(columns * CELL_WIDTH), length(rows))
    }

    fn zoom(board: &Board, area: Rect) -> usize {
        let (columns, rows) = board.map().size();
        (usize::from(area.width) / (columns * CELL_WIDTH))
            .min(usize::from(area.height) / rows)
            .max(1)
    }

    /// Each cell of each passage, with the item that it belongs to.
    fn passages(&self) -> Vec<(Cell, Item)> {
        let map = self.board.map();
        let onward = |&cell: &Cell| match map.tile(cell) {
            Tile::Door(_, way) | Tile::Passage(way) => Some(cell.toward(way)),
            Tile::Wall | Tile::Floor => None,
        };
        let of = |item| {
            std::iter::successors(Some(map.door(item)), onward).map(move |cell| (cell, item))
        };
        Item::ALL.into_iter().flat_map(of).collect()
    }

    fn look(&self, cell: Cell, passages: &[(Cell, Item)]) -> (&'static str, Style) {
        let (board, map) = (self.board, self.board.map());
        let on = |ground| Style::new().bg(ground).bold();
        let light = if board.in_sight() { ALARM } else { LIT };
        let is_lit = map.in_view(board.player(), cell);
        let ground = if is_lit { light } else { DARK };
        let remains = |&item: &Item| !board.is_taken(item);
        let item_here = Item::ALL.into_iter().filter(remains).find(|&item| map.spot(item) == cell);
        let open_for =
            passages.iter().filter(|(own, _)| *own == cell).map(|&(_, item)| item).find(remains);
        match (map.tile(cell), item_here) {
            _ if cell == board.npc() && (self.x_ray || board.in_sight()) => {
                ("><", on(NPC).fg(DARK))
            }
            (_, Some(item)) if cell == board.player() => {
                let stage = board.taking().map_or(0, |(_, ticks)| ticks * 4 / TICKS_TO_TAKE);
                (["▂▂", "▄▄", "▆▆", "██"][stage.min(3) as usize], on(PLAYER).fg(colour(item)))
            }
            _ if cell == board.player() => ("()", on(PLAYER).fg(DARK)),
            (_, Some(item)) => ("$$", on(colour(item)).fg(DARK)),
            (Tile::Wall, _) => ("██", on(WALL).fg(WALL)),
            (Tile::Door(..), _) => match open_for {
                Some(item) => ("░░", on(DARK).fg(colour(item))),
                None => ("▓▓", on(DARK).fg(WALL)),
            },
            (Tile::Passage(way), _) => {
                (["↑ ", "→ ", "↓ ", "← "][way as usize], on(DARK).fg(open_for.map_or(LIT, colour)))
            }
            _ if self.x_ray && self.destination == Some(cell) => ("× ", on(ground).fg(NPC)),
            _ if !self.x_ray && !is_lit && self.sighting == Some(cell) => {
                ("??", on(ground).fg(NPC))
            }
            _ => (if is_lit { "· " } else { "  " }, Style::new().bg(ground).fg(FAINT)),
        }
    }
}

impl Widget for BoardView<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (area, zoom) = (Self::extent(self.board, area), Self::zoom(self.board, area));
        let ((columns, rows), player) = (self.board.map().size(), self.board.player());
        let first = |focus: i16, shown: usize, all: usize| {
            (focus as usize).saturating_sub(shown / 2).min(all.saturating_sub(shown))
        };
        let (across, down) = (usize::from(area.width) / CELL_WIDTH, usize::from(area.height));
        let (left, top) =
            (first(player.column, across / zoom, columns), first(player.row, down / zoom, rows));
        let passages = self.passages();
        for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
            let cell = Cell { column: (left + x / zoom) as i16, row: (top + y / zoom) as i16 };
            let (symbol, style) = self.look(cell, &passages);
            // In an enlarged cell, a solid symbol is repeated and a small one is not.
            let is_shown =
                !symbol.ends_with(' ') || (x % zoom, y % zoom) == (zoom / 2, (zoom - 1) / 2);
            let symbol = if is_shown { symbol } else { "  " };
            buffer.set_string(area.x + (x * CELL_WIDTH) as u16, area.y + y as u16, symbol, style);
        }
    }
}
