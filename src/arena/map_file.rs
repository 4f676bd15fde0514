//! Reads and checks a `.map` file: a picture of the arena, one character a cell.

use nom::Offset;

use super::grid::{Cell, Direction, Grid, Item, LONGEST_SIDE, Tile, UNREACHABLE};
use super::map::{Layout, Vault};
use crate::diagnostic::{Problem, counted};
use crate::source::{Sources, Span};
use crate::syntax::file::{blank_comments, lines_of};

const LEGEND: &str = "a map has `#` walls, `.` floor, items `R` `G` `B` `Y`, entries `E`, doors `D`, \
    passages `^` `>` `v` `<`, starts `P` and `N`, and a watch point `W`";

pub fn read(sources: &Sources, whole: Span, problems: &mut Vec<Problem>) -> Option<Layout> {
    let (code, _) = blank_comments(sources.text(whole), whole);
    let span_of = |part: &str| {
        let start = whole.start as usize + code.offset(part);
        Span::new(whole.file, start..start + part.len())
    };
    let rows = lines_of(&code);
    check_rows(&rows, span_of, problems);
    if rows.is_empty() {
        problems.push(Problem::error(span_of(&code[..0]), "this map is empty").help(LEGEND));
    }
    if !problems.is_empty() {
        return None;
    }
    let tiles = rows.iter().flat_map(|row| row.chars()).filter_map(tile_of).collect();
    let spans = rows.iter().map(|row| span_of(row)).collect();
    Picture { grid: Grid::new(rows[0].len(), tiles), rows, spans, problems }.layout()
}

/// A door is a wall until its vault and its passage are known.
fn tile_of(symbol: char) -> Option<Tile> {
    Some(match symbol.to_ascii_uppercase() {
        '#' | 'D' => Tile::Wall,
        '.' | ' ' | 'R' | 'G' | 'B' | 'Y' | 'E' | 'P' | 'N' | 'W' => Tile::Floor,
        '^' => Tile::Passage(Direction::North),
        '>' => Tile::Passage(Direction::East),
        'V' => Tile::Passage(Direction::South),
        '<' => Tile::Passage(Direction::West),
        _ => return None,
    })
}

fn check_rows(rows: &[&str], span_of: impl Fn(&str) -> Span, problems: &mut Vec<Problem>) {
    let too_large = |row, what| {
        Problem::error(span_of(row), format!("a map may have at most {LONGEST_SIDE} {what}"))
    };
    if let Some(extra) = rows.get(LONGEST_SIDE) {
        return problems.push(too_large(extra, "rows"));
    }
    let width_of = |row: &&str| row.chars().count();
    let widths: Vec<_> = rows.iter().map(width_of).collect();
    let usual = widths.iter().max_by_key(|&own| widths.iter().filter(|&w| w == own).count());
    for (row, width) in rows.iter().zip(&widths) {
        if let Some((at, symbol)) = row.char_indices().find(|&(_, c)| tile_of(c).is_none()) {
            let span = span_of(&row[at..at + symbol.len_utf8()]);
            let message = format!("`{}` means nothing on a map", symbol.escape_debug());
            problems.push(Problem::error(span, message).help(LEGEND));
        } else if *width > LONGEST_SIDE {
            problems.push(too_large(row, "columns"));
        } else if let Some(usual) = usual.filter(|&usual| usual != width) {
            let message = format!("this row has {}, and others {usual}", counted(*width, "cell"));
            let help = "a space inside a row is floor; at either end, write `.`";
            problems.push(Problem::error(span_of(row), message).help(help));
        }
    }
}

/// A rectangle of known characters.
struct Picture<'a> {
    grid: Grid,
    rows: Vec<&'a str>,
    spans: Vec<Span>,
    problems: &'a mut Vec<Problem>,
}

