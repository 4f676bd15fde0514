//! Shows an observer the steps that the NPC sees the player take, and nothing else.

use super::grid::{Cell, Item};
use super::rules::{Board, Side};
use crate::observer::Observer;
use crate::{Agent, Error, Fact, Library, Value};

pub struct Lookout {
    observer: Observer,
    /// Where the player was a tick ago, if on the floor and in sight.
    seen_at: Option<Cell>,
    seen_empty: [bool; 4],
    lives_lost: u32,
}

impl Lookout {
    /// `model` is the plans by which it explains the player.
    pub fn new(model: &Library) -> Self {
        let observer = Observer::new(model);
        Lookout { observer, seen_at: None, seen_empty: [false; 4], lives_lost: 0 }
    }

    /// Looks, and brings the NPC's beliefs about the player's aims up to date.
    pub fn watch(&mut self, board: &Board, npc: &mut Agent) -> Result<(), Error> {
        let news =
            [self.notice_a_catch(board), self.notice_items(board)?, self.notice_a_step(board)?];
        if news.contains(&true) { self.observer.publish(npc) } else { Ok(()) }
    }

    fn notice_a_catch(&mut self, board: &Board) -> bool {
        let is_new_life = self.lives_lost != board.lives_lost();
        if is_new_life {
            self.observer.dismiss(Side::Player.name());
            (self.seen_at, self.lives_lost) = (None, board.lives_lost());
        }
        is_new_life
    }

    fn notice_items(&mut self, board: &Board) -> Result<bool, Error> {
        let before = self.seen_empty;
        for item in Item::ALL.into_iter().filter(|&item| !before[item as usize]) {
            if board.is_taken(item) && board.map().in_view(board.npc(), board.map().spot(item)) {
                self.seen_empty[item as usize] = true;
                self.observer.know(Fact::new("Holds", [item.name().into()]))?;
            }
        }
        Ok(before != self.seen_empty)
    }

    /// The step that brings the player into view counts too, since their heading shows it.
    fn notice_a_step(&mut self, board: &Board) -> Result<bool, Error> {
        let (map, player) = (board.map(), board.body(Side::Player));
        let (grid, who) = (&map.layout.grid, Side::Player.name());
        let (from, to) = (player.cell.toward(player.heading.opposite()), player.cell);
        let is_seen = board.in_sight() && grid.is_floor(from) && grid.is_floor(to);
        let before = std::mem::replace(&mut self.seen_at, is_seen.then_some(to));
        if !is_seen || before == Some(to) {
            return Ok(false);
        }
        if before.is_none() {
            self.observer.missed(who);
        }
        let ways = Item::ALL.map(|item| map.spot(item)).map(|spot| {
            let is_nearer = grid.steps(to, spot) < grid.steps(from, spot);
            Value::from(if is_nearer { "nearer" } else { "further" })
        });
        self.observer.saw(who, Fact::new("Step", ways)).map(|_| true)
    }
}
