//! Evaluators: how well a pass, shot, dribble or run would go. Each finds the best way to do one
//! thing; which thing to do is for the plans.

mod dribble;
mod kick;
mod pass;
mod shot;
mod space;

pub use dribble::{Push, best_push};
pub use kick::{FAST_ENOUGH, PREPARED_SHARE, Strike, best_placing, kick_for, speed_now};
pub use pass::{direct_pass, long_pass};
pub use shot::{best_clearance, best_shot, tackle_direction};
pub use space::{free_spot, room};

use super::model::{World, course};
use crate::soccer::rules::DVec2;

/// With the nearest opponent this many cycles late, a ball is safe; this many early, it is lost.
const DECISIVE: f64 = 1.5;

/// From 0 to 1: the chance that no opponent reaches the ball in its first `cycles`, if it is sent
/// off with `step` after `wait` cycles.
fn safety(world: &World, step: DVec2, cycles: u32, wait: u32) -> f64 {
    let mut margin = DECISIVE;
    for (when, point) in (1..=cycles).zip(course(world.ball.position, step, &world.params)) {
        for opponent in &world.race.opponents {
            // Nobody starts for a ball before seeing it leave.
            let mut opponent = *opponent;
            opponent.delay += 0.6 - 0.6 * f64::from(wait);
            margin = opponent.lateness(point, when, margin);
            if when == 1 && opponent.drift(1).distance(point) < opponent.reach {
                margin = -DECISIVE;
            }
        }
        if margin <= -DECISIVE {
            return 0.0;
        }
    }
    0.5 + 0.5 * margin / DECISIVE
}

/// How far a ball rolls in so many cycles, for each unit of its first step.
fn roll(world: &World, cycles: u32) -> f64 {
    let decay = world.params.ball_decay;
    (1.0 - libm::pow(decay, f64::from(cycles))) / (1.0 - decay)
}

/// The cycles that a ball needs for a distance, unless it stops short.
fn flight(world: &World, speed: f64, distance: f64) -> Option<u32> {
    let decay = world.params.ball_decay;
    let left = 1.0 - distance * (1.0 - decay) / speed;
    (left > 0.1).then(|| (libm::log(left) / libm::log(decay)).ceil().max(1.0) as u32)
}

/// The first of the best.
fn best<T>(choices: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = choices.into_iter().map(|choice| (score(&choice), choice));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, choice)| choice)
}
