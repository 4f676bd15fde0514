//! Where there is room.

use super::best;
use crate::soccer::client::model::{Whose, World, is_on_pitch};
use crate::soccer::rules::{DVec2, polar};

/// More room than this is worth nothing.
const AMPLE: f64 = 30.0;
/// How far a player strays from its post to get free.
const ROAMING: f64 = 4.5;

/// The distance to the nearest opponent.
pub fn room(world: &World, point: DVec2) -> f64 {
    let opponents = world.others.of(Whose::Theirs);
    opponents.map(|(_, track)| track.position.distance(point)).fold(AMPLE, f64::min)
}

/// How near an opponent stands to the way from the ball to a point.
fn lane(world: &World, point: DVec2) -> f64 {
    let (toward, length) = (point - world.ball.position).normalize_and_length();
    let offsets =
        world.race.opponents.iter().map(|them| them.motion.position - world.ball.position);
    let between = offsets.filter(|offset| (2.0..length).contains(&offset.dot(toward)));
    between.map(|offset| toward.perp_dot(offset).abs()).fold(AMPLE, f64::min)
}

/// The onside spot near a post that is easiest to pass to.
pub fn free_spot(world: &World, post: DVec2) -> DVec2 {
    let limit = world.offside_line() - 1.0;
    let around = (0..8).map(|turn| post + polar(ROAMING, 45.0 * f64::from(turn)));
    let spots = [post].into_iter().chain(around).map(|spot| spot.with_x(spot.x.min(limit)));
    let score = |&spot: &DVec2| {
        let detour = 0.25 * spot.distance(post) + 0.25 * spot.distance(world.me.position);
        0.5 * room(world, spot).min(6.0) + lane(world, spot).min(4.0) - detour
    };
    best(spots.filter(|&spot| is_on_pitch(spot, -1.5)), score).unwrap_or(post)
}
