//! The NPC: a character, and what it reasons with besides its plans.

use rand_xoshiro::SplitMix64;

use super::character::{Character, Plans};
use super::grid::Direction;
use super::lookout::Lookout;
use super::rules::{Board, Side};
use super::shipped;
use crate::tom::{self, Manipulator, Theory};
use crate::{Diagnostics, Library};

/// Work that the theory's solver may do in a tick.
const THINKING_BUDGET: u64 = 2_000;

/// A kind of opponent. Cloning one is cheap.
#[derive(Clone)]
pub struct Npc {
    plans: Plans,
    theory: Option<Theory>,
    /// The plans by which it explains what it sees the player do.
    model: Option<Library>,
}

impl Npc {
    /// An NPC with these plans. If they ask what to `establish` or `prevent`, it has the game's own
    /// theory of the player; if they ask what the player `Pursues`, it has an observer.
    pub fn new(plans: Plans) -> Npc {
        let own = || Theory::parse("player.theory", shipped::THEORY).ok();
        let walker = || Library::compile("walker.plan", shipped::WALKER, &["Step"]).ok();
        let model = plans.consult_an_observer().then(walker).flatten();
        Npc { theory: plans.consult_a_theory().then(own).flatten(), model, plans }
    }

    /// Where its plans ask for what its theory never answers, as from [`Theory::check`].
    pub fn check(&self) -> Diagnostics {
        self.theory.as_ref().map(|theory| theory.check(&self.plans.0)).unwrap_or_default()
    }

    /// Whether it has a theory of the player.
    pub fn has_theory(&self) -> bool {
        self.theory.is_some()
    }

    /// The same with another theory of the player, or with none. Plans that ask for none get none.
    #[must_use]
    pub fn with_theory(self, theory: Option<Theory>) -> Npc {
        Npc { theory: theory.filter(|_| self.plans.consult_a_theory()), ..self }
    }
}

/// An NPC in a game.
pub struct Hunter {
    pub character: Character,
    pub manipulator: Option<Manipulator>,
    lookout: Option<Lookout>,
}

impl Hunter {
    pub fn new(npc: &Npc, board: &Board, dice: &mut SplitMix64) -> Result<Self, tom::Error> {
        let mut character = Character::new(&npc.plans, Side::Npc, board, dice)?;
        let about_the_player = |theory| Manipulator::new(theory, Side::Player.name());
        let mut manipulator = npc.theory.as_ref().map(about_the_player).transpose()?;
        if let Some(manipulator) = &mut manipulator {
            manipulator.settle(&mut character.agent)?;
        }
        Ok(Hunter { character, manipulator, lookout: npc.model.as_ref().map(Lookout::new) })
    }

    pub fn decide(&mut self, board: &Board) -> Option<Direction> {
        if let Err(error) = self.reason(board) {
            self.character.notes.complain(error);
        }
        self.character.decide(board)
    }

    fn reason(&mut self, board: &Board) -> Result<(), tom::Error> {
        if let Some(lookout) = &mut self.lookout {
            lookout.watch(board, &mut self.character.agent)?;
        }
        let suppositions = std::mem::take(&mut self.character.notes.suppositions);
        let Some(manipulator) = &mut self.manipulator else { return Ok(()) };
        for (observation, observed) in suppositions {
            manipulator.learn(&observation, observed)?;
        }
        manipulator.think(&mut self.character.agent, THINKING_BUDGET).map(drop)
    }
}