impl Picture<'_> {
    fn layout(mut self) -> Option<Layout> {
        let spots = Item::ALL.map(|item| {
            let letter = item.name().as_bytes()[0].to_ascii_uppercase();
            self.one(letter, &format!("{} item", item.name()))
        });
        let player_starts = self.some(b'P', "start for the player");
        let npc_starts = self.some(b'N', "start for the NPC");
        let watch_point = self.one(b'W', "watch point");
        let (watch_point, spots) = (watch_point?, spots.into_iter().collect::<Option<Vec<_>>>()?);
        let (player_starts, npc_starts) = (player_starts?, npc_starts?);
        let outside = [&player_starts[..], &npc_starts, &[watch_point]].concat();
        let vaults = Item::ALL.map(|item| self.vault(item, &spots, &outside));
        let vaults = vaults.into_iter().collect::<Option<Vec<_>>>()?;
        let exits = vaults.iter().map(|vault| vault.exit);
        for cell in outside.into_iter().chain(spots).chain(exits) {
            if self.grid.steps(cell, watch_point) == UNREACHABLE {
                let help = "the NPC must be able to walk to every start, item and exit";
                self.refuse::<()>(cell, "no floor joins this to the watch point", help);
            }
        }
        self.warn_of_spares(&vaults);
        let sees_all =
            |&cell: &Cell| player_starts.iter().all(|&start| self.grid.in_view(cell, start));
        if let Some(ambush) = self.grid.cells().find(sees_all) {
            let problem = Problem::warning(
                self.span(ambush),
                "from here, the NPC sees every start of the player",
            );
            self.problems
                .push(problem.help("add a `P` out of sight of the others, for a safe new life"));
        }
        Some(Layout { grid: self.grid, vaults, player_starts, npc_starts, watch_point })
    }

    fn vault(&mut self, item: Item, spots: &[Cell], outside: &[Cell]) -> Option<Vault> {
        let (spot, entries) = (spots[item as usize], self.all(b'E'));
        let inside = self.grid.enclosure(spot, &entries);
        let adjoining = |mut cells: Vec<Cell>| {
            cells.retain(|cell| cell.neighbours().any(|(_, next)| inside.contains(&next)));
            cells
        };
        let help = "wall each item in, alone, with one entry `E` and one door `D` in the wall";
        if outside.iter().chain(spots).any(|&cell| cell != spot && inside.contains(&cell)) {
            return self.refuse(spot, "this item is not in a vault of its own", help);
        }
        let (entries, doors) = (adjoining(entries), adjoining(self.all(b'D')));
        let (&[entry], &[door]) = (&entries[..], &doors[..]) else {
            let message = format!(
                "this item's vault has {} and {}",
                counted(entries.len(), "`E`"),
                counted(doors.len(), "`D`")
            );
            return self.refuse(spot, &message, help);
        };
        if door.neighbours().any(|(_, next)| self.grid.is_floor(next) && !inside.contains(&next)) {
            let help = "put a wall or its passage on its other sides";
            return self.refuse(door, "this door also opens from outside its vault", help);
        }
        let (exit, passage) = self.open_passage(item, door)?;
        Some(Vault { spot, entry, door, exit, passage, inside })
    }

    /// Its exit and its length.
    fn open_passage(&mut self, item: Item, door: Cell) -> Option<(Cell, u32)> {
        let help = "arrows lead from beside the door, one to the next, and out onto floor";
        let is_arrow = |&(_, cell): &(_, Cell)| matches!(self.grid.tile(cell), Tile::Passage(_));
        let [(onward, mut cell)] = door.neighbours().filter(is_arrow).collect::<Vec<_>>()[..]
        else {
            return self.refuse(door, "a door needs exactly one arrow beside it", help);
        };
        self.grid.set_door(door, item, onward);
        let mut walked = vec![door];
        while let Tile::Passage(direction) = self.grid.tile(cell) {
            walked.push(cell);
            cell = cell.toward(direction);
            if walked.contains(&cell) {
                return self.refuse(cell, "this passage runs in a circle", help);
            }
        }
        if !self.grid.is_floor(cell) {
            return self.refuse(*walked.last()?, "this passage runs into a wall", help);
        }
        Some((cell, walked.len() as u32))
    }

    fn warn_of_spares(&mut self, vaults: &[Vault]) {
        for (symbol, what) in [(b'E', "entry is plain floor"), (b'D', "door is a wall")] {
            let is_used =
                |cell| vaults.iter().any(|vault| [vault.entry, vault.door].contains(&cell));
            for spare in self.all(symbol).into_iter().filter(|&cell| !is_used(cell)) {
                let message = format!("this {what}, since it adjoins no vault");
                self.problems.push(Problem::warning(self.span(spare), message));
            }
        }
    }

    fn all(&self, symbol: u8) -> Vec<Cell> {
        let symbols = self.rows.iter().flat_map(|row| row.bytes());
        let found = self.grid.cells().zip(symbols).filter(|(_, s)| s.eq_ignore_ascii_case(&symbol));
        found.map(|(cell, _)| cell).collect()
    }

    fn some(&mut self, symbol: u8, what: &str) -> Option<Vec<Cell>> {
        let found = self.all(symbol);
        if found.is_empty() {
            let problem = Problem::error(self.spans[0], format!("this map has no {what}"));
            self.problems.push(problem.help(format!("mark a cell with `{}`", symbol as char)));
        }
        Some(found).filter(|found| !found.is_empty())
    }

    fn one(&mut self, symbol: u8, what: &str) -> Option<Cell> {
        let found = self.some(symbol, what)?;
        if let Some(&second) = found.get(1) {
            let problem = Problem::error(self.span(second), format!("this is a second {what}"));
            self.problems.push(problem.note(self.span(found[0]), "the first"));
        }
        Some(found[0]).filter(|_| found.len() == 1)
    }

    fn span(&self, cell: Cell) -> Span {
        let row = self.spans[cell.row as usize];
        let start = row.start as usize + cell.column as usize;
        Span::new(row.file, start..start + 1)
    }

    fn refuse<T>(&mut self, cell: Cell, message: &str, help: &str) -> Option<T> {
        self.problems.push(Problem::error(self.span(cell), message).help(help));
        None
    }
}
