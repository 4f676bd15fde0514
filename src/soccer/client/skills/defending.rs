//! Marking, tackling and keeping goal.

use super::running::{chase, dash, go_to, run_to, turn_by};
use super::{FAIL, Proof, SUCCEED, Step};
use crate::soccer::client::judge::tackle_direction;
use crate::soccer::client::model::{NEVER, Whose, World};
use crate::soccer::client::protocol::Command;
use crate::soccer::rules::field::HALF_LENGTH;
use crate::soccer::rules::{DVec2, wrap};

/// The least chance at which a tactical tackle, and an aggressive one, goes in.
const CAREFUL: f64 = 0.75;
const RECKLESS: f64 = 0.4;
/// A tackler gives up when the ball is farther off.
const TACKLE_RANGE: f64 = 5.0;

/// Stands between an opponent and our goal, a little towards the ball.
pub fn guard(world: &World, opponent: u8) -> Step {
    let Some(track) = world.others.get(Whose::Theirs, opponent) else { return FAIL };
    let them = track.position + track.velocity * 3.0;
    let toward = |point: DVec2| (point - them).normalize_or_zero();
    let spot = them + toward(DVec2::NEG_X * HALF_LENGTH) * 1.5 + toward(world.ball.position);
    go_to(world, spot, 1.0)
}

/// Closes in until the odds are good enough, then goes to ground.
pub fn tackle(world: &World, foul: bool) -> Step {
    if world.tackle_chance(foul) >= if foul { RECKLESS } else { CAREFUL } {
        let (direction, step) = tackle_direction(world);
        let proof = Proof::BallMoves(step * world.params.ball_decay);
        return Step::Conclude(Command::Tackle { direction, foul }, proof);
    }
    let is_hopeless = world.ball_distance() > TACKLE_RANGE || world.race.mine.cycles >= NEVER;
    if is_hopeless || !world.is_open() || world.me.felt.frozen > 0 {
        return FAIL;
    }
    let angle = world.angle_to(world.ball.position + world.ball.velocity - world.runner().drift(1));
    let is_beside = world.ball_distance() < 1.8 && angle.abs() > 40.0;
    Step::Do(if is_beside { turn_by(world, angle) } else { chase(world) })
}

pub fn catch(world: &World) -> Step {
    let attempt = |direction| Step::Conclude(Command::Catch(direction), Proof::BallHeld);
    world.catch_direction().map_or(FAIL, attempt)
}

/// Moves side-on to the ball, so that a shot to either side needs no turn.
pub fn cover(world: &World, spot: DVec2) -> Step {
    let runner = world.runner();
    let offset = spot - runner.drift(8);
    if offset.length() > 3.0 {
        return go_to(world, spot, 1.0);
    }
    let across = (world.ball.position - spot).perp();
    // Either side will do, but the one on which the spot lies is quicker to run to.
    let is_far = offset.length() > 1.5;
    let stance = match world.angle_to(across * across.dot(offset).signum()) {
        angle if is_far => angle,
        angle => wrap(2.0 * angle) / 2.0,
    };
    if is_far && world.angle_to(offset).abs() < 25.0 {
        run_to(world, spot, 0.3, 1.0).map_or(SUCCEED, Step::Do)
    } else if stance.abs() > 25.0 && offset.length() < 0.8 || stance.abs() > 100.0 {
        Step::Do(turn_by(world, stance))
    } else if offset.length() > 0.3 {
        Step::Do(dash(world, offset.length() / runner.glide(8), world.angle_to(offset), 1.0))
    } else {
        Step::Do(Command::Stand)
    }
}
