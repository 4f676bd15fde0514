//! A side that is driven by plans.

use std::io;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::grid::Direction;
use super::rules::{Board, Side};
use super::senses::{Senses, level_facts};
use super::shipped;
use super::skills::{Effector, HOST_NAMES, Legs, Notes};
use crate::load::read_file;
use crate::{Agent, Diagnostics, Error, Library};

/// The plans of an NPC or of a simulated player. Cloning them is cheap.
#[derive(Debug, Clone)]
pub struct Plans(pub(super) Library);

impl Plans {
    /// The NPCs that come with the game.
    pub const NPCS: [&str; 4] = ["reactive", "memory", "tom", "observer"];
    /// The simulated players that come with the game.
    pub const PLAYERS: [&str; 3] = ["textbook", "greedy", "cautious"];

    /// One of [`NPCS`](Plans::NPCS) or [`PLAYERS`](Plans::PLAYERS).
    pub fn built_in(name: &str) -> Option<Plans> {
        Plans::parse(&format!("{name}.plan"), shipped::find(shipped::PLANS, name)?).ok()
    }

    /// Compiles plans, which can include the game's own files, such as `senses.plan`.
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn parse(name: &str, text: &str) -> Result<Plans, Diagnostics> {
        let builder = Library::builder().source(name, text).host_names(HOST_NAMES);
        let missing = || io::Error::other("the game has no such file");
        builder.reader(|path| own_file(path).ok_or_else(missing)).build().map(Plans)
    }

    /// Compiles a `.plan` file. An included file that is not on the disk can be one of the game's own.
    ///
    /// # Errors
    /// As for [`parse`](Plans::parse), or if a file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Plans, Diagnostics> {
        let mut is_included = false;
        let read = move |path: &Path| {
            let may_be_own = std::mem::replace(&mut is_included, true);
            read_file(path).or_else(|error| {
                own_file(path)
                    .filter(|_| may_be_own && error.kind() == io::ErrorKind::NotFound)
                    .ok_or(error)
            })
        };
        Library::builder().file(path).reader(read).host_names(HOST_NAMES).build().map(Plans)
    }

    /// What the checker found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        self.0.warnings()
    }

    pub(super) fn consult_a_theory(&self) -> bool {
        self.mention(&["establish", "prevent"])
    }

    pub(super) fn consult_an_observer(&self) -> bool {
        self.mention(&["Pursues", "MayPursue", "WillDo", "MayDo", "Baffles"])
    }

    fn mention(&self, facts: &[&str]) -> bool {
        self.0.fact_names().any(|name| facts.contains(&name))
    }
}

fn own_file(path: &Path) -> Option<Vec<u8>> {
    let name = path.file_name()?.to_str()?.strip_suffix(".plan")?;
    shipped::find(shipped::PLANS, name).map(Vec::from)
}

pub struct Character {
    pub agent: Agent,
    pub legs: Legs,
    pub notes: Notes,
    senses: Senses,
}

impl Character {
    pub fn new(
        plans: &Plans,
        side: Side,
        board: &Board,
        dice: &mut SplitMix64,
    ) -> Result<Self, Error> {
        let library = plans.0.with_level(level_facts(&board.map().layout))?;
        let mut agent = Agent::new(&library);
        agent.set_seed(dice.next_u64());
        let legs = Legs::new(side, SplitMix64::seed_from_u64(dice.next_u64()));
        Ok(Character { agent, notes: Notes::default(), senses: Senses::new(&library, side)?, legs })
    }

    /// Looks, thinks, and says which way it wants to go.
    pub fn decide(&mut self, board: &Board) -> Option<Direction> {
        if let Err(error) = self.senses.show(board, &mut self.agent) {
            self.notes.complain(error);
        }
        self.agent.tick(&mut Effector { board, legs: &mut self.legs, notes: &mut self.notes });
        self.legs.wish(board)
    }

    /// Learns how its action has fared in the tick just played.
    pub fn review(&mut self, board: &Board, caught: bool) {
        if let Some((action, outcome)) = self.legs.review(board, caught) {
            self.agent.finish(action, outcome);
        }
    }
}
