//! Passing, shooting, dribbling and shielding.

use super::running::{chase, dash, turn_by};
use super::{FAIL, Proof, SUCCEED, Step};
use crate::soccer::client::judge::{
    FAST_ENOUGH, PREPARED_SHARE, Push, Strike, best_clearance, best_placing, best_push, best_shot,
    direct_pass, kick_for, long_pass, speed_now,
};
use crate::soccer::client::model::{NEVER, World};
use crate::soccer::rules::DVec2;

/// The most touches that go before a kick.
const PREPARATIONS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Feet(u8),
    Space(u8),
    Goal,
    Away,
    Point { target: DVec2, speed: f64 },
}

impl Aim {
    fn strike(self, world: &World) -> Option<Strike> {
        match self {
            Aim::Feet(mate) => direct_pass(world, mate),
            Aim::Space(mate) => long_pass(world, mate),
            Aim::Goal => best_shot(world),
            Aim::Away => best_clearance(world),
            Aim::Point { target, speed } => {
                let speed = speed.min(PREPARED_SHARE * world.params.ball_speed_max).max(0.0);
                Some(Strike { target, speed, chance: 1.0 })
            }
        }
    }
}

/// Aims afresh in each cycle, and first moves the ball if one kick would be too weak.
pub fn kick(world: &World, aim: Aim, touches: u32) -> Step {
    let Some(strike) = world.can_kick().then(|| aim.strike(world)).flatten() else { return FAIL };
    let toward = (strike.target - world.ball.position).normalize_or(DVec2::X);
    let top = speed_now(world, toward);
    let step = toward * if matches!(aim, Aim::Goal) { top } else { top.min(strike.speed) };
    let hits_kicker = (world.ball.position + step).distance(world.runner().drift(1)) < 0.45;
    let is_poor = top < FAST_ENOUGH * strike.speed || hits_kicker;
    if is_poor
        && touches < PREPARATIONS
        && world.is_open()
        && let Some(placing) = best_placing(world, Some(toward))
    {
        return Step::Do(kick_for(world, placing));
    }
    if top < 0.5 * strike.speed { FAIL } else { Step::Conclude(kick_for(world, step), Proof::Run) }
}

pub fn hold(world: &World) -> Step {
    if !(world.can_kick() && world.is_open()) {
        return FAIL;
    }
    // A ball that is too fast to place can still be slowed.
    Step::Conclude(kick_for(world, best_placing(world, None).unwrap_or_default()), Proof::Run)
}

/// One touch, and the run up to the ball.
pub fn dribble(world: &World, point: DVec2, made: &mut Option<Push>, cycles: u32) -> Step {
    if !world.is_open() {
        return FAIL;
    }
    let Some(push) = *made else {
        *made = world.can_kick().then(|| best_push(world, point)).flatten();
        return made.map_or(FAIL, |push| Step::Do(kick_for(world, push.step)));
    };
    let race = &world.race;
    if !world.can_kick() {
        let is_lost = race.theirs.cycles == 0.0 || race.mates.cycles == 0.0;
        let is_lost = is_lost || race.mine.cycles >= NEVER || cycles > push.cycles + 10;
        return if is_lost { FAIL } else { Step::Do(chase(world)) };
    }
    let angle = world.angle_to(push.toward);
    let command =
        if angle.abs() > 15.0 { turn_by(world, angle) } else { dash(world, f64::MAX, 0.0, 1.0) };
    let (me, _) = world.me.after(command, &world.params);
    let ball = world.ball.position + world.ball.velocity;
    let collides = me.position.distance(ball) < 0.42;
    let falls_behind = (ball - me.position).dot(push.toward) < -0.4 && angle.abs() <= 15.0;
    if cycles >= push.cycles || race.theirs.cycles <= 1.0 || collides || falls_behind {
        SUCCEED
    } else {
        Step::Do(command)
    }
}
