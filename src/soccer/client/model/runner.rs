//! How long a player needs to get somewhere.

use crate::soccer::rules::{DVec2, Motion, PlayerType, ServerParams, polar};

/// A player as far as racing goes.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    pub motion: Motion,
    /// A unit vector, if it is known.
    pub heading: Option<DVec2>,
    /// How near to the ball it has to come.
    pub reach: f64,
    /// Cycles before it can move. Less than 0 gives it a start.
    pub delay: f64,
    pub top_speed: f64,
    decay: f64,
    /// The cosine of the largest turn that it can make at its present speed.
    sharpest_turn: f64,
    side_rate: f64,
    back_rate: f64,
}

/// The quicker way to set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Straight,
    TurnFirst,
    Sidestep,
}

/// Past this distance, nobody sidesteps.
const SIDESTEP: f64 = 2.5;

impl Runner {
    pub fn new(
        motion: Motion,
        body: Option<f64>,
        kind: &PlayerType,
        params: &ServerParams,
    ) -> Self {
        let sharpest = params.maxmoment * kind.turn_rate(motion.velocity.length());
        Runner {
            motion,
            heading: body.map(|body| polar(1.0, body)),
            reach: kind.kick_reach(params),
            delay: 0.0,
            top_speed: kind.top_speed(params, kind.effort_max),
            decay: kind.player_decay,
            sharpest_turn: polar(1.0, sharpest + 10.0).x,
            side_rate: params.side_dash_rate,
            back_rate: params.back_dash_rate,
        }
    }

    /// How far a velocity of 1 carries it in so many cycles.
    pub fn glide(&self, cycles: u32) -> f64 {
        (1.0 - self.decay.powi(cycles.min(8) as i32)) / (1.0 - self.decay)
    }

    /// Where it will be if it does nothing.
    pub fn drift(&self, cycles: u32) -> DVec2 {
        self.motion.position + self.motion.velocity * self.glide(cycles)
    }

    /// How far so many dashes take it from rest.
    pub fn covers(&self, dashes: u32) -> f64 {
        self.top_speed * (f64::from(dashes) - self.decay * self.glide(dashes))
    }

    /// The inverse of `covers`, to within a few hundredths of a cycle.
    fn dashes_for(&self, distance: f64) -> f64 {
        let first = self.top_speed * (1.0 - self.decay);
        if distance <= first {
            return distance / first;
        }
        let later_lag = self.decay * self.decay / (1.0 - self.decay);
        distance / self.top_speed + self.decay + later_lag * (1.0 - first / distance)
    }

    /// The cycles that it needs to have a point in reach at time `when`, and how it should start.
    pub fn approach(&self, point: DVec2, when: u32) -> (f64, Gait) {
        let (toward, distance) = (point - self.drift(when)).normalize_and_length();
        let gap = distance - self.reach;
        if gap <= 0.0 {
            return (gap + self.delay.min(0.0), Gait::Sidestep);
        }
        let running = self.delay + self.dashes_for(gap);
        let Some(heading) = self.heading else { return (running + 0.7, Gait::TurnFirst) };
        let (ahead, aside) = (heading.dot(toward), heading.perp_dot(toward).abs());
        if ahead > 0.0 && aside * distance < (0.7 * self.reach).max(0.15 * distance) {
            let beside = (aside * distance).min(0.7 * self.reach);
            let gap = ahead * distance - (self.reach * self.reach - beside * beside).sqrt();
            return (self.delay + self.dashes_for(gap), Gait::Straight);
        }
        let turning = running + if ahead < self.sharpest_turn { 2.0 } else { 1.0 };
        let end_rate = if ahead > 0.0 { 1.0 } else { self.back_rate };
        let off_side = 0.5 * (ahead.abs() + 1.0 - aside);
        let rate = self.side_rate + (end_rate - self.side_rate) * off_side;
        let stepping = self.delay + self.dashes_for(gap / rate);
        if gap < SIDESTEP && stepping < turning {
            (stepping, Gait::Sidestep)
        } else {
            (turning, Gait::TurnFirst)
        }
    }

    /// By how many cycles it misses a ball that is at a point at time `when`; at most `enough`.
    #[inline]
    pub fn lateness(&self, point: DVec2, when: u32, enough: f64) -> f64 {
        let cycles = (f64::from(when) + enough - self.delay).max(0.0);
        let range = cycles * self.top_speed + self.reach + 1.0;
        if self.motion.position.distance_squared(point) > range * range {
            return enough;
        }
        (self.approach(point, when).0 - f64::from(when)).min(enough)
    }
}
