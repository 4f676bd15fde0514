//! What a kick can do with the ball where it lies, and where to put the ball for a better one.

use super::best;
use crate::soccer::client::model::{World, is_on_pitch};
use crate::soccer::client::protocol::Command;
use crate::soccer::rules::{DVec2, Motion, polar, rotated};

/// What two kicks can be relied on to give, as a share of the ball's top speed.
pub const PREPARED_SHARE: f64 = 0.9;
/// A kick with this share of the wanted speed is not worth a touch before it.
pub const FAST_ENOUGH: f64 = 0.87;

/// A way to send the ball somewhere.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    pub target: DVec2,
    pub speed: f64,
    /// From 0 to 1.
    pub chance: f64,
}

/// The fastest that one kick sends a ball in a direction; 0 if it cannot bring it round.
fn top_speed(world: &World, player: DVec2, ball: Motion, toward: DVec2) -> f64 {
    let (params, off_body) = (&world.params, rotated(ball.position - player, -world.me.body));
    let push = params.maxpower * world.me.kind.kick_rate(params, off_body);
    let (push, across) = (push.min(params.ball_accel_max), toward.perp_dot(ball.velocity));
    let speed = toward.dot(ball.velocity) + (push * push - across * across).sqrt();
    if speed > 0.0 { speed.min(params.ball_speed_max) } else { 0.0 }
}

/// For a unit vector.
pub fn speed_now(world: &World, toward: DVec2) -> f64 {
    top_speed(world, world.me.position, world.ball.motion(), toward)
}

/// The nearest that can be had to a wanted speed, and the cycles that getting ready takes.
pub fn attainable(world: &World, toward: DVec2, wanted: f64) -> (f64, u32) {
    let prepared = wanted.min(PREPARED_SHARE * world.params.ball_speed_max);
    if !world.can_kick() {
        return (prepared, 0);
    }
    let now = speed_now(world, toward).min(wanted);
    let must_hurry = !world.is_open() || world.race.theirs.cycles == 0.0;
    if must_hurry || now >= FAST_ENOUGH * prepared { (now, 0) } else { (prepared, 1) }
}

/// The kick that comes nearest to moving the ball by `step` in this cycle.
pub fn kick_for(world: &World, step: DVec2) -> Command {
    let push = step - world.ball.velocity;
    let rate = world.me.kind.kick_rate(&world.params, world.ball_off_body());
    let power = (push.length() / rate).min(world.params.maxpower);
    Command::Kick { power, direction: world.angle_to(push) }
}

pub fn is_within_power(world: &World, step: DVec2) -> bool {
    let (toward, speed) = step.normalize_and_length();
    speed <= speed_now(world, toward)
}

/// How far a point is outside every opponent's reach in the next cycle.
pub fn clearance(world: &World, point: DVec2) -> f64 {
    let gaps = world.race.opponents.iter().map(|them| them.drift(1).distance(point) - them.reach);
    gaps.fold(f64::MAX, f64::min)
}

/// The step that keeps the ball in reach and away from opponents, and that best prepares a kick
/// in a direction, if one is given.
pub fn best_placing(world: &World, next_kick: Option<DVec2>) -> Option<DVec2> {
    let (me, reach) = (world.runner().drift(1), world.me.kind.kick_reach(&world.params));
    let ring = |radius: f64| (0..12).map(move |hour| polar(radius, 30.0 * f64::from(hour)));
    let spots = ring(0.6 * reach).chain(ring(0.78 * reach)).map(|offset| me + offset);
    let steps =
        spots.filter(|&spot| is_on_pitch(spot, -0.1)).map(|spot| spot - world.ball.position);
    best(steps.filter(|&step| is_within_power(world, step)), |&step| {
        let ball = world.ball.motion().moved(step, world.params.ball_decay);
        let clear = clearance(world, ball.position);
        let readiness = match next_kick {
            Some(toward) => top_speed(world, me, ball, toward),
            None => clear.min(4.0) - 0.3 * step.length(),
        };
        readiness + 3.0 * clear.min(0.8)
    })
}
