//! A Kalman filter for the ball, which starts afresh when a sighting shows that it was kicked.

use glam::{DMat4, DVec4};

use super::me::Bearing;
use crate::soccer::rules::sight::{DIRECTION_CHANGE_STEP, DISTANCE_CHANGE_STEP};
use crate::soccer::rules::{DVec2, Motion, ServerParams};

/// Unseen for longer, in cycles, it counts as lost.
const FORGOTTEN: u32 = 12;
/// In squared deviations.
const SURPRISE: f64 = 16.0;
/// The variance that a kick by someone else adds to each part of the velocity.
const KICK: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Ball {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Cycles since it was seen or heard of.
    pub age: u32,
    /// A view has shown that it is not where it was thought to be.
    pub is_missing: bool,
    /// The covariance of the position and the velocity.
    spread: DMat4,
}

/// One measured number: `normal · state` is about `value`.
struct Reading {
    normal: DVec4,
    value: f64,
    variance: f64,
}

impl Default for Ball {
    fn default() -> Ball {
        Ball { age: FORGOTTEN + 1, ..Ball::known(Motion::default(), 1e4, 0.0) }
    }
}

fn join(position: DVec2, velocity: DVec2) -> DVec4 {
    DVec4::new(position.x, position.y, velocity.x, velocity.y)
}

fn outer(vector: DVec4) -> DMat4 {
    DMat4::from_cols(vector * vector.x, vector * vector.y, vector * vector.z, vector * vector.w)
}

impl Ball {
    /// With these variances of its position and its velocity.
    pub fn known(Motion { position, velocity }: Motion, place: f64, pace: f64) -> Ball {
        let spread = DMat4::from_diagonal(DVec4::new(place, place, pace, pace));
        Ball { position, velocity, age: 0, is_missing: false, spread }
    }

    pub fn motion(&self) -> Motion {
        Motion { position: self.position, velocity: self.velocity }
    }

    pub fn is_lost(&self) -> bool {
        self.age > FORGOTTEN || self.is_missing && self.age > 2
    }

    /// One cycle on, with the player's own `push`. A `contested` ball may have been kicked by another.
    pub fn roll(&mut self, push: DVec2, contested: bool, params: &ServerParams) {
        let step = params.ball_step(self.velocity, push);
        Motion { position: self.position, velocity: self.velocity } =
            self.motion().moved(step, params.ball_decay);
        self.age = self.age.saturating_add(1);
        let decay = params.ball_decay;
        let (along, across) = (DVec4::new(1.0, 0.0, decay, 0.0), DVec4::new(0.0, 1.0, 0.0, decay));
        let advance = DMat4::from_cols(DVec4::X, DVec4::Y, along, across);
        // The share of the viewer's own uncertainty.
        let drift = DMat4::from_diagonal(DVec4::new(3e-4, 3e-4, 0.0, 0.0));
        self.spread = advance * self.spread * advance.transpose() + drift;
        let noise = (step * params.ball_rand).length_squared() / 6.0 + push.length_squared() * 1e-3;
        self.jolt(noise + if contested { KICK } else { 1e-5 }, decay);
    }

    /// Allows for an unknown acceleration in the last cycle.
    fn jolt(&mut self, variance: f64, decay: f64) {
        let axes = [DVec2::X, DVec2::Y].map(|axis| outer(join(axis, axis * decay)));
        self.spread += (axes[0] + axes[1]) * variance;
    }

    /// It has run into the player, and lies against them.
    pub fn bounce(&mut self, player: DVec2, contact: f64) {
        let position = player + (self.position - player).normalize_or(DVec2::X) * contact;
        let motion = Motion { position, velocity: self.velocity * -0.1 };
        *self = Ball { age: self.age, ..Ball::known(motion, 0.2, 0.01) };
    }

    pub fn see(&mut self, seen: &Bearing, viewer_velocity: DVec2, params: &ServerParams) {
        let readings = || readings(seen, viewer_velocity);
        if readings().any(|reading| self.surprise(&reading) > SURPRISE) {
            self.jolt(KICK, params.ball_decay);
            let doubt = f64::from(self.age.saturating_sub(1).min(10)).powi(2);
            self.spread += DMat4::from_diagonal(DVec4::new(doubt, doubt, 0.0, 0.0));
        }
        if self.is_lost() || readings().any(|reading| self.surprise(&reading) > SURPRISE) {
            *self = Ball::known(Motion::at(seen.position), 100.0, KICK);
        }
        readings().for_each(|reading| self.take(&reading));
        self.velocity = self.velocity.clamp_length_max(params.ball_speed_max * params.ball_decay);
        (self.age, self.is_missing) = (0, false);
        if !(self.position.is_finite() && self.velocity.is_finite() && self.spread.is_finite()) {
            *self = Ball::default();
        }
    }

    fn error(&self, reading: &Reading) -> (f64, f64) {
        let expected = reading.normal.dot(join(self.position, self.velocity));
        let variance = reading.normal.dot(self.spread * reading.normal) + reading.variance;
        (reading.value - expected, variance)
    }

    fn surprise(&self, reading: &Reading) -> f64 {
        let (error, variance) = self.error(reading);
        error * error / variance
    }

    fn take(&mut self, reading: &Reading) {
        let (error, variance) = self.error(reading);
        let gain = self.spread * reading.normal;
        self.position += DVec2::new(gain.x, gain.y) * (error / variance);
        self.velocity += DVec2::new(gain.z, gain.w) * (error / variance);
        self.spread -= outer(gain) * variance.recip();
    }
}

/// Along and across the line of sight, where the errors are independent.
fn readings(seen: &Bearing, viewer_velocity: DVec2) -> impl Iterator<Item = Reading> {
    let rounding = |step: f64| step * step / 12.0 + 1e-4;
    let (along, across, distance) = (seen.toward, seen.toward.perp(), seen.distance);
    let place = |axis: DVec2, step| Reading {
        normal: join(axis, DVec2::ZERO),
        value: axis.dot(seen.position),
        variance: rounding(step),
    };
    let pace = seen.velocity.map(|velocity| {
        let relative = velocity - viewer_velocity;
        let pace = |axis: DVec2, step| Reading {
            normal: join(DVec2::ZERO, axis),
            value: axis.dot(velocity),
            variance: rounding(step)
                + rounding(axis.dot(relative) * 2.0 * seen.leeway / distance)
                + relative.length_squared() * 4e-5,
        };
        let across_step = DIRECTION_CHANGE_STEP.to_radians() * distance;
        [pace(along, DISTANCE_CHANGE_STEP * distance), pace(across, across_step)]
    });
    let places = [place(along, 2.0 * seen.leeway), place(across, 1.2 * distance.to_radians())];
    places.into_iter().chain(pace.into_iter().flatten())
}
