//! The actions of the body. Each is asked once a cycle for a command, until it has an outcome.

mod defending;
mod kicking;
mod running;

use super::actions::Deed;
use super::judge::Push;
use super::model::World;
use super::protocol::Command;
use crate::Outcome;
use crate::soccer::rules::DVec2;
pub use kicking::Aim;
pub use running::face_ball;

#[derive(Clone, Copy, Debug)]
pub enum Skill {
    GoTo { spot: DVec2, effort: f64 },
    Cover(DVec2),
    Place(DVec2),
    Face(DVec2),
    LineUp(DVec2),
    RunFree(DVec2),
    Guard(u8),
    Rest,
    SearchBall,
    Intercept,
    Receive,
    Dribble(DVec2),
    Hold,
    Kick(Aim),
    Tackle { foul: bool },
    Catch,
}

/// What a skill has to say in a cycle.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Do(Command),
    /// The command that the skill is about. What the next cycle shows decides the outcome.
    Conclude(Command, Proof),
    Done(Outcome),
}

#[derive(Clone, Copy, Debug)]
pub enum Proof {
    /// The server has run the command.
    Run,
    /// The ball has about this velocity.
    BallMoves(DVec2),
    BallHeld,
}

const SUCCEED: Step = Step::Done(Outcome::Success);
const FAIL: Step = Step::Done(Outcome::Failure);

/// A skill under way.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub skill: Skill,
    /// For this cycle.
    pub step: Step,
    /// The cycles in which it has had the body.
    pub cycles: u32,
    /// A dribble's touch, once it is made.
    push: Option<Push>,
    /// Whether the ball has been out of everyone's reach since the start.
    was_loose: bool,
}

impl Attempt {
    pub fn new(skill: Skill, world: &World) -> Attempt {
        let mut attempt = Attempt { skill, step: FAIL, cycles: 0, push: None, was_loose: false };
        attempt.step = attempt.next_step(world);
        attempt
    }

    /// Moves on to a new cycle.
    pub fn advance(&mut self, world: &World) {
        self.cycles = self.cycles.saturating_add(1);
        self.step = match self.step {
            Step::Conclude(command, proof) if proof.holds(command, world) => SUCCEED,
            Step::Conclude(..) => FAIL,
            _ => self.next_step(world),
        };
    }

    fn next_step(&mut self, world: &World) -> Step {
        match self.skill {
            Skill::GoTo { spot, effort } => running::go_to(world, spot, effort),
            Skill::Cover(spot) => defending::cover(world, spot),
            Skill::Place(spot) => running::place(world, spot),
            Skill::Face(point) => running::face(world, point),
            Skill::LineUp(point) => running::line_up(world, point),
            Skill::RunFree(post) => running::run_free(world, post),
            Skill::Guard(opponent) => defending::guard(world, opponent),
            Skill::Rest if self.cycles > 0 => SUCCEED,
            Skill::Rest => Step::Do(face_ball(world)),
            Skill::SearchBall => running::search_ball(world, self.cycles),
            Skill::Intercept | Skill::Receive => running::intercept(world, &mut self.was_loose),
            Skill::Dribble(point) => kicking::dribble(world, point, &mut self.push, self.cycles),
            Skill::Hold => kicking::hold(world),
            Skill::Kick(aim) => kicking::kick(world, aim, self.cycles),
            Skill::Tackle { foul } => defending::tackle(world, foul),
            Skill::Catch => defending::catch(world),
        }
    }

    /// What this cycle's step counts as.
    pub fn deed(&self) -> Option<Deed> {
        let concludes = matches!(self.step, Step::Conclude(..));
        match self.skill {
            Skill::Kick(Aim::Feet(_)) if concludes => Some(Deed::DirectPass),
            Skill::Kick(Aim::Space(_)) if concludes => Some(Deed::LongPass),
            Skill::Kick(Aim::Goal) if concludes => Some(Deed::Shoot),
            Skill::Kick(Aim::Away) if concludes => Some(Deed::Clear),
            Skill::Kick(Aim::Point { .. }) if concludes => Some(Deed::KickTo),
            Skill::Tackle { foul: false } if concludes => Some(Deed::TacticalTackle),
            Skill::Tackle { foul: true } if concludes => Some(Deed::AggressiveTackle),
            Skill::Catch => Some(Deed::Catch),
            Skill::Dribble(_) if self.cycles == 0 => Some(Deed::Dribble),
            Skill::Intercept => Some(Deed::Intercept),
            Skill::Receive => Some(Deed::Receive),
            Skill::Guard(_) => Some(Deed::Mark),
            Skill::RunFree(_) => Some(Deed::RunFree),
            Skill::SearchBall => Some(Deed::SearchBall),
            Skill::Rest => Some(Deed::Rest),
            _ => None,
        }
    }

    /// The team-mate to whom this cycle's kick goes.
    pub fn receiver(&self) -> Option<u8> {
        match (self.skill, self.step) {
            (Skill::Kick(Aim::Feet(mate) | Aim::Space(mate)), Step::Conclude(..)) => Some(mate),
            _ => None,
        }
    }
}

impl Proof {
    fn holds(self, command: Command, world: &World) -> bool {
        match self {
            Proof::Run => world.done == command,
            Proof::BallMoves(velocity) => {
                world.done == command && world.ball.velocity.distance(velocity) < 0.8
            }
            Proof::BallHeld => world.holds_ball(),
        }
    }
}
