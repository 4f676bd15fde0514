//! Shots, clearances and the aim of a tackle.

use super::kick::{Strike, attainable, speed_now};
use super::{best, flight, safety};
use crate::soccer::client::model::{Whose, World, course, is_on_pitch};
use crate::soccer::rules::field::HALF_LENGTH;
use crate::soccer::rules::{DVec2, polar};

/// How far a shot strays sideways for each metre of its way, at about two deviations.
const SCATTER: f64 = 0.06;

pub fn best_shot(world: &World) -> Option<Strike> {
    let post = world.params.goal_width / 2.0;
    // The keeper may have gone anywhere since it was last seen.
    let keeper = world.others.of(Whose::Theirs).find(|(_, track)| track.is_keeper);
    let unseen = keeper.map_or(10, |(_, track)| track.age.min(10));
    let trust = 1.0 - 0.002 * f64::from(unseen) * (HALF_LENGTH - world.ball.position.x).max(0.0);
    let strikes = (-6..=6).filter_map(|step| {
        let target = DVec2::new(HALF_LENGTH, post * 0.145 * f64::from(step));
        let (toward, distance) = (target - world.ball.position).normalize_and_length();
        let (speed, wait) = attainable(world, toward, world.params.ball_speed_max);
        let cycles = flight(world, speed, distance)?;
        let inside_post = (post - target.y.abs()) * toward.x / (SCATTER * distance);
        let accuracy = (0.5 + 0.5 * inside_post).min(1.0);
        let chance = trust * accuracy * safety(world, toward * speed, cycles - 1, wait);
        (toward.x > 0.0 && chance > 0.0).then_some(Strike { target, speed, chance })
    });
    best(strikes, |strike| strike.chance + 0.02 * strike.speed - 0.001 * strike.target.y.abs())
}

/// How good it is for us that the ball sets off with this step: the farther from our goal that an
/// opponent meets it or that it goes out, the better.
fn relief(world: &World, step: DVec2) -> f64 {
    let (own_goal, mut end) = (DVec2::NEG_X * HALF_LENGTH, world.ball.position);
    for (when, point) in (1..=20).zip(course(end, step, &world.params)) {
        end = point;
        if !is_on_pitch(point, 0.0) {
            let is_in_goal = point.y.abs() < world.params.goal_width / 2.0;
            let verdict = if is_in_goal { 100.0 * point.x.signum() } else { -8.0 };
            return point.distance(own_goal) + verdict;
        }
        // Whoever stands at the ball cannot stop it before it has left.
        let meets = world.race.opponents.iter().any(|them| them.lateness(point, when, 0.1) < -0.4);
        if meets {
            break;
        }
    }
    end.distance(own_goal) + 0.3 * end.x
}

/// With one kick, since there is no time for more.
pub fn best_clearance(world: &World) -> Option<Strike> {
    let steps = (-11..=11).map(|turn| {
        let toward = polar(1.0, 10.0 * f64::from(turn));
        toward * speed_now(world, toward)
    });
    let step = best(steps.filter(|step| step.length() > 0.5), |&step| relief(world, step))?;
    let target = world.ball.position + step * 10.0;
    Some(Strike { target, speed: step.length(), chance: safety(world, step, 5, 0) })
}

/// Off the body; and the ball's next step, if the tackle comes off.
pub fn tackle_direction(world: &World) -> (f64, DVec2) {
    let outcomes = (-8..=8).map(|turn| {
        let aim = 15.0 * f64::from(turn);
        let push = polar(world.params.tackle_push(world.ball_off_body(), aim), world.me.body + aim);
        (aim, world.params.ball_step(world.ball.velocity, push))
    });
    best(outcomes, |&(_, step)| relief(world, step)).unwrap_or_default()
}
