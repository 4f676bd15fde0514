//! What a character can do, and work out from the map. It is the same for every plan library.

use rand::seq::IteratorRandom;
use rand_xoshiro::SplitMix64;

use super::grid::{Cell, Direction, Grid, UNREACHABLE};
use super::rules::{Board, Side};
use crate::{Action, ActionId, Call, Fault, Host, Outcome, Status, Value};

/// In the order of the constants below.
pub const HOST_NAMES: [&str; 7] =
    ["MoveTo/1", "Sneak/2", "Chase/1", "Suppose/2", "steps/2", "ahead/3", "InView/2"];
const MOVE_TO: usize = 0;
const SNEAK: usize = 1;
const CHASE: usize = 2;
const SUPPOSE: usize = 3;
const STEPS: usize = 4;
const AHEAD: usize = 5;

/// `Sneak` pays for each step by which a cell is nearer to the danger than this, and for being in its view.
const BERTH: u16 = 6;
const TOLL_NEARER: u32 = 3;
const TOLL_IN_VIEW: u32 = 2;

enum Errand {
    MoveTo(Cell),
    /// The cells still to walk, last first.
    Follow(Vec<Cell>),
    Chase,
}

/// The walk that a character is on.
pub struct Legs {
    side: Side,
    errand: Option<(ActionId, Errand)>,
    dice: SplitMix64,
}

impl Legs {
    pub fn new(side: Side, dice: SplitMix64) -> Self {
        Legs { side, errand: None, dice }
    }

    pub fn destination(&self) -> Option<Cell> {
        match &self.errand.as_ref()?.1 {
            Errand::MoveTo(goal) => Some(*goal),
            Errand::Follow(route) => route.first().copied(),
            Errand::Chase => None,
        }
    }

    /// The way that it wants to go in this tick.
    pub fn wish(&mut self, board: &Board) -> Option<Direction> {
        let (grid, here) = (&board.map().layout.grid, board.body(self.side).cell);
        let step = match &self.errand.as_ref()?.1 {
            Errand::MoveTo(goal) => grid.ways(here, *goal).choose(&mut self.dice),
            Errand::Follow(route) => here.neighbours().find(|(_, next)| route.last() == Some(next)),
            Errand::Chase => {
                let quarry = board.body(self.side.other()).cell;
                grid.ways(here, quarry).min_by_key(|(_, next)| next.squared_distance(quarry))
            }
        };
        step.map(|(direction, _)| direction)
    }

    /// Ends the errand if the last tick settled it. A catch ends every errand.
    pub fn review(&mut self, board: &Board, caught: bool) -> Option<(ActionId, Outcome)> {
        let (id, errand) = self.errand.as_mut()?;
        let outcome = match (caught, &*errand) {
            (true, Errand::Chase) => Outcome::Success,
            (true, _) => Outcome::Failure,
            (false, _) => match errand.status(board, self.side) {
                Status::Running => return None,
                Status::Success => Outcome::Success,
                Status::Failure => Outcome::Failure,
            },
        };
        let id = *id;
        self.errand = None;
        Some((id, outcome))
    }
}

impl Errand {
    fn status(&mut self, board: &Board, side: Side) -> Status {
        let here = board.body(side).cell;
        match self {
            Errand::MoveTo(goal) if *goal == here => Status::Success,
            // Only at the door does the player find it shut.
            Errand::MoveTo(goal)
                if goal.squared_distance(here) == 1 && !board.can_enter(side, *goal) =>
            {
                Status::Failure
            }
            Errand::Follow(route) => {
                route.pop_if(|next| *next == here);
                if route.is_empty() { Status::Success } else { Status::Running }
            }
            Errand::Chase if !board.in_sight() => Status::Failure,
            Errand::MoveTo(_) | Errand::Chase => Status::Running,
        }
    }
}

/// A character's host for one tick.
pub struct Effector<'a> {
    pub board: &'a Board,
    pub legs: &'a mut Legs,
    pub notes: &'a mut Notes,
}

/// What a character's plans leave for the game to take up.
#[derive(Default)]
pub struct Notes {
    /// The first thing that went wrong.
    pub fault: Option<String>,
    /// What the other side observes, or does not, or `None` for unknown.
    pub suppositions: Vec<(String, Option<bool>)>,
}

impl Notes {
    pub fn complain(&mut self, fault: impl ToString) {
        self.fault.get_or_insert_with(|| fault.to_string());
    }
}

impl Effector<'_> {
    fn grid(&self) -> &Grid {
        &self.board.map().layout.grid
    }

    fn suppose(&mut self, action: &Action<'_>) -> Option<Status> {
        let observed = match action.str(1)? {
            "seen" => Some(true),
            "unseen" => Some(false),
            "unknown" => None,
            _ => return None,
        };
        // Only the NPC has a theory to tell.
        let observation = action.arg(0).filter(|_| self.legs.side == Side::Npc)?;
        self.notes.suppositions.push((observation.to_string(), observed));
        Some(Status::Success)
    }

    fn set_out(&mut self, action: &Action<'_>) -> Option<Status> {
        let mut errand = self.errand(action).filter(|_| self.legs.errand.is_none())?;
        let status = errand.status(self.board, self.legs.side);
        if status == Status::Running {
            self.legs.errand = Some((action.id(), errand));
        }
        Some(status)
    }

    fn errand(&self, action: &Action<'_>) -> Option<Errand> {
        let (grid, here) = (self.grid(), self.board.footing(self.legs.side));
        let goal = || cell(action, 0).filter(|&goal| grid.steps(here, goal) != UNREACHABLE);
        match action.index() {
            MOVE_TO => goal().map(Errand::MoveTo),
            SNEAK => {
                let danger = cell(action, 1)?;
                let toll = |cell| {
                    u32::from(BERTH.saturating_sub(grid.steps(cell, danger))) * TOLL_NEARER
                        + u32::from(grid.in_view(cell, danger)) * TOLL_IN_VIEW
                };
                grid.route(here, goal()?, toll).map(Errand::Follow)
            }
            CHASE if action.str(0)? == self.legs.side.other().name() => Some(Errand::Chase),
            _ => None,
        }
    }
}

fn cell(call: &Call<'_>, position: usize) -> Option<Cell> {
    Cell::numbered(call.number(position)?)
}

impl Host for Effector<'_> {
    fn start(&mut self, action: Action<'_>) -> Status {
        let started = match action.index() {
            SUPPOSE => self.suppose(&action),
            _ => self.set_out(&action),
        };
        started.unwrap_or_else(|| {
            self.notes.complain(format_args!("`{action}` cannot be done"));
            Status::Failure
        })
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.legs.errand.take_if(|(id, _)| *id == action.id());
    }

    fn predicate(&mut self, call: Call<'_>) -> Option<bool> {
        Some(self.grid().in_view(cell(&call, 0)?, cell(&call, 1)?))
    }

    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        let (grid, from) = (self.grid(), cell(&call, 0)?);
        match call.index() {
            STEPS => Some(u32::from(grid.steps(from, cell(&call, 1)?)).into()),
            AHEAD => {
                let heading =
                    Direction::ALL.into_iter().find(|way| call.str(1) == Some(way.name()))?;
                let line = std::iter::successors(Some(from), |cell| Some(cell.toward(heading)));
                let open =
                    line.skip(1).take(call.number(2)? as usize).take_while(|&c| grid.is_floor(c));
                Some(open.last().unwrap_or(from).number().into())
            }
            _ => None,
        }
    }

    fn fault(&mut self, fault: &Fault) {
        self.notes.complain(fault);
    }
}
