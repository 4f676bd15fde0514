//! One touch of a dribble: the ball is pushed so that the player is up with it a few dashes later.

use super::kick::is_within_power;
use super::{best, roll, safety};
use crate::soccer::client::model::{World, course, is_on_pitch};
use crate::soccer::rules::DVec2;

/// Where the ball should end, ahead of the player and to its side.
const CARRY: DVec2 = DVec2::new(0.55, 0.45);
/// A body that is off by no more than this needs no turn.
const ALIGNED: f64 = 15.0;

#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub step: DVec2,
    /// The direction of the run, as a unit vector.
    pub toward: DVec2,
    /// Until the next touch.
    pub cycles: u32,
    pub chance: f64,
}

/// The longest safe push towards a point.
pub fn best_push(world: &World, point: DVec2) -> Option<Push> {
    let (runner, ball) = (world.runner(), world.ball.position);
    let (toward, distance) = (point - runner.drift(2))
        .try_normalize()
        .map(|toward| (toward, point.distance(runner.motion.position)))?;
    let turns = match world.angle_to(toward).abs() {
        ..ALIGNED => 0,
        ..100.0 => 1,
        _ => 2,
    };
    let side = toward.perp_dot(ball - runner.motion.position).signum();
    let push = |dashes, side: f64| {
        let cycles = 1 + turns + dashes;
        let carry = toward.rotate(CARRY * DVec2::new(1.0, side));
        let end = runner.drift(cycles) + toward * runner.covers(dashes) + carry;
        let step = (end - ball) / roll(world, cycles);
        let hits_player =
            (1..=cycles).zip(course(ball, step, &world.params)).any(|(when, point)| {
                let run = runner.covers(when.saturating_sub(1 + turns));
                point.distance(runner.drift(when) + toward * run) < 0.5
            });
        let is_possible = is_on_pitch(end, -1.0) && is_within_power(world, step) && !hits_player;
        // Opponents see a dribble coming.
        is_possible.then(|| Push { step, toward, cycles, chance: safety(world, step, cycles, 1) })
    };
    let lengths = [6, 4, 3, 2, 1].into_iter();
    let lengths = lengths.filter(|&dashes| dashes == 1 || runner.covers(dashes) < distance);
    let pushes = lengths.flat_map(|dashes| [push(dashes, side), push(dashes, -side)]).flatten();
    best(pushes, |push| push.chance + 0.015 * f64::from(push.cycles))
}
