//! What a character knows of the map, and what it perceives. Both sides have the same eyes.

use super::grid::{Direction, Item};
use super::map::Layout;
use super::rules::{Board, Side};
use crate::{Agent, Error, Fact, FactHandle, Library, Value};

/// The landmarks, which both sides know from the start.
pub fn level_facts(layout: &Layout) -> Vec<Fact> {
    let mut facts = vec![Fact::new("WatchPoint", [layout.watch_point.number().into()])];
    let round = shortest_round(layout);
    for (at, &item) in round.iter().enumerate() {
        let vault = &layout.vaults[item as usize];
        let about = |name, value: Value| Fact::new(name, [item.name().into(), value]);
        facts.extend([
            Fact::new("Item", [item.name().into()]),
            about("Next", round[(at + 1) % round.len()].name().into()),
            about("Spot", vault.spot.number().into()),
            about("Entry", vault.entry.number().into()),
            about("Door", vault.door.number().into()),
            about("Exit", vault.exit.number().into()),
            about("Passage", vault.passage.into()),
        ]);
        facts.extend(vault.inside.iter().map(|cell| about("Inside", cell.number().into())));
    }
    let open_ground = layout.vaults.iter().map(|vault| vault.entry).collect::<Vec<_>>();
    let open_ground = layout.grid.enclosure(layout.watch_point, &open_ground);
    let corners = open_ground.into_iter().filter(|&cell| layout.grid.is_corner(cell));
    facts.extend(corners.map(|cell| Fact::new("Corner", [cell.number().into()])));
    let starts = layout.player_starts.iter();
    facts.extend(starts.map(|cell| Fact::new("Start", [cell.number().into()])));
    facts
}

fn shortest_round(layout: &Layout) -> [Item; 4] {
    use Item::*;
    let spot = |item: Item| layout.vaults[item as usize].spot;
    let length = |round: &[Item; 4]| -> u32 {
        (0..4)
            .map(|at| u32::from(layout.grid.steps(spot(round[at]), spot(round[(at + 1) % 4]))))
            .sum()
    };
    let rounds =
        [[Red, Green, Blue, Yellow], [Red, Green, Yellow, Blue], [Red, Blue, Green, Yellow]];
    rounds.into_iter().min_by_key(length).unwrap_or(Item::ALL)
}

/// The percepts of one side, resolved in its library.
pub struct Senses {
    side: Side,
    life: FactHandle,
    here: FactHandle,
    visible: FactHandle,
    seen_at: FactHandle,
    /// By direction.
    heading: Vec<FactHandle>,
    /// These three are by item.
    sees_item: Vec<FactHandle>,
    sees_empty: Vec<FactHandle>,
    holds: Vec<FactHandle>,
}

impl Senses {
    pub fn new(library: &Library, side: Side) -> Result<Self, Error> {
        let other = side.other().name();
        let each = |start: &str, words: [&str; 4]| -> Result<Vec<_>, Error> {
            words.iter().map(|word| library.fact(format!("{start} {word}"))).collect()
        };
        let items = Item::ALL.map(Item::name);
        Ok(Senses {
            side,
            life: library.fact("Life 0")?,
            here: library.fact("Here 0")?,
            visible: library.fact(format!("IsVisible {other}"))?,
            seen_at: library.fact(format!("SeenAt {other} 0"))?,
            heading: each(&format!("Heading {other}"), Direction::ALL.map(Direction::name))?,
            sees_item: each("SeesItem", items)?,
            sees_empty: each("SeesEmpty", items)?,
            holds: each("Holds", items)?,
        })
    }

    pub fn show(&mut self, board: &Board, agent: &mut Agent) -> Result<(), Error> {
        let (own, other) = (board.body(self.side), board.body(self.side.other()));
        self.life.set_number(0, board.lives_lost() + 1)?;
        self.here.set_number(0, board.footing(self.side).number())?;
        self.seen_at.set_number(1, other.cell.number())?;
        let sighting = [&self.seen_at, &self.heading[other.heading as usize], &self.visible];
        let sighting = board.in_sight().then_some(sighting).into_iter().flatten();
        let spots = Item::ALL
            .into_iter()
            .filter(|&item| board.map().in_view(own.cell, board.map().spot(item)));
        let spots = spots.map(|item| {
            &(if board.is_taken(item) { &self.sees_empty } else { &self.sees_item })[item as usize]
        });
        let held =
            Item::ALL.into_iter().filter(|&item| self.side == Side::Player && board.is_taken(item));
        let held = held.map(|item| &self.holds[item as usize]);
        agent
            .perceive([&self.life, &self.here].into_iter().chain(sighting).chain(spots).chain(held))
    }
}
