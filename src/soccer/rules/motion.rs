//! How dashes, turns, kicks and tackles move things, without their noise.
//!
//! A `ball` argument is the ball's place in the player's body frame: x ahead, y to the right.

use super::{PlayerType, ServerParams, direction};
use glam::DVec2;

/// Where a thing is, and its velocity after decay, as the server reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Its centre.
    pub position: DVec2,
    /// In metres a cycle.
    pub velocity: DVec2,
}

impl Motion {
    /// Standing still here.
    pub fn at(position: DVec2) -> Motion {
        Motion { position, velocity: DVec2::ZERO }
    }

    /// One cycle on, having moved by `step`.
    #[inline]
    pub fn moved(self, step: DVec2, decay: f64) -> Motion {
        Motion { position: self.position + step, velocity: step * decay }
    }
}

/// The caps hold only for a thing that is pushed.
#[inline]
fn step(velocity: DVec2, push: DVec2, max_push: f64, max_speed: f64) -> DVec2 {
    if push == DVec2::ZERO {
        return velocity;
    }
    (velocity + push.clamp_length_max(max_push.abs())).clamp_length_max(max_speed.abs())
}

impl ServerParams {
    /// How far the ball moves in a cycle in which it gets this acceleration.
    #[inline]
    pub fn ball_step(&self, velocity: DVec2, push: DVec2) -> DVec2 {
        step(velocity, push, self.ball_accel_max, self.ball_speed_max)
    }

    /// The ball one cycle on.
    #[inline]
    pub fn ball_after(&self, ball: Motion, push: DVec2) -> Motion {
        ball.moved(self.ball_step(ball.velocity, push), self.ball_decay)
    }

    /// The share of a dash's power that works in this direction off the body.
    pub fn dash_direction_rate(&self, degrees: f64) -> f64 {
        let quarters = degrees.abs() / 90.0;
        let end = if quarters > 1.0 { self.back_dash_rate } else { 1.0 };
        (self.side_dash_rate + (end - self.side_dash_rate) * (quarters - 1.0).abs()).clamp(0.0, 1.0)
    }

    /// The chance that a tackle reaches the ball. A `foul` has better odds, if an opponent has the ball.
    pub fn tackle_chance(&self, ball: DVec2, foul: bool) -> f64 {
        let reach = if ball.x > 0.0 { self.tackle_dist } else { self.tackle_back_dist };
        if reach <= 0.0 {
            return 0.0;
        }
        let exponent = if foul { self.foul_exponent } else { self.tackle_exponent };
        let miss = libm::pow(ball.x.abs() / reach, exponent)
            + libm::pow(ball.y.abs() / self.tackle_width, exponent);
        (1.0 - miss).max(0.0)
    }

    /// The acceleration that a tackle gives the ball, in this direction off the body.
    pub fn tackle_push(&self, ball: DVec2, degrees: f64) -> f64 {
        let spread = self.max_tackle_power - self.max_back_tackle_power;
        let power = self.max_tackle_power - spread * degrees.abs() / 180.0;
        power * self.tackle_power_rate * (1.0 - direction(ball).abs() / 360.0)
    }

    /// From a half for a still ball to one for the fastest: its part in the noise of a kick or tackle.
    pub fn ball_unrest(&self, ball_speed: f64) -> f64 {
        0.5 + 0.5 * ball_speed / (self.ball_speed_max * self.ball_decay)
    }
}

impl PlayerType {
    /// How far the player moves in a cycle in which it gets this acceleration.
    #[inline]
    pub fn step(&self, params: &ServerParams, velocity: DVec2, push: DVec2) -> DVec2 {
        step(velocity, push, params.player_accel_max, self.player_speed_max)
    }

    /// The player one cycle on.
    #[inline]
    pub fn after(&self, params: &ServerParams, player: Motion, push: DVec2) -> Motion {
        player.moved(self.step(params, player.velocity, push), self.player_decay)
    }

    /// The acceleration for each unit of a dash's power, in this direction off the body.
    pub fn dash_rate(&self, params: &ServerParams, effort: f64, degrees: f64) -> f64 {
        effort * self.dash_power_rate * params.dash_direction_rate(degrees)
    }

    /// The speed that dashing straight ahead at full power tends to.
    pub fn top_speed(&self, params: &ServerParams, effort: f64) -> f64 {
        let push = params.max_dash_power * self.dash_rate(params, effort, 0.0);
        (push / (1.0 - self.player_decay)).min(self.player_speed_max)
    }

    /// The degrees turned for each unit of a turn's moment, at this speed.
    pub fn turn_rate(&self, speed: f64) -> f64 {
        1.0 / (1.0 + self.inertia_moment * speed)
    }

    /// How far off a ball can be kicked, centre to centre.
    pub fn kick_reach(&self, params: &ServerParams) -> f64 {
        self.player_size + params.ball_size + self.kickable_margin
    }

    /// The ball's acceleration for each unit of a kick's power.
    pub fn kick_rate(&self, params: &ServerParams, ball: DVec2) -> f64 {
        self.kick_power_rate * (1.0 - self.awkwardness(params, ball))
    }

    /// The longest noise that a kick of this power adds to the ball's acceleration.
    pub fn kick_noise(
        &self,
        params: &ServerParams,
        ball: DVec2,
        ball_speed: f64,
        power: f64,
    ) -> f64 {
        let difficulty = 0.5 + self.awkwardness(params, ball) + params.ball_unrest(ball_speed);
        self.kick_rand * power / params.maxpower * difficulty
    }

    /// The share of a kick that is lost because the ball is far off or not ahead.
    fn awkwardness(&self, params: &ServerParams, ball: DVec2) -> f64 {
        let gap = ball.length() - self.player_size - params.ball_size;
        (direction(ball).abs() / 180.0 + gap / self.kickable_margin) / 4.0
    }

    /// The chance of a catch, with the ball's place given in the frame of the catch's direction.
    /// None if the keeper cannot touch it.
    pub fn catch_chance(&self, params: &ServerParams, ball: DVec2) -> Option<f64> {
        let longest = params.catchable_area_l * self.catchable_area_l_stretch;
        let sure = 2.0 * params.catchable_area_l - longest;
        let share = if ball.x <= sure { 1.0 } else { (longest - ball.x) / (longest - sure) };
        let touches =
            (0.0..=longest).contains(&ball.x) && ball.y.abs() <= params.catchable_area_w / 2.0;
        touches.then_some(params.catch_probability * share)
    }
}
