//! Passes to a team-mate's feet, and into the space before one.

use super::kick::{Strike, attainable};
use super::{best, flight, roll, safety};
use crate::soccer::client::model::{Runner, Whose, World, is_on_pitch};
use crate::soccer::rules::field::HALF_LENGTH;
use crate::soccer::rules::{DVec2, direction, polar};

const SHORTEST: f64 = 3.5;
/// Speeds of the ball as it reaches a standing and a running receiver.
const TO_FEET: f64 = 1.5;
const INTO_SPACE: f64 = 1.3;
/// Cycles for a receiver to hear the call and set off.
const REACTION: f64 = 1.5;

/// The team-mate as a runner, and how far it can be trusted to be there.
fn receiver(world: &World, mate: u8) -> Option<(Runner, f64)> {
    let track = world.others.get(Whose::Ours, mate)?;
    let trust = 1.0 - 0.04 * f64::from(track.age.saturating_sub(2));
    let runner = world.runner_of(Whose::Ours, mate, track);
    (trust > 0.0 && !world.is_offside(track.position)).then_some((runner, trust))
}

pub fn direct_pass(world: &World, mate: u8) -> Option<Strike> {
    let (runner, trust) = receiver(world, mate)?;
    let (feet, from) = (runner.drift(8), world.ball.position);
    let aside = (feet - from).perp().normalize_or_zero() * (0.1 * from.distance(feet)).min(1.8);
    let strikes = [feet, feet + aside, feet - aside].into_iter().filter_map(|target| {
        let (toward, distance) = (target - from).normalize_and_length();
        let wanted = TO_FEET + distance * (1.0 - world.params.ball_decay);
        let (speed, wait) = attainable(world, toward, wanted);
        let cycles = flight(world, speed, distance - 0.5)?;
        let chance = trust * safety(world, toward * speed, cycles, wait);
        (distance > SHORTEST && is_on_pitch(target, -1.0)).then_some(Strike {
            target,
            speed,
            chance,
        })
    });
    best(strikes, |strike| strike.chance - 0.03 * strike.target.distance(feet))
}

/// Of the safe passes, the one that ends nearest to their goal.
pub fn long_pass(world: &World, mate: u8) -> Option<Strike> {
    let (runner, trust) = receiver(world, mate)?;
    let (start, goal) = (runner.motion.position, DVec2::X * HALF_LENGTH);
    let forward = direction(goal - start) * 0.5;
    let fan =
        |lead| [0.0, -30.0, 30.0, -65.0, 65.0].map(|turn| start + polar(lead, forward + turn));
    let targets = [4.0, 8.0, 13.0, 19.0].into_iter().flat_map(fan);
    let strikes = targets.filter(|&target| is_on_pitch(target, -3.0)).filter_map(|target| {
        let strike = into_space(world, &runner, target)?;
        Some(Strike { chance: strike.chance * trust, ..strike })
    });
    best(strikes, |strike| 100.0 * strike.chance.min(0.8) - strike.target.distance(goal))
}

fn into_space(world: &World, runner: &Runner, target: DVec2) -> Option<Strike> {
    let (toward, distance) = (target - world.ball.position).normalize_and_length();
    let arrival = (runner.approach(target, 8).0 + REACTION).ceil() as u32;
    let controllable = INTO_SPACE + distance * (1.0 - world.params.ball_decay);
    let wanted = (distance / roll(world, arrival)).min(controllable);
    let (speed, wait) = attainable(world, toward, wanted);
    let cycles = flight(world, speed, distance - 0.1).filter(|_| distance > 2.0 * SHORTEST)?;
    Some(Strike { target, speed, chance: safety(world, toward * speed, cycles, wait) })
}
